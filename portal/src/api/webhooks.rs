//! Webhooks, their secrets and their tests.

use axum::Json;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::input::{Body, Key, Path};
use crate::error::Result;
use crate::model::{
    Account, List, NewTest, Resumption, Rotation, Secret, Test, Webhook, WebhookFields,
};
use crate::state::Portal;

pub fn routes() -> OpenApiRouter<Portal> {
    OpenApiRouter::new()
        .routes(routes!(list_webhooks, create_webhook))
        .routes(routes!(get_webhook, update_webhook, delete_webhook))
        .routes(routes!(pause_webhook))
        .routes(routes!(resume_webhook))
        .routes(routes!(get_secret))
        .routes(routes!(rotate_secret))
        .routes(routes!(send_test))
        .routes(routes!(get_test))
        .routes(routes!(get_account))
}

/// Get the account's external id for AWS
#[utoipa::path(get, path = "/v1/account", tag = "Webhooks",
    responses((status = OK, description = "What a role's trust policy needs.", body = Account)))]
async fn get_account(key: Key) -> Result<Json<Account>> {
    key.account().await.map(Json)
}

/// List webhooks
#[utoipa::path(get, path = "/v1/webhooks", tag = "Webhooks",
    responses((status = OK, description = "Oldest first.", body = inline(List<Webhook>))))]
async fn list_webhooks(key: Key) -> Result<Json<List<Webhook>>> {
    let data = key.webhooks().await?;
    Ok(Json(List { data }))
}

#[derive(Serialize, ToSchema)]
struct CreatedWebhook {
    #[serde(flatten)]
    webhook: Webhook,
    #[serde(flatten)]
    secret: Secret,
}

/// Only for the document: the same fields, of which `url` must be given.
struct NewWebhook;

impl ToSchema for NewWebhook {}

impl PartialSchema for NewWebhook {
    fn schema() -> RefOr<Schema> {
        let mut schema = WebhookFields::schema();
        if let RefOr::T(Schema::Object(fields)) = &mut schema {
            fields.required.push("url".to_owned());
            fields.description = None;
        }
        schema
    }
}

/// Create a webhook
#[utoipa::path(post, path = "/v1/webhooks", tag = "Webhooks", request_body = NewWebhook,
    responses((status = CREATED, description = "The webhook and its secret.", body = CreatedWebhook)))]
async fn create_webhook(
    key: Key,
    Body(fields): Body<WebhookFields>,
) -> Result<(StatusCode, Json<CreatedWebhook>)> {
    let (webhook, secret) = key.create_webhook(fields).await?;
    let created = CreatedWebhook { webhook, secret };
    Ok((StatusCode::CREATED, Json(created)))
}

/// Get a webhook
#[utoipa::path(get, path = "/v1/webhooks/{id}", tag = "Webhooks",
    responses((status = OK, description = "The webhook.", body = Webhook)))]
async fn get_webhook(key: Key, Path(id): Path<Uuid>) -> Result<Json<Webhook>> {
    key.webhook(id).await.map(Json)
}

/// Change a webhook
#[utoipa::path(patch, path = "/v1/webhooks/{id}", tag = "Webhooks", request_body = WebhookFields,
    responses((status = OK, description = "The webhook as it is now.", body = Webhook)))]
async fn update_webhook(
    key: Key,
    Path(id): Path<Uuid>,
    Body(fields): Body<WebhookFields>,
) -> Result<Json<Webhook>> {
    key.save_webhook(Some(id), fields, None).await.map(Json)
}

/// Delete a webhook
#[utoipa::path(delete, path = "/v1/webhooks/{id}", tag = "Webhooks",
    responses((status = NO_CONTENT, description = "It is gone, with its keys. Its log can no longer be read here.")))]
async fn delete_webhook(key: Key, Path(id): Path<Uuid>) -> Result<StatusCode> {
    key.delete_webhook(id).await.map(|_| StatusCode::NO_CONTENT)
}

/// Pause a webhook
///
/// Its waiting deliveries fail, and new events get none.
#[utoipa::path(post, path = "/v1/webhooks/{id}/pause", tag = "Webhooks",
    responses((status = OK, description = "The paused webhook.", body = Webhook)))]
async fn pause_webhook(key: Key, Path(id): Path<Uuid>) -> Result<Json<Webhook>> {
    key.pause_webhook(id).await.map(Json)
}

/// Resume a webhook
///
/// With `recover`, all that it has missed is sent too. Without it, only new events are.
#[utoipa::path(post, path = "/v1/webhooks/{id}/resume", tag = "Webhooks", request_body = Option<Resumption>,
    responses((status = OK, description = "The active webhook.", body = Webhook)))]
async fn resume_webhook(
    key: Key,
    Path(id): Path<Uuid>,
    Body(resumption): Body<Resumption>,
) -> Result<Json<Webhook>> {
    key.resume_webhook(id, resumption).await.map(Json)
}

/// Reveal a webhook's secret
#[utoipa::path(get, path = "/v1/webhooks/{id}/secret", tag = "Webhooks", responses(
    (status = OK, description = "The current secret.", body = Secret),
    (status = FORBIDDEN, description = "The key is read-only.")))]
async fn get_secret(key: Key, Path(id): Path<Uuid>) -> Result<Json<Secret>> {
    key.secret(id).await.map(Json)
}

/// Rotate a webhook's secret
///
/// The Ed25519 key changes with it.
#[utoipa::path(post, path = "/v1/webhooks/{id}/secret/rotate", tag = "Webhooks", request_body = Rotation,
    responses((status = OK, description = "The new secret.", body = Secret)))]
async fn rotate_secret(
    key: Key,
    Path(id): Path<Uuid>,
    Body(rotation): Body<Rotation>,
) -> Result<Json<Secret>> {
    let secret = key.rotate_secret(id, rotation).await?;
    key.reveal(id, secret).map(Json)
}

/// Send a test event
///
/// It works while the webhook is paused, too.
#[utoipa::path(post, path = "/v1/webhooks/{id}/tests", tag = "Tests", request_body = NewTest, responses(
    (status = ACCEPTED, description = "The test. Ask for it until it is no longer pending.", body = Test),
    (status = CONFLICT, description = "The event type has no example."),
    (status = TOO_MANY_REQUESTS, description = "The account has sent too many tests this minute.")))]
async fn send_test(
    key: Key,
    Path(id): Path<Uuid>,
    Body(test): Body<NewTest>,
) -> Result<(StatusCode, Json<Test>)> {
    Ok((StatusCode::ACCEPTED, Json(key.send_test(id, test).await?)))
}

/// Get a test's result
#[utoipa::path(get, path = "/v1/tests/{id}", tag = "Tests",
    responses((status = OK, description = "The test.", body = Test)))]
async fn get_test(key: Key, Path(id): Path<Uuid>) -> Result<Json<Test>> {
    key.test(id).await.map(Json)
}
