//! The main loop: report what has finished, claim as much as there is room for, start it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use tokio_util::task::AbortOnDropHandle;

use crate::Worker;
use crate::failure::Failure;
use crate::lease::{Lease, Open, Report};
use crate::rest::Resting;
use crate::send::{Network, Sender, Settings};

/// The most bytes of payload to hold at once.
const BYTE_BUDGET: i64 = 64 << 20;
/// How long to keep trying to report at shutdown, once the last request has ended.
const LAST_REPORT: Duration = Duration::from_secs(20);
/// Results are gathered in steps while they keep coming, since a turn costs far more than a row.
const GATHER_STEP: Duration = Duration::from_millis(1);
const WIND_DOWN_STEP: Duration = Duration::from_millis(20);

/// The database's answer to a turn.
struct Turn {
    lease: Option<Lease>,
    /// Which reports to bring again, counted from 1.
    deferred: Vec<i32>,
    wait: Duration,
    report_early: bool,
    tests_waiting: bool,
    settings: Settings,
}

impl Turn {
    fn read(row: &Row, asked_at: Instant) -> Result<Self> {
        let duration = |column| -> Result<_> {
            Ok(Duration::from_millis(
                row.try_get::<_, i32>(column)?.try_into()?,
            ))
        };
        let lease = match row.try_get("lease")? {
            Some(id) => Some(Lease {
                id,
                size: row.try_get("lease_size")?,
                bytes: row.try_get("lease_bytes")?,
                asked_at,
            }),
            None => None,
        };
        Ok(Self {
            lease,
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
    open: Arc<Open>,
    resting: Resting,
    finished: mpsc::UnboundedReceiver<Report>,
    reports: Vec<Report>,
}

/// `tests_waiting` gets the sender to use whenever the database has test events.
pub async fn run(
    worker: &Arc<Worker>,
    network: Network,
    concurrency: u16,
    tests_waiting: watch::Sender<Option<Arc<Sender>>>,
) -> Result<()> {
    let Some(refused) = refused_networks(worker).await? else {
        return Ok(());
    };
    let (open, finished) = Open::new(worker.clone());
    let mut dispatcher = Dispatcher {
        worker,
        slots: concurrency.into(),
        open: open.clone(),
        resting: Resting::new(concurrency),
        finished,
        reports: Vec::new(),
    };
    let mut last_sender: Option<Arc<Sender>> = None;
    let mut last_start = None;
    while !worker.shutdown.is_cancelled() {
        let Some(mut turn) = dispatcher.exchange().await? else {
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
        // A lease is read while the next turn runs. Further than that, turns do not run ahead.
        if let Some(lease) = turn.lease.take() {
            let start = tokio::spawn(open.clone().start(lease, sender.clone()));
            if let Some(earlier) = last_start.replace(AbortOnDropHandle::new(start)) {
                earlier.await??;
            }
            worker.metrics.note_open(open.count());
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

impl Dispatcher<'_> {
    /// Reports that may not have arrived are brought again; the database ignores a repeated one.
    async fn exchange(&mut self) -> Result<Option<Turn>> {
        fn column<'a, T>(reports: &'a [Report], value: impl Fn(&'a Report) -> T) -> Vec<T> {
            reports.iter().map(value).collect()
        }
        self.collect();
        let now = Instant::now();
        let free_slots = match self.worker.shutdown.is_cancelled() {
            true => 0,
            false => self.slots - self.open.count() - self.resting.count(now),
        };
        let started_ago = |r: &Report| (now - r.outcome.started_at).as_micros() as i64;
        let reports = &self.reports;
        let sql = "select * from hookpost_private.exchange(
            $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.slots as _, Type::INT4),
            (&free_slots as _, Type::INT4),
            (&BYTE_BUDGET as _, Type::INT8),
            (&(BYTE_BUDGET - self.open.bytes()) as _, Type::INT8),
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
            .row(sql, &parameters, |row| Turn::read(row, now))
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

    /// Returns when it is time for the next turn.
    async fn wait(&mut self, turn: &Turn) {
        if turn.wait.is_zero() {
            return;
        }
        let (worker, was_open) = (self.worker, self.open.count());
        let results = async {
            if let Some(report) = self.finished.recv().await {
                self.accept(report);
            }
            self.collect();
            // At a half, two leases would take turns, and the database would wait for the worker.
            while self.open.count() > was_open * 2 / 3 {
                sleep(GATHER_STEP).await;
                if self.collect() == 0 && self.open.all_have_started() {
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
        if self.open.count() > 0 {
            tracing::info!("finishing {} open requests", self.open.count());
        }
        while self.open.count() > 0 {
            sleep(WIND_DOWN_STEP).await;
            self.collect();
            if !self.reports.is_empty() {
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
        self.worker.metrics.note_open(self.open.count());
        self.reports.len() - before
    }

    fn accept(&mut self, report: Report) {
        self.open.remove(&report);
        if let Err(Failure::Timeout(_)) = report.outcome.answer {
            self.resting.add(Instant::now());
        }
        self.worker.metrics.note_outcome(&report.outcome);
        self.reports.push(report);
    }
}
