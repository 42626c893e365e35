//! An application that uses Hookpost: its database, a worker and its customers' receiver.

use std::ops::Deref;
use std::process::Command;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio_postgres::Row;
use uuid::Uuid;

use super::{Answer, Database, Endpoint, MailServer, Process, Receiver, Role, eventually, test_ca};

/// The account of every helper that takes none.
pub const ACCOUNT: &str = "acme";

/// Derefs to its [`Database`], and so to a connection as the owner: `app.one(sql, &[]).await`.
/// 127.0.0.1 is in `allowed_networks`; all other settings have their defaults.
pub struct App {
    /// The worker that [`App::start`] started.
    pub worker: Option<Process>,
    pub receiver: Receiver,
    pub db: Arc<Database>,
}

impl App {
    /// With one worker running.
    pub async fn start() -> Self {
        let mut app = Self::without_worker().await;
        app.worker = Some(app.start_worker(&[]).await);
        app
    }

    pub async fn without_worker() -> Self {
        Self::on(Database::migrated().await).await
    }

    /// On a given database, without a worker.
    pub async fn on(db: Database) -> Self {
        let app = Self {
            worker: None,
            receiver: Receiver::start().await,
            db: Arc::new(db),
        };
        app.set("allowed_networks = '{127.0.0.1/32}'").await;
        app
    }

    /// A worker with only its own rights that trusts [`test_ca`], for [`Process::spawn`].
    pub fn worker_command(&self, flags: &[&str]) -> Command {
        let mut command = self.db.hookpost(Role::Worker, &["worker"]);
        command
            .args(flags)
            .env("HOOKPOST_CA_FILE", test_ca().path());
        command
    }

    /// Starts a further worker, which runs until the result is dropped.
    #[must_use]
    pub async fn start_worker(&self, flags: &[&str]) -> Process {
        let worker = Process::spawn(self.worker_command(flags));
        worker.wait_for_log("worker started").await;
        worker
    }

    #[must_use]
    pub async fn start_mailing_worker(&self, smtp: &MailServer) -> Process {
        let smtp_url = smtp.smtp_url();
        self.start_worker(&["--smtp-url", &smtp_url, "--mail-from", "hooks@example.com"])
            .await
    }

    #[must_use]
    pub async fn start_workers(&self, count: usize, flags: &[&str]) -> Vec<Process> {
        futures_util::future::join_all((0..count).map(|_| self.start_worker(flags))).await
    }

    /// Changes settings: `app.set("pause_after = 3, retry_schedule = '{}'")`.
    pub async fn set(&self, assignments: &str) {
        self.run(&format!("update hookpost.settings set {assignments}"))
            .await;
    }

    /// A webhook for every event type, with a path of its own on the receiver.
    pub async fn webhook_answering(&self, answer: impl Into<Answer>) -> Webhook {
        self.webhook_with(ACCOUNT, answer, "").await
    }

    /// With further named arguments to `create_webhook`, such as `"max_in_flight => 4"`.
    pub async fn webhook_with(
        &self,
        account: &str,
        answer: impl Into<Answer>,
        arguments: &str,
    ) -> Webhook {
        let endpoint = self.receiver.endpoint(answer);
        let (id, secret) = self.create_webhook(account, &endpoint.url, arguments).await;
        Webhook {
            id,
            secret,
            endpoint,
            db: self.db.clone(),
        }
    }

    /// A webhook for a URL that is not the receiver's. Returns its id and secret.
    pub async fn create_webhook(
        &self,
        account: &str,
        url: &str,
        arguments: &str,
    ) -> (Uuid, String) {
        let comma = if arguments.is_empty() { "" } else { "," };
        let sql =
            format!("select id, secret from hookpost.create_webhook($1, $2{comma} {arguments})");
        let row = self.row(&sql, &[&account, &url]).await;
        (row.get(0), row.get(1))
    }

    /// Gives `each` webhooks to so many accounts, which are named by their number from 1.
    pub async fn create_webhooks(&self, url: &str, accounts: i32, each: i32) {
        let sql = "select hookpost.create_webhook(account::text, $1)
                   from generate_series(1, $2::integer) account, generate_series(1, $3::integer)";
        self.rows(sql, &[&url, &accounts, &each]).await;
    }

    /// Emits and commits an event, and returns its id.
    pub async fn emit(&self, event: &str) -> String {
        self.emit_in(ACCOUNT, event, json!({"minutes": 90})).await
    }

    pub async fn emit_in(&self, account: &str, event: &str, data: Value) -> String {
        self.one(
            "select hookpost.emit($1, $2, $3)",
            &[&account, &event, &data],
        )
        .await
    }

    /// Emits `count` events in one transaction, with the data `{"n": 1}` and up.
    pub async fn emit_many(&self, account: &str, event: &str, count: i32) {
        let sql = "select count(hookpost.emit($1, $2, jsonb_build_object('n', n)))
                   from generate_series(1, $3::integer) n";
        self.row(sql, &[&account, &event, &count]).await;
    }

    /// Emits an event for the one webhook, and waits for its first attempt's result.
    pub async fn emit_and_settle(&self, event: &str) -> Delivery {
        let event_id = self.emit(event).await;
        self.wait_for_attempt(self.delivery_of(&event_id).await.id, 1)
            .await
    }

    /// Waits until the attempt of that number has its result, and returns the delivery.
    pub async fn wait_for_attempt(&self, delivery: Uuid, number: i32) -> Delivery {
        let sql = "select exists (
                     select from hookpost.attempts
                     where delivery_id = $1 and number = $2::integer
                       and (status_code is not null or error <> 'interrupted'))";
        self.wait_for(sql, &[&delivery, &number]).await;
        self.delivery(delivery).await
    }

    /// Waits until the delivery has succeeded or failed.
    pub async fn wait_for_end(&self, delivery: Uuid) -> Delivery {
        eventually("the delivery to end", async || {
            Some(self.delivery(delivery).await).filter(|found| found.status != "pending")
        })
        .await
    }

    /// Waits until no delivery is pending.
    pub async fn drain(&self) {
        let sql = "select not exists (select from hookpost.deliveries where status = 'pending')";
        self.wait_for(sql, &[]).await;
    }

    pub async fn delivery(&self, id: Uuid) -> Delivery {
        self.row(&format!("{DELIVERIES} where id = $1"), &[&id])
            .await
            .into()
    }

    /// The only delivery of an event.
    pub async fn delivery_of(&self, event_id: &str) -> Delivery {
        self.row(&format!("{DELIVERIES} where event_id = $1"), &[&event_id])
            .await
            .into()
    }
}

impl Deref for App {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.db
    }
}

/// Derefs to its [`Endpoint`] on the receiver: `webhook.requests()`, `webhook.answer(500)`.
pub struct Webhook {
    pub id: Uuid,
    pub secret: String,
    pub endpoint: Endpoint,
    db: Arc<Database>,
}

impl Webhook {
    pub async fn status(&self) -> String {
        self.column("status::text").await
    }

    pub async fn pause_reason(&self) -> Option<String> {
        self.column("pause_reason::text").await
    }

    pub async fn consecutive_failures(&self) -> i32 {
        self.column("consecutive_failures::integer").await
    }

    /// Oldest first.
    pub async fn deliveries(&self) -> Vec<Delivery> {
        let sql = format!("{DELIVERIES} where webhook_id = $1 order by created_at, event_id");
        self.db
            .rows(&sql, &[&self.id])
            .await
            .into_iter()
            .map(Into::into)
            .collect()
    }

    async fn column<T: tokio_postgres::types::FromSqlOwned>(&self, column: &str) -> T {
        let sql = format!("select {column} from hookpost.webhooks where id = $1");
        self.db.one(&sql, &[&self.id]).await
    }
}

impl Deref for Webhook {
    type Target = Endpoint;

    fn deref(&self) -> &Endpoint {
        &self.endpoint
    }
}

const DELIVERIES: &str = "select id, webhook_id, event, event_id, status::text, attempts::integer,
    next_attempt_at, error, body from hookpost.deliveries";

/// A row of `hookpost.deliveries`.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub id: Uuid,
    pub webhook_id: Uuid,
    pub event: String,
    pub event_id: String,
    pub status: String,
    pub attempts: i32,
    pub next_attempt_at: Option<Timestamp>,
    pub error: Option<String>,
    pub body: String,
}

impl From<Row> for Delivery {
    fn from(row: Row) -> Self {
        Self {
            id: row.get("id"),
            webhook_id: row.get("webhook_id"),
            event: row.get("event"),
            event_id: row.get("event_id"),
            status: row.get("status"),
            attempts: row.get("attempts"),
            next_attempt_at: row.get("next_attempt_at"),
            error: row.get("error"),
            body: row.get("body"),
        }
    }
}
