//! API keys.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Form;
use serde::Deserialize;
use uuid::Uuid;

use super::fault::Fault;
use super::page::{Id, Page, Visit};
use crate::error::Result;
use crate::model::{ApiKey, CreatedApiKey, NewApiKey, Webhook};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Typed {
    name: String,
    webhook_id: Option<Uuid>,
    read_only: bool,
}

#[derive(Template)]
#[template(path = "keys.html")]
struct Keys<'a> {
    p: &'a Page,
    keys: Vec<ApiKey>,
    webhooks: Vec<Webhook>,
    new_key: Option<String>,
    typed: Typed,
    fault: &'a Fault,
}

impl Keys<'_> {
    fn reach(&self, key: &ApiKey) -> &str {
        let mut webhooks = self.webhooks.iter();
        let webhook = webhooks.find(|webhook| Some(webhook.id) == key.webhook_id);
        webhook.map_or(self.p.t.forms.all_webhooks, |webhook| &webhook.url)
    }
}

async fn draw(
    p: &Page,
    created: Option<CreatedApiKey>,
    typed: Typed,
    fault: &Fault,
) -> Result<Response> {
    let keys = p.access.api_keys().await?;
    // A reload can come after the key was revoked.
    let created = created.filter(|created| keys.iter().any(|key| key.id == created.details.id));
    fault.render(&Keys {
        p,
        keys,
        webhooks: p.access.webhooks().await?,
        new_key: created.map(|created| created.key),
        typed,
        fault,
    })
}

pub async fn show(p: Visit) -> Result<Response> {
    draw(&p, None, Typed::default(), &Fault::default()).await
}

/// Answers without a redirect, since only this form can read the key.
pub async fn create(p: Visit, Form(typed): Form<Typed>) -> Result<Response> {
    let wanted = NewApiKey {
        name: Some(typed.name.clone()),
        webhook_id: typed.webhook_id,
        read_only: typed.read_only,
    };
    match p.access.create_api_key(wanted).await {
        Ok(created) => draw(&p, Some(created), Typed::default(), &Fault::default()).await,
        Err(error) => draw(&p, None, typed, &Fault::of(error, p.t)?).await,
    }
}

pub async fn revoke(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.revoke_api_key(id).await?;
    p.go_to("/keys?done=revoked")
}
