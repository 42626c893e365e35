use std::fmt;
use std::str::{self, FromStr};

use base64::Engine;
use ed25519_dalek::{Signer as _, SigningKey};
use hmac::Mac;

use crate::format::{HmacSha256, branded_mac, ed25519_message, hmac_key, standard_mac};
use crate::keys::{BASE64, PUBLIC_KEY_PREFIX, invalid_secret, standard_key};
use crate::{Error, ErrorCode};

/// Which Standard Webhooks signature a request carries beside the brand's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signing {
    /// None.
    Hmac,
    /// `v1,`: HMAC-SHA256 under the decoded secret.
    Standard,
    /// `v2a,`: Ed25519, checked with a public key.
    Ed25519,
}

impl FromStr for Signing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "hmac" => Ok(Self::Hmac),
            "standard" => Ok(Self::Standard),
            "ed25519" => Ok(Self::Ed25519),
            _ => Err(Error::new(
                ErrorCode::InvalidSigning,
                "signing must be hmac, standard or ed25519.",
            )),
        }
    }
}

/// One webhook's keys, prepared once to sign many requests.
#[derive(Clone)]
pub struct Signer {
    branded: Vec<HmacSha256>,
    standard: StandardKeys,
}

#[derive(Clone)]
enum StandardKeys {
    None,
    Hmac(Vec<HmacSha256>),
    Ed25519 {
        webhook_id: String,
        keys: Vec<SigningKey>,
    },
}

/// The values of a request's signature headers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signatures {
    /// The value of `X-<brand>-Signature`: `t=…,v1=…`, with one `v1` for each secret.
    pub signature: String,
    /// The value of `webhook-signature`, unless the signing is [`Signing::Hmac`].
    pub standard: Option<String>,
}

impl Signer {
    /// `secrets` and `private_keys` (Ed25519 seeds) each list the current one first, then those
    /// still in their overlap. Only [`Signing::Ed25519`] reads `webhook_id` and `private_keys`.
    ///
    /// # Errors
    ///
    /// [`ErrorCode::InvalidSecret`] if a secret is empty, or the signing has no key to use.
    pub fn new(
        signing: Signing,
        webhook_id: &str,
        secrets: &[impl AsRef<str>],
        private_keys: &[[u8; 32]],
    ) -> Result<Self, Error> {
        let secrets = || secrets.iter().map(AsRef::as_ref);
        if secrets().next().is_none() || secrets().any(str::is_empty) {
            return Err(invalid_secret("The secret is empty."));
        }
        let standard = match signing {
            Signing::Hmac => StandardKeys::None,
            Signing::Standard => {
                // An older secret may date from before the webhook chose this signing. It goes
                // on signing the brand's header alone.
                let mut keys = secrets().map(standard_key);
                let current = keys.next().flatten().ok_or_else(|| {
                    invalid_secret("Standard signing needs a secret that is whsec_ and base64.")
                })?;
                StandardKeys::Hmac([current].into_iter().chain(keys.flatten()).collect())
            }
            Signing::Ed25519 if private_keys.is_empty() => {
                return Err(invalid_secret("Ed25519 signing needs a private key."));
            }
            Signing::Ed25519 => StandardKeys::Ed25519 {
                webhook_id: webhook_id.to_owned(),
                keys: private_keys.iter().map(SigningKey::from_bytes).collect(),
            },
        };
        Ok(Self {
            branded: secrets().map(|text| hmac_key(text.as_bytes())).collect(),
            standard,
        })
    }

    /// Signs one request, to be sent at `timestamp`.
    pub fn sign(&self, delivery_id: &str, timestamp: u64, body: &[u8]) -> Signatures {
        let timestamp = timestamp.to_string();
        Signatures {
            signature: self.branded_header(&timestamp, body),
            standard: self.standard_header(delivery_id.as_bytes(), timestamp.as_bytes(), body),
        }
    }

    fn branded_header(&self, timestamp: &str, body: &[u8]) -> String {
        let mut digits = [0; 64];
        let entry_length = ",v1=".len() + digits.len();
        let mut header = String::with_capacity(32 + self.branded.len() * entry_length);
        header.push_str("t=");
        header.push_str(timestamp);
        for key in &self.branded {
            let mac = branded_mac(key, timestamp.as_bytes(), body).finalize();
            hex::encode_to_slice(mac.into_bytes(), &mut digits).expect("two digits a byte");
            header.push_str(",v1=");
            header.push_str(str::from_utf8(&digits).expect("hex is ASCII"));
        }
        header
    }

    fn standard_header(&self, delivery_id: &[u8], timestamp: &[u8], body: &[u8]) -> Option<String> {
        let mut header = String::new();
        let mut push = |scheme: &str, signature: &[u8]| {
            if !header.is_empty() {
                header.push(' ');
            }
            header.push_str(scheme);
            BASE64.encode_string(signature, &mut header);
        };
        match &self.standard {
            StandardKeys::None => return None,
            StandardKeys::Hmac(keys) => {
                for key in keys {
                    let mac = standard_mac(key, delivery_id, timestamp, body).finalize();
                    push("v1,", &mac.into_bytes());
                }
            }
            StandardKeys::Ed25519 { webhook_id, keys } => {
                let message = ed25519_message(webhook_id.as_bytes(), delivery_id, timestamp, body);
                for key in keys {
                    push("v2a,", &key.sign(&message).to_bytes());
                }
            }
        }
        Some(header)
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").finish_non_exhaustive()
    }
}

/// The public half of an Ed25519 seed, as `whpk_<base64>`.
pub fn public_key(private_key: &[u8; 32]) -> String {
    let mut text = String::from(PUBLIC_KEY_PREFIX);
    let key = SigningKey::from_bytes(private_key).verifying_key();
    BASE64.encode_string(key.as_bytes(), &mut text);
    text
}
