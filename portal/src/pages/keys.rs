//! API keys.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Form;

use super::Id;
use super::fault::Fault;
use super::page::{Page, Visit};
use crate::error::Result;
use crate::model::{ApiKey, NewApiKey, Webhook};

#[derive(Template)]
#[template(path = "keys.html")]
struct Keys<'a> {
    p: &'a Page,
    keys: Vec<ApiKey>,
    webhooks: Vec<Webhook>,
    new_key: Option<String>,
    fault: &'a Fault,
}

impl Keys<'_> {
    fn reach(&self, key: &ApiKey) -> &str {
        let mut webhooks = self.webhooks.iter();
        let webhook = webhooks.find(|webhook| Some(webhook.id) == key.webhook_id);
        webhook.map_or(self.p.t.all_webhooks, |webhook| &webhook.url)
    }
}

async fn draw(p: &Page, new_key: Option<String>, fault: &Fault) -> Result<Response> {
    fault.render(&Keys {
        p,
        keys: p.access.api_keys().await?,
        webhooks: p.access.webhooks().await?,
        new_key,
        fault,
    })
}

pub async fn show(p: Visit) -> Result<Response> {
    draw(&p, None, &Fault::default()).await
}

/// Answers without a redirect, since the key is stored nowhere.
pub async fn create(p: Visit, Form(wanted): Form<NewApiKey>) -> Result<Response> {
    match p.access.create_api_key(wanted).await {
        Ok(created) => draw(&p, Some(created.key), &Fault::default()).await,
        Err(error) => draw(&p, None, &Fault::of(error, p.t)?).await,
    }
}

pub async fn revoke(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.revoke_api_key(id).await?;
    p.go_to("/keys?done=revoked")
}
