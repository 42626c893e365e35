//! A refused value, shown in the form that it came from.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::page::render;
use super::text::Text;
use crate::error::{Error, Kind, Result};

/// The rule comes in the reader's language. The exact cause is SQL's, and so in English.
#[derive(Default)]
pub struct Fault {
    field: Option<String>,
    pub rule: &'static str,
    pub cause: Option<String>,
}

impl Fault {
    /// Passes on an error that no other value would cure.
    pub fn of(error: Error, t: &Text) -> Result<Self> {
        if error.kind != Kind::InvalidValue {
            return Err(error);
        }
        let rule = match error.field.as_deref() {
            Some("url") => t.fault_url,
            Some("events") => t.fault_events,
            Some("filter") => t.fault_filter,
            Some("headers") => t.fault_headers,
            Some("rateLimit") => t.fault_rate_limit,
            Some("description" | "name") => t.fault_text,
            Some("signing" | "secret") => t.fault_signing,
            Some("since" | "until") => t.fault_time,
            Some("account") => t.fault_limit,
            _ => t.fault_other,
        };
        let field = error.field.as_deref().map(|name| format!("{name}: "));
        let hint = error.hint.map(|hint| format!(" {hint}"));
        let (label, hint) = (field.unwrap_or_default(), hint.unwrap_or_default());
        Ok(Self {
            field: error.field,
            rule,
            cause: Some(format!("{label}{}.{hint}", error.cause)),
        })
    }

    /// The attributes that tie a field to this fault, if it is at fault.
    pub fn marks(&self, field: &str) -> askama::filters::Safe<&'static str> {
        askama::filters::Safe(match self.field.as_deref() == Some(field) {
            true => r#"aria-invalid="true" aria-errormessage="fault""#,
            false => "",
        })
    }

    pub fn render(&self, form: &impl Template) -> Result<Response> {
        let status = match self.cause {
            Some(_) => StatusCode::UNPROCESSABLE_ENTITY,
            None => StatusCode::OK,
        };
        Ok((status, render(form)?).into_response())
    }
}
