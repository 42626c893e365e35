//! Finds and parses the signature headers. Everything here is untrusted input.

use std::borrow::Cow;

use crate::keys::decode_base64;
use crate::{Error, ErrorCode};

/// Five signatures, the most that a sender writes, take under 500 bytes.
const MAX_HEADER_BYTES: usize = 8192;

/// Each one costs a curve operation per public key, and anyone can send them.
const MAX_ED25519_SIGNATURES: usize = 16;

pub(crate) const DELIVERY_ID: &str = "webhook-id";
pub(crate) const TIMESTAMP: &str = "webhook-timestamp";
pub(crate) const STANDARD_SIGNATURE: &str = "webhook-signature";

/// The header names that depend on the brand.
#[derive(Clone)]
pub(crate) struct BrandedNames {
    pub signature: String,
    pub webhook_id: String,
}

impl BrandedNames {
    pub fn new(brand: &str) -> Self {
        let brand = brand.trim();
        Self {
            signature: format!("X-{brand}-Signature"),
            webhook_id: format!("X-{brand}-Webhook-Id"),
        }
    }
}

/// The headers of a request that bear on its signatures. One that is absent or blank is empty.
#[derive(Default)]
pub(crate) struct Headers {
    pub branded_signature: Vec<u8>,
    pub webhook_id: Vec<u8>,
    pub delivery_id: Vec<u8>,
    pub timestamp: Vec<u8>,
    pub standard_signature: Vec<u8>,
}

impl Headers {
    pub fn add(&mut self, names: &BrandedNames, name: &str, value: &[u8]) -> Result<(), Error> {
        let slots = [
            (names.signature.as_str(), &mut self.branded_signature),
            (names.webhook_id.as_str(), &mut self.webhook_id),
            (DELIVERY_ID, &mut self.delivery_id),
            (TIMESTAMP, &mut self.timestamp),
            (STANDARD_SIGNATURE, &mut self.standard_signature),
        ];
        let mut slots = slots.into_iter();
        let Some((name, slot)) = slots.find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            return Ok(());
        };
        if slot.len() + value.len() > MAX_HEADER_BYTES {
            return Err(malformed(name, "is longer than 8 KiB"));
        }
        // HTTP gives a repeated header the meaning of one with its values joined by commas.
        if !slot.is_empty() {
            slot.extend_from_slice(b", ");
        }
        slot.extend_from_slice(value.trim_ascii());
        Ok(())
    }

    pub fn has_standard(&self) -> bool {
        !self.standard_signature.is_empty()
    }
}

/// A time of sending. The text is what was signed.
pub(crate) struct Timestamp<'a> {
    pub text: &'a [u8],
    pub seconds: u64,
}

impl<'a> Timestamp<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        // `parse` alone would take a leading plus sign.
        text.first().filter(|first| first.is_ascii_digit())?;
        let seconds = str::from_utf8(text).ok()?.parse().ok()?;
        Some(Self { text, seconds })
    }
}

/// `t=<seconds>,v1=<hex>,v1=<hex>`
pub(crate) struct Branded<'a> {
    pub timestamp: Timestamp<'a>,
    pub macs: Vec<[u8; 32]>,
}

impl<'a> Branded<'a> {
    pub fn parse(name: &str, value: &'a [u8]) -> Result<Self, Error> {
        let mut timestamp = None;
        let mut macs = Vec::new();
        for entry in value.split(|&byte| byte == b',') {
            match split_entry(entry, b'=') {
                Some((b"t", text)) if timestamp.is_some_and(|earlier| earlier != text) => {
                    return Err(malformed(name, "has two different timestamps"));
                }
                Some((b"t", text)) => timestamp = Some(text),
                Some((b"v1", text)) => macs.extend(decode_hex(text)),
                _ => {}
            }
        }
        let timestamp =
            timestamp.ok_or_else(|| malformed(name, "is not of the form t=<seconds>,v1=<hex>"))?;
        let timestamp = Timestamp::parse(timestamp)
            .ok_or_else(|| malformed(name, "has a t that is not a Unix time in whole seconds"))?;
        Ok(Self { timestamp, macs })
    }
}

/// The three Standard Webhooks headers, whose signature is `v1,<base64> v2a,<base64>`.
pub(crate) struct Standard<'a> {
    pub delivery_id: &'a [u8],
    pub timestamp: Timestamp<'a>,
    pub macs: Vec<[u8; 32]>,
    pub ed25519: Vec<[u8; 64]>,
}

impl<'a> Standard<'a> {
    pub fn parse(headers: &'a Headers) -> Result<Self, Error> {
        let delivery_id = signed_id(DELIVERY_ID, &headers.delivery_id)?;
        let timestamp = Timestamp::parse(required(TIMESTAMP, &headers.timestamp)?)
            .ok_or_else(|| malformed(TIMESTAMP, "is not a Unix time in whole seconds"))?;
        let mut macs = Vec::new();
        let mut ed25519 = Vec::new();
        for entry in headers.standard_signature.split(u8::is_ascii_whitespace) {
            // The comma is what joining a repeated header leaves.
            match split_entry(entry.strip_suffix(b",").unwrap_or(entry), b',') {
                Some((b"v1", text)) => macs.extend(decode_base64::<32>(text)),
                Some((b"v2a", text)) => ed25519.extend(decode_base64::<64>(text)),
                _ => {}
            }
        }
        if ed25519.len() > MAX_ED25519_SIGNATURES {
            return Err(malformed(
                STANDARD_SIGNATURE,
                "has more than 16 v2a signatures",
            ));
        }
        Ok(Self {
            delivery_id,
            timestamp,
            macs,
            ed25519,
        })
    }
}

/// Dots part the signed fields. One inside an id would let a forger move text between fields.
pub(crate) fn signed_id<'a>(name: &str, value: &'a [u8]) -> Result<&'a [u8], Error> {
    if value.contains(&b'.') {
        return Err(malformed(name, "contains a dot, which no id does"));
    }
    required(name, value)
}

pub(crate) fn missing(message: impl Into<Cow<'static, str>>) -> Error {
    Error::new(ErrorCode::MissingHeader, message)
}

fn required<'a>(name: &str, value: &'a [u8]) -> Result<&'a [u8], Error> {
    if value.is_empty() {
        return Err(missing(format!(
            "The request has {STANDARD_SIGNATURE} but no {name} header. Does a proxy drop it?"
        )));
    }
    Ok(value)
}

fn malformed(name: &str, fault: &str) -> Error {
    Error::new(
        ErrorCode::MalformedHeader,
        format!("The {name} header {fault}."),
    )
}

fn split_entry(entry: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = entry.iter().position(|&byte| byte == separator)?;
    Some((entry[..at].trim_ascii(), entry[at + 1..].trim_ascii()))
}

fn decode_hex(text: &[u8]) -> Option<[u8; 32]> {
    let mut bytes = [0; 32];
    hex::decode_to_slice(text, &mut bytes).ok()?;
    Some(bytes)
}
