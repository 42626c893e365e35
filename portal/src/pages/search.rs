//! What became of an event at each webhook.

use askama::Template;
use axum::response::Response;
use axum_extra::extract::Query;
use serde::Deserialize;

use super::page::{Page, Visit, render};
use super::text::Text;
use crate::error::{Error, Kind, Result};
use crate::model::{Explanation, Outcome, Search, Trouble, WebhookOutcome, is_cancellation};
use crate::typing::trimmed;

pub enum Finding {
    NotAsked,
    Unknown,
    /// With the troubles of the account's webhooks, if the event waits somewhere.
    Found(Explanation, Vec<Trouble>),
}

impl Finding {
    pub async fn of(p: &Page, id: &str) -> Result<Self> {
        if trimmed(id).is_empty() {
            return Ok(Self::NotAsked);
        }
        match p.access.explain(Search { search: id.into() }).await {
            Ok(found) if found.outcomes.iter().any(WebhookOutcome::waits) => {
                Ok(Self::Found(found, p.access.troubles(None).await?))
            }
            Ok(found) => Ok(Self::Found(found, Vec::new())),
            Err(error) if matches!(error.kind, Kind::NotFound | Kind::InvalidValue) => {
                Ok(Self::Unknown)
            }
            Err(error) => Err(error),
        }
    }
}

impl Text {
    /// An outcome's class, its name and its reason.
    pub fn outcome(&self, at: &WebhookOutcome) -> (&'static str, &'static str, &'static str) {
        let t = self.history;
        match at.outcome {
            Outcome::Succeeded => ("succeeded", self.succeeded, t.why_succeeded),
            _ if at.has_arrived => ("succeeded", self.arrived, t.why_resent),
            Outcome::Pending if at.waits_for.is_some() => ("pending", self.pending, t.why_behind),
            Outcome::Pending if at.held_until.is_some() => ("pending", self.pending, t.why_held),
            Outcome::Pending if at.error.is_some() => ("pending", self.pending, t.why_retrying),
            Outcome::Pending => ("pending", self.pending, t.why_pending),
            Outcome::Failed if is_cancellation(&at.error) => {
                ("failed", self.failed, t.why_cancelled)
            }
            Outcome::Failed => ("failed", self.failed, t.why_failed),
            Outcome::Paused => ("paused", t.was_skipped, t.why_skipped),
            Outcome::NotSubscribed => ("plain", t.not_subscribed, t.why_not_subscribed),
            Outcome::Filtered => ("plain", t.filtered, t.why_filtered),
            Outcome::CreatedLater => ("plain", t.created_later, t.why_created_later),
            Outcome::Discarded => ("plain", t.discarded, t.why_discarded),
        }
    }
}

#[derive(Deserialize)]
pub struct Typed {
    #[serde(default)]
    search: String,
}

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    p: &'a Page,
    finding: Finding,
    search: String,
}

pub async fn show(p: Visit, Query(Typed { search }): Query<Typed>) -> Result<Response> {
    // An empty search asks SQL nothing, so nothing else would turn an operator's link away.
    if !p.is_signed_in() {
        return Err(Error::new(Kind::Forbidden, ""));
    }
    render(&SearchPage {
        p: &p,
        finding: Finding::of(&p, &search).await?,
        search,
    })
}
