//! A webhook's history, in words.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Query;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::page::{Id, Page, Visit, render};
use super::text::Text;
use crate::error::Result;
use crate::model::{Action, Change, ChangePage, ChangeQuery, RawJson, Webhook};

const PAGE_SIZE: i32 = 50;

/// A field's entry in a change. One that is secret has neither value.
#[derive(Deserialize)]
struct Entry {
    old: Option<RawJson>,
    new: Option<RawJson>,
    #[serde(default)]
    changed: bool,
    #[serde(default)]
    names: Vec<String>,
}

enum Value {
    Text(String),
    Replaced(String, String),
    Time(Timestamp),
}

fn parsed<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

impl Text {
    fn action(&self, action: &Action) -> &'static str {
        let t = self.history;
        match action {
            Action::Created => t.created,
            Action::Updated => t.updated,
            Action::Paused => t.paused,
            Action::Resumed => t.resumed,
            Action::Rotated => t.rotated,
            Action::Revealed => t.revealed,
            Action::Recovered => t.recovered,
            Action::Deleted => t.deleted,
        }
    }

    /// A field without a label keeps the HTTP API's name.
    fn label<'a>(&self, field: &'a str) -> &'a str {
        match field {
            "url" => self.forms.url,
            "description" => self.forms.description,
            "events" => self.forms.event_types,
            "filter" => self.forms.filter,
            "headers" => self.forms.custom_headers,
            "signing" => self.forms.scheme_name,
            "secret" => self.forms.secret,
            "rateLimit" => self.forms.rate_limit,
            "template" => self.options.template,
            "version" => self.options.version,
            "ordered" => self.options.ordered,
            "oauth" => self.options.oauth,
            "clientSecret" => self.options.client_secret,
            "caCertificate" => self.options.ca_certificate,
            "maxInFlight" => self.history.max_in_flight,
            "pauseReason" => self.reason,
            "queued" => self.history.queued,
            "since" => self.from,
            "until" => self.until,
            "includeSkipped" => self.history.include_skipped,
            other => other,
        }
    }

    fn words(&self, field: &str, json: Option<&RawValue>) -> String {
        let Some(json) = json else {
            return self.history.nothing.to_owned();
        };
        let known = match (field, json.get()) {
            (_, "true") => Some(self.history.yes.into()),
            (_, "false") => Some(self.history.no.into()),
            ("pauseReason", _) => parsed(json).map(|reason| self.pause_reason(&reason).into()),
            ("signing", _) => parsed(json).map(|signing| self.scheme(&signing).1.into()),
            ("events", r#"["*"]"#) => Some(self.all_events.into()),
            ("events", _) => parsed(json).map(|events: Vec<String>| events.join(", ")),
            _ => parsed(json),
        };
        known.unwrap_or_else(|| json.get().to_owned())
    }

    /// None for what the action's name says already, and for a value that was not given.
    fn value(&self, action: Action, field: &str, json: &RawValue) -> Option<Value> {
        let Some(entry) = parsed::<Entry>(json) else {
            let text = || Value::Text(self.words(field, Some(json)));
            return (json.get() != "null").then(|| parsed(json).map_or_else(text, Value::Time));
        };
        let [old, new] = [entry.old, entry.new].map(|side| self.words(field, side.as_deref()));
        match action {
            Action::Resumed | Action::Rotated => None,
            _ if !entry.names.is_empty() => Some(Value::Text(entry.names.join(", "))),
            Action::Created if entry.changed => None,
            _ if entry.changed => Some(Value::Text(self.history.changed.into())),
            Action::Created | Action::Paused => Some(Value::Text(new)),
            _ => Some(Value::Replaced(old, new)),
        }
    }

    /// Each field's label and value, the URL first.
    fn lines<'a>(&self, change: &'a Change) -> Vec<(&'a str, Value)> {
        let mut fields = Vec::from_iter(&change.changes);
        fields.sort_by_key(|(field, _)| *field != "url");
        let lines = fields.into_iter().filter_map(|(field, json)| {
            Some((self.label(field), self.value(change.action, field, json)?))
        });
        lines.collect()
    }
}

#[derive(Deserialize)]
pub struct Paging {
    cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "history.html")]
struct History<'a> {
    p: &'a Page,
    webhook: Webhook,
    is_first_page: bool,
    page: ChangePage,
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(Paging { cursor }): Query<Paging>,
) -> Result<Response> {
    let limit = Some(PAGE_SIZE);
    render(&History {
        p: &p,
        webhook: p.access.webhook(id).await?,
        is_first_page: cursor.is_none(),
        page: p.access.changes(id, ChangeQuery { cursor, limit }).await?,
    })
}
