//! One delivery: its attempts, its body, and resending or cancelling it.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;

use super::page::{Id, Page, Visit, render};
use super::waiting::{Waited, settled};
use crate::error::{Kind, Result};
use crate::model::{Attempt, DeliveryDetails, ResendObstacle, Status, Trouble, Webhook};

#[derive(Template)]
#[template(path = "delivery.html")]
struct DeliveryPage<'a> {
    p: &'a Page,
    webhook: Webhook,
    /// Of its webhook, if it waits.
    troubles: Vec<Trouble>,
    details: DeliveryDetails,
    resent: Resent,
}

impl DeliveryPage<'_> {
    fn last_request(&self) -> Option<&Attempt> {
        self.details.attempts.last().filter(|last| last.has_body)
    }

    fn body_of<'a>(&'a self, attempt: &'a Attempt) -> &'a str {
        attempt.body.as_ref().unwrap_or(&self.details.body)
    }

    fn name_of_body(&self, attempt: &Attempt) -> &'static str {
        attempt
            .batch_id
            .map_or(self.p.t.body, |_| self.p.t.destinations.item)
    }

    fn has_other_body(&self, attempt: &Attempt) -> bool {
        self.last_request()
            .is_none_or(|last| last.body != attempt.body)
    }
}

/// Resending, in its form and on the page that follows.
#[derive(Deserialize)]
pub struct Resent {
    /// How many attempts there were before.
    after: Option<u16>,
}

impl Resent {
    fn result<'a>(&self, details: &'a DeliveryDetails) -> Option<&'a Attempt> {
        details.attempts.get(self.after?.into()..)?.last()
    }

    fn is_awaited(&self, details: &DeliveryDetails) -> bool {
        let is_pending = details.delivery.status == Status::Pending;
        self.after.is_some() && is_pending && self.result(details).is_none()
    }
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(resent): Query<Resent>,
    waited: Waited,
) -> Result<Response> {
    let details = settled(
        || p.access.delivery(id),
        |details| resent.is_awaited(details),
    )
    .await?;
    let is_sending = matches!(details.resend_obstacle, Some(ResendObstacle::Sending));
    if is_sending
        && resent.is_awaited(&details)
        && let Some(again) = waited.go_on()
    {
        return Ok(again);
    }
    let (webhook, status) = (details.delivery.webhook_id, details.delivery.status);
    render(&DeliveryPage {
        p: &p,
        webhook: p.access.webhook(webhook).await?,
        troubles: match status {
            Status::Pending => p.access.troubles(Some(webhook)).await?,
            _ => Vec::new(),
        },
        details,
        resent,
    })
}

pub async fn resend(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(Resent { after }): Form<Resent>,
) -> Result<Response> {
    let done = match p.access.resend(id, after.map(Into::into)).await {
        Ok(_) => "resent",
        // The delivery's page gives the reason, or the result of whoever came first.
        Err(error) if error.kind == Kind::NotPossibleNow => "not_resent",
        Err(error) => return Err(error),
    };
    let result = after.map(|after| format!("&after={after}#result"));
    p.go_to(&format!(
        "/deliveries/{id}?done={done}{}",
        result.unwrap_or_default()
    ))
}

pub async fn cancel(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    let done = match p.access.cancel(id).await {
        Ok(details) if details.delivery.status == Status::Pending => "cancelling",
        Ok(_) => "cancelled",
        Err(error) if error.kind == Kind::NotPossibleNow => "not_cancelled",
        Err(error) => return Err(error),
    };
    p.go_to(&format!("/deliveries/{id}?done={done}"))
}
