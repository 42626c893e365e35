//! The HTTP API under `/v1`.

mod deliveries;
mod document;
mod events;
mod history;
mod idempotency;
mod input;
mod keys;
mod reference;
mod webhooks;

use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use utoipa_axum::router::OpenApiRouter;

use crate::access::Access;
use crate::error::{Error, Kind, Result};
use crate::model::Standing;
use crate::state::Portal;

pub fn router(portal: &Portal) -> Router<Portal> {
    let (routes, generated) = OpenApiRouter::new()
        .merge(webhooks::routes())
        .merge(deliveries::routes())
        .merge(history::routes())
        .merge(keys::routes())
        .merge(reference::routes())
        .route_layer(from_fn(idempotency::act_once))
        .route_layer(from_fn_with_state(portal.clone(), authenticate))
        .merge(events::routes(portal))
        .split_for_parts();
    let mut document = document::complete(generated);
    let serve_document = async move |State(portal): State<Portal>| {
        document["servers"] = json!([{"url": portal.portal_url().await?}]);
        Ok::<_, Error>(Json(document))
    };
    routes
        .route("/v1/openapi.json", get(serve_document))
        .route_layer(map_response(as_problem))
}

/// Turns a bad key away before its request is read. Each SQL function checks it again.
async fn authenticate(
    State(portal): State<Portal>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let mut access = Access::new(portal, input::bearer(&request)?);
    if access.sign_in_with_key().await?.standing != Standing::Valid {
        let cause = "the API key is unknown or revoked";
        return Err(Error::new(Kind::Unauthorized, cause));
    }
    request.extensions_mut().insert(access);
    Ok(next.run(request).await)
}

async fn as_problem(response: Response) -> Response {
    match response.status().is_client_error() {
        true => Error::of(&response).into_response(),
        false => response,
    }
}
