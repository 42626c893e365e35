//! Steps and assertions that the stories of many tests share.

use serde_json::{Value, json};
use uuid::Uuid;

use super::{App, Attempt, Claim, Delivery, ManualWorker, Sql, Webhook};

pub const CANCELLED: &str = "Cancelled.";
pub const DISABLED: &str = "Webhook is disabled or deleted.";

/// One webhook and a worker driven by hand, for the rules that are SQL's alone.
pub async fn by_hand() -> (App, Webhook, ManualWorker) {
    let app = App::without_worker().await;
    let webhook = app.webhook_answering(200).await;
    let worker = app.manual_worker().await;
    (app, webhook, worker)
}

/// The same, with the webhook ordered.
pub async fn ordered() -> (App, Webhook, ManualWorker) {
    let (app, webhook, worker) = by_hand().await;
    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;
    (app, webhook, worker)
}

/// Each name is an event's id and data, and its first letter is the ordering key.
pub async fn emit_named(sql: &Sql, names: &[&str]) {
    let emit =
        "select hookpost.emit('acme', 'a', to_jsonb($1::text), $1, ordering_key => left($1, 1))";
    for name in names {
        sql.row(emit, &[name]).await;
    }
}

/// Those of [`emit_named`], sorted.
pub fn names(claims: &[Claim]) -> Vec<&str> {
    let mut names = Vec::from_iter(
        claims
            .iter()
            .map(|claim| claim.body.rsplit('"').nth(1).unwrap()),
    );
    names.sort();
    names
}

impl App {
    /// Emits an event for the one webhook, and returns its delivery's id.
    pub async fn emit_one(&self) -> Uuid {
        let event = self.emit("timeEntry.created").await;
        self.delivery_of(&event).await.id
    }

    /// Calls a function that takes one id, and returns whether it changed anything.
    pub async fn call(&self, function: &str, id: Uuid) -> bool {
        self.one(&format!("select hookpost.{function}($1)"), &[&id])
            .await
    }

    /// Sends one event to a URL of its own account, and returns the first attempt.
    pub async fn attempt_at(&self, url: &str) -> Attempt {
        let delivery = self.emit_to(url).await;
        self.wait_for_attempt(delivery, 1).await;
        self.attempts(delivery).await.swap_remove(0)
    }

    /// Emits an event to a new webhook of a new account, and returns its delivery's id.
    pub async fn emit_to(&self, url: &str) -> Uuid {
        let account = Uuid::new_v4().to_string();
        self.create_webhook(&account, url, "").await;
        let event = self.emit_in(&account, "a", Value::Null).await;
        self.delivery_of(&event).await.id
    }

    /// The failed, waiting and skipped deliveries that `missed` counts.
    pub async fn missed(&self, webhook: Uuid) -> [i32; 3] {
        let row = self
            .row("select * from hookpost.missed($1)", &[&webhook])
            .await;
        ["failed", "waiting", "skipped"].map(|column| row.get(column))
    }

    pub async fn update_webhook(&self, webhook: Uuid, changes: Value) -> bool {
        let sql = "select hookpost.update_webhook($1, $2)";
        self.one(sql, &[&webhook, &changes]).await
    }
}

impl Delivery {
    /// Its status and the number of its last attempt.
    pub fn state(&self) -> (&str, i32) {
        (&self.status, self.attempts)
    }
}

impl Attempt {
    #[track_caller]
    pub fn assert_failed_with(&self, cause: &str) {
        assert_eq!(self.status_code, None, "{self:?}");
        assert_contains(self.error.as_ref().unwrap(), cause);
    }
}

/// Which deliveries were claimed, and for which attempt.
pub fn claimed(claims: &[Claim]) -> Vec<(Uuid, i32)> {
    let pairs = claims.iter().map(|claim| (claim.delivery, claim.attempt));
    pairs.collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}
