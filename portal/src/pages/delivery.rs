//! One delivery: its attempts, its body, and resending it.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;

use super::Id;
use super::format::indented;
use super::page::{Page, Visit, render};
use crate::error::{Kind, Result};
use crate::model::{DeliveryDetails, Status, Webhook};

/// A longer body is shown only as it was sent.
const MAX_INDENTED_BYTES: usize = 64 * 1024;

#[derive(Template)]
#[template(path = "delivery.html")]
struct DeliveryPage<'a> {
    p: &'a Page,
    webhook: Webhook,
    indented_body: Option<String>,
    details: DeliveryDetails,
}

pub async fn show(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    let details = p.access.delivery(id).await?;
    let is_short = details.body.len() <= MAX_INDENTED_BYTES;
    render(&DeliveryPage {
        p: &p,
        webhook: p.access.webhook(details.delivery.webhook_id).await?,
        indented_body: is_short.then(|| indented(&details.body)),
        details,
    })
}

pub async fn resend(p: Visit, Path(Id { id }): Path<Id>) -> Result<Response> {
    match p.access.resend(id).await {
        Ok(_) => p.go_to(&format!("/deliveries/{id}?done=resent")),
        // The delivery's page gives the reason.
        Err(error) if error.kind == Kind::NotPossibleNow => p.go_to(&format!("/deliveries/{id}")),
        Err(error) => Err(error),
    }
}
