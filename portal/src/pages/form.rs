//! The form that creates or edits a webhook.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Form;
use uuid::Uuid;

use super::aws_policies;
use super::fault::Fault;
use super::json;
use super::markdown;
use super::page::{Id, Page, Visit};
use super::type_groups::TypeGroups;
use super::typed::{CHAT_TEMPLATES, Destination, Typed};
use super::undeclared;
use crate::error::{Error, Kind, Reason, Result};
use crate::model::{Account, AwsService, ClientAuth, Declared, Offers, Preview, Signing, Webhook};
use crate::typing::trimmed;

const SCHEMES: [Signing; 4] = [
    Signing::Hmac,
    Signing::Standard,
    Signing::Svix,
    Signing::Ed25519,
];

const READY_TEMPLATES: [&str; 6] = [
    "payload",
    "thin",
    "cloudevents",
    "slack",
    "discord",
    "teams",
];

/// What the filter's help shows as code.
const FILTER_EXAMPLES: &[&str] = &[
    r#"{"status": "paid", "total": {"$gte": 100}}"#,
    "$eq $ne $gt $gte $lt $lte $in $nin $startsWith $exists $contains $or $not",
];

/// What both forms show.
struct Fields<'a> {
    typed: Typed,
    /// The latest version of each type.
    declared: &'a [Declared],
    types: TypeGroups<'a>,
    /// Those that are declared, and the webhook's own.
    versions: BTreeSet<String>,
    preview: Option<Preview>,
    has_client_secret: bool,
    has_secret_access_key: bool,
    account: Account,
    /// Whether a role can be chosen in place of an access key.
    offers_role: bool,
    header_names: &'a [String],
    fault: Fault,
}

impl Fields<'_> {
    /// Only the chosen service's is filled in.
    fn permission_policy(&self, service: &AwsService) -> String {
        let url = self.typed.whole_url();
        let aws = self.typed.aws().filter(|aws| aws.service == *service);
        aws_policies::permission(*service, aws.as_ref().map(|aws| (trimmed(&url), aws)))
    }

    fn count_ticked(&self, types: &[&Declared]) -> usize {
        types
            .iter()
            .filter(|declared| self.typed.event.contains(&declared.event))
            .count()
    }
}

#[derive(Template)]
#[template(path = "new.html")]
struct New<'a> {
    p: &'a Page,
    form: &'a Fields<'a>,
}

#[derive(Template)]
#[template(path = "settings.html")]
struct Settings<'a> {
    p: &'a Page,
    webhook: &'a Webhook,
    form: &'a Fields<'a>,
    notes: Vec<String>,
}

/// The form of one webhook or, without any, of a new one.
struct Editor<'a> {
    p: &'a Page,
    webhook: Option<Webhook>,
    offers: Offers,
    /// What the page says first.
    note: Option<&'static str>,
}

impl<'a> Editor<'a> {
    async fn open(p: &'a Page, id: Option<Uuid>) -> Result<Self> {
        let webhook = match id {
            Some(id) if p.may_manage() => Some(p.access.webhook(id).await?),
            None if p.may_create() => None,
            _ => return Err(Error::new(Kind::Forbidden, "")),
        };
        let offers = p.access.offers().await?;
        Ok(Self {
            p,
            webhook,
            offers,
            note: None,
        })
    }

    fn id(&self) -> Option<Uuid> {
        self.webhook.as_ref().map(|webhook| webhook.id)
    }

    fn header_names(&self) -> &[String] {
        self.webhook
            .as_ref()
            .map_or(&[], |webhook| &webhook.header_names)
    }

    async fn show(&self) -> Result<Response> {
        self.draw(None, Fault::default()).await
    }

    async fn draw(&self, typed: Option<Typed>, mut fault: Fault) -> Result<Response> {
        let p = self.p;
        let mut declared = p.access.declared().await?;
        let mut versions: BTreeSet<_> =
            declared.iter().map(|known| known.version.clone()).collect();
        declared.dedup_by(|older, newer| older.event == newer.event);
        let typed = match (typed, &self.webhook) {
            (None, Some(webhook)) => {
                let mut typed = Typed::of(webhook, &declared)?;
                typed.name_chat(&self.offers);
                typed
            }
            (None, None) => Typed::fresh(&self.offers)?,
            (Some(typed), _) => typed,
        };
        versions.extend(Some(typed.version.clone()).filter(|version| !version.is_empty()));
        let mut preview = None;
        if typed.preview && !fault.is_at("template") {
            match self.preview(&typed).await? {
                Ok(made) => preview = Some(made),
                Err(refusal) => fault = refusal,
            }
        }
        fault.move_from("aws.service", "destination");
        fault.move_from("url", typed.source_of_url());
        let account = p.access.account().await?;
        let aws = self
            .webhook
            .as_ref()
            .and_then(|webhook| webhook.aws.as_ref());
        let has_role = typed.with_role || aws.is_some_and(|aws| aws.role_arn.is_some());
        let form = &Fields {
            typed,
            declared: &declared,
            types: TypeGroups::of(&declared),
            versions,
            preview,
            has_client_secret: self
                .webhook
                .as_ref()
                .is_some_and(|webhook| webhook.oauth.is_some()),
            has_secret_access_key: aws.is_some_and(|aws| aws.access_key_id.is_some()),
            offers_role: has_role || account.aws_principal.is_some(),
            account,
            header_names: self.header_names(),
            fault,
        };
        let Some(webhook) = &self.webhook else {
            return form.fault.render(&New { p, form });
        };
        let mut notes = Vec::from_iter(self.note.map(str::to_owned));
        notes.extend(undeclared::notes(&webhook.events, form.declared, p.t));
        form.fault.render(&Settings {
            p,
            webhook,
            form,
            notes,
        })
    }

    async fn preview(&self, typed: &Typed) -> Result<Result<Preview, Fault>> {
        let (access, t) = (&self.p.access, self.p.t);
        let template = match typed.template(t) {
            Ok(template) => template,
            Err(fault) => return Ok(Err(fault)),
        };
        match access
            .preview(
                self.id(),
                &template,
                &typed.events(),
                Some(&typed.version),
                &typed.preview_event,
            )
            .await
        {
            Ok(preview) => Ok(Ok(preview)),
            Err(error) => Fault::of(error, t).map(Err),
        }
    }

    async fn submit(&self, mut typed: Typed, next_page: &str) -> Result<Response> {
        let t = self.p.t;
        typed.tidy();
        let conflict = typed.take_ready_template(&self.offers, t)?;
        if typed.preview || typed.show_policy || conflict.is_some() {
            return self.draw(Some(typed), conflict.unwrap_or_default()).await;
        }
        let fields = match typed.changes(self.header_names(), t) {
            Ok(fields) => fields,
            Err(fault) => return self.draw(Some(typed), fault).await,
        };
        if let Some(fault) = typed.ask_about_unused(self.header_names(), t) {
            return self.draw(Some(typed), fault).await;
        }
        let saved = self.p.access.save_webhook(self.id(), fields, typed.seen());
        let fault = match saved.await {
            Ok(Webhook { id, .. }) => return self.p.go_to(&format!("/webhooks/{id}/{next_page}")),
            Err(Error {
                reason: Some(Reason::Changed(names)),
                field: Some(field),
                ..
            }) if let Some(webhook) = &self.webhook => {
                let value = typed.see(&field, webhook)?;
                let text = match field.as_str() {
                    "headers" => t.fill(t.forms.fault_headers_changed, names),
                    "oauth.clientSecret" | "aws.secretAccessKey" => {
                        t.fill(t.forms.fault_headers_changed, t.forms.it)
                    }
                    _ => t.fill(
                        t.forms.fault_changed,
                        value.as_deref().unwrap_or(t.forms.empty),
                    ),
                };
                Fault::at(&field, text, t)
            }
            Err(error) => Fault::of(error, t)?,
        };
        self.draw(Some(typed), fault).await
    }
}

pub async fn new(p: Visit) -> Result<Response> {
    Editor::open(&p, None).await?.show().await
}

pub async fn edit(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    Editor::open(&p, Some(id)).await?.show().await
}

/// Shows Settings again with what was typed, after a button that does not save it.
pub async fn keep(p: &Page, id: Uuid, mut typed: Typed, note: &'static str) -> Result<Response> {
    typed.tidy();
    let editor = Editor {
        note: Some(note),
        ..Editor::open(p, Some(id)).await?
    };
    editor.draw(Some(typed), Fault::default()).await
}

pub async fn create(p: Visit, Form(typed): Form<Typed>) -> Result<Response> {
    let editor = Editor::open(&p, None).await?;
    // Only a receiver of one's own needs the secret.
    let next_page = match typed.destination {
        Destination::Https => "signing?reveal=true&done=created",
        _ => "settings?done=ready",
    };
    editor.submit(typed, next_page).await
}

pub async fn update(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(typed): Form<Typed>,
) -> Result<Response> {
    let editor = Editor::open(&p, Some(id)).await?;
    editor.submit(typed, "settings?done=saved").await
}
