//! Sending a test event and showing its response.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;
use uuid::Uuid;

use super::page::{Id, Page, Visit, render};
use super::waiting::{Waited, settled};
use crate::error::{Error, Result};
use crate::model::{Declared, ExampleForm, NewTest, Status, Test, Webhook};

#[derive(Template)]
#[template(path = "test.html")]
struct TestPage<'a> {
    p: &'a Page,
    webhook: Webhook,
    examples: Vec<Declared>,
    chosen: String,
    test: Option<Test>,
}

impl TestPage<'_> {
    /// An example's value in the form.
    fn choice(&self, declared: &Declared) -> String {
        format!("{} {}", declared.event, declared.version)
    }
}

#[derive(Deserialize)]
pub struct Shown {
    result: Option<Uuid>,
    #[serde(default)]
    example: String,
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(shown): Query<Shown>,
    waited: Waited,
) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    let mut examples = p.access.declared().await?;
    examples.retain(|declared| declared.has_example);
    let test = match shown.result {
        Some(test) => Some(outcome(&p, id, test).await?),
        None => None,
    };
    let is_sending = |test: &Test| test.status == Status::Pending && test.url.is_some();
    if test.as_ref().is_some_and(is_sending)
        && let Some(again) = waited.go_on()
    {
        return Ok(again);
    }
    render(&TestPage {
        p: &p,
        webhook,
        examples,
        chosen: shown.example,
        test,
    })
}

async fn outcome(p: &Page, webhook: Uuid, id: Uuid) -> Result<Test> {
    let test = settled(|| p.access.test(id), |test| test.status == Status::Pending).await?;
    match test.webhook_id == webhook {
        true => Ok(test),
        false => Err(Error::no_such_route()),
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
    send_to(&p, id, choice).await
}

#[derive(Deserialize)]
pub struct Example {
    webhook: Uuid,
    example: String,
}

/// From the event reference.
pub async fn send_example(
    p: Visit,
    Form(Example { webhook, example }): Form<Example>,
) -> Result<Response> {
    send_to(&p, webhook, Choice { example }).await
}

async fn send_to(p: &Page, id: Uuid, choice: Choice) -> Result<Response> {
    let (event, version) = choice.example.split_once(' ').unzip();
    let wanted = NewTest {
        event: event.map(str::to_owned),
        version: version.map(str::to_owned),
    };
    let test = p.access.send_test(id, wanted).await?;
    let query = [("result", test.id.to_string()), ("example", choice.example)];
    let query = serde_urlencoded::to_string(query).map_err(Error::internal)?;
    p.go_to(&format!("/webhooks/{id}/test?{query}#result"))
}
