//! A link's first page, and the buttons that change a webhook's status.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};

use super::form;
use super::operator::{self, Paging};
use super::page::{Id, Page, Visit, render};
use super::typed::Typed;
use crate::error::Result;
use crate::model::{Resumption, Standing, Trouble, Webhook};

#[derive(Template)]
#[template(path = "webhooks.html")]
struct List<'a> {
    p: &'a Page,
    webhooks: Vec<Webhook>,
    troubles: Vec<Trouble>,
}

impl List<'_> {
    fn is_behind(&self, webhook: &Webhook) -> bool {
        self.trouble_of(webhook).is_some_and(Trouble::is_behind)
    }

    fn trouble_of(&self, webhook: &Webhook) -> Option<&Trouble> {
        self.troubles
            .iter()
            .find(|trouble| trouble.webhook_id == webhook.id)
    }
}

pub async fn home(p: Visit, Query(paging): Query<Paging>) -> Result<Response> {
    if p.session.standing == Standing::Operator {
        operator::show(&p, paging).await
    } else if let Some(id) = p.session.webhook {
        p.go_to(&format!("/webhooks/{id}"))
    } else {
        let webhooks = p.access.webhooks().await?;
        let troubles = p.access.troubles(None).await?;
        render(&List {
            p: &p,
            webhooks,
            troubles,
        })
    }
}

/// Under Settings, this and `resume` get that page's form.
pub async fn pause(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(typed): Form<Typed>,
) -> Result<Response> {
    p.access.pause_webhook(id).await?;
    match typed.is_edited(p.t) {
        true => form::keep(&p, id, typed, p.t.forms.paused_unsaved).await,
        false => p.go_to(&format!("/webhooks/{id}")),
    }
}

pub async fn resume(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(typed): Form<Typed>,
) -> Result<Response> {
    // What is sent at once would go by the stored settings, and not by those that the form shows.
    if typed.is_edited(p.t) {
        return form::keep(&p, id, typed, p.t.forms.not_resumed).await;
    }
    let recover = typed.recover;
    p.access.resume_webhook(id, Resumption { recover }).await?;
    match recover {
        Some(true) => p.go_to(&format!("/webhooks/{id}?done=resumed_and_recovered")),
        _ => p.go_to(&format!("/webhooks/{id}/recover?done=resumed")),
    }
}

pub async fn delete(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    p.access.delete_webhook(id).await?;
    match p.session.webhook {
        // A link to this webhook alone has ended with it, and says so.
        Some(_) => p.go_to(""),
        None => p.go_to("?done=deleted"),
    }
}
