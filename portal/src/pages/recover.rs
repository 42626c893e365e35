//! Recovering. The page counts first, and its button sends the range that was counted, up to the time of counting.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::{Form, Query};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::fault::Fault;
use super::page::{Id, Page, Visit};
use super::times::{parse_end, parse_time};
use crate::error::{Error, Result};
use crate::model::{Missed, Recovered, Recovery, Span, Trouble, Webhook};

/// Its default is all that was missed.
#[derive(Default, Deserialize, PartialEq, Serialize)]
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
            until: parse_end("until", &self.until)?,
        })
    }

    /// The same for each way to write the same range.
    fn meaning(&self) -> String {
        let Span { since, until } = self.span().unwrap_or_default();
        let [since, until] =
            [since, until].map(|time| time.map(|time| time.as_second().to_string()));
        format!(
            "{}/{}/{}",
            since.unwrap_or_default(),
            until.unwrap_or_default(),
            self.without_skipped
        )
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
    troubles: Vec<Trouble>,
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
        troubles: p.access.troubles(Some(id)).await?,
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    since: String,
    until: String,
    without_skipped: bool,
    /// Set by the button that only counts.
    count: bool,
    /// The meaning of the range that the page has counted, when it did, and how many it found.
    counted: Option<String>,
    counted_at: Option<Timestamp>,
    shown: Option<u64>,
}

pub async fn start(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Form(posted): Form<Posted>,
) -> Result<Response> {
    let typed = Typed {
        since: posted.since.clone(),
        until: posted.until.clone(),
        without_skipped: posted.without_skipped,
    };
    let query = serde_urlencoded::to_string(&typed).map_err(Error::internal)?;
    if posted.count {
        return p.go_to(&format!("/webhooks/{id}/recover?{query}#counts"));
    }
    match recover(&p, id, &typed, posted).await {
        Ok(Some(Recovered { queued })) => {
            p.go_to(&format!("/webhooks/{id}?done=recovered&count={queued}"))
        }
        Ok(None) => p.go_to(&format!("/webhooks/{id}/recover?{query}&done=recounted")),
        Err(error) => draw(&p, id, typed, Err(error)).await,
    }
}

/// None if that would send what the page has not shown.
async fn recover(p: &Page, id: Uuid, typed: &Typed, posted: Posted) -> Result<Option<Recovered>> {
    let Span { since, until } = typed.span()?;
    if posted
        .counted
        .is_some_and(|counted| counted != typed.meaning())
    {
        return Ok(None);
    }
    let until = until.into_iter().chain(posted.counted_at).min();
    if let Some(shown) = posted.shown
        && typed.to_send(&p.access.missed(id, Span { since, until }).await?) > shown
    {
        return Ok(None);
    }
    let include_skipped = Some(!typed.without_skipped);
    let range = Recovery {
        since,
        until,
        include_skipped,
    };
    p.access.recover(id, range).await.map(Some)
}
