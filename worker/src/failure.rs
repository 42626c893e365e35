//! Why a request got no answer, in words for the customer. They never quote the URL, which may
//! hold a token, nor an address, which may tell of the private network.

use std::error::Error;
use std::time::Duration;
use std::{io, iter};

use hookpost_secrets::Unreadable;
use nix::errno::Errno;
use reqwest::StatusCode;

use crate::tls;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("timeout: no response within {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("DNS: {0}")]
    Dns(String),
    #[error("address refused: the host has no public address")]
    NotPublic,
    #[error("address refused: the host also has a private address, which a proxy might take")]
    PartlyPrivate,
    #[error("address refused: plain http is only for allowed networks")]
    PlainHttp,
    #[error("connection: closed or reset before a response")]
    Closed,
    /// How some servers say that they have no cipher in common with us.
    #[error("connection: closed or reset in the TLS handshake. {}", tls::NEEDS)]
    ClosedInHandshake,
    #[error("connection: {0}")]
    Connection(String),
    #[error("TLS: {0}")]
    Tls(String),
    #[error("invalid response: {0}")]
    InvalidResponse(String),
    #[error("invalid webhook: {0}")]
    InvalidWebhook(String),
    /// Why the request can never be made, so that no retry follows.
    #[error("{0}")]
    Refused(String),
    #[error("OAuth token URL: {0}")]
    TokenUrl(Box<Failure>),
    /// An answer of the token URL that is no token.
    #[error("{cause}")]
    NoToken {
        cause: String,
        status: StatusCode,
        retry_after: Option<i32>,
    },
    #[error("AWS role: {0}")]
    Role(Box<Failure>),
    /// Why a role cannot be used.
    #[error("{0}")]
    NoSession(String),
    /// AWS's answer had the status of a success, but not for this delivery.
    #[error("{words}")]
    NotTaken {
        words: String,
        excerpt: Option<String>,
    },
    /// The worker's fault and not the receiver's, such as having no socket left.
    #[error("the worker could not send: {0}")]
    Own(String),
}

impl From<Unreadable> for Failure {
    /// A secret is lost only in a pause, which has overtaken this request.
    fn from(error: Unreadable) -> Self {
        match error {
            Unreadable::MissingKey(_) | Unreadable::Lost(_) => Self::Own(error.to_string()),
            Unreadable::Damaged(_) => Self::InvalidWebhook(error.to_string()),
        }
    }
}

impl Failure {
    pub(crate) fn of(error: &(dyn Error + 'static)) -> Self {
        causes(error)
            .find_map(Self::recognise)
            .unwrap_or_else(|| Self::Connection(causes(error).last().unwrap_or(error).to_string()))
    }

    /// If the system has run out of files, memory, ports, threads or watches of sockets.
    pub(crate) fn own(error: &io::Error) -> Option<Self> {
        use Errno::{EADDRINUSE, EADDRNOTAVAIL, EAGAIN, EMFILE, ENFILE, ENOBUFS, ENOMEM, ENOSPC};

        matches!(
            Errno::from_raw(error.raw_os_error()?),
            EMFILE | ENFILE | ENOMEM | ENOBUFS | EADDRINUSE | EADDRNOTAVAIL | EAGAIN | ENOSPC
        )
        .then(|| Self::Own(error.to_string()))
    }

    pub(crate) fn of_proxy(fault: &str) -> Self {
        Self::Own(format!("its proxy {fault}"))
    }

    /// Says that it happened on the way to a token.
    pub(crate) fn at_token_url(self) -> Self {
        match self {
            Self::Own(_) => self,
            other => Self::TokenUrl(Box::new(other)),
        }
    }

    /// Says that it happened on the way to a role's session.
    pub(crate) fn at_role(self) -> Self {
        match self {
            Self::Own(_) => self,
            other => Self::Role(Box::new(other)),
        }
    }

    /// Whether a proxy that has failed would look like this.
    pub(crate) fn is_silence(&self) -> bool {
        match self {
            Self::TokenUrl(cause) | Self::Role(cause) => cause.is_silence(),
            other => matches!(other.kind(), "timeout" | "connection"),
        }
    }

    fn recognise(error: &(dyn Error + 'static)) -> Option<Self> {
        if let Some(failure) = error.downcast_ref::<Self>() {
            return Some(failure.clone());
        }
        if tls::is_tls_error(error) {
            let is_cut_off = error.to_string().to_lowercase().contains("unexpected eof");
            return Some(match is_cut_off || causes(error).any(is_reset) {
                true if error.is::<native_tls::Error>() => Self::ClosedInHandshake,
                true => Self::Closed,
                false => Self::Tls(tls::explain(error)),
            });
        }
        if let Some(error) = error.downcast_ref::<hyper::Error>() {
            if error.is_parse() {
                return Some(Self::InvalidResponse(error.to_string()));
            }
            let is_closed =
                error.is_incomplete_message() || error.is_canceled() || error.is_closed();
            return is_closed.then_some(Self::Closed);
        }
        match error.downcast_ref::<io::Error>() {
            Some(_) if is_reset(error) => Some(Self::Closed),
            Some(error) => Self::own(error),
            None => Self::of_tunnel(error),
        }
    }

    /// hyper does not export the type of these errors, so only their text tells them apart.
    fn of_tunnel(error: &dyn Error) -> Option<Self> {
        Some(match error.to_string().strip_prefix("tunnel error: ")? {
            "unsuccessful" => Self::Connection(
                "the sender's proxy does not allow this host and port, or cannot reach it".into(),
            ),
            "proxy authorization required" => Self::of_proxy("refuses the login"),
            "failed to create underlying connection" => Self::of_proxy("is down"),
            _ => Self::Closed,
        })
    }

    /// The label in the metrics.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Timeout(_) => "timeout",
            Self::Dns(_) => "dns",
            Self::NotPublic | Self::PartlyPrivate | Self::PlainHttp => "address_refused",
            Self::Closed | Self::ClosedInHandshake | Self::Connection(_) => "connection",
            Self::Tls(_) => "tls",
            Self::InvalidResponse(_) | Self::InvalidWebhook(_) | Self::Refused(_) => "invalid",
            Self::TokenUrl(_) | Self::NoToken { .. } => "oauth",
            Self::Role(_) | Self::NoSession(_) | Self::NotTaken { .. } => "aws",
            Self::Own(_) => "not_sent",
        }
    }
}

/// The error and what led to it.
pub(crate) fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    // `source` of an I/O error skips the error that it wraps.
    iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as _),
            None => error.source(),
        }
    })
}

fn is_reset(error: &(dyn Error + 'static)) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};

    matches!(
        error.downcast_ref().map(io::Error::kind),
        Some(BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
    )
}
