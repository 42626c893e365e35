//! Who changed a webhook, and what became of an event.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::RawJson;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Created,
    Updated,
    Paused,
    Resumed,
    Rotated,
    Revealed,
    Recovered,
    Replayed,
    Cancelled,
    Deleted,
}

/// Something that was done to a webhook.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub at: Timestamp,
    /// A link's holder or else `link`, a key's name or else its ending, a part of the application or else
    /// `application`, or `hookpost` for an automatic pause or an upgrade.
    pub actor: String,
    pub action: Action,
    /// By field, `{"old": …, "new": …}`, or `{"changed": true}` for a secret or the headers. For
    /// `recovered` and `replayed` it has the range and `queued`, and for `cancelled` the count.
    #[schema(value_type = Object)]
    pub changes: BTreeMap<String, RawJson>,
    /// Whether Hookpost itself did it.
    #[serde(skip_serializing)]
    pub is_automatic: bool,
    /// The names of the custom headers, where they are known.
    #[serde(skip_serializing)]
    pub headers_before: Option<Vec<String>>,
    #[serde(skip_serializing)]
    pub headers_after: Option<Vec<String>>,
    /// The name of the new template, if it is a ready one.
    #[serde(skip_serializing)]
    pub ready_template: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ChangeQuery {
    /// The `nextCursor` of the page before.
    pub cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i32>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangePage {
    /// Newest first.
    pub data: Vec<Change>,
    /// Null on the last page.
    #[schema(required)]
    pub next_cursor: Option<String>,
    pub has_more: bool,
}

#[derive(Deserialize, IntoParams, Serialize)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// The whole id of an event, or of one of its deliveries.
    pub search: String,
}

/// What became of an event.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub event_id: String,
    /// The event's type. A key for one webhook gets null unless the event was meant for that webhook.
    #[schema(required)]
    pub event: Option<String>,
    /// When the event was stored. Null where `event` is.
    #[schema(required)]
    pub created_at: Option<Timestamp>,
    /// One for each webhook, oldest first.
    pub outcomes: Vec<WebhookOutcome>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookOutcome {
    pub webhook_id: Uuid,
    /// The webhook's present URL, or null if it is deleted.
    #[schema(required)]
    pub url: Option<String>,
    pub outcome: Outcome,
    #[schema(required)]
    pub delivery_id: Option<Uuid>,
    #[schema(required)]
    pub attempt_count: Option<u64>,
    /// Why the delivery last failed.
    #[schema(required)]
    pub error: Option<String>,
    /// If a pause or a cancellation has ended it, why its last attempt had failed.
    #[schema(required)]
    pub error_before_pause: Option<String>,
    /// Whether any attempt has succeeded.
    pub has_arrived: bool,
    /// The URL that accepted it, or else that of its last attempt.
    #[schema(required)]
    pub sent_to: Option<String>,
    #[schema(required)]
    pub next_attempt_at: Option<Timestamp>,
    /// The delivery with the same ordering key that must end first.
    #[schema(required)]
    pub waits_for: Option<Uuid>,
    /// Until when the receiver has asked, with `Retry-After`, to be sent nothing.
    #[schema(required)]
    pub held_until: Option<Timestamp>,
    /// For `not_subscribed` and `filtered`, the webhook's event types at the time, if they are known.
    #[schema(required)]
    pub events: Option<Vec<String>>,
    /// Likewise, its filter at the time.
    #[schema(required, value_type = Option<Object>)]
    pub filter: Option<RawJson>,
}

impl WebhookOutcome {
    pub fn waits(&self) -> bool {
        self.waits_for.is_some() || self.held_until.is_some()
    }
}

/// A delivery's status, or why there is no delivery: the webhook was `paused`, `not_subscribed` to
/// the type or `created_later`, its filter did not match, or the application `discarded` the event.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Pending,
    Failed,
    Paused,
    NotSubscribed,
    Filtered,
    CreatedLater,
    Discarded,
}
