//! Encrypting what is on its way to the database. SQL cannot look at it then, so each value takes along
//! the facts that its checks go by.

use base64::prelude::{BASE64_STANDARD, Engine};
use openssl::sha::sha256;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::keys::Key;
use crate::stored::{
    CLIENT_SECRET, Ciphertext, PRIVATE_KEY, SECRET, SECRET_ACCESS_KEY, header_field,
};

/// Without the white space and the invisible marks at its ends, as `hookpost_private.trimmed`.
fn trimmed(text: &str) -> &str {
    text.trim_matches(is_blank)
}

pub fn is_blank(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\r' | '\n' | '\u{a0}' | '\u{ad}' | '\u{2007}' | '\u{2009}' | '\u{200b}'
            ..='\u{200f}'
    ) || matches!(c, '\u{2028}'..='\u{202f}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{3000}' | '\u{feff}')
}

pub struct Encrypter<'a> {
    pub key: &'a Key,
    pub webhook: Uuid,
}

impl Encrypter<'_> {
    pub fn header(&self, name: &str, value: &str) -> Value {
        self.value(&header_field(trimmed(name)), value)
    }

    pub fn client_secret(&self, secret: &str) -> Value {
        self.unless_blank(CLIENT_SECRET, secret)
    }

    pub fn secret_access_key(&self, secret: &str) -> Value {
        self.unless_blank(SECRET_ACCESS_KEY, secret)
    }

    /// A blank one counts as left out.
    fn unless_blank(&self, field: &str, secret: &str) -> Value {
        match trimmed(secret) {
            "" => Value::Null,
            secret => self.value(field, secret),
        }
    }

    /// SQL takes an encrypted secret only if it is `whsec_` and base64.
    pub fn secret(&self, secret: &str) -> Value {
        let secret = trimmed(secret);
        let key = secret
            .strip_prefix("whsec_")
            .map(|key| BASE64_STANDARD.decode(key));
        let key_length = key.and_then(Result::ok).unwrap_or_default().len();
        let mut value = self.value(SECRET, secret);
        value["is_standard"] = (key_length > 0).into();
        value["key_length"] = key_length.into();
        // As `hookpost_private.secret_digest`, which has none of a weak secret either.
        let digest = sha256(&[self.webhook.as_bytes(), secret.as_bytes()].concat());
        value["digest"] = (key_length >= 16)
            .then(|| BASE64_STANDARD.encode(digest))
            .into();
        value
    }

    /// The argument `prepared`: the webhook's id, with a new secret and Ed25519 key.
    pub fn prepared(&self) -> Value {
        json!({
            "id": self.webhook,
            "secret": self.secret(&format!("whsec_{}", Key::generate())),
            "private_key": self.value(PRIVATE_KEY, &Key::generate()),
        })
    }

    fn value(&self, field: &str, text: &str) -> Value {
        let text = trimmed(text);
        let characters = match text {
            _ if text.contains(|c: char| c.is_ascii_control()) => "control",
            _ if text.is_ascii() => "ascii",
            _ => "other",
        };
        let Ciphertext { key, data } = self.key.encrypt(self.webhook, field, text);
        json!({"key": key, "data": data, "length": text.chars().count(), "characters": characters})
    }
}
