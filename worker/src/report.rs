//! Saying what came of a delivery's request.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;
use uuid::Uuid;

use crate::failure::Failure;
use crate::send::Outcome;

/// What names a leased delivery to the database.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Claim {
    pub lease: i64,
    pub webhook: i32,
    /// Of the webhook, as it was read.
    pub revision: Option<i32>,
    pub event: i64,
    pub delivery: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<Uuid>,
}

pub struct Report {
    pub claim: Claim,
    /// How many deliveries the request had.
    pub items: usize,
    /// None if nothing was sent, which uses up no attempt.
    pub outcome: Option<Arc<Outcome>>,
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
            #[serde(skip_serializing_if = "Option::is_none")]
            batch_items: Option<usize>,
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
        let outcome = self.outcome.as_deref();
        let answer = outcome.map(|outcome| &outcome.answer);
        let (token_status_code, retry_after) = outcome.map(Outcome::wait).unwrap_or_default();
        Row {
            claim: self.claim,
            batch_items: self.claim.batch.map(|_| self.items),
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
