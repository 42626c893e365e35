//! Lists of deliveries: a webhook's log, and the failures of the whole account.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Query;
use serde::Deserialize;
use url::form_urlencoded::Serializer;
use uuid::Uuid;

use super::chart::Chart;
use super::fault::Fault;
use super::page::{Id, Page, Visit, render};
use super::search::Finding;
use super::times::{parse_end, parse_time};
use crate::error::{Error, Result};
use crate::model::{
    Delivery, DeliveryPage, LogQuery, Missed, Outcome, Span, Status, Trouble, Webhook,
};

const PAGE_SIZE: i32 = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    status: Option<Status>,
    event: String,
    since: String,
    until: String,
    search: String,
    cursor: Option<String>,
}

impl Filter {
    /// The query string of this filter's first page; empty if nothing is filtered.
    fn query_string(&self) -> String {
        let pairs = [
            ("status", self.status.map_or("", Status::name)),
            ("event", &self.event),
            ("since", &self.since),
            ("until", &self.until),
            ("search", &self.search),
        ];
        let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
        Serializer::new(String::new()).extend_pairs(given).finish()
    }

    async fn page(&self, p: &Page, webhook_id: Option<Uuid>) -> Result<DeliveryPage> {
        let query = LogQuery {
            webhook_id,
            status: webhook_id.map_or(Some(Status::Failed), |_| self.status),
            event: Some(self.event.clone()),
            since: parse_time("since", &self.since)?,
            until: parse_end("until", &self.until)?,
            search: Some(self.search.clone()),
            cursor: self.cursor.clone(),
            limit: Some(PAGE_SIZE),
        };
        p.access.deliveries(query).await
    }
}

struct Log {
    filter: Filter,
    finding: Finding,
    types: Vec<String>,
    deliveries: Vec<Delivery>,
    next_cursor: Option<String>,
    fault: Fault,
    /// Set if the deliveries are of several webhooks.
    webhooks: Option<Vec<Webhook>>,
    troubles: Vec<Trouble>,
}

impl Log {
    async fn read(p: &Page, webhook: Option<Uuid>, filter: Filter) -> Result<Self> {
        let (deliveries, next_cursor, fault) = match filter.page(p, webhook).await {
            Ok(page) => (page.data, page.next_cursor, Fault::default()),
            Err(error) => (Vec::new(), None, Fault::of(error, p.t)?),
        };
        Ok(Self {
            finding: Finding::of(p, &filter.search).await?,
            filter,
            types: p.access.logged_types(webhook).await?,
            deliveries,
            next_cursor,
            fault,
            webhooks: None,
            troubles: p.access.troubles(webhook).await?,
        })
    }

    fn url_of(&self, id: &Uuid) -> Option<&str> {
        let mut webhooks = self.webhooks.iter().flatten();
        let webhook = webhooks.find(|webhook| webhook.id == *id)?;
        Some(&webhook.url)
    }
}

#[derive(Template)]
#[template(path = "log.html")]
struct WebhookLog<'a> {
    p: &'a Page,
    webhook: Webhook,
    missed: Missed,
    chart: Option<Chart>,
    log: &'a Log,
}

pub async fn of_webhook(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(filter): Query<Filter>,
) -> Result<Response> {
    let webhook = p.access.webhook(id).await?;
    // Counting what was missed can take as long as all the rest.
    let rest = async {
        Ok((
            Log::read(&p, Some(id), filter).await?,
            p.access.stats(id, None).await?,
        ))
    };
    let (missed, (log, stats)) = tokio::try_join!(p.access.missed(id, Span::default()), rest)?;
    log.fault.render(&WebhookLog {
        p: &p,
        webhook,
        missed,
        chart: Chart::of(stats),
        log: &log,
    })
}

#[derive(Template)]
#[template(path = "chart.html")]
struct ChartAlone<'a> {
    p: &'a Page,
    chart: Chart,
}

#[derive(Deserialize)]
pub struct Zone {
    zone: String,
}

/// With the hours and days of the reader's zone, which only the page's script knows.
pub async fn chart(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(Zone { zone }): Query<Zone>,
) -> Result<Response> {
    let chart = Chart::of(p.access.stats(id, Some(&zone)).await?);
    let chart = chart.ok_or_else(Error::no_such_route)?;
    render(&ChartAlone { p: &p, chart })
}

#[derive(Template)]
#[template(path = "failed.html")]
struct Failures<'a> {
    p: &'a Page,
    log: &'a Log,
}

pub async fn of_failures(p: Visit, Query(filter): Query<Filter>) -> Result<Response> {
    let mut log = Log::read(&p, None, filter).await?;
    // Its table has those that have failed for good.
    log.troubles.retain(Trouble::is_behind);
    log.webhooks = Some(p.access.webhooks().await?);
    log.fault.render(&Failures { p: &p, log: &log })
}
