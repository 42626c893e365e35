//! Hiding the credentials in the responses that an earlier release has stored.

use std::time::Duration;

use anyhow::Result;
use hookpost_secrets::{Keys, Stored, Unreadable};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;
use tokio_postgres::Row;
use tokio_postgres::types::{Json, Type};
use uuid::Uuid;

use crate::failure::Failure;
use crate::hide::Confidential;
use crate::worker::Worker;

/// A response that may be cut off: it was kept up to 1 KiB, less a split character.
const NEARLY_FULL: usize = 1020;

#[derive(Deserialize)]
struct Batch {
    webhook: i32,
    id: Uuid,
    next_event: Option<i64>,
    urls: Vec<String>,
    values: Vec<Value>,
    attempts: Vec<Attempt>,
}

#[derive(Deserialize)]
struct Value {
    field: String,
    value: Stored,
}

#[derive(Debug, Deserialize, Serialize)]
struct Attempt {
    event: i64,
    number: i32,
    started_at: String,
    response: String,
}

/// Ends once all are clean.
pub async fn clean(worker: &Worker) -> Result<()> {
    let environment = || (&worker.environment as _, Type::TEXT);
    loop {
        let sql = "select hookpost_private.responses_to_clean($1)";
        let read = |row: &Row| Ok(row.try_get::<_, Json<Batch>>(0)?.0);
        let Some(mut batches) = worker.database.rows(sql, &[environment()], read).await? else {
            continue;
        };
        let Some(batch) = batches.pop() else {
            return Ok(());
        };
        let (webhook, next_event) = (batch.webhook, batch.next_event);
        let cleaned = match batch.changed_by_cleaning(&worker.keys) {
            Ok(cleaned) => Json(cleaned),
            Err(missing) => {
                worker.warn_of_own_fault(&Failure::from(missing));
                sleep(Duration::from_secs(5)).await;
                continue;
            }
        };
        let sql = "select from hookpost_private.store_cleaned_responses($1, $2, $3, $4)";
        let parameters = [
            environment(),
            (&webhook as _, Type::INT4),
            (&next_event as _, Type::INT8),
            (&cleaned as _, Type::JSON),
        ];
        // After a fault, the same batch comes again.
        worker.database.rows(sql, &parameters, |_| Ok(())).await?;
    }
}

impl Batch {
    fn changed_by_cleaning(mut self, keys: &Keys) -> Result<Vec<Attempt>, Unreadable> {
        let mut confidential = Confidential::default();
        for url in self.urls.iter().filter_map(|url| url.parse().ok()) {
            confidential.add_url(&url);
        }
        for Value { field, value } in self.values {
            match keys.decrypt_if_intact(self.id, &field, value)? {
                Some(text) if field.starts_with("header ") => confidential.add_header(&text),
                Some(text) => confidential.add_secret(&text),
                None => {}
            }
        }
        self.attempts.retain_mut(|Attempt { response, .. }| {
            let length = response.len();
            let cleaned = confidential.hidden_in(response, length, length < NEARLY_FULL);
            std::mem::replace(response, cleaned) != *response
        });
        Ok(self.attempts)
    }
}
