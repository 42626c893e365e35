//! A refused value, shown in the form that it came from.

use askama::Template;
use askama::filters::Safe;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::page::render;
use super::text::{Text, refusals};
use crate::error::{Error, Kind, Reason, Result};

/// Those that a form has a place for, as the HTTP API names them.
const FIELDS: &[&str] = &[
    "url",
    "description",
    "events",
    "filter",
    "headers",
    "rateLimit",
    "template",
    "version",
    "caCertificate",
    "oauth",
    "oauth.tokenUrl",
    "oauth.clientId",
    "oauth.clientSecret",
    "oauth.scope",
    "oauth.audience",
    "oauth.resource",
    "batchSize",
    "batchWait",
    "aws",
    "aws.service",
    "aws.region",
    "aws.eventBus",
    "aws.accessKeyId",
    "aws.secretAccessKey",
    "aws.roleArn",
    "name",
    "since",
    "until",
];

/// By default, nothing is at fault.
#[derive(Default)]
pub struct Fault {
    /// As the HTTP API names it. None if it is no field of a form.
    field: Option<String>,
    text: Option<String>,
    /// What leads from the top of the form to the field.
    pointer: &'static str,
}

#[derive(Template)]
#[template(path = "fault.html", blocks = ["above", "beside"])]
struct Shown<'a> {
    fault: &'a Fault,
    text: &'a str,
    label: &'a str,
}

impl Text {
    /// None where SQL's own words will do.
    fn refusal(&self, reason: &str) -> Option<&'static str> {
        let texts = Some(refusals::GERMAN).filter(|_| self.language == "de")?;
        texts
            .iter()
            .find(|(name, _)| *name == reason)
            .map(|(_, text)| *text)
    }
}

impl Fault {
    pub fn at(field: &str, text: impl Into<String>, t: &Text) -> Self {
        Self {
            field: Some(field.to_owned()),
            text: Some(text.into()),
            pointer: t.forms.fault_pointer,
        }
    }

    /// Passes on an error that no other value would cure.
    pub fn of(error: Error, t: &Text) -> Result<Self> {
        if error.kind != Kind::InvalidValue && error.reason != Some(Reason::Widened) {
            return Err(error);
        }
        let texts = t.forms;
        let hint = error.hint.map(|hint| format!(" {hint}"));
        let cause = format!("{}.{}", error.cause, hint.unwrap_or_default());
        let field = error.field.as_deref().unwrap_or_default();
        let (field, text, value) = match (field, error.reason) {
            (_, Some(Reason::Unresolved(host))) => (field, texts.fault_unresolved, host),
            (_, Some(Reason::LetterCase(meant))) => (field, texts.fault_letter_case, meant),
            ("headers", Some(Reason::Credentials(names))) => {
                (field, texts.fault_headers_again, names)
            }
            ("aws.secretAccessKey", Some(Reason::Credentials(_))) => {
                (field, t.destinations.fault_secret_again, cause)
            }
            (_, Some(Reason::Credentials(_))) => (field, texts.fault_client_secret_again, cause),
            ("events", Some(Reason::Widened)) => (field, texts.fault_more_events, cause),
            ("version", Some(Reason::Widened)) => (field, texts.fault_other_version, cause),
            ("aws.roleArn", Some(Reason::Widened)) => {
                (field, t.destinations.fault_other_role, cause)
            }
            (_, Some(Reason::Widened)) => (field, texts.fault_wider_filter, cause),
            ("secret", _) => ("signing", texts.fault_secret, cause),
            ("signing", _) => (field, texts.fault_older_secret, cause),
            ("account", _) => return Ok(Self::general(t.fill(texts.fault_limit, cause))),
            _ if !FIELDS.contains(&field) => {
                return Ok(Self::general(t.fill(texts.fault_other, cause)));
            }
            (_, Some(Reason::Named(name, value))) if let Some(text) = t.refusal(&name) => {
                (field, text, value.into())
            }
            _ => (field, "{}", cause),
        };
        Ok(Self::at(field, t.fill(text, value), t))
    }

    fn general(text: String) -> Self {
        Self {
            text: Some(text),
            ..Self::default()
        }
    }

    /// For a value that the form has taken from another field.
    pub fn move_from(&mut self, field: &str, source: &str) {
        if self.is_at(field) {
            self.field = Some(source.to_owned());
        }
    }

    pub fn is_at(&self, field: &str) -> bool {
        self.field.as_deref() == Some(field)
    }

    /// The attributes that tie a field to this fault and bring it into view, if it is at fault.
    pub fn marks(&self, field: &str) -> Safe<&'static str> {
        Safe(match self.is_at(field) {
            true => r#"aria-invalid="true" aria-errormessage="fault" autofocus"#,
            false => "",
        })
    }

    /// For the top of a form.
    pub fn above(&self) -> Safe<String> {
        let shown = self.shown("").map(|shown| shown.as_above().to_string());
        Safe(shown.unwrap_or_default())
    }

    /// For the place after a field.
    pub fn beside(&self, field: &str, label: &str) -> Safe<String> {
        let shown = self.shown(label).filter(|_| self.is_at(field));
        Safe(
            shown
                .map(|shown| shown.as_beside().to_string())
                .unwrap_or_default(),
        )
    }

    fn shown<'a>(&'a self, label: &'a str) -> Option<Shown<'a>> {
        let (fault, text) = (self, self.text.as_deref()?);
        Some(Shown { fault, text, label })
    }

    pub fn render(&self, form: &impl Template) -> Result<Response> {
        let status = match self.text {
            Some(_) => StatusCode::UNPROCESSABLE_ENTITY,
            None => StatusCode::OK,
        };
        Ok((status, render(form)?).into_response())
    }
}
