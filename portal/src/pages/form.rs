//! The form that creates or edits a webhook.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Form;
use serde::Deserialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::Id;
use super::fault::Fault;
use super::page::{Page, Visit};
use crate::error::{Error, Kind, Result};
use crate::model::{EventType, HeaderChanges, Signing, Webhook, WebhookFields};
use crate::typing::{is_blank, trimmed};

const SCHEMES: [Signing; 3] = [Signing::Hmac, Signing::Standard, Signing::Ed25519];

/// The fields as they were typed, so that a refusal loses nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    url: String,
    description: String,
    /// The declared types that are ticked.
    event: Vec<String>,
    other_events: String,
    filter: String,
    remove_header: Vec<String>,
    headers: String,
    signing: Signing,
    rate_limit: String,
}

impl Typed {
    fn of(webhook: &Webhook, declared: &[EventType]) -> Self {
        let events = webhook.events.iter().cloned();
        let (event, others): (Vec<_>, Vec<_>) =
            events.partition(|event| declared.iter().any(|known| known.event == *event));
        let filter = webhook.filter.as_ref().map(ToString::to_string);
        let rate_limit = webhook.rate_limit.map(|limit| limit.to_string());
        Self {
            url: webhook.url.clone(),
            description: webhook.description.clone().unwrap_or_default(),
            event,
            other_events: match webhook.events == ["*"] {
                true => String::new(),
                false => others.join(", "),
            },
            filter: filter.unwrap_or_default(),
            signing: webhook.signing,
            rate_limit: rate_limit.unwrap_or_default(),
            ..Self::default()
        }
    }

    fn fields(&self) -> Result<WebhookFields> {
        // Quotes and brackets come with a list that is pasted from code.
        let others = self
            .other_events
            .split(|c: char| ",;\"'[]".contains(c) || is_blank(c))
            .filter(|event| !event.is_empty());
        let ticked = self.event.iter().cloned();
        let events: Vec<_> = ticked.chain(others.map(str::to_owned)).collect();
        let filter = filled(&self.filter).unwrap_or("null");
        let filter = RawValue::from_string(filter.to_owned())
            .map_err(|error| Error::invalid("filter", format!("is not JSON: {error}")))?;
        let rate_limit = filled(&self.rate_limit).map(str::parse::<u32>).transpose();
        let rate_limit = rate_limit
            .map_err(|_| Error::invalid("rateLimit", "must be written in digits alone"))?;
        Ok(WebhookFields {
            url: Some(self.url.clone()),
            description: Some(Some(self.description.replace("\r\n", "\n"))),
            events: Some(Some(events).filter(|events| !events.is_empty())),
            filter: Some(filter),
            headers: Some(Some(self.header_changes()?)),
            signing: Some(Some(self.signing)),
            rate_limit: Some(rate_limit.map(Into::into)),
        })
    }

    fn header_changes(&self) -> Result<HeaderChanges> {
        let removed = self.remove_header.iter();
        let mut changes: HeaderChanges = removed.map(|name| (name.clone(), None)).collect();
        let lines = (1..).zip(self.headers.lines());
        for (number, line) in lines.filter(|(_, line)| filled(line).is_some()) {
            let refusal = |cause| Error::invalid("headers", format!("line {number} {cause}"));
            let (name, value) = line
                .split_once(':')
                .ok_or_else(|| refusal("has no colon between name and value"))?;
            if let Some(Some(_)) = changes.insert(trimmed(name).to_owned(), Some(value.to_owned()))
            {
                return Err(refusal("repeats a name"));
            }
        }
        Ok(changes)
    }

    async fn save(&self, p: &Page, id: Option<Uuid>) -> Result<Webhook> {
        p.access.save_webhook(id, self.fields()?).await
    }
}

fn filled(text: &str) -> Option<&str> {
    Some(trimmed(text)).filter(|text| !text.is_empty())
}

/// What both forms show.
struct Fields {
    typed: Typed,
    /// The latest version of each type.
    declared: Vec<EventType>,
    header_names: Vec<String>,
    fault: Fault,
}

#[derive(Template)]
#[template(path = "new.html")]
struct New<'a> {
    p: &'a Page,
    form: &'a Fields,
}

#[derive(Template)]
#[template(path = "settings.html")]
struct Settings<'a> {
    p: &'a Page,
    webhook: &'a Webhook,
    form: &'a Fields,
}

async fn show(p: &Page, id: Option<Uuid>, typed: Option<Typed>, fault: Fault) -> Result<Response> {
    let webhook = match id {
        Some(id) if p.may_manage() => Some(p.access.webhook(id).await?),
        None if p.may_create() => None,
        _ => return Err(Error::new(Kind::Forbidden, "")),
    };
    let mut declared = p.access.event_types().await?;
    declared.dedup_by(|older, newer| older.event == newer.event);
    let stored = || Some(Typed::of(webhook.as_ref()?, &declared));
    let names = webhook.iter().flat_map(|webhook| &webhook.header_names);
    let form = &Fields {
        typed: typed.or_else(stored).unwrap_or_default(),
        declared,
        header_names: names.cloned().collect(),
        fault,
    };
    match &webhook {
        Some(webhook) => form.fault.render(&Settings { p, webhook, form }),
        None => form.fault.render(&New { p, form }),
    }
}

pub async fn new(p: Visit) -> Result<Response> {
    show(&p, None, None, Fault::default()).await
}

pub async fn edit(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    show(&p, Some(id), None, Fault::default()).await
}

pub async fn create(p: Visit, Form(typed): Form<Typed>) -> Result<Response> {
    match typed.save(&p, None).await {
        Ok(Webhook { id, .. }) => {
            p.go_to(&format!("/webhooks/{id}/signing?reveal=true&done=created"))
        }
        Err(error) => show(&p, None, Some(typed), Fault::of(error, p.t)?).await,
    }
}

pub async fn update(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(typed): Form<Typed>,
) -> Result<Response> {
    match typed.save(&p, Some(id)).await {
        Ok(_) => p.go_to(&format!("/webhooks/{id}/settings?done=saved")),
        Err(error) => show(&p, Some(id), Some(typed), Fault::of(error, p.t)?).await,
    }
}
