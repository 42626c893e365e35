use std::fmt;

use ed25519_dalek::Signature;
use hmac::Mac;
use hmac::digest::CtOutput;

use crate::format::{HmacSha256, branded_mac, ed25519_message, standard_mac};
use crate::headers::{
    Branded, BrandedNames, Headers, STANDARD_SIGNATURE, Standard, missing, signed_id,
};
use crate::keys::{Keys, invalid_secret};
use crate::{Error, ErrorCode};

/// A receiver's secrets and public keys, prepared once to verify many requests.
#[derive(Clone)]
pub struct Verifier {
    keys: Keys,
    names: BrandedNames,
    tolerance_seconds: u64,
    webhook_id: Option<String>,
}

impl Verifier {
    /// Takes shared secrets, public keys (`whpk_…`) or both. Space around each is ignored.
    ///
    /// # Errors
    ///
    /// [`ErrorCode::InvalidSecret`] if there is none, or one is empty or unreadable.
    pub fn new(secrets: &[impl AsRef<str>]) -> Result<Self, Error> {
        if secrets.is_empty() {
            return Err(invalid_secret("No secret or public key was given."));
        }
        let mut keys = Keys::default();
        for secret in secrets {
            keys.add(secret.as_ref())?;
        }
        Ok(Self {
            keys,
            names: BrandedNames::new("BeepClock"),
            tolerance_seconds: 300,
            webhook_id: None,
        })
    }

    /// The sender's brand, as in `X-<brand>-Signature`. The default is `BeepClock`.
    #[must_use]
    pub fn brand(mut self, brand: &str) -> Self {
        self.names = BrandedNames::new(brand);
        self
    }

    /// How far, either way, the time of sending may be from that of receiving. The default is 300.
    #[must_use]
    pub fn tolerance_seconds(mut self, seconds: u64) -> Self {
        self.tolerance_seconds = seconds;
        self
    }

    /// The webhook that an Ed25519 signature must have been made for. The default is the one in
    /// `X-<brand>-Webhook-Id`, which is sound because Hookpost gives each webhook its own key.
    #[must_use]
    pub fn webhook_id(mut self, id: &str) -> Self {
        self.webhook_id = Some(id.trim().to_owned());
        self
    }

    /// Checks that a request, received at `received_at`, has at least one matching signature.
    ///
    /// `body` is the bytes as they arrived. `headers` is any list of names and values, such as an
    /// `&http::HeaderMap`.
    ///
    /// # Errors
    ///
    /// An [`Error`] that gives the likely cause.
    pub fn verify(
        &self,
        body: &[u8],
        headers: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
        received_at: u64,
    ) -> Result<(), Error> {
        let mut found = Headers::default();
        for (name, value) in headers {
            found.add(&self.names, name.as_ref(), value.as_ref())?;
        }
        self.verify_found(body, &found, received_at)
    }

    fn verify_found(&self, body: &[u8], headers: &Headers, received_at: u64) -> Result<(), Error> {
        let timely = |sent_at| self.check_time(sent_at, received_at);
        let branded = || self.check_branded(body, headers).and_then(timely);
        let standard = || self.check_standard(body, headers).and_then(timely);

        let has_branded = !headers.branded_signature.is_empty();
        let can_check_branded = has_branded && !self.keys.branded.is_empty();
        match (can_check_branded, headers.has_standard()) {
            (true, true) => branded().or_else(|first| standard().map_err(|e| clearer(first, e))),
            (true, false) => branded(),
            (false, true) => standard(),
            (false, false) if has_branded => Err(missing(format!(
                "A public key needs the {STANDARD_SIGNATURE} header, and the request has none. \
                 Is the webhook's signing set to ed25519?"
            ))),
            (false, false) => Err(missing(format!(
                "The request has no {} or {STANDARD_SIGNATURE} header. If the sender's headers \
                 have another name after X-, give that name as the brand.",
                self.names.signature
            ))),
        }
    }

    /// Returns the time of sending, which a matching signature vouches for.
    fn check_branded(&self, body: &[u8], headers: &Headers) -> Result<u64, Error> {
        let header = Branded::parse(&self.names.signature, &headers.branded_signature)?;
        if header.macs.is_empty() {
            return Err(mismatch(format!(
                "The {} header has no v1 signature of 64 hex digits. Was it cut short?",
                self.names.signature
            )));
        }
        let mac = |key| branded_mac(key, header.timestamp.text, body);
        if any_mac_matches(self.keys.branded.iter().map(mac), &header.macs) {
            return Ok(header.timestamp.seconds);
        }
        Err(no_match(body, "secret"))
    }

    /// Returns the time of sending, which a matching signature vouches for.
    fn check_standard(&self, body: &[u8], headers: &Headers) -> Result<u64, Error> {
        let header = Standard::parse(headers)?;
        let by_secret = !header.macs.is_empty() && !self.keys.standard.is_empty();
        let by_public_key = !header.ed25519.is_empty() && !self.keys.public.is_empty();

        let mac = |key| standard_mac(key, header.delivery_id, header.timestamp.text, body);
        if by_secret && any_mac_matches(self.keys.standard.iter().map(mac), &header.macs)
            || by_public_key && self.any_ed25519_matches(body, headers, &header)?
        {
            return Ok(header.timestamp.seconds);
        }
        Err(match (by_secret, by_public_key) {
            (_, true) => no_match(body, "public key and webhook id"),
            (true, false) => no_match(body, "secret"),
            (false, false) => mismatch(format!(
                "The {STANDARD_SIGNATURE} header has no signature for this kind of key: v1 needs \
                 the secret (whsec_), and v2a the public key (whpk_)."
            )),
        })
    }

    fn any_ed25519_matches(
        &self,
        body: &[u8],
        headers: &Headers,
        header: &Standard,
    ) -> Result<bool, Error> {
        let webhook_id = match &self.webhook_id {
            Some(id) => id.as_bytes(),
            None if headers.webhook_id.is_empty() => {
                return Err(missing(format!(
                    "A v2a signature covers the webhook's id, and the request has no {} header. \
                     Give the webhook id, or the sender's brand.",
                    self.names.webhook_id
                )));
            }
            None => signed_id(&self.names.webhook_id, &headers.webhook_id)?,
        };
        let message = ed25519_message(webhook_id, header.delivery_id, header.timestamp.text, body);
        Ok(header.ed25519.iter().any(|signature| {
            let signature = Signature::from_bytes(signature);
            let mut keys = self.keys.public.iter();
            keys.any(|key| key.verify_strict(&message, &signature).is_ok())
        }))
    }

    fn check_time(&self, sent_at: u64, received_at: u64) -> Result<(), Error> {
        let difference = sent_at.abs_diff(received_at);
        if difference <= self.tolerance_seconds {
            return Ok(());
        }
        let (direction, cause) = if sent_at < received_at {
            (
                "old",
                "This is a replay, or a clock is wrong. To check a stored request, give the time \
                 when it was received.",
            )
        } else {
            ("ahead", "Check this machine's clock.")
        };
        Err(Error::new(
            ErrorCode::TimestampOutOfRange,
            format!(
                "The signature is right, but its timestamp is {difference} seconds {direction}, \
                 and {} are allowed. {cause}",
                self.tolerance_seconds
            ),
        ))
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}

/// Hashes the body once for each key, however many signatures the header offers.
fn any_mac_matches(mut expected: impl Iterator<Item = HmacSha256>, offered: &[[u8; 32]]) -> bool {
    expected.any(|mac| {
        // `CtOutput` compares in constant time.
        let mac = mac.finalize();
        offered
            .iter()
            .any(|&offer| mac == CtOutput::new(offer.into()))
    })
}

/// Of two refusals, one that found a right signature tells the receiver more.
fn clearer(first: Error, second: Error) -> Error {
    match second.code() {
        ErrorCode::TimestampOutOfRange => second,
        _ => first,
    }
}

fn mismatch(message: String) -> Error {
    Error::new(ErrorCode::SignatureMismatch, message)
}

fn no_match(body: &[u8], key: &str) -> Error {
    let cause = match body {
        [] => "The body is empty: has something else read the request first?",
        [.., last] if last.is_ascii_whitespace() => {
            "The body ends in white space, which Hookpost never sends."
        }
        _ => "JSON that was parsed and printed again is not the same bytes.",
    };
    mismatch(format!(
        "No signature matches. Pass the raw body, exactly as it arrived. {cause} If the body is \
         raw, check that you have this webhook's {key}."
    ))
}
