//! Carrying out a lease: reading its requests, sending them and passing on what came of each.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicI64};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

use crate::request::{Request, RequestReader};
use crate::send::{Excerpt, Outcome, Sender};
use crate::{Worker, pace};

/// A lease outlasts the request timeout by 20 seconds. A request that could not start within this
/// might still be open when another worker takes it over, so it is left to that one.
const START_WITHIN: Duration = Duration::from_secs(15);

pub struct Lease {
    pub id: i64,
    pub size: i32,
    pub bytes: i64,
    pub asked_at: Instant,
}

/// What names a request to the database.
#[derive(Clone, Copy)]
pub struct Claim {
    pub lease: i64,
    pub webhook: i32,
    pub event: i64,
}

pub struct Report {
    pub claim: Claim,
    bytes: i64,
    pub outcome: Outcome,
}

/// The requests that are leased to this worker and whose reports have not been taken.
pub struct Open {
    worker: Arc<Worker>,
    count: AtomicI32,
    bytes: AtomicI64,
    unstarted: AtomicI32,
    finish: mpsc::UnboundedSender<Report>,
}

impl Open {
    pub fn new(worker: Arc<Worker>) -> (Arc<Self>, mpsc::UnboundedReceiver<Report>) {
        let (finish, finished) = mpsc::unbounded_channel();
        let open = Self {
            worker,
            count: 0.into(),
            bytes: 0.into(),
            unstarted: 0.into(),
            finish,
        };
        (Arc::new(open), finished)
    }

    pub fn count(&self) -> i32 {
        self.count.load(Relaxed)
    }

    pub fn bytes(&self) -> i64 {
        self.bytes.load(Relaxed)
    }

    pub fn all_have_started(&self) -> bool {
        self.unstarted.load(Relaxed) == 0
    }

    pub fn remove(&self, report: &Report) {
        self.count.fetch_sub(1, Relaxed);
        self.bytes.fetch_sub(report.bytes, Relaxed);
    }

    fn add(&self, count: i32, bytes: i64) {
        self.count.fetch_add(count, Relaxed);
        self.unstarted.fetch_add(count, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// Counts the lease as open at once. The future ends when its requests are read and on their way.
    pub fn start(
        self: Arc<Self>,
        lease: Lease,
        sender: Arc<Sender>,
    ) -> impl Future<Output = Result<()>> {
        self.add(lease.size, lease.bytes);
        async move {
            let mut requests = self.fetch(&lease).await?;
            // A request can be gone by now, and a body is larger than its data.
            let bytes: i64 = requests.iter().map(|(_, r)| r.body.len() as i64).sum();
            self.add(requests.len() as i32 - lease.size, bytes - lease.bytes);
            // Each webhook's first goes before any webhook's second.
            let mut counts = HashMap::new();
            requests.sort_by_cached_key(|(claim, _)| {
                *counts
                    .entry(claim.webhook)
                    .and_modify(|n| *n += 1)
                    .or_insert(0)
            });
            tokio::spawn(pace::run(requests, move |(claim, request)| {
                self.clone().send(sender.clone(), claim, request)
            }));
            Ok(())
        }
    }

    async fn fetch(&self, lease: &Lease) -> Result<Vec<(Claim, Request)>> {
        let sql = "select * from hookpost_private.leased_requests($1)";
        loop {
            let mut reader = RequestReader::default();
            let read = |row: &Row| {
                let claim = Claim {
                    lease: lease.id,
                    webhook: row.try_get("webhook")?,
                    event: row.try_get("event")?,
                };
                Ok((claim, reader.read(row)?))
            };
            let database = &self.worker.database;
            let requests = database.rows(sql, &[(&lease.id, Type::INT8)], read).await?;
            if lease.asked_at.elapsed() > START_WITHIN {
                tracing::warn!("a claim was too old to start; it is sent when its lease runs out");
                return Ok(Vec::new());
            }
            if let Some(requests) = requests {
                return Ok(requests);
            }
        }
    }

    async fn send(self: Arc<Self>, sender: Arc<Sender>, claim: Claim, request: Request) {
        self.unstarted.fetch_sub(1, Relaxed);
        let outcome = sender.send(&request, Excerpt::UnlessSuccess).await;
        tracing::debug!(
            delivery = %request.delivery,
            attempt = request.attempt,
            status = outcome.status_code(),
            error = outcome.error(),
            duration_ms = outcome.duration_ms(),
            "sent"
        );
        // Nobody listens once the worker has failed.
        let _ = self.finish.send(Report {
            claim,
            bytes: request.body.len() as i64,
            outcome,
        });
    }
}
