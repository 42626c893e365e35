//! Carrying out a lease: reading its requests and sending them.

use std::iter;
use std::sync::Arc;

use anyhow::Result;
use tokio::time::Instant;
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use uuid::Uuid;

use crate::failure::Failure;
use crate::report::{Claim, Report};
use crate::request::{Request, RequestReader};
use crate::send::{Outcome, Purpose, Sender};
use crate::worker::Worker;

/// What is kept of a batch's item besides its body, until it is reported.
const ITEM_BYTES: usize = 512;

/// One delivery, or one batch.
pub struct Leased {
    pub account: i32,
    /// Several if some items of a batch cannot go with the rest. Only one has anything to send.
    parts: Vec<Part>,
    start_by: Instant,
}

struct Part {
    claims: Vec<Claim>,
    /// None if it is not to be sent after all.
    request: Option<Request>,
}

/// A row of the lease.
struct Delivery {
    account: i32,
    claim: Claim,
    request: Option<Request>,
}

/// The lease's requests. Those that cannot be read by `start_by` are left to the lease's end.
pub async fn read(worker: &Worker, lease: i64, start_by: Instant) -> Result<Vec<Leased>> {
    let sql = "select * from hookpost_private.leased_requests($1, $2)";
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&lease as _, Type::INT8),
    ];
    while Instant::now() < start_by {
        let mut reader = RequestReader::new(&worker.keys);
        let read = |row: &Row| {
            Ok(Delivery {
                // None for a deleted webhook, whose requests are not sent.
                account: row.try_get::<_, Option<_>>("account_key")?.unwrap_or(0),
                claim: Claim {
                    lease,
                    webhook: row.try_get("webhook")?,
                    revision: row.try_get("revision")?,
                    event: row.try_get("event")?,
                    delivery: row.try_get("delivery")?,
                    batch: row.try_get("batch")?,
                },
                request: reader.read(row)?,
            })
        };
        if let Some(deliveries) = worker.database.rows(sql, &parameters, read).await? {
            return Ok(by_request(deliveries, start_by));
        }
    }
    tracing::warn!("could not read a lease in time; its requests are sent when it runs out");
    Ok(Vec::new())
}

/// The items of a batch come one after the other.
fn by_request(deliveries: Vec<Delivery>, start_by: Instant) -> Vec<Leased> {
    let mut deliveries = deliveries.into_iter().peekable();
    let mut leased = Vec::new();
    while let Some(first) = deliveries.next() {
        let account = first.account;
        let parts = match first.claim.batch {
            None => vec![Part::alone(first.claim, first.request)],
            batch @ Some(id) => {
                let next = || deliveries.next_if(|next| next.claim.batch == batch);
                parts_of_batch(id, iter::once(first).chain(iter::from_fn(next)))
            }
        };
        leased.push(Leased {
            account,
            parts,
            start_by,
        });
    }
    leased
}

fn parts_of_batch(id: Uuid, items: impl Iterator<Item = Delivery>) -> Vec<Part> {
    let (mut parts, mut claims, mut requests) = (Vec::new(), Vec::new(), Vec::new());
    for item in items {
        match item.request {
            Some(request) if !request.is_refused() => {
                claims.push(item.claim);
                requests.push(request);
            }
            refused_or_gone => parts.push(Part::alone(item.claim, refused_or_gone)),
        }
    }
    let fitting = Request::fitting(&requests);
    requests.truncate(fitting);
    parts.extend(
        claims
            .drain(fitting..)
            .map(|claim| Part::alone(claim, None)),
    );
    parts.push(Part {
        claims,
        request: Request::batch(id, requests),
    });
    parts
}

impl Leased {
    pub fn bytes(&self) -> usize {
        let bytes = |request: &Request| request.body.len() + ITEM_BYTES * (request.items.len() - 1);
        let requests = self.parts.iter().flat_map(|part| &part.request);
        requests.map(bytes).sum()
    }

    /// One report for each delivery.
    pub async fn send(self, worker: Arc<Worker>, sender: Arc<Sender>) -> Vec<Report> {
        let mut reports = Vec::new();
        for Part { claims, request } in self.parts {
            let outcome = match request.filter(|_| Instant::now() < self.start_by) {
                Some(request) => send(&request, &worker, &sender).await.map(Arc::new),
                None => None,
            };
            let items = claims.len();
            reports.extend(claims.into_iter().enumerate().map(|(item, claim)| Report {
                claim,
                items,
                outcome: outcome.as_ref().and_then(|outcome| outcome.of_item(item)),
            }));
        }
        reports
    }
}

impl Part {
    fn alone(claim: Claim, request: Option<Request>) -> Self {
        Self {
            claims: vec![claim],
            request,
        }
    }
}

/// None after a fault of the worker's own.
async fn send(request: &Request, worker: &Worker, sender: &Sender) -> Option<Outcome> {
    let outcome = sender.send(request, Purpose::Delivery).await;
    tracing::debug!(
        delivery = %request.id,
        attempt = request.items[0].attempt,
        items = request.is_batch.then_some(request.items.len()),
        status = outcome.status_code(),
        error = outcome.error(),
        duration_ms = outcome.duration_ms(),
        "sent"
    );
    worker.metrics.note_outcome(&outcome);
    if let Err(own @ Failure::Own(_)) = &outcome.answer {
        worker.warn_of_own_fault(own);
        return None;
    }
    Some(outcome)
}
