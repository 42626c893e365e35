//! A secret as the database has it, and the fields that hold one.

use serde::{Deserialize, Serialize};

pub const SECRET: &str = "secret";
pub const PRIVATE_KEY: &str = "private_key";
pub const CLIENT_SECRET: &str = "client_secret";
pub const SECRET_ACCESS_KEY: &str = "secret_access_key";

pub fn header_field(name: &str) -> String {
    format!("header {}", name.to_ascii_lowercase())
}

/// Untagged, so that no error of reading one quotes it.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Stored {
    Clear(String),
    Encrypted(Ciphertext),
    Lost { is_lost: bool },
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Ciphertext {
    /// The key's id.
    pub key: String,
    /// The nonce, the encrypted text and the tag, in base64.
    pub data: String,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("--encryption-key lacks the key {0}")]
    MissingKey(String),
    #[error("its {0} cannot be decrypted, and must be set again")]
    Damaged(String),
    #[error("its {0} was lost with its encryption key")]
    Lost(String),
}
