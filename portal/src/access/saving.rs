//! Saving a webhook, with the checks that need DNS, a certificate parser or the encryption key.

use std::collections::BTreeMap;
use std::net::IpAddr;

use hookpost_secrets::Stored;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio_postgres::types::Json;
use uuid::Uuid;

use super::{Access, refuse_nul};
use crate::database::Typed;
use crate::error::{Error, Result, field_name};
use crate::model::{RawJson, Secret, Webhook, WebhookFields};
use crate::typing::with_ascii_host;
use crate::{checks, encryption};

/// A webhook's fields, and what `portal_save_webhook` needs beside them.
struct Ready {
    fields: Json<RawJson>,
    addresses: Vec<IpAddr>,
    token_addresses: Vec<IpAddr>,
    prepared: Option<Json<serde_json::Value>>,
}

impl Access {
    /// Changes the webhook or, without an id, creates one. With `seen`, the fields as a form showed
    /// them, it refuses to replace what has been changed since.
    pub async fn save_webhook(
        &self,
        id: Option<Uuid>,
        fields: WebhookFields,
        seen: Option<RawJson>,
    ) -> Result<Webhook> {
        let ready = self.ready_to_save(id, fields).await?;
        let seen = seen.map(Json);
        act!(
            self,
            "save_webhook",
            id,
            ready.fields,
            ready.addresses,
            ready.token_addresses,
            seen,
            ready.prepared
        )
    }

    /// Creates a webhook, and reveals its secret in the same transaction.
    pub async fn create_webhook(&self, fields: WebhookFields) -> Result<(Webhook, Secret)> {
        #[derive(Deserialize)]
        struct Created {
            webhook: Webhook,
            secret: Stored,
        }
        let ready = self.ready_to_save(None, fields).await?;
        let Created { webhook, secret } = act!(
            self,
            "create_webhook",
            ready.fields,
            ready.addresses,
            ready.token_addresses,
            ready.prepared
        )?;
        let secret = self.reveal(webhook.id, secret)?;
        Ok((webhook, secret))
    }

    /// Makes the checks that SQL cannot, and encrypts the credentials.
    async fn ready_to_save(&self, id: Option<Uuid>, mut fields: WebhookFields) -> Result<Ready> {
        refuse_nul(&fields)?;
        if let Some(filter) = &fields.filter {
            let IgnoredAny = call!(self, "check_filter", id, filter.get())?;
        }
        if let Some(template) = &fields.template {
            self.preview(id, template, &[], None, "").await?;
        }
        let addresses = self.resolve(id, "url", fields.url.as_mut()).await?;
        let oauth = fields.oauth.as_mut().and_then(Option::as_mut);
        let token_url = oauth.map(|oauth| &mut oauth.token_url);
        let token_addresses = self.resolve(id, "oauth.token_url", token_url).await?;
        if let Some(Some(pem)) = &fields.ca_certificate {
            let new: BTreeMap<usize, String> = call!(self, "new_certificates", id, pem)?;
            for (number, pem) in new {
                checks::certificate(number, &pem)?;
            }
        }
        let encrypter = encryption::encrypter(&self.portal.options.keys, id);
        let fields =
            encryption::for_database(&fields, encrypter.as_ref()).map_err(Error::internal)?;
        Ok(Ready {
            fields: Json(fields),
            addresses,
            token_addresses,
            prepared: encrypter.map(|encrypter| Json(encrypter.prepared())),
        })
    }

    /// The addresses of a URL's host, if it is new. An international host becomes punycode.
    async fn resolve(
        &self,
        id: Option<Uuid>,
        argument: &str,
        url: Option<&mut String>,
    ) -> Result<Vec<IpAddr>> {
        let Some(url) = url else {
            return Ok(Vec::new());
        };
        *url = with_ascii_host(std::mem::take(url));
        let name: Option<String> = call!(self, "name_to_resolve", id, argument, url)?;
        let Some(name) = name else {
            return Ok(Vec::new());
        };
        checks::punycode(&field_name(argument), &name)?;
        self.portal
            .options
            .resolver
            .addresses(name, self.share()?)
            .await
    }
}
