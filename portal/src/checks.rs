//! The checks of a webhook that need a library. SQL has checked the shape before.

use jiff::Timestamp;
use openssl::asn1::Asn1Time;
use openssl::x509::X509;

use crate::error::{Error, Result};

/// Refuses a host name that the worker's URL parser would refuse.
pub fn punycode(field: &str, name: &str) -> Result<()> {
    url::Host::parse(name).map(drop).map_err(|_| {
        Error::invalid(field, format!("{name:?} is not valid punycode")).because("punycode", name).with_hint(
            "A part that starts with xn-- must encode an international name. Convert the name again.",
        )
    })
}

/// Refuses a block of `caCertificate` that is damaged or has expired.
pub fn certificate(number: usize, pem: &str) -> Result<()> {
    let refusal =
        |fault: &str| Error::invalid("caCertificate", format!("certificate {number} {fault}"));
    match expiry(pem) {
        None => Err(refusal("is cut off or damaged")
            .because("damaged", "")
            .with_hint("Copy it again, from BEGIN to END.")),
        Some(end) if end < Timestamp::now() => {
            let day = end.strftime("%F").to_string();
            Err(refusal(&format!("expired on {day}")).because("expired", &day))
        }
        Some(_) => Ok(()),
    }
}

/// None unless the text is one certificate and no more.
fn expiry(pem: &str) -> Option<Timestamp> {
    let certificate = X509::from_pem(pem.as_bytes()).ok()?;
    // OpenSSL ignores bytes after the end, which a repeated line leaves there.
    if certificate.to_pem().ok()? != pem.as_bytes() {
        return None;
    }
    let age = Asn1Time::from_unix(0)
        .ok()?
        .diff(certificate.not_after())
        .ok()?;
    let seconds = i64::from(age.days) * 86_400 + i64::from(age.secs);
    // The end of 9999, which stands for no expiry, lies past the last Timestamp.
    Some(Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX))
}
