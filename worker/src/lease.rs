//! Carrying out a lease: reading its requests, sending them and saying what came of each.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tokio::time::Instant;
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use uuid::Uuid;

use crate::failure::Failure;
use crate::request::{Request, RequestReader};
use crate::send::{Outcome, Purpose, Sender};
use crate::worker::Worker;

/// What names a request to the database.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Claim {
    lease: i64,
    webhook: i32,
    /// Of the webhook, as it was read.
    revision: Option<i32>,
    event: i64,
    delivery: Option<Uuid>,
}

pub struct Leased {
    pub account: i32,
    claim: Claim,
    /// None if it is not to be sent after all.
    request: Option<Request>,
    start_by: Instant,
}

pub struct Report {
    claim: Claim,
    /// None if nothing was sent, which uses up no attempt.
    outcome: Option<Outcome>,
}

/// The lease's requests. Those that cannot be read by `start_by` are left to the lease's end.
pub async fn read(worker: &Worker, lease: i64, start_by: Instant) -> Result<Vec<Leased>> {
    let sql = "select * from hookpost_private.leased_requests($1, $2)";
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&lease as _, Type::INT8),
    ];
    while Instant::now() < start_by {
        let mut reader = RequestReader::new(&worker.keys);
        let read = |row: &Row| {
            let claim = Claim {
                lease,
                webhook: row.try_get("webhook")?,
                revision: row.try_get("revision")?,
                event: row.try_get("event")?,
                delivery: row.try_get("delivery")?,
            };
            let request = reader.read(row)?;
            Ok(Leased {
                // None for a deleted webhook, whose requests are not sent.
                account: row.try_get::<_, Option<_>>("account_key")?.unwrap_or(0),
                claim,
                request,
                start_by,
            })
        };
        if let Some(requests) = worker.database.rows(sql, &parameters, read).await? {
            return Ok(requests);
        }
    }
    tracing::warn!("could not read a lease in time; its requests are sent when it runs out");
    Ok(Vec::new())
}

impl Leased {
    pub fn bytes(&self) -> usize {
        self.request.as_ref().map_or(0, |r| r.body.len())
    }

    pub async fn send(self, worker: Arc<Worker>, sender: Arc<Sender>) -> Report {
        let claim = self.claim;
        let Some(request) = self.request.filter(|_| Instant::now() < self.start_by) else {
            return Report {
                claim,
                outcome: None,
            };
        };
        let outcome = sender.send(&request, Purpose::Delivery).await;
        tracing::debug!(
            delivery = %request.delivery,
            attempt = request.attempt,
            status = outcome.status_code(),
            error = outcome.error(),
            duration_ms = outcome.duration_ms(),
            "sent"
        );
        worker.metrics.note_outcome(&outcome);
        let outcome = match &outcome.answer {
            Err(own @ Failure::Own(_)) => {
                worker.warn_of_own_fault(own);
                None
            }
            _ => Some(outcome),
        };
        Report { claim, outcome }
    }
}

impl Report {
    pub fn webhook(&self) -> i32 {
        self.claim.webhook
    }

    pub fn duration(&self) -> Duration {
        self.outcome.as_ref().map_or(Duration::ZERO, |o| o.duration)
    }

    pub fn is_success(&self) -> bool {
        let answer = self.outcome.as_ref().and_then(|o| o.answer.as_ref().ok());
        answer.is_some_and(|answer| answer.status.is_success())
    }

    /// As the type `hookpost_private.report`. The start is an age, so that the clocks need not agree.
    pub fn to_row(&self, now: Instant) -> impl Serialize + Debug {
        #[derive(Debug, Serialize)]
        struct Row<'a> {
            #[serde(flatten)]
            claim: Claim,
            started_ago_us: Option<u128>,
            duration_ms: Option<i32>,
            status_code: Option<i16>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            response: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            retry_after: Option<i32>,
            #[serde(skip_serializing_if = "Option::is_none")]
            token_status_code: Option<u16>,
            #[serde(skip_serializing_if = "Option::is_none")]
            instruction: Option<&'a str>,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            is_refused: bool,
        }
        let outcome = self.outcome.as_ref();
        let answer = outcome.map(|outcome| &outcome.answer);
        let (token_status_code, retry_after) = outcome.map(Outcome::wait).unwrap_or_default();
        Row {
            claim: self.claim,
            started_ago_us: outcome.map(|outcome| (now - outcome.started_at).as_micros()),
            duration_ms: outcome.map(Outcome::duration_ms),
            status_code: outcome.and_then(Outcome::status_code),
            error: outcome.and_then(Outcome::error),
            response: outcome.and_then(Outcome::excerpt),
            retry_after,
            token_status_code,
            instruction: answer.and_then(|answer| answer.as_ref().ok()?.instruction.as_deref()),
            is_refused: matches!(answer, Some(Err(Failure::Refused(_)))),
        }
    }
}
