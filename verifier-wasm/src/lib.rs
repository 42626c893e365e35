//! Signs and verifies Hookpost webhooks.
//!
//! The crate does no I/O and reads no clock: times are arguments, in seconds since the Unix epoch.
//!
//! ```
//! use hookpost_verifier::{ErrorCode, Signer, Signing, Verifier};
//!
//! let secrets = ["whsec_c2hhcmVkIHdpdGggdGhlIHJlY2VpdmVy"];
//! let body = br#"{"event":"timeEntry.created"}"#;
//! let now = 1_800_000_000;
//!
//! let signer = Signer::new(Signing::Hmac, "webhook id", &secrets, &[])?;
//! let headers = [("X-BeepClock-Signature", signer.sign("delivery id", now, body).signature)];
//!
//! let verifier = Verifier::new(&secrets)?;
//! verifier.verify(body, headers.clone(), now)?;
//!
//! let replayed = verifier.verify(body, headers, now + 3600).unwrap_err();
//! assert_eq!(replayed.code(), ErrorCode::TimestampOutOfRange);
//! # Ok::<(), hookpost_verifier::Error>(())
//! ```

#![warn(missing_docs)]

mod error;
mod format;
mod headers;
mod keys;
mod sign;
mod verify;

pub use error::{Error, ErrorCode};
pub use sign::{Signatures, Signer, Signing, public_key};
pub use verify::Verifier;
