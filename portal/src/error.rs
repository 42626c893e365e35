//! Why a request was refused. As a response it is an RFC 9457 problem; pages draw it again as HTML.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;
use tokio_postgres::error::DbError;
use utoipa::ToSchema;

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

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    /// As the HTTP API names it.
    pub field: Option<String>,
    pub cause: String,
    pub hint: Option<String>,
}

impl Error {
    pub fn new(kind: Kind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            field: None,
            cause: cause.into(),
            hint: None,
        }
    }

    pub fn invalid(field: &str, cause: impl Into<String>) -> Self {
        Self {
            field: Some(field.to_owned()),
            ..Self::new(Kind::InvalidValue, cause)
        }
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

    /// The error of a failed response: its own, or one for the plain text with which axum turns
    /// away what it cannot parse.
    pub async fn of(response: Response) -> Self {
        if let Some(error) = response.extensions().get::<Self>() {
            return error.clone();
        }
        match response.status() {
            StatusCode::METHOD_NOT_ALLOWED => {
                Self::new(Kind::MethodNotAllowed, "this path does not take the method")
            }
            StatusCode::PAYLOAD_TOO_LARGE => {
                let limit = crate::MAX_BODY_BYTES / 1024;
                let cause = format!("the body is over its limit of {limit} KiB");
                Self::new(Kind::BodyTooLarge, cause)
            }
            _ => {
                let text = axum::body::to_bytes(response.into_body(), 1024).await;
                let text = text.unwrap_or_else(|_| "the request cannot be read".into());
                let text = String::from_utf8_lossy(&text);
                // axum's preamble speaks of Rust's types. The field and the cause follow it.
                let cause = text
                    .strip_prefix("Failed to deserialize")
                    .and_then(|rest| rest.split_once(": "))
                    .map_or(&*text, |(_, cause)| cause);
                Self::new(Kind::MalformedRequest, cause)
            }
        }
    }

    fn refusal(kind: Kind, refusal: &DbError) -> Self {
        let argument = refusal.column();
        let message = refusal.message();
        let cause = argument.and_then(|name| message.strip_prefix(name)?.strip_prefix(": "));
        Self {
            kind,
            field: argument.map(|name| field_name(name).to_owned()),
            cause: cause.unwrap_or(message).to_owned(),
            // A hint that names something in SQL is for the application, not its customers.
            hint: refusal
                .hint()
                .filter(|hint| !hint.contains("hookpost."))
                .map(str::to_owned),
        }
    }
}

fn field_name(argument: &str) -> &str {
    match argument {
        "page_size" => "limit",
        "rate_limit" => "rateLimit",
        "overlap" => "overlapSeconds",
        same => same,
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
            // Bad data, and JSON that is nested too deeply.
            (_, "22") | ("54001", _) => Kind::InvalidValue,
            // Lost connections, conflicts, exhausted resources, shutdowns and failovers.
            (_, "08" | "40" | "53" | "55" | "57") | ("25006", _) => {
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
