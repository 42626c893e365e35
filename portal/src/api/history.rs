//! Who changed a webhook, and what became of an event.

use axum::Json;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::input::{Key, Path, Query};
use crate::error::Result;
use crate::model::{ChangePage, ChangeQuery, Explanation, Search};
use crate::state::Portal;

pub fn routes() -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(list_changes))
        .routes(routes!(explain_event))
}

/// Read a webhook's history
#[utoipa::path(get, path = "/v1/webhooks/{id}/changes", tag = "Webhooks",
    params(("id" = Uuid, Path), ChangeQuery),
    responses((status = OK, description = "A page of changes.", body = ChangePage)))]
async fn list_changes(
    key: Key,
    Path(id): Path<Uuid>,
    Query(query): Query<ChangeQuery>,
) -> Result<Json<ChangePage>> {
    key.changes(id, query).await.map(Json)
}

/// Find out what became of an event
///
/// It gives the outcome at each webhook, also at those that got no delivery.
#[utoipa::path(get, path = "/v1/outcomes", tag = "Events", params(Search), responses(
    (status = OK, description = "The event and its outcomes.", body = Explanation),
    (status = NOT_FOUND, description = "No stored event or delivery has this id.")))]
async fn explain_event(key: Key, Query(wanted): Query<Search>) -> Result<Json<Explanation>> {
    key.explain(wanted).await.map(Json)
}
