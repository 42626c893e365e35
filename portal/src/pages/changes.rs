//! A change to a webhook, in words.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::text::Text;
use crate::model::{Action, AwsService, Change, RawJson};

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

pub enum Value {
    Text(String),
    Replaced(String, String),
    Time(Timestamp),
    /// What was done to a template, and the template before and after.
    Template(String, Vec<(&'static str, RawJson)>),
}

/// The fields that have fields of their own, with these.
const OAUTH: [&str; 6] = [
    "tokenUrl", "clientId", "scope", "audience", "resource", "auth",
];
const AWS: [&str; 5] = ["service", "region", "eventBus", "accessKeyId", "roleArn"];

type Line<'a> = (&'a str, Value);

fn parsed<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

impl Text {
    pub fn action(&self, action: &Action) -> &'static str {
        let t = self.history;
        match action {
            Action::Created => t.created,
            Action::Updated => t.updated,
            Action::Paused => t.paused,
            Action::Resumed => t.resumed,
            Action::Rotated => t.rotated,
            Action::Revealed => t.revealed,
            Action::Recovered => t.recovered,
            Action::Replayed => t.replayed,
            Action::Cancelled => t.cancelled,
            Action::Deleted => t.deleted,
        }
    }

    /// Each field's label and value, the URL first.
    pub fn lines<'a>(&self, change: &'a Change) -> Vec<Line<'a>> {
        let mut fields = Vec::from_iter(&change.changes);
        fields.sort_by_key(|(field, _)| *field != "url");
        let lines = fields.into_iter();
        lines
            .flat_map(|(field, json)| self.lines_of(change, field, json))
            .collect()
    }

    /// None for what the action's name says already, and for a value that was not given.
    fn lines_of<'a>(&self, change: &Change, field: &'a str, json: &RawValue) -> Vec<Line<'a>> {
        let (t, label) = (self.history, self.label(field));
        let Some(entry) = parsed::<Entry>(json) else {
            let text = || Value::Text(self.words(field, Some(json)));
            let value = (json.get() != "null").then(|| parsed(json).map_or_else(text, Value::Time));
            return Vec::from_iter(value.map(|value| (label, value)));
        };
        let value = match (change.action, field) {
            (Action::Resumed | Action::Rotated, _) => return Vec::new(),
            (_, "oauth") => return self.nested_lines(self.options.oauth, &OAUTH, entry),
            (_, "aws") => return self.nested_lines("AWS", &AWS, entry),
            // A new webhook's, if it has no batches.
            (Action::Created, "batchSize")
                if entry.new.as_deref().map(RawValue::get) == Some("1") =>
            {
                return Vec::new();
            }
            (Action::Created, "batchWait")
                if entry.new.as_deref().map(RawValue::get) == Some("0") =>
            {
                return Vec::new();
            }
            (_, "headers") => Value::Text(self.header_words(change, &entry.names)),
            (_, "template") => self.template_value(change, entry),
            (_, "caCertificate") => Value::Text(self.presence(&entry).into()),
            (Action::Created, _) if entry.changed => return Vec::new(),
            // The line of OAuth or AWS itself says that it was turned on or off.
            (_, "clientSecret") if self.switches(change, "oauth") => return Vec::new(),
            (_, "secretAccessKey") if self.switches(change, "aws") => return Vec::new(),
            _ if entry.changed => Value::Text(t.changed.into()),
            (Action::Created | Action::Paused, _) => {
                Value::Text(self.words(field, entry.new.as_deref()))
            }
            _ => self.replaced(field, entry.old.as_deref(), entry.new.as_deref()),
        };
        vec![(label, value)]
    }

    fn replaced(&self, field: &str, old: Option<&RawValue>, new: Option<&RawValue>) -> Value {
        Value::Replaced(self.words(field, old), self.words(field, new))
    }

    fn presence(&self, entry: &Entry) -> &'static str {
        match (&entry.old, &entry.new) {
            (None, _) => self.history.added,
            (_, None) => self.history.removed,
            _ => self.history.changed,
        }
    }

    fn header_words(&self, change: &Change, names: &[String]) -> String {
        let t = self.history;
        let before = match change.action {
            Action::Created => Some(&[][..]),
            _ => change.headers_before.as_deref(),
        };
        let sentence = |name: &String| {
            let is_in = |names: Option<&[String]>| {
                Some(names?.iter().any(|known| known.eq_ignore_ascii_case(name)))
            };
            let text = match (is_in(before), is_in(change.headers_after.as_deref())) {
                (Some(false), _) => t.header_added,
                (_, Some(false)) => t.header_removed,
                (Some(true), Some(true)) => t.header_replaced,
                _ => t.header_changed,
            };
            self.fill(text, name)
        };
        // A name has no letter case.
        let names = BTreeMap::from_iter(names.iter().map(|name| (name.to_ascii_lowercase(), name)));
        Vec::from_iter(names.into_values().map(sentence)).join(" ")
    }

    fn template_value(&self, change: &Change, entry: Entry) -> Value {
        let t = self.history;
        let words = match (&change.ready_template, &entry.new) {
            (Some(name), _) => self.fill(t.ready_template, self.template_name(name)),
            (None, None) => t.no_template.to_owned(),
            (None, Some(_)) => self.presence(&entry).to_owned(),
        };
        let sides = [(t.before, entry.old), (t.after, entry.new)].into_iter();
        Value::Template(
            words,
            sides
                .filter_map(|(label, json)| Some((label, json?)))
                .collect(),
        )
    }

    fn switches(&self, change: &Change, field: &str) -> bool {
        let entry = change
            .changes
            .get(field)
            .and_then(|json| parsed::<Entry>(json));
        entry.is_some_and(|entry| entry.old.is_none() || entry.new.is_none())
    }

    /// A line for each option that differs.
    fn nested_lines(
        &self,
        label: &'static str,
        fields: &[&'static str],
        entry: Entry,
    ) -> Vec<Line<'static>> {
        type Options = BTreeMap<String, Option<RawJson>>;
        let t = self.history;
        let [old, new] = [entry.old, entry.new].map(|side| parsed::<Options>(&side?));
        let Some(new) = new else {
            return vec![(label, Value::Text(t.turned_off.into()))];
        };
        let mut lines = Vec::from_iter(
            old.is_none()
                .then(|| (label, Value::Text(t.turned_on.into()))),
        );
        for &field in fields {
            let [was, is] = [old.as_ref(), Some(&new)].map(|side| side?.get(field)?.as_deref());
            if was.map(RawValue::get) != is.map(RawValue::get) {
                lines.push((
                    self.label(field),
                    match old {
                        Some(_) => self.replaced(field, was, is),
                        None => Value::Text(self.words(field, is)),
                    },
                ));
            }
        }
        // The reader may not see the option that differs.
        if lines.is_empty() {
            lines.push((label, Value::Text(t.changed.into())));
        }
        lines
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
            "tokenUrl" => self.options.token_url,
            "clientId" => self.options.client_id,
            "clientSecret" => self.options.client_secret,
            "scope" => self.options.scope,
            "audience" => self.options.audience,
            "resource" => self.options.resource,
            "auth" => self.options.client_auth,
            "caCertificate" => self.options.ca_certificate,
            "batchSize" => self.destinations.batch_size,
            "batchWait" => self.destinations.batch_wait,
            "service" => self.destinations.service,
            "region" => self.destinations.region,
            "eventBus" => self.destinations.event_bus,
            "accessKeyId" => self.destinations.access_key_id,
            "secretAccessKey" => self.destinations.secret_access_key,
            "roleArn" => self.destinations.role_arn,
            "maxInFlight" => self.history.max_in_flight,
            "pauseReason" => self.reason,
            "queued" => self.history.queued,
            "cancelled" => self.deliveries,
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
            ("auth", r#""basic""#) => Some(self.options.auth_basic.into()),
            ("auth", r#""post""#) => Some(self.options.auth_post.into()),
            ("pauseReason", _) => parsed(json).map(|reason| self.pause_reason(&reason).into()),
            ("service", _) => parsed(json).map(|service| AwsService::title(service).into()),
            ("signing", _) => parsed(json).map(|signing| self.scheme(&signing).1.into()),
            ("events", r#"["*"]"#) => Some(self.all_events.into()),
            ("events", _) => parsed(json).map(|events: Vec<String>| events.join(", ")),
            _ => parsed(json),
        };
        known.unwrap_or_else(|| json.get().to_owned())
    }
}
