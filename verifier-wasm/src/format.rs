//! What each scheme signs. Signing and verifying both come here, so they cannot drift apart.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

pub(crate) type HmacSha256 = Hmac<Sha256>;

pub(crate) fn hmac_key(key: &[u8]) -> HmacSha256 {
    HmacSha256::new_from_slice(key).expect("HMAC takes a key of any length")
}

/// `v1=` in the brand's own header.
pub(crate) fn branded_mac(key: &HmacSha256, timestamp: &[u8], body: &[u8]) -> HmacSha256 {
    let mut mac = key.clone();
    dotted(&[timestamp], body, |part| mac.update(part));
    mac
}

/// `v1,` in `webhook-signature`.
pub(crate) fn standard_mac(
    key: &HmacSha256,
    delivery_id: &[u8],
    timestamp: &[u8],
    body: &[u8],
) -> HmacSha256 {
    let mut mac = key.clone();
    dotted(&[delivery_id, timestamp], body, |part| mac.update(part));
    mac
}

/// The message of `v2a,` in `webhook-signature`.
pub(crate) fn ed25519_message(
    webhook_id: &[u8],
    delivery_id: &[u8],
    timestamp: &[u8],
    body: &[u8],
) -> [u8; 32] {
    let mut hash = Sha256::new();
    dotted(&[webhook_id, delivery_id, timestamp], body, |part| {
        hash.update(part)
    });
    hash.finalize().into()
}

fn dotted(fields: &[&[u8]], body: &[u8], mut write: impl FnMut(&[u8])) {
    for field in fields {
        write(field);
        write(b".");
    }
    write(body);
}
