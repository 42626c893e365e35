//! Sending a test event and showing its response.

use std::time::Duration;

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::Id;
use super::page::{Page, Visit, render};
use crate::error::{Error, Result};
use crate::model::{EventType, NewTest, Status, Test, Webhook};

/// A little longer than a request may take by default. After it, the page offers to look again.
const PATIENCE: Duration = Duration::from_secs(12);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Template)]
#[template(path = "test.html")]
struct TestPage<'a> {
    p: &'a Page,
    webhook: Webhook,
    examples: Vec<EventType>,
    test: Option<Test>,
}

#[derive(Deserialize)]
pub struct Shown {
    result: Option<Uuid>,
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(shown): Query<Shown>,
) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    let mut examples = p.access.event_types().await?;
    examples.retain(|declared| declared.example.is_some());
    let test = match shown.result {
        Some(test) => Some(outcome(&p, id, test).await?),
        None => None,
    };
    render(&TestPage {
        p: &p,
        webhook,
        examples,
        test,
    })
}

async fn outcome(p: &Page, webhook: Uuid, id: Uuid) -> Result<Test> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let test = p.access.test(id).await?;
        if test.webhook_id != webhook {
            return Err(Error::no_such_route());
        } else if test.status != Status::Pending || Instant::now() >= deadline {
            return Ok(test);
        }
        sleep(POLL_INTERVAL).await;
    }
}

#[derive(Deserialize)]
pub struct Choice {
    /// An event type, a space and a version; empty for the plain test.
    #[serde(default)]
    example: String,
}

pub async fn send(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(choice): Form<Choice>,
) -> Result<Response> {
    let (event, version) = choice.example.split_once(' ').unzip();
    let wanted = NewTest {
        event: event.map(str::to_owned),
        version: version.map(str::to_owned),
    };
    let test = p.access.send_test(id, wanted).await?;
    p.go_to(&format!("/webhooks/{id}/test?result={}", test.id))
}
