//! A webhook's secret and public key.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;

use super::Id;
use super::page::{Page, Visit, render};
use crate::error::Result;
use crate::model::{Rotation, Webhook};

#[derive(Template)]
#[template(path = "signing.html")]
struct Signing<'a> {
    p: &'a Page,
    webhook: Webhook,
    secret: Option<String>,
}

#[derive(Deserialize)]
pub struct Choice {
    #[serde(default)]
    reveal: bool,
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(choice): Query<Choice>,
) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    let secret = match choice.reveal {
        true => Some(p.access.secret(id).await?.secret),
        false => None,
    };
    let p = &p;
    render(&Signing { p, webhook, secret })
}

pub async fn rotate(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(rotation): Form<Rotation>,
) -> Result<Response> {
    p.access.rotate_secret(id, rotation).await?;
    p.go_to(&format!("/webhooks/{id}/signing?reveal=true&done=rotated"))
}
