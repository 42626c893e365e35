//! Everything that the holder of a link or key can ask for. SQL decides what they may.

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tokio_postgres::types::Json;
use uuid::Uuid;

use crate::Portal;
use crate::database::{Argument, Typed};
use crate::error::Result;
use crate::model::*;
use crate::typing::with_ascii_host;

#[derive(Clone)]
pub struct Access {
    portal: Portal,
    token_hash: Vec<u8>,
}

/// Calls `portal_<function>` with the token's hash and these arguments.
macro_rules! call {
    ($access:expr, $function:literal $(, $argument:expr)*) => {
        $access.call($function, &[$($argument.argument()),*]).await
    };
}

impl Access {
    pub fn new(portal: Portal, token: &str) -> Self {
        let token_hash = Sha256::digest(token).to_vec();
        Self { portal, token_hash }
    }

    async fn call<T: DeserializeOwned>(&self, function: &str, rest: &[Argument<'_>]) -> Result<T> {
        let arguments = [&[self.token_hash.argument()], rest].concat();
        self.portal.call(function, &arguments).await
    }

    pub async fn link_session(&self) -> Result<Session> {
        call!(self, "session", true)
    }

    pub async fn key_session(&self) -> Result<Session> {
        call!(self, "session", false)
    }

    pub async fn webhooks(&self) -> Result<Vec<Webhook>> {
        call!(self, "webhooks")
    }

    pub async fn webhook(&self, id: Uuid) -> Result<Webhook> {
        call!(self, "webhook", id)
    }

    /// Changes the webhook or, without an id, creates one.
    pub async fn save_webhook(
        &self,
        id: Option<Uuid>,
        mut fields: WebhookFields,
    ) -> Result<Webhook> {
        fields.url = fields.url.map(with_ascii_host);
        let mut addresses = Vec::new();
        if fields.url.is_some()
            && let Some(name) = call!(self, "name_to_resolve", id, fields.url)?
        {
            addresses = self.portal.resolver.addresses(name).await;
        }
        call!(self, "save_webhook", id, Json(fields), addresses)
    }

    pub async fn delete_webhook(&self, id: Uuid) -> Result<bool> {
        call!(self, "delete_webhook", id)
    }

    pub async fn pause_webhook(&self, id: Uuid) -> Result<Webhook> {
        call!(self, "pause_webhook", id)
    }

    pub async fn resume_webhook(&self, id: Uuid) -> Result<Webhook> {
        call!(self, "resume_webhook", id)
    }

    pub async fn secret(&self, webhook: Uuid) -> Result<Secret> {
        call!(self, "secret", webhook)
    }

    pub async fn rotate_secret(&self, webhook: Uuid, rotation: Rotation) -> Result<Secret> {
        call!(self, "rotate_secret", webhook, rotation.overlap_seconds)
    }

    pub async fn send_test(&self, webhook: Uuid, test: NewTest) -> Result<Test> {
        call!(self, "send_test", webhook, test.event, test.version)
    }

    pub async fn test(&self, id: Uuid) -> Result<Test> {
        call!(self, "test", id)
    }

    pub async fn deliveries(&self, query: LogQuery) -> Result<DeliveryPage> {
        call!(
            self,
            "deliveries",
            query.webhook_id,
            query.status.map(Status::name),
            query.event,
            query.since,
            query.until,
            query.search,
            query.cursor,
            query.limit
        )
    }

    pub async fn logged_types(&self, webhook: Option<Uuid>) -> Result<Vec<String>> {
        call!(self, "logged_types", webhook)
    }

    pub async fn stats(&self, webhook: Uuid) -> Result<Stats> {
        call!(self, "stats", webhook)
    }

    pub async fn delivery(&self, id: Uuid) -> Result<DeliveryDetails> {
        call!(self, "delivery", id)
    }

    pub async fn resend(&self, delivery: Uuid) -> Result<DeliveryDetails> {
        call!(self, "resend", delivery)
    }

    pub async fn recover(&self, webhook: Uuid, range: Recovery) -> Result<Recovered> {
        let skipped = range.include_skipped;
        call!(self, "recover", webhook, range.since, range.until, skipped)
    }

    pub async fn catch_up(&self, webhook: Uuid, from: CatchUpQuery) -> Result<EventPage> {
        let limit = from.limit;
        call!(self, "catch_up", webhook, from.cursor, from.since, limit)
    }

    pub async fn api_keys(&self) -> Result<Vec<ApiKey>> {
        call!(self, "api_keys")
    }

    pub async fn create_api_key(&self, key: NewApiKey) -> Result<CreatedApiKey> {
        let webhook = key.webhook_id;
        call!(self, "create_api_key", key.name, webhook, key.read_only)
    }

    pub async fn revoke_api_key(&self, id: Uuid) -> Result<bool> {
        call!(self, "revoke_api_key", id)
    }

    pub async fn event_types(&self) -> Result<Vec<EventType>> {
        call!(self, "event_types")
    }

    pub async fn event_document(&self) -> Result<RawJson> {
        call!(self, "event_document")
    }

    pub async fn overview(&self) -> Result<Overview> {
        call!(self, "overview")
    }
}
