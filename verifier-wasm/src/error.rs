use std::borrow::Cow;
use std::fmt;

/// Why a key or a request was refused. The message gives the likely cause, and never holds a
/// secret or text taken from the request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    code: ErrorCode,
    message: Cow<'static, str>,
}

/// The kind of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// A secret or key is missing, empty or unreadable.
    InvalidSecret,
    /// The name of a signing scheme is unknown.
    InvalidSigning,
    /// A header that verifying needs is absent.
    MissingHeader,
    /// A header is present but unreadable.
    MalformedHeader,
    /// No signature matches the body under the given secrets and keys.
    SignatureMismatch,
    /// The signature is right, but too far from the time of receiving.
    TimestampOutOfRange,
}

impl ErrorCode {
    /// The code as the npm package spells it, such as `signature_mismatch`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidSecret => "invalid_secret",
            Self::InvalidSigning => "invalid_signing",
            Self::MissingHeader => "missing_header",
            Self::MalformedHeader => "malformed_header",
            Self::SignatureMismatch => "signature_mismatch",
            Self::TimestampOutOfRange => "timestamp_out_of_range",
        }
    }
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<Cow<'static, str>>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// The kind of failure.
    pub fn code(&self) -> ErrorCode {
        self.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
