//! "Recover since…".

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;
use uuid::Uuid;

use super::Id;
use super::fault::Fault;
use super::format::{field_time, parse_time};
use super::page::{Page, Visit};
use crate::error::{Error, Result};
use crate::model::{Recovered, Recovery, Webhook};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    since: String,
    until: String,
    include_skipped: bool,
}

#[derive(Template)]
#[template(path = "recover.html")]
struct Recover<'a> {
    p: &'a Page,
    webhook: Webhook,
    typed: Typed,
    fault: &'a Fault,
}

async fn draw(p: &Page, id: Uuid, mut typed: Typed, fault: &Fault) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    if typed.since.is_empty() {
        typed.since = webhook.recover_since.map(field_time).unwrap_or_default();
    }
    fault.render(&Recover {
        p,
        webhook,
        typed,
        fault,
    })
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(mut preset): Query<Typed>,
) -> Result<Response> {
    preset.include_skipped = true;
    draw(&p, id, preset, &Fault::default()).await
}

pub async fn start(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(typed): Form<Typed>,
) -> Result<Response> {
    match recover(&p, id, &typed).await {
        Ok(Recovered { queued }) => {
            p.go_to(&format!("/webhooks/{id}?done=recovered&count={queued}"))
        }
        Err(error) => draw(&p, id, typed, &Fault::of(error, p.t)?).await,
    }
}

async fn recover(p: &Page, id: Uuid, typed: &Typed) -> Result<Recovered> {
    let since = parse_time("since", &typed.since)?;
    let range = Recovery {
        since: since.ok_or_else(|| Error::invalid("since", "must not be empty"))?,
        until: parse_time("until", &typed.until)?,
        include_skipped: Some(typed.include_skipped),
    };
    p.access.recover(id, range).await
}
