use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::RawJson;
use super::aws::{Aws, AwsService};

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: Uuid,
    /// A read-only key gets only its origin and a short first segment, since the rest may be a credential.
    pub url: String,
    #[schema(required)]
    pub description: Option<String>,
    /// Exact event types, prefixes such as `timeEntry.*`, or `*`.
    pub events: Vec<String>,
    /// If set, only events whose `data` matches it are sent.
    #[schema(required, value_type = Option<Object>)]
    pub filter: Option<RawJson>,
    /// The names of the custom headers. Their values cannot be read back.
    pub header_names: Vec<String>,
    pub signing: Signing,
    /// The key that verifies requests under `ed25519` signing. It is no secret. It is null for a few
    /// seconds after the webhook is created, rotated or changed to that scheme: read it again then.
    #[schema(required)]
    pub public_key: Option<String>,
    /// Until when an older secret also signs.
    #[schema(required)]
    pub overlap_until: Option<Timestamp>,
    /// The most requests a second.
    #[schema(required)]
    pub rate_limit: Option<i32>,
    /// What is sent in place of the envelope, with placeholders such as `{{data.id}}`.
    #[schema(required, value_type = Value)]
    pub template: Option<RawJson>,
    /// The version that it gets of each event that has it.
    #[schema(required)]
    pub version: Option<String>,
    /// Whether deliveries with the same ordering key are sent one at a time, in order.
    pub ordered: bool,
    #[schema(required)]
    pub oauth: Option<Oauth>,
    /// Certificates in PEM that are trusted for this webhook alone.
    #[schema(required)]
    pub ca_certificate: Option<String>,
    /// The most deliveries in a request. Over 1, an HTTPS request's body is `{"data": [...]}`.
    pub batch_size: i32,
    /// How many seconds a delivery may wait for its batch to fill.
    #[schema(value_type = f64)]
    pub batch_wait: serde_json::Number,
    #[schema(required)]
    pub aws: Option<Aws>,
    /// The account's, for a role's trust policy. Null for a read-only key.
    #[schema(required)]
    pub aws_external_id: Option<String>,
    /// Whether its body is a message for people to read.
    #[serde(skip_serializing)]
    pub is_chat: bool,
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
    #[serde(skip_serializing)]
    pub state: State,
    /// Rises with each change.
    #[serde(skip_serializing)]
    pub revision: i32,
    /// A `since` with which recovering covers all that was missed. Null if nothing was.
    #[schema(required)]
    pub recover_since: Option<Timestamp>,
    pub created_at: Timestamp,
}

impl Webhook {
    pub fn signs_with_key(&self) -> bool {
        self.signing == Signing::Ed25519
    }

    pub fn service(&self) -> Option<AwsService> {
        self.aws.as_ref().map(|aws| aws.service)
    }

    pub fn is_untried(&self) -> bool {
        self.state == State::Untried
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WebhookStatus {
    Active,
    Paused,
}

/// How a webhook is doing, as the pages tell it.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    Paused,
    /// Attempts failed, and the URL has been changed since.
    Untried,
    /// Attempts fail, and no delivery has failed for good yet.
    Retrying,
    Failing,
}

/// `manual`: on request. `gone`: the receiver answered 410, or under `svix` signing
/// `webhook-delivery: disable`. `failures`: too many in a row.
/// `lost_secrets`: its secret and its credentials must be set again before it can resume.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PauseReason {
    Manual,
    Gone,
    Failures,
    LostSecrets,
}

/// `standard` and `ed25519` add the Standard Webhooks headers to the signature of `hmac`. `svix` is
/// `standard`, and sends those headers under Svix's names too.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Signing {
    #[default]
    Hmac,
    Standard,
    Svix,
    Ed25519,
}

/// OAuth's client-credentials grant. Each request carries a token from this client.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Oauth {
    /// An `https` URL on a public host. A read-only key gets it shortened, as `url`.
    #[schema(example = "https://login.example.com/token")]
    pub token_url: String,
    pub client_id: String,
    /// It cannot be read back. It may be left out while the token URL and the webhook's URL stay the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(write_only)]
    pub client_secret: Option<String>,
    pub scope: Option<String>,
    pub audience: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    pub auth: Option<ClientAuth>,
}

/// Where the client's id and secret go: in a `basic` Authorization header, which is the default, or
/// in the body of the `post`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClientAuth {
    #[default]
    Basic,
    Post,
}

/// A field that is left out stays as it is, and a null restores its default.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WebhookFields {
    /// An `https` URL on a public host. A change of it must set or remove each header, the client secret
    /// and the secret access key.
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
    /// Replaces the filter: up to 1 KiB of nested objects. A value is matched as it is, or by the operators `$eq`, `$ne`,
    /// `$gt`, `$gte`, `$lt`, `$lte`, `$in`, `$nin`, `$startsWith`, `$exists`, `$contains`, `$or` and `$not`. `$$x` is the key `$x`.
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
    /// Up to 8 KiB of JSON to send in place of the envelope, with placeholders such as `{{data.id}}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Value>)]
    pub template: Option<RawJson>,
    /// The version to get of each event that has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<String>)]
    pub version: Option<Option<String>>,
    /// Whether to send deliveries with the same ordering key one at a time, in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<bool>)]
    pub ordered: Option<Option<bool>>,
    /// Replaces the OAuth client.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Oauth>)]
    pub oauth: Option<Option<Oauth>>,
    /// An authority, or the receiver's self-signed certificate, in PEM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<String>)]
    pub ca_certificate: Option<Option<String>>,
    /// The most deliveries in a request. Over 1, a template must have `{{id}}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<i32>, minimum = 1, maximum = 500)]
    pub batch_size: Option<Option<serde_json::Number>>,
    /// How long a delivery may wait for its batch to fill: up to 5 minutes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Wait>)]
    pub batch_wait: Option<Option<Wait>>,
    /// Replaces the destination in AWS. It cannot go with `oauth`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "given")]
    #[schema(value_type = Option<Aws>)]
    pub aws: Option<Option<Aws>>,
}

/// A number of seconds, or a text such as `500 ms` or `2 minutes`.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
#[serde(
    untagged,
    expecting = "must be a number of seconds, or a text such as \"2 minutes\""
)]
pub enum Wait {
    #[schema(value_type = f64)]
    Seconds(serde_json::Number),
    Text(String),
}

pub type HeaderChanges = BTreeMap<String, Option<String>>;

/// Tells a null from a field that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// What a webhook's form offers.
#[derive(Deserialize)]
pub struct Offers {
    /// A new webhook's fields, as far as the application has chosen them.
    pub defaults: Option<RawJson>,
    pub templates: BTreeMap<String, RawJson>,
}

/// What a template makes of the example of a declared type.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// None if no type is declared.
    pub event: Option<String>,
    pub version: Option<String>,
    pub has_example: bool,
    pub body: String,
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
pub struct Resumption {
    /// Whether to send all that the webhook has missed too, before any new event of an ordered webhook.
    pub recover: Option<bool>,
}

#[derive(Deserialize, Serialize, ToSchema)]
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
    /// Why there was no response, or why AWS did not take it.
    #[schema(required)]
    pub error: Option<String>,
    /// The first 1 KiB of the response's body, with the same parts hidden as in an attempt.
    #[schema(required)]
    pub response: Option<String>,
    /// Where it went. This and all below are null until a worker has taken it.
    #[schema(required)]
    pub url: Option<String>,
    /// Set if it went to AWS.
    #[schema(required)]
    pub aws: Option<Aws>,
    /// Set if it went as a batch of one.
    #[schema(required)]
    pub batch_id: Option<Uuid>,
    /// Null for AWS.
    #[schema(required)]
    pub headers: Option<Vec<super::Header>>,
    /// The request's body, byte for byte. For AWS, that of the message, event or object.
    #[schema(required)]
    pub body: Option<String>,
    #[serde(skip_serializing)]
    pub example: Option<ExampleForm>,
}

/// How a test carries a declared example.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum ExampleForm {
    Bare,
    Wrapped,
    WrappedAndTemplated,
}
