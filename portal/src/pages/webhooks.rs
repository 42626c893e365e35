//! A link's first page, and the buttons that change a webhook's status.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;

use super::operator::{self, Paging};
use super::page::{Id, Page, Visit, render};
use crate::error::Result;
use crate::model::{Resumption, Standing, Webhook};

#[derive(Template)]
#[template(path = "webhooks.html")]
struct List<'a> {
    p: &'a Page,
    webhooks: Vec<Webhook>,
}

pub async fn home(p: Visit, Query(paging): Query<Paging>) -> Result<Response> {
    if p.session.standing == Standing::Operator {
        operator::show(&p, paging).await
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

#[derive(Deserialize)]
pub struct Choice {
    recover: Option<bool>,
}

pub async fn resume(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(Choice { recover }): Form<Choice>,
) -> Result<Response> {
    p.access.resume_webhook(id, Resumption { recover }).await?;
    match recover {
        Some(true) => p.go_to(&format!("/webhooks/{id}?done=resumed_and_recovered")),
        _ => p.go_to(&format!("/webhooks/{id}/recover?done=resumed")),
    }
}

#[derive(Template)]
#[template(path = "deleted.html")]
pub struct Deleted<'a> {
    pub p: &'a Page,
}

pub async fn delete(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.delete_webhook(id).await?;
    match p.session.webhook {
        // A link to this webhook alone has gone with it.
        Some(_) => render(&Deleted { p: &p }),
        None => p.go_to("?done=deleted"),
    }
}
