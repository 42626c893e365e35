//! Why a request got no answer, in words for the customer. They never quote the URL, which may
//! hold a token, nor an address, which may tell of the private network.

use std::error::Error;
use std::time::Duration;
use std::{io, iter};

use rustls::CertificateError;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("timeout: no response within {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("DNS: {0}")]
    Dns(String),
    #[error("address refused: the host has no public address")]
    NotPublic,
    #[error("address refused: plain http is only for allowed networks")]
    PlainHttp,
    #[error("connection: closed or reset before a response")]
    Closed,
    #[error("connection: {0}")]
    Connection(String),
    #[error("TLS: {0}")]
    Tls(String),
    #[error("invalid response: {0}")]
    InvalidResponse(String),
    #[error("invalid webhook: {0}")]
    InvalidWebhook(String),
}

impl Failure {
    pub(crate) fn of(error: reqwest::Error, time_limit: Duration) -> Self {
        let error = error.without_url();
        let causes = || iter::successors(Some(&error as &(dyn Error + 'static)), |e| cause_of(*e));
        if let Some(known) = causes().find_map(Self::recognise) {
            return known;
        }
        if error.is_timeout() {
            return Self::Timeout(time_limit);
        }
        Self::Connection(causes().last().unwrap_or(&error).to_string())
    }

    fn recognise(error: &(dyn Error + 'static)) -> Option<Self> {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};

        if let Some(error) = error.downcast_ref::<rustls::Error>() {
            return Some(Self::Tls(tls_cause(error)));
        }
        if let Some(error) = error.downcast_ref::<hyper::Error>() {
            if error.is_parse() {
                return Some(Self::InvalidResponse(error.to_string()));
            }
            let is_closed =
                error.is_incomplete_message() || error.is_canceled() || error.is_closed();
            return is_closed.then_some(Self::Closed);
        }
        match error.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof) => {
                Some(Self::Closed)
            }
            _ => error.downcast_ref::<Self>().cloned(),
        }
    }

    /// The label in the metrics.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Timeout(_) => "timeout",
            Self::Dns(_) => "dns",
            Self::NotPublic | Self::PlainHttp => "address_refused",
            Self::Closed | Self::Connection(_) => "connection",
            Self::Tls(_) => "tls",
            Self::InvalidResponse(_) | Self::InvalidWebhook(_) => "invalid",
        }
    }
}

/// `source` of an I/O error skips the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    }
}

fn tls_cause(error: &rustls::Error) -> String {
    use CertificateError::*;

    let rustls::Error::InvalidCertificate(fault) = error else {
        return error.to_string();
    };
    let fault = match fault {
        Expired | ExpiredContext { .. } => "has expired",
        NotValidYet | NotValidYetContext { .. } => "is not valid yet",
        NotValidForName | NotValidForNameContext { .. } => "is for another host",
        UnknownIssuer => "is self-signed or from an unknown authority, or its chain is incomplete",
        // What `openssl req -x509` makes is an authority's certificate.
        Other(other)
            if matches!(
                other.0.downcast_ref(),
                Some(webpki::Error::CaUsedAsEndEntity)
            ) =>
        {
            "is self-signed, or an authority's own"
        }
        _ => return error.to_string(),
    };
    format!("the certificate {fault}")
}
