//! Recovering. The page counts first, and its button sends the range that was counted.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use serde::Deserialize;
use uuid::Uuid;

use super::fault::Fault;
use super::page::{Id, Page, Visit};
use super::times::parse_time;
use crate::error::Result;
use crate::model::{Missed, Recovered, Recovery, Span, Webhook};

/// Its default is all that was missed.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Typed {
    since: String,
    until: String,
    without_skipped: bool,
}

impl Typed {
    fn is_narrowed(&self) -> bool {
        *self != Self::default()
    }

    fn span(&self) -> Result<Span> {
        Ok(Span {
            since: parse_time("since", &self.since)?,
            until: parse_time("until", &self.until)?,
        })
    }

    fn to_send(&self, missed: &Missed) -> u64 {
        match self.without_skipped {
            true => missed.total() - missed.skipped,
            false => missed.total(),
        }
    }
}

#[derive(Template)]
#[template(path = "recover.html")]
struct Recover<'a> {
    p: &'a Page,
    webhook: Webhook,
    typed: Typed,
    /// None if the range is at fault.
    missed: Option<Missed>,
    fault: &'a Fault,
}

async fn draw(p: &Page, id: Uuid, typed: Typed, counted: Result<Missed>) -> Result<Response> {
    let (missed, fault) = match counted {
        Ok(missed) => (Some(missed), Fault::default()),
        Err(error) => (None, Fault::of(error, p.t)?),
    };
    fault.render(&Recover {
        p,
        webhook: p.access.webhook(id).await?,
        typed,
        missed,
        fault: &fault,
    })
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(typed): Query<Typed>,
) -> Result<Response> {
    let counted = async { p.access.missed(id, typed.span()?).await }.await;
    draw(&p, id, typed, counted).await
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
        Err(error) => draw(&p, id, typed, Err(error)).await,
    }
}

async fn recover(p: &Page, id: Uuid, typed: &Typed) -> Result<Recovered> {
    let Span { since, until } = typed.span()?;
    let range = Recovery {
        since,
        until,
        include_skipped: Some(!typed.without_skipped),
    };
    p.access.recover(id, range).await
}
