//! Why a request was refused. As a response it is an RFC 9457 problem; pages draw it again as HTML.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use heck::ToLowerCamelCase;
use serde::Serialize;
use tokio_postgres::error::DbError;
use utoipa::ToSchema;

pub const MAX_BODY_BYTES: usize = 64 * 1024;
pub const PROBLEM_JSON: &str = "application/problem+json";

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of problem. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ProblemCode)]
pub enum Kind {
    MalformedRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    NotPossibleNow,
    CursorExpired,
    BodyTooLarge,
    InvalidValue,
    RateLimited,
    Internal,
    Unavailable,
}

impl Kind {
    pub fn status(self) -> StatusCode {
        match self {
            Self::MalformedRequest => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::NotPossibleNow => StatusCode::CONFLICT,
            Self::CursorExpired => StatusCode::GONE,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::InvalidValue => StatusCode::UNPROCESSABLE_ENTITY,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

/// A refusal that the pages have words of their own for. SQL gives it with `refuse_for`.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// This host has no address that may be dialled.
    Unresolved(String),
    /// An event type differs from this declared one in its letter case.
    LetterCase(String),
    /// Someone has changed the field, or these headers, since the form was drawn.
    Changed(String),
    /// The URL is new, and these headers, or else the field's secret, were not given again.
    Credentials(String),
    /// A token for one webhook would get more events.
    Widened,
    LostSecrets,
    /// One that English pages say in SQL's own words: its name, and the value in it.
    Named(Box<str>, Box<str>),
}

impl Reason {
    fn of(refusal: &DbError) -> Option<Self> {
        let value = refusal.detail().unwrap_or_default().to_owned();
        match refusal.constraint()? {
            "unresolved" => Some(Self::Unresolved(value)),
            "letter_case" => Some(Self::LetterCase(value)),
            "changed" => Some(Self::Changed(value)),
            "credentials" => Some(Self::Credentials(value)),
            "widened" => Some(Self::Widened),
            "lost_secrets" => Some(Self::LostSecrets),
            name => Some(Self::Named(name.into(), value.into())),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    /// As the HTTP API names it.
    pub field: Option<String>,
    pub cause: String,
    pub hint: Option<String>,
    pub reason: Option<Reason>,
}

impl Error {
    pub fn new(kind: Kind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            field: None,
            cause: cause.into(),
            hint: None,
            reason: None,
        }
    }

    pub fn at(mut self, field: &str) -> Self {
        self.field = Some(field.to_owned());
        self
    }

    pub fn with_hint(mut self, hint: &str) -> Self {
        self.hint = Some(hint.to_owned());
        self
    }

    pub fn because(mut self, reason: &str, value: &str) -> Self {
        self.reason = Some(Reason::Named(reason.into(), value.into()));
        self
    }

    pub fn invalid(field: &str, cause: impl Into<String>) -> Self {
        Self::new(Kind::InvalidValue, cause).at(field)
    }

    pub fn too_slow() -> Self {
        Self::new(Kind::Unavailable, "the request took too long")
    }

    pub fn no_such_route() -> Self {
        Self::new(Kind::NotFound, "there is nothing at this path")
    }

    pub fn internal(error: impl std::error::Error) -> Self {
        tracing::error!("a request failed: {error}");
        Self::new(Kind::Internal, "something went wrong on our side")
    }

    pub fn unavailable(error: impl std::error::Error) -> Self {
        tracing::warn!("the database is not available: {error}");
        Self::new(Kind::Unavailable, "the service is not available right now")
    }

    /// The error of a failed response: its own, or else that of its status.
    pub fn of(response: &Response) -> Self {
        let own = response.extensions().get::<Self>().cloned();
        own.unwrap_or_else(|| Self::of_status(response.status()))
    }

    /// For a request that axum has turned away.
    pub fn of_status(status: StatusCode) -> Self {
        match status {
            StatusCode::METHOD_NOT_ALLOWED => {
                Self::new(Kind::MethodNotAllowed, "this path does not take the method")
            }
            StatusCode::PAYLOAD_TOO_LARGE => {
                let limit = MAX_BODY_BYTES / 1024;
                let cause =
                    format!("the body is over its limit of {limit} KiB, or 4 MiB for an event");
                Self::new(Kind::BodyTooLarge, cause)
            }
            _ => Self::new(Kind::MalformedRequest, "the request cannot be read"),
        }
    }

    fn refusal(kind: Kind, refusal: &DbError) -> Self {
        let argument = refusal.column();
        let message = refusal.message();
        let cause = argument.and_then(|name| message.strip_prefix(name)?.strip_prefix(": "));
        Self {
            kind,
            field: argument.map(field_name),
            cause: cause.unwrap_or(message).to_owned(),
            // An error that names a table, such as the settings, has its cure there. Only the
            // application can follow that hint. That of a missing field lists SQL's names.
            hint: refusal
                .hint()
                .filter(|_| refusal.table().is_none() && refusal.constraint() != Some("missing"))
                .map(str::to_owned),
            reason: Reason::of(refusal),
        }
    }
}

/// A SQL argument as the HTTP API names it.
pub fn field_name(argument: &str) -> String {
    match argument {
        "page_size" => "limit".to_owned(),
        "idempotency_key" => "Idempotency-Key".to_owned(),
        "overlap" => "overlapSeconds".to_owned(),
        _ => Vec::from_iter(argument.split('.').map(str::to_lower_camel_case)).join("."),
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else {
            return Self::unavailable(error);
        };
        let state = refusal.code().code();
        // The server's detail is left out of the log, since it can quote a row.
        let summary = || std::io::Error::other(format!("{} ({state})", refusal.message()));
        let kind = match (state, &state[..2]) {
            ("HP401", _) => Kind::Unauthorized,
            ("HP403", _) => Kind::Forbidden,
            ("HP429", _) => Kind::RateLimited,
            ("P0002", _) => Kind::NotFound,
            ("55000", _) if refusal.column() == Some("cursor") => Kind::CursorExpired,
            ("55000", _) => Kind::NotPossibleNow,
            (_, "22") if refusal.constraint() == Some("too_large") => Kind::BodyTooLarge,
            (_, "22") if refusal.column().is_some() => Kind::InvalidValue,
            // PostgreSQL's own objections to a value speak of its types and its settings.
            (_, "22") | ("54001", _) => {
                return Self::new(Kind::InvalidValue, "a value cannot be stored");
            }
            ("57014", _) => {
                tracing::warn!("a query was stopped: {}", summary());
                return Self::too_slow();
            }
            // Lost connections, conflicts, exhausted resources, shutdowns and failovers, and a
            // portal with the wrong environment or key.
            (_, "08" | "40" | "53" | "55" | "57") | ("25006" | "HP001", _) => {
                return Self::unavailable(summary());
            }
            _ => return Self::internal(summary()),
        };
        Self::refusal(kind, refusal)
    }
}

/// An error, in the format of RFC 9457.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// The name of the HTTP status.
    title: String,
    status: u16,
    /// The cause and, if there is one, the way out. Its wording may change.
    detail: String,
    code: Kind,
    /// The field or parameter at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    field: Option<String>,
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = self.kind.status();
        let field = self.field.as_ref().map(|field| format!("{field}: "));
        let hint = self.hint.as_ref().map(|hint| format!(". {hint}"));
        let detail = [field, Some(self.cause.clone()), hint];
        let problem = Problem {
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            detail: detail.into_iter().flatten().collect(),
            code: self.kind,
            field: self.field.clone(),
        };
        let advice = match self.kind {
            Kind::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Kind::RateLimited => Some((header::RETRY_AFTER, "60")),
            _ => None,
        };
        let content_type = [(header::CONTENT_TYPE, PROBLEM_JSON)];
        let mut response = (status, content_type, Extension(self), Json(problem)).into_response();
        let advice = advice.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(advice);
        response
    }
}
