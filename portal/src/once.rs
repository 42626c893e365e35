//! Letting a request act once.

use sha2::{Digest, Sha256};

/// What tells a repeat of a request from a new one, as `sql/portal/kept_answers.sql` describes.
#[derive(Clone)]
pub struct Once {
    /// Only the request's sender can make it.
    pub key: Vec<u8>,
    /// A digest of what is asked, unless the key covers that.
    pub request: Option<Vec<u8>>,
}

impl Once {
    /// For a request that acts in several transactions: that of the nth.
    pub fn step(&self, nth: u32) -> Self {
        Self {
            key: digest(&[&self.key, &nth.to_be_bytes()]),
            request: self.request.clone(),
        }
    }
}

/// Each part is hashed by itself first, so that no two lists give the same bytes.
pub fn digest(parts: &[&[u8]]) -> Vec<u8> {
    let hashes = parts.iter().map(Sha256::digest);
    hashes
        .fold(Sha256::new(), Digest::chain_update)
        .finalize()
        .to_vec()
}
