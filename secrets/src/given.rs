//! Encrypting what is on its way to the database. SQL cannot look at it then, so each value takes along
//! the facts that its checks go by.

use base64::prelude::{BASE64_STANDARD, Engine};
use openssl::sha::sha256;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::keys::Key;
use crate::stored::{CLIENT_SECRET, Ciphertext, PRIVATE_KEY, SECRET, header_field};

/// As `hookpost_private.trimmed`.
const BLANKS: [char; 7] = [' ', '\t', '\r', '\n', '\u{a0}', '\u{200b}', '\u{feff}'];

pub struct Encrypter<'a> {
    pub key: &'a Key,
    pub webhook: Uuid,
}

impl Encrypter<'_> {
    pub fn header(&self, name: &str, value: &str) -> Value {
        self.value(&header_field(name.trim_matches(BLANKS)), value)
    }

    /// A blank one counts as left out.
    pub fn client_secret(&self, secret: &str) -> Value {
        match secret.trim_matches(BLANKS) {
            "" => Value::Null,
            secret => self.value(CLIENT_SECRET, secret),
        }
    }

    /// SQL takes an encrypted secret only if it is `whsec_` and base64.
    pub fn secret(&self, secret: &str) -> Value {
        let secret = secret.trim_matches(BLANKS);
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
        let text = text.trim_matches(BLANKS);
        let characters = match text {
            _ if text.contains(|c: char| c.is_ascii_control()) => "control",
            _ if text.is_ascii() => "ascii",
            _ => "other",
        };
        let Ciphertext { key, data } = self.key.encrypt(self.webhook, field, text);
        json!({"key": key, "data": data, "length": text.chars().count(), "characters": characters})
    }
}
