//! A link's first page, and the buttons that change a webhook's status.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;

use super::Id;
use super::format::field_time;
use super::page::{Page, Visit, render};
use crate::error::Result;
use crate::model::{Overview, Standing, Webhook};

#[derive(Template)]
#[template(path = "webhooks.html")]
struct List<'a> {
    p: &'a Page,
    webhooks: Vec<Webhook>,
}

#[derive(Template)]
#[template(path = "operator.html")]
struct Operator<'a> {
    p: &'a Page,
    overview: Overview,
}

pub async fn home(p: Visit) -> Result<Response> {
    if p.session.standing == Standing::Operator {
        let overview = p.access.overview().await?;
        render(&Operator { p: &p, overview })
    } else if let Some(id) = p.session.webhook {
        p.go_to(&format!("/webhooks/{id}"))
    } else {
        let webhooks = p.access.webhooks().await?;
        render(&List { p: &p, webhooks })
    }
}

pub async fn pause(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.pause_webhook(id).await?;
    p.go_to(&format!("/webhooks/{id}"))
}

pub async fn resume(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    let webhook = p.access.resume_webhook(id).await?;
    let since = webhook.recover_since.map(field_time).unwrap_or_default();
    p.go_to(&format!(
        "/webhooks/{id}/recover?done=resumed&since={since}"
    ))
}

#[derive(Template)]
#[template(path = "deleted.html")]
struct Deleted<'a> {
    p: &'a Page,
}

pub async fn delete(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.delete_webhook(id).await?;
    match p.session.webhook {
        // A link to this webhook alone has gone with it.
        Some(_) => render(&Deleted { p: &p }),
        None => p.go_to("?done=deleted"),
    }
}
