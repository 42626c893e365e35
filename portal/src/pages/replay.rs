//! Replaying. Each batch is a transaction of its own, so that the webhook's deliveries go on between them.

use std::time::Duration;

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::{Form, Query};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use uuid::Uuid;

use super::fault::Fault;
use super::page::{Id, Page, Visit};
use super::times::{parse_end, parse_time};
use crate::error::{Error, Kind, Result};
use crate::model::{Replay, Replayed, Webhook};
use crate::typing::entries;

/// Less than proxies wait for an answer. After it, the page says how far it got and offers to go on.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Typed {
    since: String,
    until: String,
    events: String,
    /// Where an unfinished replay goes on.
    reached: Option<Timestamp>,
}

impl Typed {
    /// It needs a start, so that an empty form does not send everything.
    fn range(&self) -> Result<Replay> {
        let missing = || Error::invalid("since", "must be given").because("missing", "");
        let events = entries(&self.events);
        Ok(Replay {
            since: Some(parse_time("since", &self.since)?.ok_or_else(missing)?),
            until: parse_end("until", &self.until)?,
            events: (!events.is_empty()).then_some(events),
        })
    }
}

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    p: &'a Page,
    webhook: Webhook,
    typed: Typed,
    fault: &'a Fault,
}

async fn draw(p: &Page, id: Uuid, typed: Typed, fault: Fault) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    if !p.may_create() {
        return Err(Error::new(Kind::Forbidden, ""));
    }
    fault.render(&ReplayPage {
        p,
        webhook,
        typed,
        fault: &fault,
    })
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(typed): Query<Typed>,
) -> Result<Response> {
    draw(&p, id, typed, Fault::default()).await
}

pub async fn start(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(mut typed): Form<Typed>,
) -> Result<Response> {
    let Replayed { queued, next_since } = match replay(&p, id, &typed).await {
        Ok(replayed) => replayed,
        // The page says that the webhook is paused.
        Err(error) if error.kind == Kind::NotPossibleNow => {
            let page = draw(&p, id, typed, Fault::default()).await?;
            return Ok((error.kind.status(), page).into_response());
        }
        Err(error) => return draw(&p, id, typed, Fault::of(error, p.t)?).await,
    };
    if next_since.is_none() {
        return p.go_to(&format!("/webhooks/{id}?done=replayed&count={queued}"));
    }
    typed.reached = next_since;
    let query = serde_urlencoded::to_string(&typed).map_err(Error::internal)?;
    p.go_to(&format!(
        "/webhooks/{id}/replay?{query}&done=replaying&count={queued}"
    ))
}

/// Batch after batch. A failure after the first leaves the replay unfinished, and shows on going on.
async fn replay(p: &Page, id: Uuid, typed: &Typed) -> Result<Replayed> {
    let deadline = Instant::now() + PATIENCE;
    let mut range = typed.range()?;
    let mut so_far = p.access.step(0).replay(id, &range).await?;
    for nth in 1.. {
        range.since = so_far.next_since;
        if range.since.is_none() || Instant::now() >= deadline {
            break;
        }
        let Ok(batch) = p.access.step(nth).replay(id, &range).await else {
            break;
        };
        so_far.queued += batch.queued;
        so_far.next_since = batch.next_since;
    }
    Ok(so_far)
}
