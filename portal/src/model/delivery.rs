use jiff::Timestamp;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::RawJson;
use crate::typing::trimmed;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Succeeded,
    Failed,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Succeeded, Self::Failed, Self::Pending];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
        }
    }
}

/// One event on its way to one webhook.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    /// The `id` in the request's body, the same on every attempt.
    pub id: Uuid,
    pub webhook_id: Uuid,
    /// The event's type.
    pub event: String,
    pub event_id: String,
    pub status: Status,
    /// The highest attempt number so far.
    pub attempt_count: u64,
    #[schema(required)]
    pub next_attempt_at: Option<Timestamp>,
    /// Why it last failed.
    #[schema(required)]
    pub error: Option<String>,
    /// When the event was stored.
    pub created_at: Timestamp,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryDetails {
    #[serde(flatten)]
    pub delivery: Delivery,
    /// The request's body, byte for byte.
    pub body: String,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    #[schema(required)]
    pub resend_obstacle: Option<ResendObstacle>,
}

/// Why a delivery cannot be resent now: its webhook is `paused`, a worker is `sending` it, or it is
/// `pending` with an attempt scheduled.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResendObstacle {
    Paused,
    Sending,
    Pending,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub number: u64,
    pub started_at: Timestamp,
    #[schema(required)]
    pub duration_ms: Option<u64>,
    #[schema(required)]
    pub status_code: Option<u16>,
    /// Why there was no response.
    #[schema(required)]
    pub error: Option<String>,
    /// The first 1 KiB of a failed attempt's response.
    #[schema(required)]
    pub response: Option<String>,
}

/// An offset's `+` arrives as a space unless the caller has encoded it, and few do.
fn time_in_query<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Timestamp>, D::Error> {
    let Some(typed) = Option::<String>::deserialize(field)? else {
        return Ok(None);
    };
    let typed = trimmed(&typed);
    let with_plus = || {
        let (time, offset) = typed.rsplit_once(' ')?;
        format!("{time}+{offset}").parse().ok()
    };
    let time = typed.parse().ok().or_else(with_plus);
    time.map(Some).ok_or_else(|| {
        D::Error::custom("must be a date, a time and an offset, such as 2026-10-12T06:58:00Z")
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LogQuery {
    /// Only this webhook's deliveries.
    pub webhook_id: Option<Uuid>,
    #[param(inline)]
    pub status: Option<Status>,
    /// An exact event type.
    pub event: Option<String>,
    /// Stored at or after this time.
    #[serde(default, deserialize_with = "time_in_query")]
    pub since: Option<Timestamp>,
    /// Stored before this time.
    #[serde(default, deserialize_with = "time_in_query")]
    pub until: Option<Timestamp>,
    /// The whole id of a delivery or an event.
    pub search: Option<String>,
    /// The `nextCursor` of the page before. Keep the other parameters as they were.
    pub cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i32>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryPage {
    /// Newest first.
    pub data: Vec<Delivery>,
    /// Null on the last page.
    #[schema(required)]
    pub next_cursor: Option<String>,
    pub has_more: bool,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CatchUpQuery {
    /// The `nextCursor` of the page before. Without it, reading starts at the oldest event.
    pub cursor: Option<String>,
    /// Leaves out events stored before this time. The cursor remembers it.
    #[serde(default, deserialize_with = "time_in_query")]
    pub since: Option<Timestamp>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i32>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventPage {
    /// The bodies that deliveries have or would have had, in the order in which they became visible.
    #[schema(value_type = Vec<Object>)]
    pub data: Vec<RawJson>,
    /// Keep it also when the page is empty.
    pub next_cursor: String,
    /// Whether to ask again at once. It can be true for a short or empty page.
    pub has_more: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recovery {
    /// Events stored at or after this time.
    pub since: Timestamp,
    /// Events stored before this time.
    pub until: Option<Timestamp>,
    /// Whether to send also the events that a pause skipped; true by default.
    pub include_skipped: Option<bool>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Recovered {
    /// How many deliveries were made due.
    pub queued: u64,
}

/// The newest 10,000 deliveries, counted by when their events were stored.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// The width of a bucket, chosen to fit the time that those deliveries span.
    pub bucket_seconds: u64,
    /// Whether the limit was reached, so that older deliveries may be left out.
    pub truncated: bool,
    /// Oldest first.
    pub buckets: Vec<Bucket>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Bucket {
    pub start: Timestamp,
    pub succeeded: u64,
    pub failed: u64,
    pub pending: u64,
}

impl Bucket {
    pub fn count(&self, status: Status) -> u64 {
        match status {
            Status::Pending => self.pending,
            Status::Succeeded => self.succeeded,
            Status::Failed => self.failed,
        }
    }
}
