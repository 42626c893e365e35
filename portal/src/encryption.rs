//! Keeping secrets encrypted on their way to the database, and decrypting one on its way out.

use std::collections::BTreeMap;

use hookpost_secrets::{Encrypter, Keys, SECRET, Stored, Unreadable};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::error::{Error, Result};
use crate::model::{RawJson, Secret, WebhookFields};

/// None without a key. Without an id, it is for a new webhook.
pub fn encrypter(keys: &Keys, webhook: Option<Uuid>) -> Option<Encrypter<'_>> {
    let webhook = webhook.unwrap_or_else(Uuid::new_v4);
    keys.first().map(|key| Encrypter { key, webhook })
}

/// The fields as JSON, with the header values, the client secret and the secret access key encrypted.
pub fn for_database(
    fields: &WebhookFields,
    encrypter: Option<&Encrypter>,
) -> serde_json::Result<RawJson> {
    let clear = to_raw_value(fields)?;
    let Some(encrypter) = encrypter else {
        return Ok(clear);
    };
    let mut encrypted: BTreeMap<&str, RawJson> = serde_json::from_str(clear.get())?;
    if let Some(Some(headers)) = &fields.headers {
        let headers = headers.iter().map(|(name, value)| {
            (
                name,
                value.as_ref().map(|value| encrypter.header(name, value)),
            )
        });
        encrypted.insert("headers", to_raw_value(&Value::from_iter(headers))?);
    }
    if let Some(Some(oauth)) = &fields.oauth {
        let mut json = json!(oauth);
        json["clientSecret"] =
            encrypter.client_secret(oauth.client_secret.as_deref().unwrap_or_default());
        encrypted.insert("oauth", to_raw_value(&json)?);
    }
    if let Some(Some(aws)) = &fields.aws {
        let mut json = json!(aws);
        json["secretAccessKey"] =
            encrypter.secret_access_key(aws.secret_access_key.as_deref().unwrap_or_default());
        encrypted.insert("aws", to_raw_value(&json)?);
    }
    to_raw_value(&encrypted)
}

pub fn revealed(keys: &Keys, webhook: Uuid, stored: Stored) -> Result<Secret> {
    let secret = keys.decrypt(webhook, SECRET, stored);
    Ok(Secret {
        secret: secret.map_err(|error| match error {
            Unreadable::MissingKey(_) => Error::unavailable(error),
            _ => Error::internal(error),
        })?,
    })
}
