//! A webhook's secret and public key.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;

use super::page::{Id, Page, Visit, render};
use super::undeclared;
use super::verifying::{Program, Scheme};
use crate::error::Result;
use crate::model::{Rotation, Webhook};

#[derive(Template)]
#[template(path = "signing.html")]
struct Signing<'a> {
    p: &'a Page,
    webhook: Webhook,
    secret: Option<String>,
    is_at_secret_limit: bool,
    notes: Vec<String>,
    programs: [Program; 3],
    scheme: Scheme,
}

#[derive(Deserialize)]
pub struct Choice {
    #[serde(default)]
    reveal: bool,
    done: Option<String>,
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
    // Creating a webhook leads here, and not back to its form.
    let notes = match choice.done.as_deref() {
        Some("created") => undeclared::notes(&webhook.events, &p.access.declared().await?, p.t),
        _ => Vec::new(),
    };
    let scheme = Scheme::of(&webhook, &p.session.header_brand);
    render(&Signing {
        p: &p,
        webhook,
        secret,
        is_at_secret_limit: p.access.is_at_secret_limit(id).await?,
        notes,
        programs: scheme.programs()?,
        scheme,
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    overlap_seconds: Option<f64>,
}

pub async fn rotate(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(Overlap { overlap_seconds }): Form<Overlap>,
) -> Result<Response> {
    p.access
        .rotate_secret(id, Rotation { overlap_seconds })
        .await?;
    let done = match p.access.webhook(id).await?.signs_with_key() {
        true => "rotated_key",
        false => "rotated",
    };
    p.go_to(&format!("/webhooks/{id}/signing?reveal=true&done={done}"))
}
