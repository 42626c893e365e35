//! Everything that the holder of a link or key can ask for. SQL decides what they may.

use std::collections::BTreeMap;
use std::sync::Arc;

use hookpost_secrets::Stored;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use sha2::{Digest, Sha256};
use tokio_postgres::types::Json;
use uuid::Uuid;

use crate::database::{Argument, LONG_CALL, QUICK_CALL, Typed};
use crate::encryption;
use crate::error::{Error, Kind, Result};
use crate::model::*;
use crate::once::Once;
use crate::shares::Share;
use crate::state::Portal;
use crate::time;
use crate::typing::trimmed;

#[derive(Clone)]
pub struct Access {
    portal: Portal,
    token_hash: Vec<u8>,
    /// Set once it has signed in.
    share: Option<Arc<Share>>,
    /// Set for a form, and for a request with an idempotency key.
    once: Option<Once>,
}

/// Calls `portal_<function>` with the token's hash and these arguments.
macro_rules! call {
    ($access:expr, $function:literal $(, $argument:expr)*) => {
        $access.call($function, &[$($argument.argument()),*], None).await
    };
}

/// Like `call!`, for a function that changes something: a repeated request makes that call only once.
macro_rules! act {
    ($access:expr, $function:literal $(, $argument:expr)*) => {
        $access.call($function, &[$($argument.argument()),*], $access.once.as_ref()).await
    };
}

// After the macros, which it uses.
mod saving;

impl Access {
    pub fn new(portal: Portal, token: &str) -> Self {
        let token_hash = Sha256::digest(token).to_vec();
        Self {
            portal,
            token_hash,
            share: None,
            once: None,
        }
    }

    pub fn act_once_for(&mut self, once: Option<Once>) {
        self.once = once;
    }

    /// The same access, for the nth of several things that one request does.
    pub fn step(&self, nth: u32) -> Self {
        let once = self.once.as_ref().map(|once| once.step(nth));
        Self {
            once,
            ..self.clone()
        }
    }

    pub async fn sign_in_with_link(&mut self) -> Result<Session> {
        self.sign_in(true).await
    }

    pub async fn sign_in_with_key(&mut self) -> Result<Session> {
        self.sign_in(false).await
    }

    /// The application's services together get the share of one account.
    pub async fn sign_in_as_application(&mut self) -> Result<()> {
        const NO_ACCOUNT: i32 = 0;
        let arguments = [self.token_hash.argument()];
        let check = self
            .portal
            .call("check_app_key", &arguments, QUICK_CALL, None);
        let IgnoredAny = check.await?;
        self.share = Some(Arc::new(self.portal.shares.admit(Some(NO_ACCOUNT))?));
        Ok(())
    }

    /// This is the one call that waits for no turn, since only its answer tells the account.
    async fn sign_in(&mut self, is_link: bool) -> Result<Session> {
        let arguments = [self.token_hash.argument(), is_link.argument()];
        let session: Session = self
            .portal
            .call("session", &arguments, QUICK_CALL, None)
            .await?;
        if matches!(session.standing, Standing::Valid | Standing::Operator) {
            self.share = Some(Arc::new(self.portal.shares.admit(session.account_key)?));
        }
        Ok(session)
    }

    fn share(&self) -> Result<&Share> {
        let share = self.share.as_deref();
        share.ok_or_else(|| Error::new(Kind::Unauthorized, "the link or key is not valid"))
    }

    async fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        rest: &[Argument<'_>],
        once: Option<&Once>,
    ) -> Result<T> {
        let arguments = [&[self.token_hash.argument()], rest].concat();
        let turn = Some(self.share()?.quick_call().await);
        self.portal
            .call_once(function, &arguments, once, QUICK_CALL, turn)
            .await
    }

    /// Like `act!`, for a function that may take minutes.
    async fn act_at_length<T: DeserializeOwned>(
        &self,
        function: &str,
        rest: &[Argument<'_>],
    ) -> Result<T> {
        let arguments = [&[self.token_hash.argument()], rest].concat();
        let turn = Some(self.share()?.long_call().await);
        self.portal
            .call_once(function, &arguments, self.once.as_ref(), LONG_CALL, turn)
            .await
    }

    pub async fn account(&self) -> Result<Account> {
        call!(self, "account")
    }

    pub async fn webhooks(&self) -> Result<Vec<Webhook>> {
        call!(self, "webhooks")
    }

    pub async fn webhook(&self, id: Uuid) -> Result<Webhook> {
        call!(self, "webhook", id)
    }

    pub async fn offers(&self) -> Result<Offers> {
        call!(self, "offers")
    }

    /// Refuses a bad template. Gives the body that it makes of an example.
    pub async fn preview(
        &self,
        id: Option<Uuid>,
        template: &RawJson,
        events: &[String],
        version: Option<&str>,
        event: &str,
    ) -> Result<Preview> {
        let (template, events) = (template.get(), Json(events));
        call!(self, "preview", id, template, events, version, event)
    }

    pub async fn emit(&self, account: String, new: NewEvent) -> Result<Emitted> {
        refuse_nul(&BTreeMap::from([("account", &account)]))?;
        refuse_nul(&new)?;
        act!(
            self,
            "emit",
            account,
            new.event,
            new.data.get(),
            new.event_id,
            new.occurred_at,
            new.version,
            new.resource_url,
            new.other_versions.as_ref().map(|json| json.get()),
            new.ordering_key,
            new.traceparent
        )
    }

    pub async fn delete_webhook(&self, id: Uuid) -> Result<bool> {
        act!(self, "delete_webhook", id)
    }

    pub async fn pause_webhook(&self, id: Uuid) -> Result<Webhook> {
        act!(self, "pause_webhook", id)
    }

    pub async fn resume_webhook(
        &self,
        id: Uuid,
        Resumption { recover }: Resumption,
    ) -> Result<Webhook> {
        match recover {
            Some(true) => {
                self.act_at_length("resume_webhook", &[id.argument(), recover.argument()])
                    .await
            }
            _ => act!(self, "resume_webhook", id, recover),
        }
    }

    pub async fn secret(&self, webhook: Uuid) -> Result<Secret> {
        self.reveal(webhook, call!(self, "secret", webhook)?)
    }

    pub fn reveal(&self, webhook: Uuid, secret: Stored) -> Result<Secret> {
        encryption::revealed(&self.portal.options.keys, webhook, secret)
    }

    pub async fn rotate_secret(&self, webhook: Uuid, rotation: Rotation) -> Result<Stored> {
        let encrypter = encryption::encrypter(&self.portal.options.keys, Some(webhook));
        let prepared = encrypter.map(|encrypter| Json(encrypter.prepared()));
        act!(
            self,
            "rotate_secret",
            webhook,
            rotation.overlap_seconds,
            prepared
        )
    }

    pub async fn is_at_secret_limit(&self, webhook: Uuid) -> Result<bool> {
        call!(self, "is_at_secret_limit", webhook)
    }

    pub async fn send_test(&self, webhook: Uuid, test: NewTest) -> Result<Test> {
        refuse_nul(&test)?;
        act!(self, "send_test", webhook, test.event, test.version)
    }

    pub async fn test(&self, id: Uuid) -> Result<Test> {
        call!(self, "test", id)
    }

    pub async fn deliveries(&self, query: LogQuery) -> Result<DeliveryPage> {
        refuse_nul(&query)?;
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

    pub async fn stats(&self, webhook: Uuid, zone: Option<&str>) -> Result<Stats> {
        call!(self, "stats", webhook, zone)
    }

    /// Of all webhooks that have any. For one webhook, only what holds its deliveries back.
    pub async fn troubles(&self, webhook: Option<Uuid>) -> Result<Vec<Trouble>> {
        let mut troubles: Vec<Trouble> = call!(self, "troubles", webhook)?;
        troubles.retain(|trouble| trouble.failed > 0 || trouble.is_behind());
        Ok(troubles)
    }

    pub async fn delivery(&self, id: Uuid) -> Result<DeliveryDetails> {
        call!(self, "delivery", id)
    }

    pub async fn resend(
        &self,
        delivery: Uuid,
        seen_attempts: Option<i32>,
    ) -> Result<DeliveryDetails> {
        act!(self, "resend", delivery, seen_attempts)
    }

    pub async fn cancel(&self, delivery: Uuid) -> Result<DeliveryDetails> {
        act!(self, "cancel", delivery)
    }

    pub async fn explain(&self, wanted: Search) -> Result<Explanation> {
        refuse_nul(&wanted)?;
        call!(self, "explain", wanted.search)
    }

    pub async fn changes(&self, webhook: Uuid, query: ChangeQuery) -> Result<ChangePage> {
        let cursor = query.cursor.as_deref().map(trimmed).unwrap_or_default();
        let before = time::lenient(cursor);
        if before.is_none() && !cursor.is_empty() {
            return Err(Error::invalid("cursor", "is not the next cursor of a page"));
        }
        call!(self, "changes", webhook, before, query.limit)
    }

    pub async fn missed(&self, webhook: Uuid, span: Span) -> Result<Missed> {
        call!(self, "missed", webhook, span.since, span.until)
    }

    pub async fn recover(&self, webhook: Uuid, range: Recovery) -> Result<Recovered> {
        let arguments = [
            webhook.argument(),
            range.since.argument(),
            range.until.argument(),
            range.include_skipped.argument(),
        ];
        self.act_at_length("recover", &arguments).await
    }

    pub async fn replay(&self, webhook: Uuid, range: &Replay) -> Result<Replayed> {
        refuse_nul(range)?;
        let arguments = [
            webhook.argument(),
            range.since.argument(),
            range.until.argument(),
            range.events.argument(),
        ];
        self.act_at_length("replay", &arguments).await
    }

    pub async fn catch_up(&self, webhook: Uuid, from: CatchUpQuery) -> Result<EventPage> {
        refuse_nul(&from)?;
        let limit = from.limit;
        call!(self, "catch_up", webhook, from.cursor, from.since, limit)
    }

    pub async fn api_keys(&self) -> Result<Vec<ApiKey>> {
        call!(self, "api_keys")
    }

    pub async fn create_api_key(&self, key: NewApiKey) -> Result<CreatedApiKey> {
        refuse_nul(&key)?;
        let webhook = key.webhook_id;
        act!(self, "create_api_key", key.name, webhook, key.read_only)
    }

    pub async fn revoke_api_key(&self, id: Uuid) -> Result<bool> {
        act!(self, "revoke_api_key", id)
    }

    pub async fn event_types(&self) -> Result<Vec<EventType>> {
        call!(self, "event_types")
    }

    /// By type, the latest version first.
    pub async fn declared(&self) -> Result<Vec<Declared>> {
        call!(self, "declared")
    }

    pub async fn reference(&self, events: &[&str]) -> Result<Vec<Described>> {
        call!(self, "reference", Json(events))
    }

    pub async fn event_document(&self) -> Result<RawJson> {
        while call!(self, "make_components")? {}
        call!(self, "event_document")
    }

    pub async fn example_request(&self) -> Result<ExampleRequest> {
        call!(self, "example_request")
    }

    pub async fn overview(&self) -> Result<Overview> {
        call!(self, "overview")
    }

    pub async fn noted_webhooks(
        &self,
        list: &str,
        after: Option<(Timestamp, Uuid)>,
    ) -> Result<NotedPage> {
        let (since, id) = after.unzip();
        call!(self, "noted_webhooks", list, since, id)
    }
}

/// PostgreSQL turns this character away before any function could name the field that has it.
fn refuse_nul(input: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(input).map_err(Error::internal)?;
    let fields: BTreeMap<&str, RawJson> = serde_json::from_str(&json).map_err(Error::internal)?;
    let has_nul = |value: &RawJson| value.get().replace(r"\\", "").contains(r"\u0000");
    match fields.iter().find(|(_, value)| has_nul(value)) {
        Some((field, _)) => {
            Err(Error::invalid(field, "must not contain the character U+0000").because("nul", ""))
        }
        None => Ok(()),
    }
}
