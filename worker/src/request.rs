//! A request and where it goes, as the database hands them out.

use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use hookpost_verifier::Signer;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use tokio_postgres::Row;
use tokio_postgres::types::Json;
use url::Url;
use uuid::Uuid;

use crate::failure::Failure;
use crate::oauth::Credentials;

pub struct Request {
    pub delivery: Uuid,
    pub attempt: i32,
    pub event_type: HeaderValue,
    pub traceparent: Option<HeaderValue>,
    pub body: Bytes,
    /// One that cannot be used fails its own requests, and no others.
    pub destination: Result<Arc<Destination>, Failure>,
}

pub struct Destination {
    pub webhook_id: HeaderValue,
    pub url: Url,
    pub headers: HeaderMap,
    pub signer: Signer,
    /// Whether the Standard Webhooks headers are also sent under Svix's names.
    pub is_svix: bool,
    pub oauth: Option<Credentials>,
    /// In PEM. It is trusted for this webhook, besides the usual ones.
    pub own_authority: Option<Arc<str>>,
}

/// Reads rows of which only the first of each webhook has the destination.
#[derive(Default)]
pub(crate) struct RequestReader {
    destination: Option<Result<Arc<Destination>, Failure>>,
}

impl RequestReader {
    /// None for a row with neither a body nor a refusal.
    pub fn read(&mut self, row: &Row) -> Result<Option<Request>> {
        if let Some(id) = row.try_get("webhook_id")? {
            let destination = Destination::read(id, row);
            let invalid = |error| Failure::InvalidWebhook(format!("{error:#}"));
            self.destination = Some(destination.map(Arc::new).map_err(invalid));
        }
        let body: Option<String> = row.try_get("body")?;
        let destination = match row.try_get("refusal")? {
            Some(reason) => Err(Failure::Refused(reason)),
            None if body.is_none() => return Ok(None),
            None => self.destination.clone().context("no destination")?,
        };
        let traceparent: Option<&str> = row.try_get("traceparent")?;
        Ok(Some(Request {
            delivery: row.try_get("delivery")?,
            attempt: row.try_get("attempt")?,
            event_type: HeaderValue::from_str(row.try_get("type")?)?,
            traceparent: traceparent.map(HeaderValue::from_str).transpose()?,
            body: body.unwrap_or_default().into(),
            destination,
        }))
    }
}

impl Destination {
    fn read(webhook: Uuid, row: &Row) -> Result<Self> {
        let id = webhook.to_string();
        let mut headers = HeaderMap::new();
        let names_and_values: Option<Vec<&str>> = row.try_get("headers")?;
        for [name, value] in names_and_values.unwrap_or_default().as_chunks().0 {
            let mut value = HeaderValue::from_str(value)?;
            value.set_sensitive(true);
            headers.insert(name.parse::<HeaderName>()?, value);
        }
        let secrets: Vec<&str> = row.try_get("secrets")?;
        let private_keys: Vec<&[u8]> = row.try_get("private_keys")?;
        let private_keys: Result<Vec<_>, _> =
            private_keys.into_iter().map(<[u8; 32]>::try_from).collect();
        let signing: &str = row.try_get("signing")?;
        let is_svix = signing == "svix";
        let signing = if is_svix { "standard" } else { signing }.parse()?;
        let oauth: Option<Json<Credentials>> = row.try_get("oauth")?;
        let own_authority: Option<&str> = row.try_get("ca_certificate")?;
        Ok(Self {
            url: Url::parse(row.try_get("url")?).context("the URL")?,
            signer: Signer::new(signing, &id, &secrets, &private_keys?)?,
            webhook_id: id.try_into()?,
            headers,
            is_svix,
            oauth: oauth.map(|Json(oauth)| oauth),
            own_authority: own_authority.map(Arc::from),
        })
    }
}
