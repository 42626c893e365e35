//! Steps that the stories of these tests share.

use serde_json::{Value, json};
use uuid::Uuid;

use super::moto::REGION;
use crate::support::{ACCOUNT, App, Attempt, Delivery, eventually};

/// For a listener that checks no signature.
pub const SECRET: &str = "Vt3k/9Qz+Lm2Rw8xYp4Hc7Nd1Fg6Js0AeBuKiOq5";

pub fn any_key(service: &str) -> Value {
    json!({"service": service, "region": REGION, "access_key_id": "AKIAQ7ZX3MW9PL2RV5TN", "secret_access_key": SECRET})
}

pub fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

/// A row of `test_result`.
#[derive(Debug)]
pub struct Tested {
    pub status: Option<i32>,
    pub error: Option<String>,
    pub response: Option<String>,
}

impl Tested {
    #[track_caller]
    pub fn assert_passed(&self) {
        assert_eq!((self.status, &self.error), (Some(200), &None), "{self:?}");
    }
}

impl App {
    /// With further named arguments to `create_webhook`. Returns its id and secret.
    pub async fn aws_webhook(&self, url: &str, aws: &Value, arguments: &str) -> (Uuid, String) {
        // moto is slow on a loaded machine, and SeaweedFS holds writes in its first ten seconds.
        let timeout = "request_timeout => '60 seconds'";
        let comma = if arguments.is_empty() { "" } else { "," };
        self.create_webhook(
            ACCOUNT,
            url,
            &format!("aws => '{aws}', {timeout}{comma} {arguments}"),
        )
        .await
    }

    /// Emits events with these types and data in one transaction, and returns the one webhook's deliveries.
    pub async fn emit_together(&self, events: &[(&str, &str)]) -> Vec<Uuid> {
        let (types, data): (Vec<_>, Vec<_>) = events.iter().copied().unzip();
        let sql = "select hookpost.emit('acme', e.type, e.data::jsonb) from unnest($1::text[], $2::text[]) e (type, data)";
        let mut deliveries = Vec::new();
        for event in self.all::<String>(sql, &[&types, &data]).await {
            deliveries.push(self.delivery_of(&event).await.id);
        }
        deliveries
    }

    /// Waits for a delivery's first attempt.
    pub async fn first_attempt(&self, delivery: Uuid) -> (Delivery, Attempt) {
        let settled = self.wait_for_attempt(delivery, 1).await;
        (settled, self.attempts(delivery).await.swap_remove(0))
    }

    pub async fn test_of(&self, webhook: Uuid) -> Tested {
        let test: Uuid = self.one("select hookpost.send_test($1)", &[&webhook]).await;
        let sql = "select status_code::integer, error, response from hookpost.test_result($1)";
        let row = eventually("the test's result", async || {
            self.rows(sql, &[&test]).await.pop()
        })
        .await;
        Tested {
            status: row.get(0),
            error: row.get(1),
            response: row.get(2),
        }
    }

    /// Asserts that both a test and a delivery fail so, and that the delivery will be retried. Deletes the webhook.
    pub async fn assert_fails(&self, webhook: Uuid, status: Option<i32>, error: &str) -> Attempt {
        let tested = self.test_of(webhook).await;
        assert_eq!(
            (tested.status, tested.error.as_deref()),
            (status, Some(error)),
            "{tested:?}"
        );
        let (delivery, attempt) = self.first_attempt(self.emit_one().await).await;
        assert_eq!(
            (attempt.status_code, attempt.error.as_deref()),
            (status, Some(error)),
            "{attempt:?}"
        );
        assert_eq!(delivery.state(), ("pending", 1));
        self.row("select hookpost.delete_webhook($1)", &[&webhook])
            .await;
        attempt
    }

    /// Asserts that the delivery fails for good at its first attempt.
    pub async fn assert_refused(&self, delivery: Uuid, reason: &str) {
        let (delivery, attempt) = self.first_attempt(delivery).await;
        assert_eq!(delivery.state(), ("failed", 1), "{attempt:?}");
        attempt.assert_failed_with(reason);
    }

    pub async fn assert_arrives_at_once(&self, delivery: Uuid) {
        let (delivery, attempt) = self.first_attempt(delivery).await;
        assert_eq!(delivery.state(), ("succeeded", 1), "{attempt:?}");
    }

    /// The folder of a delivery's object in S3.
    pub async fn day_of(&self, delivery: Uuid) -> String {
        let sql = "select created_at from hookpost.deliveries where id = $1";
        let stored: jiff::Timestamp = self.one(sql, &[&delivery]).await;
        stored.strftime("%Y/%m/%d").to_string()
    }
}

/// JSON for a string of this length.
pub fn long_string(length: usize) -> String {
    format!("\"{}\"", "x".repeat(length))
}
