use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::RawJson;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: Uuid,
    /// A read-only key gets it without its query, which may hold a token.
    pub url: String,
    #[schema(required)]
    pub description: Option<String>,
    /// Exact event types, prefixes such as `timeEntry.*`, or `*`.
    pub events: Vec<String>,
    /// If set, only events whose `data` contains this value are sent.
    #[schema(required, value_type = Option<Object>)]
    pub filter: Option<RawJson>,
    /// The names of the custom headers. Their values cannot be read back.
    pub header_names: Vec<String>,
    pub signing: Signing,
    /// The key that verifies requests under `ed25519` signing. It is no secret.
    #[serde(alias = "signingKey", deserialize_with = "public_half")]
    #[schema(required)]
    pub public_key: Option<String>,
    /// Until when an older secret also signs.
    #[schema(required)]
    pub overlap_until: Option<Timestamp>,
    /// The most requests a second.
    #[schema(required)]
    pub rate_limit: Option<i32>,
    pub status: WebhookStatus,
    #[schema(required)]
    pub pause_reason: Option<PauseReason>,
    #[schema(required)]
    pub paused_at: Option<Timestamp>,
    /// Deliveries in a row that have failed for good.
    pub consecutive_failures: u64,
    /// Since when every attempt has failed.
    #[schema(required)]
    pub failing_since: Option<Timestamp>,
    /// The `since` with which recovering covers the present failures and the pauses that have not
    /// been recovered, or else all failed deliveries. Null without any of these.
    #[schema(required)]
    pub recover_since: Option<Timestamp>,
    pub created_at: Timestamp,
}

/// The private key goes no further than this.
fn public_half<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let Some(encoded) = Option::<String>::deserialize(deserializer)? else {
        return Ok(None);
    };
    let bytes = STANDARD.decode(encoded).map_err(D::Error::custom)?;
    let private_key = bytes.as_slice().try_into().map_err(D::Error::custom)?;
    Ok(Some(hookpost_verifier::public_key(private_key)))
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WebhookStatus {
    Active,
    Paused,
}

/// `manual`: on request. `gone`: the receiver answered 410. `failures`: too many in a row.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PauseReason {
    Manual,
    Gone,
    Failures,
}

/// `standard` and `ed25519` add the Standard Webhooks headers to the signature of `hmac`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Signing {
    #[default]
    Hmac,
    Standard,
    Ed25519,
}

/// A field that is left out stays as it is, and a null restores its default.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WebhookFields {
    /// An `https` URL on a public host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(nullable = false, example = "https://hooks.example.com/in")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<String>)]
    pub description: Option<Option<String>>,
    /// Exact event types, prefixes such as `timeEntry.*`, or `*`, which is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Vec<String>>, example = json!(["timeEntry.*"]))]
    pub events: Option<Option<Vec<String>>>,
    /// Replaces the filter: up to 1 KiB of nested objects, without arrays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Object>)]
    pub filter: Option<RawJson>,
    /// Sets the custom headers named, removes those whose value is null, and keeps the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<BTreeMap<String, Option<String>>>)]
    pub headers: Option<Option<HeaderChanges>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Signing>)]
    pub signing: Option<Option<Signing>>,
    /// The most requests a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<i32>, minimum = 1, maximum = 1_000_000)]
    pub rate_limit: Option<Option<serde_json::Number>>,
}

pub type HeaderChanges = BTreeMap<String, Option<String>>;

/// Tells a null from a field that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Secret {
    /// What the receiver verifies signatures with.
    pub secret: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rotation {
    /// How long the old secret also signs; a day by default. Zero ends all older secrets at once.
    #[schema(minimum = 0, maximum = 311_040_000)]
    pub overlap_seconds: Option<f64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTest {
    /// A declared event type whose example the test carries.
    pub event: Option<String>,
    /// That type's version; the latest by default.
    pub version: Option<String>,
}

/// A `webhook.test` event. It is sent once, is not in the log, and is kept for an hour.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub id: Uuid,
    pub webhook_id: Uuid,
    pub status: super::Status,
    #[schema(required)]
    pub status_code: Option<u16>,
    #[schema(required)]
    pub duration_ms: Option<u64>,
    /// Why there was no response.
    #[schema(required)]
    pub error: Option<String>,
    /// The first 1 KiB of the response's body.
    #[schema(required)]
    pub response: Option<String>,
}
