//! The main loop: report what has finished, claim as much as there is room for, start it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_postgres::Row;
use tokio_postgres::types::Type;

use crate::request::{Request, RequestReader};
use crate::send::{Excerpt, Network, Outcome, Sender, Settings};
use crate::{Worker, pace};

/// The most bytes of payload to hold at once.
const BYTE_BUDGET: i64 = 64 << 20;
/// A lease outlasts the request timeout by 20 seconds. A request that could not start within this
/// might still be open when another worker takes it over, so it is left to that one.
const START_WITHIN: Duration = Duration::from_secs(15);
/// How long to keep trying to report at shutdown, once the last request has ended.
const LAST_REPORT: Duration = Duration::from_secs(20);
/// Results are gathered in steps while they keep coming, since a turn costs far more than a row.
const GATHER_STEP: Duration = Duration::from_millis(1);
const WIND_DOWN_STEP: Duration = Duration::from_millis(20);

/// What names a request to the database.
#[derive(Clone, Copy)]
struct Claim {
    lease: i64,
    webhook: i32,
    event: i64,
}

struct Report {
    claim: Claim,
    bytes: i64,
    outcome: Outcome,
}

/// The database's answer to a turn.
struct Turn {
    lease: Option<i64>,
    /// Which reports to bring again, counted from 1.
    deferred: Vec<i32>,
    wait: Duration,
    report_early: bool,
    tests_waiting: bool,
    settings: Settings,
}

impl Turn {
    fn read(row: &Row) -> Result<Self> {
        let duration = |column| -> Result<_> {
            Ok(Duration::from_millis(
                row.try_get::<_, i32>(column)?.try_into()?,
            ))
        };
        Ok(Self {
            lease: row.try_get("lease")?,
            deferred: row.try_get::<_, Option<_>>("deferred")?.unwrap_or_default(),
            wait: duration("wait_ms")?,
            report_early: row.try_get("report_early")?,
            tests_waiting: row.try_get("tests_waiting")?,
            settings: Settings {
                brand: row.try_get("brand")?,
                request_timeout: duration("request_timeout_ms")?,
                allowed_networks: row.try_get("allowed_networks")?,
            },
        })
    }
}

struct Dispatcher<'a> {
    worker: &'a Worker,
    slots: i32,
    open: i32,
    open_bytes: i64,
    /// Those of the open requests that still wait for their start.
    unstarted: Arc<AtomicUsize>,
    finished: mpsc::UnboundedReceiver<Report>,
    finish: mpsc::UnboundedSender<Report>,
    reports: Vec<Report>,
}

/// `tests_waiting` gets the sender to use whenever the database has test events.
pub async fn run(
    worker: &Worker,
    network: Network,
    concurrency: u16,
    tests_waiting: watch::Sender<Option<Arc<Sender>>>,
) -> Result<()> {
    let Some(refused) = refused_networks(worker).await? else {
        return Ok(());
    };
    let (finish, finished) = mpsc::unbounded_channel();
    let mut dispatcher = Dispatcher {
        worker,
        slots: concurrency.into(),
        open: 0,
        open_bytes: 0,
        unstarted: Arc::default(),
        finished,
        finish,
        reports: Vec::new(),
    };
    let mut last_sender: Option<Arc<Sender>> = None;
    while !worker.shutdown.is_cancelled() {
        let asked_at = Instant::now();
        let Some(turn) = dispatcher.exchange().await? else {
            continue;
        };
        let sender = match last_sender.take() {
            Some(sender) if sender.suits(&turn.settings) => sender,
            _ => Arc::new(Sender::new(&network, &refused, turn.settings.clone())?),
        };
        let sender = last_sender.insert(sender);
        if turn.tests_waiting {
            tests_waiting.send_replace(Some(sender.clone()));
        }
        if let Some(lease) = turn.lease {
            dispatcher
                .start(lease, sender, asked_at + START_WITHIN)
                .await?;
        }
        dispatcher.wait(&turn).await;
    }
    dispatcher.wind_down().await
}

async fn refused_networks(worker: &Worker) -> Result<Option<String>> {
    let sql = "select hookpost_private.networks_to_refuse()";
    let mut networks = None;
    while networks.is_none() && !worker.shutdown.is_cancelled() {
        networks = worker
            .database
            .row(sql, &[], |row| Ok(row.try_get(0)?))
            .await?;
    }
    Ok(networks)
}

async fn send(
    sender: Arc<Sender>,
    claim: Claim,
    request: Request,
    finish: mpsc::UnboundedSender<Report>,
) {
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
    let _ = finish.send(Report {
        claim,
        bytes: request.body.len() as i64,
        outcome,
    });
}

impl Dispatcher<'_> {
    /// Reports that may not have arrived are brought again; the database ignores a repeated one.
    async fn exchange(&mut self) -> Result<Option<Turn>> {
        fn column<'a, T>(reports: &'a [Report], value: impl Fn(&'a Report) -> T) -> Vec<T> {
            reports.iter().map(value).collect()
        }
        self.collect();
        let free_slots = match self.worker.shutdown.is_cancelled() {
            true => 0,
            false => self.slots - self.open,
        };
        let now = Instant::now();
        let started_ago = |r: &Report| (now - r.outcome.started_at).as_micros() as i64;
        let reports = &self.reports;
        let sql = "select * from hookpost_private.exchange(
            $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.slots as _, Type::INT4),
            (&free_slots as _, Type::INT4),
            (&BYTE_BUDGET as _, Type::INT8),
            (&(BYTE_BUDGET - self.open_bytes) as _, Type::INT8),
            (&column(reports, |r| r.claim.lease) as _, Type::INT8_ARRAY),
            (&column(reports, |r| r.claim.webhook) as _, Type::INT4_ARRAY),
            (&column(reports, |r| r.claim.event) as _, Type::INT8_ARRAY),
            (&column(reports, started_ago) as _, Type::INT8_ARRAY),
            (
                &column(reports, |r| r.outcome.duration_ms()) as _,
                Type::INT4_ARRAY,
            ),
            (
                &column(reports, |r| r.outcome.status_code()) as _,
                Type::INT2_ARRAY,
            ),
            (
                &column(reports, |r| r.outcome.error()) as _,
                Type::TEXT_ARRAY,
            ),
            (
                &column(reports, |r| r.outcome.excerpt()) as _,
                Type::TEXT_ARRAY,
            ),
        ];
        let turn = self
            .worker
            .database
            .row(sql, &parameters, Turn::read)
            .await?;
        if let Some(turn) = &turn {
            self.worker.metrics.note_turn();
            let mut number = 0;
            self.reports.retain(|_| {
                number += 1;
                turn.deferred.contains(&number)
            });
        }
        Ok(turn)
    }

    async fn start(&mut self, lease: i64, sender: &Arc<Sender>, latest: Instant) -> Result<()> {
        let mut requests = self.fetch(lease, latest).await?;
        // Each webhook's first goes before any webhook's second.
        let mut counts = HashMap::new();
        requests.sort_by_cached_key(|(claim, _)| {
            *counts
                .entry(claim.webhook)
                .and_modify(|n| *n += 1)
                .or_insert(0)
        });
        for (_, request) in &requests {
            self.open += 1;
            self.open_bytes += request.body.len() as i64;
        }
        let (sender, finish) = (sender.clone(), self.finish.clone());
        let unstarted = self.unstarted.clone();
        unstarted.fetch_add(requests.len(), Ordering::Relaxed);
        tokio::spawn(pace::run(requests, move |(claim, request)| {
            unstarted.fetch_sub(1, Ordering::Relaxed);
            send(sender.clone(), claim, request, finish.clone())
        }));
        self.worker.metrics.note_open(self.open);
        Ok(())
    }

    async fn fetch(&self, lease: i64, latest: Instant) -> Result<Vec<(Claim, Request)>> {
        let sql = "select * from hookpost_private.leased_requests($1)";
        loop {
            let mut reader = RequestReader::default();
            let read = |row: &Row| {
                let (webhook, event) = (row.try_get("webhook")?, row.try_get("event")?);
                Ok((
                    Claim {
                        lease,
                        webhook,
                        event,
                    },
                    reader.read(row)?,
                ))
            };
            let requests = self
                .worker
                .database
                .rows(sql, &[(&lease, Type::INT8)], read)
                .await?;
            if Instant::now() > latest {
                tracing::warn!("a claim was too old to start; it is sent when its lease runs out");
                return Ok(Vec::new());
            }
            if let Some(requests) = requests {
                return Ok(requests);
            }
        }
    }

    /// Returns when it is time for the next turn.
    async fn wait(&mut self, turn: &Turn) {
        if turn.wait.is_zero() {
            return;
        }
        let (worker, was_open) = (self.worker, self.open);
        let results = async {
            if let Some(report) = self.finished.recv().await {
                self.accept(report);
            }
            self.collect();
            while self.open > was_open / 2 {
                sleep(GATHER_STEP).await;
                if self.collect() == 0 && self.unstarted.load(Ordering::Relaxed) == 0 {
                    break;
                }
            }
        };
        tokio::select! {
            () = results, if turn.report_early => {}
            () = sleep_until(Instant::now() + turn.wait) => {}
            () = worker.wake.notified() => {}
            () = worker.shutdown.cancelled() => {}
        }
    }

    /// Every claimed request starts within a second, so there is nothing to hand back but their results.
    async fn wind_down(&mut self) -> Result<()> {
        if self.open > 0 {
            tracing::info!("finishing {} open requests", self.open);
        }
        while self.open > 0 {
            sleep(WIND_DOWN_STEP).await;
            if self.collect() > 0 {
                self.exchange().await?;
            }
        }
        let last_reports = async {
            while !self.reports.is_empty() {
                self.exchange().await?;
                sleep(WIND_DOWN_STEP).await;
            }
            Ok(())
        };
        timeout(LAST_REPORT, last_reports)
            .await
            .unwrap_or_else(|_| {
                let unreported = self.reports.len();
                tracing::warn!("could not report {unreported} requests; they will be sent again");
                Ok(())
            })
    }

    /// Takes in the results that are ready, and counts them.
    fn collect(&mut self) -> usize {
        let before = self.reports.len();
        while let Ok(report) = self.finished.try_recv() {
            self.accept(report);
        }
        self.worker.metrics.note_open(self.open);
        self.reports.len() - before
    }

    fn accept(&mut self, report: Report) {
        self.open -= 1;
        self.open_bytes -= report.bytes;
        self.worker.metrics.note_outcome(&report.outcome);
        self.reports.push(report);
    }
}
