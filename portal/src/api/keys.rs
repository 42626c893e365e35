//! API keys.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::input::{Body, Key, Path};
use crate::error::Result;
use crate::model::{ApiKey, CreatedApiKey, List, NewApiKey};
use crate::state::Portal;

pub fn routes() -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(list_api_keys, create_api_key))
        .routes(routes!(revoke_api_key))
}

/// List API keys
#[utoipa::path(get, path = "/v1/api-keys", tag = "API keys", responses(
    (status = OK, description = "Oldest first.", body = inline(List<ApiKey>)),
    (status = FORBIDDEN, description = "The key is read-only.")))]
async fn list_api_keys(key: Key) -> Result<Json<List<ApiKey>>> {
    let data = key.api_keys().await?;
    Ok(Json(List { data }))
}

/// Create an API key
#[utoipa::path(post, path = "/v1/api-keys", tag = "API keys", request_body = NewApiKey,
    responses((status = CREATED, description = "The key, shown this once.", body = CreatedApiKey)))]
async fn create_api_key(
    key: Key,
    Body(wanted): Body<NewApiKey>,
) -> Result<(StatusCode, Json<CreatedApiKey>)> {
    Ok((StatusCode::CREATED, Json(key.create_api_key(wanted).await?)))
}

/// Revoke an API key
#[utoipa::path(delete, path = "/v1/api-keys/{id}", tag = "API keys",
    responses((status = NO_CONTENT, description = "The key has stopped working.")))]
async fn revoke_api_key(key: Key, Path(id): Path<Uuid>) -> Result<StatusCode> {
    key.revoke_api_key(id).await.map(|_| StatusCode::NO_CONTENT)
}
