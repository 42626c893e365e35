//! What the worker asks of OpenSSL, and OpenSSL's refusals in words for whoever runs the server.

use std::error::Error;

use native_tls::{Certificate, Identity, Protocol, TlsConnector};
use openssl::error::ErrorStack;

pub const NEEDS: &str =
    "The server must offer TLS 1.2 or later, and have a certificate for this host";

pub fn connector<'a>(
    authorities: impl IntoIterator<Item = &'a Certificate>,
    identity: Option<Identity>,
) -> native_tls::Result<TlsConnector> {
    let mut builder = TlsConnector::builder();
    builder
        .min_protocol_version(Some(Protocol::Tlsv12))
        .request_alpns(&["http/1.1"]);
    for authority in authorities {
        builder.add_root_certificate(authority.clone());
    }
    if let Some(identity) = identity {
        builder.identity(identity);
    }
    builder.build()
}

/// The first is an error of the handshake, and the second a later one.
pub fn is_tls_error(error: &(dyn Error + 'static)) -> bool {
    error.is::<native_tls::Error>() || error.is::<openssl::ssl::Error>()
}

pub fn explain(error: &dyn Error) -> String {
    let text = error.to_string();
    // native-tls shows the verdict on a certificate only at the end of its text, in brackets.
    if text.contains("certificate verify failed")
        && let Some((_, verdict)) = text.rsplit_once(" (")
    {
        return format!("the certificate {}", fault(verdict.trim_end_matches(')')));
    }
    let reasons = error.source().and_then(|cause| cause.downcast_ref());
    let reason = reasons.and_then(|reasons: &ErrorStack| reasons.errors().first()?.reason());
    let reason = reason.unwrap_or(&text);
    match reason.rsplit("alert ").next().unwrap_or(reason) {
        "wrong version number" => "the server does not speak TLS on this port".into(),
        "no application protocol" => "the server must offer HTTP/1.1".into(),
        "certificate required" => "the server asks for a client certificate".into(),
        "unknown ca" | "bad certificate" | "certificate expired" | "certificate unknown" => {
            format!("the server refuses the sender's client certificate ({reason})")
        }
        // TLS 1.2 has no alert of its own for a missing client certificate.
        "handshake failure" => format!("{reason}. {NEEDS}. Or it asks for a client certificate"),
        _ => format!("{reason}. {NEEDS}"),
    }
}

fn fault(verdict: &str) -> String {
    match verdict {
        "certificate has expired" => "has expired, or its authority's has".into(),
        "hostname mismatch" => "is for another host".into(),
        "IP address mismatch" => {
            "is for another host: its subjectAltName lacks this address".into()
        }
        "unable to get issuer certificate" | "unable to get local issuer certificate" => {
            "does not lead to a trusted root authority, or its chain is incomplete".into()
        }
        _ => format!("is not trusted ({verdict})"),
    }
}
