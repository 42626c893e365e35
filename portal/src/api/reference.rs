//! The event types that the application has declared.

use axum::Json;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::input::Key;
use crate::error::Result;
use crate::model::{EventType, List, RawJson};
use crate::state::Portal;

pub fn routes() -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(list_event_types))
        .routes(routes!(export_event_types))
}

/// List event types
#[utoipa::path(get, path = "/v1/event-types", tag = "Events",
    responses((status = OK, description = "By type, the latest version first.", body = inline(List<EventType>))))]
async fn list_event_types(key: Key) -> Result<Json<List<EventType>>> {
    let data = key.event_types().await?;
    Ok(Json(List { data }))
}

/// Export event types as OpenAPI
#[utoipa::path(get, path = "/v1/event-types/openapi.json", tag = "Events",
    responses((status = OK, description = "An OpenAPI 3.1 document with `webhooks`.", body = Object)))]
async fn export_event_types(key: Key) -> Result<Json<RawJson>> {
    key.event_document().await.map(Json)
}
