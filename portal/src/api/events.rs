//! Emitting, for the application's own services.

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use axum::{Extension, Json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::idempotency;
use super::input::{Body, Key, bearer};
use crate::access::Access;
use crate::error::{Error, Result};
use crate::model::{Emitted, NewEvent};
use crate::state::Portal;

/// Data of 1 MiB as sent can be three times as long with escapes for all that is not ASCII.
const MAX_BODY_BYTES: usize = 4 * 1024 * 1024;

pub fn routes(portal: &Portal) -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(emit))
        .route_layer(from_fn(idempotency::act_once))
        .route_layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .route_layer(from_fn_with_state(portal.clone(), admit))
}

/// Turns a bad key or a body that is too long away before it is read.
async fn admit(State(portal): State<Portal>, mut request: Request, next: Next) -> Result<Response> {
    let mut access = Access::new(portal, bearer(&request)?);
    access.sign_in_as_application().await?;
    let length = request.headers().get(header::CONTENT_LENGTH);
    if length.and_then(|value| value.to_str().ok()?.parse().ok()) > Some(MAX_BODY_BYTES) {
        return Err(Error::of_status(StatusCode::PAYLOAD_TOO_LARGE));
    }
    request.extensions_mut().insert(access);
    Ok(next.run(request).await)
}

/// Emit an event
///
/// This is for the application's own services, with a key from `hookpost.create_app_key`. No
/// account's key can emit.
#[utoipa::path(post, path = "/v1/accounts/{account}/events", tag = "Emitting", request_body = NewEvent,
    params(("account" = String, Path, description = "The account's id in the application.")),
    security(("appKey" = [])),
    responses(
        (status = ACCEPTED, description = "It is committed.", body = Emitted),
        (status = PAYLOAD_TOO_LARGE, description = "The data is over 1 MiB as sent, or the body over 4 MiB.")))]
async fn emit(
    Extension(key): Key,
    Path(account): Path<String>,
    Body(event): Body<NewEvent>,
) -> Result<(StatusCode, Json<Emitted>)> {
    Ok((StatusCode::ACCEPTED, Json(key.emit(account, event).await?)))
}
