//! The text forms of secrets and public keys.

use base64::Engine;
use base64::alphabet;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use ed25519_dalek::VerifyingKey;

use crate::format::{HmacSha256, hmac_key};
use crate::{Error, ErrorCode};

const SECRET_PREFIX: &str = "whsec_";
pub(crate) const PUBLIC_KEY_PREFIX: &str = "whpk_";

/// Writes padding and reads without it too, since `=` gets lost in copying.
pub(crate) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// A receiver's secrets and public keys, sorted by the scheme that each can check.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    pub branded: Vec<HmacSha256>,
    pub standard: Vec<HmacSha256>,
    pub public: Vec<VerifyingKey>,
}

impl Keys {
    pub fn add(&mut self, text: &str) -> Result<(), Error> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if text.is_empty() || text == SECRET_PREFIX {
            return Err(invalid_secret(
                "The secret is empty. Is the variable or file that holds it set?",
            ));
        }
        // A public key must never become an HMAC key: anyone could then sign.
        if let Some(encoded) = text.strip_prefix(PUBLIC_KEY_PREFIX) {
            self.public.push(parse_public_key(encoded)?);
        } else if is_quoted_key(text) {
            return Err(invalid_secret(
                "The secret is in quotation marks, as some .env readers leave them. Remove them.",
            ));
        } else {
            self.branded.push(hmac_key(text.as_bytes()));
            self.standard.extend(standard_key(text));
        }
        Ok(())
    }
}

/// Standard Webhooks keys its HMAC with the decoded secret, so not every secret has such a key.
pub(crate) fn standard_key(secret: &str) -> Option<HmacSha256> {
    let encoded = secret.strip_prefix(SECRET_PREFIX).unwrap_or(secret);
    let key = BASE64.decode(encoded).ok()?;
    (!key.is_empty()).then(|| hmac_key(&key))
}

pub(crate) fn decode_base64<const N: usize>(text: &[u8]) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    (BASE64.decode_slice(text, &mut bytes).ok()? == N).then_some(bytes)
}

pub(crate) fn invalid_secret(message: &'static str) -> Error {
    Error::new(ErrorCode::InvalidSecret, message)
}

fn parse_public_key(encoded: &str) -> Result<VerifyingKey, Error> {
    decode_base64(encoded.as_bytes())
        .and_then(|bytes| VerifyingKey::from_bytes(&bytes).ok())
        .filter(|key| !key.is_weak())
        .ok_or_else(|| {
            invalid_secret(
                "The public key is not whpk_ and an Ed25519 key in base64. Was all of it copied?",
            )
        })
}

fn is_quoted_key(text: &str) -> bool {
    text.strip_prefix(['"', '\''])
        .is_some_and(|rest| rest.starts_with(SECRET_PREFIX) || rest.starts_with(PUBLIC_KEY_PREFIX))
}
