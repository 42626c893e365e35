//! What goes to and comes from the SQL functions. These types are also the HTTP API's JSON, and
//! their comments its documentation.

mod aws;
mod delivery;
mod event;
mod history;
mod operator;
mod webhook;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

pub use self::aws::*;
pub use self::delivery::*;
pub use self::event::*;
pub use self::history::*;
pub use self::operator::*;
pub use self::webhook::*;

/// JSON that is passed on unparsed, so that its numbers keep every digit.
pub type RawJson = Box<RawValue>;

/// What a token is good for, and the settings that every page needs.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub standing: Standing,
    pub rights: Rights,
    pub account: Option<String>,
    pub account_key: Option<i32>,
    /// Set if the token reaches only this webhook.
    pub webhook: Option<Uuid>,
    pub language: Option<String>,
    pub renewal_url: Option<String>,
    /// The setting `display_name`.
    pub brand: String,
    /// The setting `brand`.
    pub header_brand: String,
    pub logo_url: Option<String>,
    pub accent_color: Option<String>,
    pub portal_url: String,
    pub frame_origins: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Valid,
    Operator,
    Expired,
    /// A link to one webhook, which has been deleted.
    Orphaned,
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
pub enum Rights {
    #[default]
    Read,
    Repair,
    Manage,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApiKey {
    pub id: Uuid,
    #[schema(required)]
    pub name: Option<String>,
    /// The key's last four characters.
    pub ending: String,
    /// The one webhook that the key reaches, or null for all of the account's.
    #[schema(required)]
    pub webhook_id: Option<Uuid>,
    pub read_only: bool,
    pub created_at: Timestamp,
    /// Who made it, as the `actor` of a change. Null if that is not known.
    #[schema(required)]
    pub created_by: Option<String>,
    /// The key that made it. Revoking that revokes this one too.
    #[schema(required)]
    pub created_by_key: Option<Uuid>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct CreatedApiKey {
    #[serde(flatten)]
    pub details: ApiKey,
    /// The key itself. It is not stored, and cannot be shown again.
    pub key: String,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewApiKey {
    pub name: Option<String>,
    /// Limits the key to one webhook. A key that is limited passes its limit on.
    pub webhook_id: Option<Uuid>,
    /// A read-only key changes nothing and sees no secret.
    #[serde(default)]
    pub read_only: bool,
}

/// One version of an event type that the application has declared.
#[derive(Deserialize, Serialize, ToSchema)]
pub struct EventType {
    pub event: String,
    pub version: String,
    #[schema(required)]
    pub description: Option<String>,
    /// A JSON Schema of the event's `data`, or null.
    #[schema(required, value_type = Value)]
    pub schema: Option<RawJson>,
    /// An example of the event's `data`, or null.
    #[schema(required, value_type = Value)]
    pub example: Option<RawJson>,
}

/// The same without its schema and example, which can be large.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Declared {
    pub event: String,
    pub version: String,
    pub description: Option<String>,
    pub has_example: bool,
}

/// The same for the event reference.
#[derive(Deserialize)]
pub struct Described {
    pub declared: EventType,
    /// The schema as the OpenAPI document has it, by name, and the name of its top.
    pub components: RawJson,
    pub root: String,
}

/// What every request looks like.
#[derive(Deserialize)]
pub struct ExampleRequest {
    /// Their names.
    pub headers: Vec<String>,
    pub body: String,
}

/// A list that is short enough to come whole.
#[derive(Serialize, ToSchema)]
pub struct List<T> {
    pub data: Vec<T>,
}
