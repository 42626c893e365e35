//! A webhook's fields as text in a form, and back.

mod destination;
mod templates;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

pub use self::destination::Destination;
pub use self::templates::CHAT_TEMPLATES;
use super::aws_address::event_bridge_endpoint;
use super::fault::Fault;
use super::json::indented;
use super::text::Text;
use crate::error::{Error, Result};
use crate::model::{
    Aws, ClientAuth, Declared, HeaderChanges, Oauth, Offers, RawJson, Signing, Wait, Webhook,
    WebhookFields,
};
use crate::typing::{entries, trimmed};

/// The fields as they were typed, so that a refusal loses nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub destination: Destination,
    /// The fields of which the form has said that the destination leaves them out.
    pub told_unused: String,
    pub url: String,
    /// The name of a chat's ready template, and the one that the form was last drawn with.
    pub chat: String,
    pub shown_chat: String,
    pub region: String,
    pub event_bus: String,
    /// EventBridge's URL, if it is not the region's.
    pub endpoint: String,
    pub with_role: bool,
    pub access_key_id: String,
    pub secret_access_key: String,
    pub role_arn: String,
    /// Set by the button that fills in AWS's policy and saves nothing.
    pub show_policy: bool,
    pub description: String,
    /// The declared types that are ticked.
    pub event: Vec<String>,
    pub other_events: String,
    pub filter: String,
    pub remove_header: Vec<String>,
    pub headers: String,
    pub signing: Signing,
    pub rate_limit: String,
    /// The name of a ready template, which takes the place of `template`.
    pub ready_template: String,
    pub template: String,
    /// Set by the button that shows a preview and saves nothing.
    pub preview: bool,
    /// The type whose example it is made of.
    pub preview_event: String,
    /// Set by the button that resumes the webhook with what it has missed.
    pub recover: Option<bool>,
    pub version: String,
    pub ordered: bool,
    pub batch_size: String,
    pub batch_wait: String,
    pub token_url: String,
    pub client_id: String,
    pub client_secret: String,
    pub scope: String,
    pub audience: String,
    pub resource: String,
    pub client_auth: ClientAuth,
    pub ca_certificate: String,
    /// What was stored when the form was first drawn: a [`Stored`] in JSON. Empty for a new webhook.
    pub seen: String,
}

/// The values that the form shows, under the HTTP API's names.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Stored {
    url: String,
    description: Option<String>,
    events: Vec<String>,
    filter: Option<RawJson>,
    signing: Signing,
    rate_limit: Option<i32>,
    template: Option<RawJson>,
    version: Option<String>,
    ordered: bool,
    oauth: Option<Oauth>,
    ca_certificate: Option<String>,
    batch_size: Option<i32>,
    batch_wait: Option<serde_json::Number>,
    aws: Option<Aws>,
    is_chat: bool,
    /// Credentials cannot be shown, so the form knows only as of which revision it has them.
    headers_revision: Option<i32>,
    client_secret_revision: Option<i32>,
    secret_access_key_revision: Option<i32>,
}

type ByName = BTreeMap<String, RawJson>;

/// The same JSON as another type.
fn recast<T: serde::de::DeserializeOwned>(value: &impl Serialize) -> Result<T> {
    let json = to_raw_value(value).and_then(|json| serde_json::from_str(json.get()));
    json.map_err(Error::internal)
}

impl Typed {
    pub fn of(webhook: &Webhook, declared: &[Declared]) -> Result<Self> {
        let stored = Stored {
            headers_revision: Some(webhook.revision),
            client_secret_revision: Some(webhook.revision),
            secret_access_key_revision: Some(webhook.revision),
            is_chat: webhook.is_chat,
            ..recast(webhook)?
        };
        Ok(Self {
            seen: serde_json::to_string(&stored).map_err(Error::internal)?,
            ..Self::showing(stored, declared)
        })
    }

    /// The form of a new webhook.
    pub fn fresh(offers: &Offers) -> Result<Self> {
        let defaults: Option<Stored> = recast(&offers.defaults)?;
        Ok(Self::showing(defaults.unwrap_or_default(), &[]))
    }

    fn showing(stored: Stored, declared: &[Declared]) -> Self {
        let events = stored.events.iter().cloned();
        let (event, others): (Vec<_>, Vec<_>) =
            events.partition(|event| declared.iter().any(|known| known.event == *event));
        let filter = stored.filter.map(|filter| filter.to_string());
        let rate_limit = stored.rate_limit.map(|limit| limit.to_string());
        let template = stored.template.map(|template| indented(template.get()));
        let oauth = stored.oauth.unwrap_or_default();
        let batch_size = stored.batch_size.filter(|size| *size > 1);
        let batch_wait = stored
            .batch_wait
            .and_then(|wait| wait.as_f64())
            .filter(|wait| *wait > 0.0);
        let aws = stored.aws.as_ref();
        let destination = Destination::of(aws, stored.is_chat);
        let region = aws.map(|aws| aws.region.clone()).unwrap_or_default();
        let role_arn = aws.and_then(|aws| aws.role_arn.clone());
        let (url, endpoint) = match destination {
            Destination::Eventbridge if stored.url == event_bridge_endpoint(&region) => {
                Default::default()
            }
            Destination::Eventbridge => (String::new(), stored.url),
            _ => (stored.url, String::new()),
        };
        Self {
            destination,
            url,
            region,
            event_bus: aws
                .and_then(|aws| aws.event_bus.clone())
                .unwrap_or_default(),
            endpoint,
            with_role: role_arn.is_some(),
            access_key_id: aws
                .and_then(|aws| aws.access_key_id.clone())
                .unwrap_or_default(),
            role_arn: role_arn.unwrap_or_default(),
            batch_size: batch_size.map(|size| size.to_string()).unwrap_or_default(),
            batch_wait: batch_wait.map(|wait| wait.to_string()).unwrap_or_default(),
            description: stored.description.unwrap_or_default(),
            event,
            other_events: match stored.events == ["*"] {
                true => String::new(),
                false => others.join(", "),
            },
            filter: filter.unwrap_or_default(),
            signing: stored.signing,
            rate_limit: rate_limit.unwrap_or_default(),
            template: template.unwrap_or_default(),
            version: stored.version.unwrap_or_default(),
            ordered: stored.ordered,
            token_url: oauth.token_url,
            client_id: oauth.client_id,
            scope: oauth.scope.unwrap_or_default(),
            audience: oauth.audience.unwrap_or_default(),
            resource: oauth.resource.unwrap_or_default(),
            client_auth: oauth.auth.unwrap_or_default(),
            ca_certificate: stored.ca_certificate.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Undoes the CRLF that browsers send.
    pub fn tidy(&mut self) {
        for text in [
            &mut self.description,
            &mut self.template,
            &mut self.ca_certificate,
        ] {
            *text = text.replace("\r\n", "\n");
        }
    }

    /// The form as it was first drawn. None for a new webhook.
    fn before(&self) -> Option<Self> {
        Some(Self::showing(serde_json::from_str(&self.seen).ok()?, &[]))
    }

    /// Whether Settings holds anything that is not saved.
    pub fn is_edited(&self, t: &Text) -> bool {
        let is_untouched =
            |fields| recast(&fields).is_ok_and(|fields: ByName| fields.keys().eq(["headers"]));
        self.before().is_some_and(|before| {
            self.destination != before.destination
                || self.chat != self.shown_chat
                || !self.unused(&[], t).is_empty()
                || filled(&self.headers)
                    .or(filled(&self.ready_template))
                    .is_some()
                || !self.remove_header.is_empty()
                || !self.changes(&[], t).is_ok_and(is_untouched)
        })
    }

    pub fn has_body_options(&self) -> bool {
        // A chat's ready message is shown as its service.
        let template = if self.shown_chat.is_empty() {
            &self.template
        } else {
            ""
        };
        let texts = [&self.ready_template, template, &self.version];
        self.preview || self.ordered || texts.iter().any(|text| filled(text).is_some())
    }

    pub fn has_batch_options(&self) -> bool {
        filled(&self.batch_size)
            .or(filled(&self.batch_wait))
            .is_some()
    }

    pub fn has_network_options(&self) -> bool {
        self.oauth().is_some() || filled(&self.ca_certificate).is_some()
    }

    pub fn seen(&self) -> Option<RawJson> {
        RawValue::from_string(self.seen.clone()).ok()
    }

    /// Takes one field's present value as seen, so that saving again replaces it. Gives that value.
    pub fn see(&mut self, field: &str, webhook: &Webhook) -> Result<Option<String>> {
        let mut seen: ByName = recast(&self.seen())?;
        seen.extend(match field {
            "headers" => Some(("headersRevision".into(), recast(&webhook.revision)?)),
            "oauth.clientSecret" => {
                Some(("clientSecretRevision".into(), recast(&webhook.revision)?))
            }
            "aws.secretAccessKey" => {
                Some(("secretAccessKeyRevision".into(), recast(&webhook.revision)?))
            }
            _ => recast::<ByName>(webhook)?.remove_entry(field),
        });
        self.seen = serde_json::to_string(&seen).map_err(Error::internal)?;
        let value = seen.get(field).map(ToString::to_string);
        Ok(value.filter(|value| value != "null"))
    }

    /// Leaves out the fields that were not touched, so that they undo nobody's change.
    pub fn changes(&self, stored_headers: &[String], t: &Text) -> Result<WebhookFields, Fault> {
        let mut fields = self.fields(t)?;
        fields.headers = Some(Some(match self.takes_headers(stored_headers) {
            true => self.header_changes(stored_headers, t)?,
            false => HeaderChanges::new(),
        }));
        if let Some(before) = self.before() {
            let sorted = |typed: &Self| {
                let mut events = typed.events();
                events.sort();
                events
            };
            // A credential is meant for the URL that stands beside it, whatever that has become meanwhile.
            let has_credential = filled(&self.headers)
                .or(filled(&self.client_secret))
                .is_some();
            // The URL and `aws` name one place, so neither is saved without the other.
            if self.whole_url() == before.whole_url()
                && self.aws() == before.aws()
                && !has_credential
            {
                (fields.url, fields.aws) = (None, None);
            }
            fields
                .description
                .take_if(|_| is_same_text(&self.description, &before.description));
            fields.events.take_if(|_| sorted(self) == sorted(&before));
            fields.filter.take_if(|_| self.filter == before.filter);
            fields.signing.take_if(|_| self.signing == before.signing);
            fields
                .rate_limit
                .take_if(|_| self.rate_limit == before.rate_limit);
            fields
                .template
                .take_if(|_| is_same_text(&self.template, &before.template));
            fields.version.take_if(|_| self.version == before.version);
            fields.ordered.take_if(|_| self.ordered == before.ordered);
            fields
                .batch_size
                .take_if(|_| self.batch_size() == before.batch_size());
            fields
                .batch_wait
                .take_if(|_| self.batch_wait() == before.batch_wait());
            fields.oauth.take_if(|oauth| *oauth == before.oauth());
            fields
                .ca_certificate
                .take_if(|_| is_same_text(&self.ca_certificate, &before.ca_certificate));
        }
        if fields.aws.is_some() {
            self.check_aws(t)?;
        }
        Ok(fields)
    }

    fn fields(&self, t: &Text) -> Result<WebhookFields, Fault> {
        let rate_limit = filled(&self.rate_limit).map(str::parse::<u32>).transpose();
        let rate_limit = rate_limit.map_err(|_| Fault::at("rateLimit", t.forms.fault_digits, t))?;
        let batch_size = self.batch_size().map(str::parse::<u32>).transpose();
        let batch_size =
            batch_size.map_err(|_| Fault::at("batchSize", t.destinations.fault_batch_size, t))?;
        let batch_wait = self.batch_wait().map(|wait| Wait::Text(wait.to_owned()));
        let aws = self.aws();
        Ok(WebhookFields {
            url: Some(self.whole_url()),
            description: Some(Some(self.description.clone())),
            events: Some(Some(self.events()).filter(|events| !events.is_empty())),
            filter: Some(json("filter", &self.filter, t)?),
            headers: None,
            signing: Some(Some(self.signing)),
            rate_limit: Some(rate_limit.map(Into::into)),
            template: Some(self.template(t)?),
            version: Some(Some(self.version.clone())),
            ordered: Some(Some(self.ordered)),
            oauth: Some(self.oauth().filter(|_| aws.is_none())),
            ca_certificate: Some(Some(self.ca_certificate.clone())),
            batch_size: Some(batch_size.map(Into::into)),
            batch_wait: Some(batch_wait),
            aws: Some(aws),
        })
    }

    fn batch_wait(&self) -> Option<&str> {
        filled(&self.batch_wait).filter(|_| self.destination != Destination::Chat)
    }

    fn batch_size(&self) -> Option<&str> {
        filled(&self.batch_size).filter(|_| self.destination != Destination::Chat)
    }

    pub fn template(&self, t: &Text) -> Result<RawJson, Fault> {
        json("template", &self.template, t)
    }

    /// None if the token URL, the client's id and its secret are all empty, and nothing new is typed beside them.
    fn oauth(&self) -> Option<Oauth> {
        let given = |text| filled(text).map(str::to_owned);
        let before = self.before().unwrap_or_default();
        let options = [
            (&self.scope, &before.scope),
            (&self.audience, &before.audience),
            (&self.resource, &before.resource),
        ];
        let has_new_option = self.client_auth != before.client_auth
            || options
                .into_iter()
                .any(|(now, before)| filled(now).is_some() && now != before);
        let client = [&self.token_url, &self.client_id, &self.client_secret];
        if !has_new_option && client.into_iter().all(|text| filled(text).is_none()) {
            return None;
        }
        Some(Oauth {
            token_url: self.token_url.clone(),
            client_id: self.client_id.clone(),
            client_secret: given(&self.client_secret),
            scope: given(&self.scope),
            audience: given(&self.audience),
            resource: given(&self.resource),
            auth: Some(self.client_auth),
        })
    }

    pub fn events(&self) -> Vec<String> {
        let ticked = self.event.iter().cloned();
        ticked.chain(entries(&self.other_events)).collect()
    }

    fn header_changes(&self, stored: &[String], t: &Text) -> Result<HeaderChanges, Fault> {
        let removed = self.remove_header.iter();
        let mut changes: HeaderChanges = removed.map(|name| (name.clone(), None)).collect();
        let lines = (1..).zip(self.headers.lines());
        for (number, line) in lines.filter(|(_, line)| filled(line).is_some()) {
            let fault = |text| Fault::at("headers", t.fill(text, number), t);
            let (name, value) = line
                .split_once(':')
                .ok_or_else(|| fault(t.forms.fault_no_colon))?;
            let name = trimmed(name);
            match filled(value) {
                // The stored value cannot be read back, so leaving it out means keeping it.
                None if stored.iter().any(|known| known.eq_ignore_ascii_case(name)) => {}
                None => return Err(fault(t.forms.fault_no_value)),
                Some(value) => {
                    if let Some(Some(_)) = changes.insert(name.to_owned(), Some(value.to_owned())) {
                        return Err(fault(t.forms.fault_repeated_name));
                    }
                }
            }
        }
        Ok(changes)
    }
}

/// An empty field is null.
fn json(field: &str, text: &str, t: &Text) -> Result<RawJson, Fault> {
    RawValue::from_string(filled(text).unwrap_or("null").to_owned()).map_err(|error| {
        let text = t.fill(&t.fill(t.forms.fault_json, error.line()), error.column());
        Fault::at(field, text, t)
    })
}

fn is_same_text(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines())
}

fn filled(text: &str) -> Option<&str> {
    Some(trimmed(text)).filter(|text| !text.is_empty())
}
