//! A request and where it goes, as the database hands them out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use hookpost_secrets::{
    CLIENT_SECRET, Keys, PRIVATE_KEY, SECRET, SECRET_ACCESS_KEY, Stored, Unreadable, header_field,
};
use hookpost_verifier::Signer;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use tokio_postgres::Row;
use tokio_postgres::types::Json;
use url::Url;
use uuid::Uuid;

use crate::aws;
use crate::failure::Failure;
use crate::hide::Confidential;
use crate::oauth::Credentials;

const BATCH_START: &[u8] = br#"{"data":["#;
const BATCH_END: &[u8] = b"]}";

pub struct Request {
    /// The delivery's, or the batch's.
    pub id: Uuid,
    pub is_batch: bool,
    /// At least one.
    pub items: Vec<Item>,
    pub body: Bytes,
    /// One that cannot be used fails its own requests, and no others.
    pub destination: Result<Arc<Destination>, Failure>,
}

/// One attempt of a delivery.
pub struct Item {
    pub delivery: Uuid,
    pub attempt: i32,
    pub event_type: HeaderValue,
    pub traceparent: Option<HeaderValue>,
    pub body: Bytes,
    /// Only for AWS: the event's key, and the day on which it was stored.
    pub ordering_key: Option<String>,
    pub stored_on: String,
}

impl Request {
    /// One request for the items of all of these, which go to one webhook. None if there are none.
    pub fn batch(id: Uuid, requests: Vec<Self>) -> Option<Self> {
        let destination = requests.first()?.destination.clone();
        let mut items = Vec::from_iter(requests.into_iter().flat_map(|request| request.items));
        let bodies = Vec::from_iter(items.iter().map(|item| &item.body[..]));
        let body = Bytes::from([BATCH_START, &bodies.join(&b',')[..], BATCH_END].concat());
        // So that the bytes are held only once.
        let mut start = BATCH_START.len();
        for item in &mut items {
            item.body = body.slice(start..start + item.body.len());
            start += item.body.len() + 1;
        }
        Some(Self {
            id,
            is_batch: true,
            items,
            body,
            destination,
        })
    }

    /// How many of these, from the first on, fit into one batch. The first always does.
    pub fn fitting(requests: &[Self]) -> usize {
        let Some(Ok(destination)) = requests.first().map(|first| &first.destination) else {
            return requests.len();
        };
        let mut bytes = BATCH_START.len() + BATCH_END.len() - 1;
        let fits = |request: &&Self| {
            bytes += request.body.len() + 1;
            bytes <= destination.most_bytes
        };
        requests.iter().take_while(fits).count().max(1)
    }

    /// Whether the database has given a reason why it cannot be made.
    pub fn is_refused(&self) -> bool {
        matches!(self.destination, Err(Failure::Refused(_)))
    }
}

/// What a connection is made for, besides its origin.
#[derive(Clone, PartialEq)]
pub struct Terms {
    /// In PEM. It is trusted for this webhook, besides the usual ones.
    pub own_authority: Option<Arc<str>>,
    pub time_limit: Duration,
}

pub struct Destination {
    pub webhook_id: HeaderValue,
    pub url: Url,
    pub headers: HeaderMap,
    pub content_type: HeaderValue,
    pub signer: Signer,
    secrets: Vec<String>,
    /// Whether the Standard Webhooks headers are also sent under Svix's names.
    pub is_svix: bool,
    pub oauth: Option<Credentials>,
    pub aws: Option<aws::Target>,
    pub terms: Terms,
    /// Of a batch.
    pub most_bytes: usize,
}

/// Reads rows of which only the first of each webhook has the destination.
pub(crate) struct RequestReader<'a> {
    keys: &'a Keys,
    destination: Option<Result<Arc<Destination>, Failure>>,
}

impl<'a> RequestReader<'a> {
    pub fn new(keys: &'a Keys) -> Self {
        Self {
            keys,
            destination: None,
        }
    }

    /// The request for this delivery alone. None for a row with neither a body nor a refusal.
    pub fn read(&mut self, row: &Row) -> Result<Option<Request>> {
        if let Some(id) = row.try_get("webhook_id")? {
            let destination = Destination::read(id, row, self.keys);
            let invalid = |error: anyhow::Error| match error.downcast::<Unreadable>() {
                Ok(unreadable) => unreadable.into(),
                Err(error) => Failure::InvalidWebhook(format!("{error:#}")),
            };
            self.destination = Some(destination.map(Arc::new).map_err(invalid));
        }
        let body: Option<String> = row.try_get("body")?;
        let destination = match row.try_get("refusal")? {
            Some(reason) => Err(Failure::Refused(reason)),
            None if body.is_none() => return Ok(None),
            None => self.destination.clone().context("no destination")?,
        };
        let traceparent: Option<&str> = row.try_get("traceparent")?;
        let is_for_aws = destination.as_ref().is_ok_and(|found| found.aws.is_some());
        let for_aws = |column| match is_for_aws {
            true => row.try_get::<_, Option<String>>(column),
            false => Ok(None),
        };
        let item = Item {
            delivery: row.try_get("delivery")?,
            attempt: row.try_get("attempt")?,
            event_type: HeaderValue::from_str(row.try_get("type")?)?,
            traceparent: traceparent.map(HeaderValue::from_str).transpose()?,
            body: body.unwrap_or_default().into(),
            ordering_key: for_aws("ordering_key")?,
            stored_on: for_aws("stored_on")?.unwrap_or_default(),
        };
        Ok(Some(Request {
            id: item.delivery,
            is_batch: false,
            body: item.body.clone(),
            items: vec![item],
            destination,
        }))
    }
}

impl Destination {
    fn read(webhook: Uuid, row: &Row, keys: &Keys) -> Result<Self> {
        let id = webhook.to_string();
        let decrypt = |field: &str, stored| keys.decrypt(webhook, field, stored);
        let decrypt_all = |column, field| -> Result<Vec<String>> {
            let stored: Option<Vec<Json<Stored>>> = row.try_get(column)?;
            let stored = stored.into_iter().flatten();
            stored
                .map(|Json(stored)| Ok(decrypt(field, stored)?))
                .collect()
        };

        let mut headers = HeaderMap::new();
        let stored: Option<Json<BTreeMap<String, Stored>>> = row.try_get("headers")?;
        for (name, stored) in stored.into_iter().flat_map(|Json(headers)| headers) {
            let mut value = HeaderValue::try_from(decrypt(&header_field(&name), stored)?)?;
            value.set_sensitive(true);
            headers.insert(name.parse::<HeaderName>()?, value);
        }
        let secrets = decrypt_all("secrets", SECRET)?;
        let most_signing = row.try_get::<_, Option<i32>>("most_signing")?;
        let signing_secrets =
            &secrets[..most_signing.map_or(Ok(secrets.len()), usize::try_from)?];
        let private_keys = decrypt_all("private_keys", PRIVATE_KEY)?;
        let private_keys: Result<Vec<_>> =
            private_keys.iter().map(|text| private_key(text)).collect();
        let signing: &str = row.try_get("signing")?;
        let is_svix = signing == "svix";
        let signing = if is_svix { "standard" } else { signing }.parse()?;
        let oauth: Option<Json<Credentials<Stored>>> = row.try_get("oauth")?;
        let oauth =
            oauth.map(|Json(oauth)| oauth.decrypted(|stored| decrypt(CLIENT_SECRET, stored)));
        let aws: Option<Json<aws::Saved>> = row.try_get("aws")?;
        let aws = aws.map(|Json(aws)| aws.decrypted(|stored| decrypt(SECRET_ACCESS_KEY, stored)));
        let own_authority: Option<&str> = row.try_get("ca_certificate")?;
        Ok(Self {
            url: Url::parse(row.try_get("url")?).context("the URL")?,
            signer: Signer::new(signing, &id, signing_secrets, &private_keys?)?,
            secrets,
            webhook_id: id.try_into()?,
            headers,
            content_type: HeaderValue::from_str(row.try_get("content_type")?)?,
            is_svix,
            oauth: oauth.transpose()?,
            aws: aws.transpose()?,
            terms: Terms {
                own_authority: own_authority.map(Arc::from),
                time_limit: Duration::from_millis(row.try_get::<_, i32>("timeout_ms")?.try_into()?),
            },
            most_bytes: row.try_get::<_, i32>("most_bytes")?.try_into()?,
        })
    }

    /// What no stored response may repeat, with these values of further headers.
    pub fn confidential<'a>(
        &'a self,
        logins: impl Iterator<Item = &'a HeaderValue>,
    ) -> Confidential {
        let mut confidential = Confidential::default();
        confidential.add_url(&self.url);
        for value in self.headers.values().chain(logins) {
            confidential.add_header(value.to_str().expect("it is printable"));
        }
        let client_secret = self.oauth.as_ref().map(|oauth| &oauth.client_secret);
        for secret in self.secrets.iter().chain(client_secret) {
            confidential.add_secret(secret);
        }
        confidential
    }
}

/// An Ed25519 key, from the base64 in which it is stored.
pub fn private_key(text: &str) -> Result<[u8; 32]> {
    let bytes = BASE64_STANDARD.decode(text).ok();
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .context("its Ed25519 key is damaged")
}
