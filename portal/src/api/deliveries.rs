//! The log, sending again, cancelling and catching up.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::input::{BlankableQuery, Body, Key, Path, Query};
use crate::error::Result;
use crate::model::{
    CatchUpQuery, DeliveryDetails, DeliveryPage, EventPage, LogQuery, Missed, Recovered, Recovery,
    Replay, Replayed, Span, Stats,
};
use crate::state::Portal;

pub fn routes() -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(list_deliveries))
        .routes(routes!(get_delivery))
        .routes(routes!(resend_delivery))
        .routes(routes!(cancel_delivery))
        .routes(routes!(count_missed))
        .routes(routes!(recover))
        .routes(routes!(replay))
        .routes(routes!(get_stats))
        .routes(routes!(catch_up))
}

/// Read the log
#[utoipa::path(get, path = "/v1/deliveries", tag = "Deliveries", params(LogQuery),
    responses((status = OK, description = "A page of deliveries.", body = DeliveryPage)))]
async fn list_deliveries(key: Key, Query(query): Query<LogQuery>) -> Result<Json<DeliveryPage>> {
    key.deliveries(query).await.map(Json)
}

/// Get a delivery
#[utoipa::path(get, path = "/v1/deliveries/{id}", tag = "Deliveries",
    responses((status = OK, description = "The delivery with its body and attempts.", body = DeliveryDetails)))]
async fn get_delivery(key: Key, Path(id): Path<Uuid>) -> Result<Json<DeliveryDetails>> {
    key.delivery(id).await.map(Json)
}

/// Resend a delivery
///
/// It keeps its id and body, and its attempts are numbered on.
#[utoipa::path(post, path = "/v1/deliveries/{id}/resend", tag = "Deliveries", responses(
    (status = ACCEPTED, description = "The delivery, pending again.", body = DeliveryDetails),
    (status = CONFLICT, description = "The delivery has a `resendObstacle`.")))]
async fn resend_delivery(
    key: Key,
    Path(id): Path<Uuid>,
) -> Result<(StatusCode, Json<DeliveryDetails>)> {
    Ok((StatusCode::ACCEPTED, Json(key.resend(id, None).await?)))
}

/// Cancel a delivery
///
/// It fails as `Cancelled.`, and those that wait behind it go on. One that is being sent stays pending
/// until its answer, and is not retried.
#[utoipa::path(post, path = "/v1/deliveries/{id}/cancel", tag = "Deliveries", responses(
    (status = OK, description = "The delivery as it is now.", body = DeliveryDetails),
    (status = CONFLICT, description = "The delivery is not pending.")))]
async fn cancel_delivery(key: Key, Path(id): Path<Uuid>) -> Result<Json<DeliveryDetails>> {
    key.cancel(id).await.map(Json)
}

/// Count what a webhook has missed
///
/// These are the deliveries that recovering would queue; for a paused webhook, once it is resumed.
#[utoipa::path(get, path = "/v1/webhooks/{id}/missed", tag = "Deliveries", params(("id" = Uuid, Path), Span),
    responses((status = OK, description = "The counts.", body = Missed)))]
async fn count_missed(
    key: Key,
    Path(id): Path<Uuid>,
    Query(span): Query<Span>,
) -> Result<Json<Missed>> {
    key.missed(id, span).await.map(Json)
}

/// Recover after an outage
///
/// For all events or a time range, this resends failed deliveries, makes waiting retries due now,
/// and creates the deliveries that a pause skipped. What succeeded is not sent again.
#[utoipa::path(post, path = "/v1/webhooks/{id}/recover", tag = "Deliveries", request_body = Recovery, responses(
    (status = ACCEPTED, description = "The deliveries are queued.", body = Recovered),
    (status = CONFLICT, description = "The webhook is paused.")))]
async fn recover(
    key: Key,
    Path(id): Path<Uuid>,
    Body(range): Body<Recovery>,
) -> Result<(StatusCode, Json<Recovered>)> {
    Ok((StatusCode::ACCEPTED, Json(key.recover(id, range).await?)))
}

/// Replay stored events
///
/// Sends the account's stored events that the webhook now subscribes to, also those that succeeded and
/// those from before it was made. One request queues one batch: repeat it with `nextSince` as `since`
/// until that is null. A key for one webhook cannot replay.
#[utoipa::path(post, path = "/v1/webhooks/{id}/replay", tag = "Deliveries", request_body = Replay, responses(
    (status = ACCEPTED, description = "A batch is queued.", body = Replayed),
    (status = CONFLICT, description = "The webhook is paused.")))]
async fn replay(
    key: Key,
    Path(id): Path<Uuid>,
    Body(range): Body<Replay>,
) -> Result<(StatusCode, Json<Replayed>)> {
    Ok((StatusCode::ACCEPTED, Json(key.replay(id, &range).await?)))
}

/// Count successes and failures over time
#[utoipa::path(get, path = "/v1/webhooks/{id}/stats", tag = "Deliveries",
    responses((status = OK, description = "The counts.", body = Stats)))]
async fn get_stats(key: Key, Path(id): Path<Uuid>) -> Result<Json<Stats>> {
    key.stats(id, None).await.map(Json)
}

/// Catch up on events
///
/// Pages through the stored events that the webhook subscribes to, those of a pause too. The cursor
/// never skips one. Each has the `id` of its delivery, so one inbox deduplicates both.
#[utoipa::path(get, path = "/v1/webhooks/{id}/events", tag = "Events",
    params(("id" = Uuid, Path), CatchUpQuery), responses(
    (status = OK, description = "A page of events.", body = EventPage),
    (status = GONE, description = "Events after the cursor are past the retention, and removed.")))]
async fn catch_up(
    key: Key,
    Path(id): Path<Uuid>,
    BlankableQuery(query): BlankableQuery<CatchUpQuery>,
) -> Result<Json<EventPage>> {
    key.catch_up(id, query).await.map(Json)
}
