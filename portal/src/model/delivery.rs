use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::RawJson;
use super::aws::Aws;
use crate::time;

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

/// Whether a delivery's error says that it was cancelled. That text is part of the interface.
pub fn is_cancellation(error: &Option<String>) -> bool {
    error.as_deref() == Some("Cancelled.")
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
    /// If a pause or a cancellation has ended it, why its last attempt had failed.
    #[schema(required)]
    pub error_before_pause: Option<String>,
    /// Whether any attempt has succeeded. It stays true if the delivery is resent and then fails.
    pub has_arrived: bool,
    /// When the event was stored.
    pub created_at: Timestamp,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryDetails {
    #[serde(flatten)]
    pub delivery: Delivery,
    /// The envelope. Without a template, it is the request's body or the batch's item, byte for byte.
    pub body: String,
    /// For an ordered webhook, the delivery with the same key that must end first.
    #[schema(required)]
    pub waits_for: Option<Uuid>,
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
    /// Where it went. Null for an attempt from before URLs were recorded.
    #[schema(required)]
    pub url: Option<String>,
    /// Set if it went to AWS.
    #[schema(required)]
    pub aws: Option<Aws>,
    /// Set if the delivery was an item of a batch. The headers and the answer are then the batch's, and the body is the item.
    #[schema(required)]
    pub batch_id: Option<Uuid>,
    /// What a template made, byte for byte. Null if the envelope was sent, or nothing.
    #[schema(required)]
    pub body: Option<String>,
    /// Whether a body could be made at all.
    #[serde(skip_serializing)]
    pub has_body: bool,
    /// Null where `url` is, for AWS, and if no request could be made.
    #[schema(required)]
    pub headers: Option<Vec<Header>>,
    #[schema(required)]
    pub duration_ms: Option<u64>,
    #[schema(required)]
    pub status_code: Option<u16>,
    /// Why there was no response, or why AWS did not take it.
    #[schema(required)]
    pub error: Option<String>,
    /// The first 1 KiB of a failed attempt's response. It has `[hidden]` where it repeated the URL's path
    /// or query, a custom header's value, a token or a secret. A read-only key gets no response of AWS.
    #[schema(required)]
    pub response: Option<String>,
}

/// A header of a request.
#[derive(Deserialize, Serialize, ToSchema)]
pub struct Header {
    pub name: String,
    /// Null for a credential. A signature and its time are not kept, and have `…` in their place.
    #[schema(required)]
    pub value: Option<String>,
}

#[derive(Deserialize, IntoParams, Serialize)]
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
    #[serde(default, deserialize_with = "time::optional")]
    pub since: Option<Timestamp>,
    /// Stored before this time.
    #[serde(default, deserialize_with = "time::optional")]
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

#[derive(Deserialize, IntoParams, Serialize)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CatchUpQuery {
    /// The `nextCursor` of the page before. Without it, reading starts at the oldest event.
    pub cursor: Option<String>,
    /// Leaves out events stored before this time. The cursor remembers it.
    #[serde(default, deserialize_with = "time::optional")]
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
    /// Events stored at or after this time. Without it, all that were missed.
    #[serde(default, deserialize_with = "time::optional")]
    pub since: Option<Timestamp>,
    /// Events stored before this time.
    #[serde(default, deserialize_with = "time::optional")]
    pub until: Option<Timestamp>,
    /// Whether to send also the events that a pause skipped; true by default.
    pub include_skipped: Option<bool>,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Span {
    /// Events stored at or after this time.
    #[serde(default, deserialize_with = "time::optional")]
    pub since: Option<Timestamp>,
    /// Events stored before this time.
    #[serde(default, deserialize_with = "time::optional")]
    pub until: Option<Timestamp>,
}

/// What recovering would queue, and what it would leave out.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Missed {
    pub failed: u64,
    /// Deliveries that wait for a retry.
    pub waiting: u64,
    /// Events that a pause skipped.
    pub skipped: u64,
    /// When the oldest event of those three counts was stored.
    #[schema(required)]
    pub oldest: Option<Timestamp>,
    /// Left out, since the present filter excludes them.
    pub filtered: u64,
    /// Left out, since they were skipped and the webhook no longer subscribes to their type.
    pub not_subscribed: u64,
    /// By the database's clock.
    #[serde(skip_serializing)]
    pub counted_at: Timestamp,
}

impl Missed {
    pub fn total(&self) -> u64 {
        self.failed + self.waiting + self.skipped
    }
}

/// How many of a webhook's events have not arrived, and what they wait for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trouble {
    pub webhook_id: Uuid,
    /// Where each count stops.
    pub most: u64,
    pub failed: u64,
    pub retrying: u64,
    pub skipped: u64,
    /// They wait until `held_until`, or else behind a failing delivery such as `blocker`.
    pub blocked: u64,
    pub blocker: Option<Uuid>,
    pub held_until: Option<Timestamp>,
}

impl Trouble {
    pub fn holds_back(&self) -> bool {
        self.blocked > 0 || self.held_until.is_some()
    }

    /// Whether it has more than what has failed for good.
    pub fn is_behind(&self) -> bool {
        self.holds_back() || self.retrying + self.skipped > 0
    }
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Recovered {
    /// How many deliveries were made due.
    pub queued: u64,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// Events stored at or after this time. Without it, from the oldest on.
    #[serde(default, deserialize_with = "time::optional")]
    pub since: Option<Timestamp>,
    /// Events stored before this time.
    #[serde(default, deserialize_with = "time::optional")]
    pub until: Option<Timestamp>,
    /// Only these of the webhook's types: exact ones, or prefixes such as `invoice.*`.
    pub events: Option<Vec<String>>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Replayed {
    /// How many deliveries were made due. It can be 0 while more are to come.
    pub queued: u64,
    /// The `since` of the next request, or null if the range is done.
    #[schema(required)]
    pub next_since: Option<Timestamp>,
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
