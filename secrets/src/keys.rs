//! The operator's keys. Each secret is under OpenSSL's AES-256-GCM, with a random nonce, and with its
//! webhook's id and its field as associated data.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use openssl::rand::rand_bytes;
use openssl::sha::sha256;
use openssl::symm::{Cipher, decrypt_aead, encrypt_aead};
use uuid::Uuid;

use crate::stored::{Ciphertext, Stored, Unreadable};

const NONCE_BYTES: usize = 12;
const TAG_BYTES: usize = 16;

#[derive(Clone)]
pub struct Key {
    /// The start of its SHA-256, in hex.
    id: String,
    bytes: [u8; 32],
}

/// The first encrypts, and all decrypt. Without any, secrets are stored in the clear.
#[derive(Clone, Default)]
pub struct Keys(Vec<Key>);

/// It quotes no part of a key.
#[derive(Debug, thiserror::Error)]
#[error(
    "key {number} {fault}. Give keys of 32 bytes in base64, as from `openssl rand -base64 32`, with commas between them"
)]
pub struct BadKey {
    number: usize,
    fault: String,
}

impl FromStr for Keys {
    type Err = BadKey;

    fn from_str(text: &str) -> Result<Self, BadKey> {
        let entries = text.trim_matches(|c: char| c == ',' || c.is_whitespace() || c == '\u{feff}');
        let read = |(number, entry)| Key::read(entry).map_err(|fault| BadKey { number, fault });
        let keys: Result<_, _> = (1..).zip(entries.split(',')).map(read).collect();
        keys.map(Self)
    }
}

impl Keys {
    pub fn first(&self) -> Option<&Key> {
        self.0.first()
    }

    pub fn ids(&self) -> Vec<&str> {
        self.0.iter().map(Key::id).collect()
    }

    pub fn decrypt(
        &self,
        webhook: Uuid,
        field: &str,
        stored: Stored,
    ) -> Result<String, Unreadable> {
        match stored {
            Stored::Clear(text) => Ok(text),
            Stored::Lost { .. } => Err(Unreadable::Lost(field.to_owned())),
            Stored::Encrypted(Ciphertext { key, data }) => {
                let found = self.0.iter().find(|own| own.id == key);
                let key = found.ok_or(Unreadable::MissingKey(key))?;
                let text = key.decrypt(webhook, field, &data);
                text.ok_or_else(|| Unreadable::Damaged(field.to_owned()))
            }
        }
    }

    /// `None` for a value that is damaged or lost, which no other key would open either.
    pub fn decrypt_if_intact(
        &self,
        webhook: Uuid,
        field: &str,
        stored: Stored,
    ) -> Result<Option<String>, Unreadable> {
        match self.decrypt(webhook, field, stored) {
            Err(missing @ Unreadable::MissingKey(_)) => Err(missing),
            text => Ok(text.ok()),
        }
    }
}

impl Key {
    /// A new key, as `--encryption-key` takes it.
    pub fn generate() -> String {
        BASE64_STANDARD.encode(random::<32>())
    }

    fn read(text: &str) -> Result<Self, String> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(text.trim().trim_end_matches('='));
        let bytes = bytes.map_err(|_| "is not base64, or is cut off")?;
        let bytes: [u8; 32] = bytes
            .try_into()
            .map_err(|bytes: Vec<u8>| format!("has {} bytes", bytes.len()))?;
        let [a, b, c, d, ..] = sha256(&bytes);
        let id = format!("{:08x}", u32::from_be_bytes([a, b, c, d]));
        Ok(Self { id, bytes })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn encrypt(&self, webhook: Uuid, field: &str, text: &str) -> Ciphertext {
        let (nonce, mut tag) = (random::<NONCE_BYTES>(), [0; TAG_BYTES]);
        let (cipher, bound) = (Cipher::aes_256_gcm(), binding(webhook, field));
        let encrypted = encrypt_aead(
            cipher,
            &self.bytes,
            Some(&nonce),
            &bound,
            text.as_bytes(),
            &mut tag,
        );
        let encrypted = encrypted.expect("OpenSSL has AES-256-GCM");
        Ciphertext {
            key: self.id.clone(),
            data: BASE64_STANDARD.encode([&nonce[..], &encrypted, &tag].concat()),
        }
    }

    fn decrypt(&self, webhook: Uuid, field: &str, data: &str) -> Option<String> {
        let data = BASE64_STANDARD.decode(data).ok()?;
        let (nonce, rest) = data.split_first_chunk::<NONCE_BYTES>()?;
        let (encrypted, tag) = rest.split_last_chunk::<TAG_BYTES>()?;
        let (cipher, bound) = (Cipher::aes_256_gcm(), binding(webhook, field));
        let text = decrypt_aead(cipher, &self.bytes, Some(nonce), &bound, encrypted, tag);
        String::from_utf8(text.ok()?).ok()
    }
}

fn binding(webhook: Uuid, field: &str) -> Vec<u8> {
    [webhook.as_bytes(), field.as_bytes()].concat()
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand_bytes(&mut bytes).expect("the system has randomness");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

    #[test]
    fn a_secret_opens_only_unchanged_and_in_its_own_webhook_and_field() {
        let keys: Keys = KEY.parse().unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..100 {
            let (webhook, other) = (Uuid::from_u128(rng.u128(..)), Uuid::from_u128(rng.u128(..)));
            let text: String = (0..length).map(|_| rng.char(..)).collect();
            let Ciphertext { key, data } = keys.first().unwrap().encrypt(webhook, "secret", &text);
            let open = |webhook, field, data: &str| {
                let (key, data) = (key.clone(), data.to_owned());
                keys.decrypt(webhook, field, Stored::Encrypted(Ciphertext { key, data }))
            };
            let mut bytes = BASE64_STANDARD.decode(&data).unwrap();
            let place = rng.usize(..bytes.len());
            let cut = BASE64_STANDARD.encode(&bytes[..place]);
            bytes[place] ^= 1 << rng.u8(..8);

            assert_eq!(open(webhook, "secret", &data), Ok(text));
            for (webhook, field, data) in [
                (other, "secret", data.clone()),
                (webhook, "header secret", data),
                (webhook, "secret", BASE64_STANDARD.encode(bytes)),
                (webhook, "secret", cut),
            ] {
                assert_eq!(
                    open(webhook, field, &data),
                    Err(Unreadable::Damaged(field.into()))
                );
            }
        }
    }

    /// The value is from Node's `createCipheriv`, so this holds the stored format.
    #[test]
    fn a_stored_secret_opens() {
        let stored = serde_json::from_str(r#"{"key": "630dcd29", "data": "CQkJCQkJCQkJCQkJ2217U6pc/5Ul/mg3FBq0RG+/XreXelzD", "length": 7}"#).unwrap();

        let text = KEY
            .parse::<Keys>()
            .unwrap()
            .decrypt(Uuid::from_u128(7), "secret", stored);

        assert_eq!(text.unwrap(), "hush-ü1");
    }

    #[test]
    fn keys_are_read_as_people_paste_them() {
        let other = Key::generate();
        let id = other.parse::<Keys>().unwrap().ids()[0].to_owned();
        for text in [
            format!("{KEY},{other}"),
            format!("\u{feff} {KEY} ,\r\n {other},\n"),
            format!("{},{other}", KEY.trim_end_matches('=')),
        ] {
            assert_eq!(text.parse::<Keys>().unwrap().ids(), ["630dcd29", &id]);
        }
    }

    #[test]
    fn a_bad_key_is_named_and_not_quoted() {
        for (text, start) in [
            (KEY[..40].to_owned(), "key 1 has 30 bytes."),
            (format!("{KEY},{}", "ab".repeat(32)), "key 2 has 48 bytes."),
            (format!("{KEY} {KEY}"), "key 1 is not base64"),
            (format!("{KEY},,{KEY}"), "key 2 has 0 bytes."),
            (String::new(), "key 1 has 0 bytes."),
        ] {
            let error = text.parse::<Keys>().err().unwrap().to_string();

            assert!(
                error.starts_with(start) && !error.contains(&KEY[..6]),
                "{error}"
            );
        }
    }
}
