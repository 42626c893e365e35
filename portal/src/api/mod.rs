//! The HTTP API under `/v1`.

mod deliveries;
mod document;
mod keys;
mod reference;
mod webhooks;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request, State};
use axum::http::header;
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;

use crate::Portal;
use crate::access::Access;
use crate::error::{Error, Kind, Result};
use crate::model::Standing;

type Key = Extension<Access>;

pub fn router(portal: &Portal) -> Router<Portal> {
    let (routes, generated) = OpenApiRouter::new()
        .merge(webhooks::routes())
        .merge(deliveries::routes())
        .merge(keys::routes())
        .merge(reference::routes())
        .split_for_parts();
    let mut document = document::complete(generated);
    let serve_document = async move |State(portal): State<Portal>| {
        document["servers"] = json!([{"url": portal.portal_url().await?}]);
        Ok::<_, Error>(Json(document))
    };
    routes
        .route_layer(from_fn_with_state(portal.clone(), authenticate))
        .route("/v1/openapi.json", get(serve_document))
        .route_layer(map_response(as_problem))
}

/// Turns a bad key away before its request is read. Each SQL function checks it again.
async fn authenticate(
    State(portal): State<Portal>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let credentials = request.headers().get(header::AUTHORIZATION);
    let (_, key) = credentials
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| {
            let cause = "send an API key in the header Authorization: Bearer <key>";
            Error::new(Kind::Unauthorized, cause)
        })?;
    let access = Access::new(portal, key.trim());
    if access.key_session().await?.standing != Standing::Valid {
        let cause = "the API key is unknown or revoked";
        return Err(Error::new(Kind::Unauthorized, cause));
    }
    request.extensions_mut().insert(access);
    Ok(next.run(request).await)
}

async fn as_problem(response: Response) -> Response {
    match response.status().is_client_error() {
        true => Error::of(response).await.into_response(),
        false => response,
    }
}

/// A JSON object under any content type, since `curl -d` sends a wrong one. No body counts as `{}`.
struct Body<T>(T);

impl<T: DeserializeOwned> FromRequest<Portal> for Body<T> {
    type Rejection = Response;

    async fn from_request(request: Request, portal: &Portal) -> Result<Self, Response> {
        let bytes = Bytes::from_request(request, portal).await;
        let bytes = bytes.map_err(IntoResponse::into_response)?;
        // Editors on Windows begin a file with a byte order mark.
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let parsed = match text.trim_ascii_start().first() {
            None => Json::from_bytes(b"{}"),
            Some(b'{') => Json::from_bytes(text),
            Some(_) => {
                let cause = "the body must be a JSON object in UTF-8";
                return Err(Error::new(Kind::MalformedRequest, cause).into_response());
            }
        };
        let Json(value) = parsed.map_err(IntoResponse::into_response)?;
        Ok(Self(value))
    }
}

/// A list that is short enough to come whole.
#[derive(Serialize, ToSchema)]
struct List<T> {
    data: Vec<T>,
}

fn list<T>(data: Vec<T>) -> Json<List<T>> {
    Json(List { data })
}
