//! The main loop: report what has ended, lease as much as there is room for, start it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_postgres::types::{Json, Type};

use crate::gate::Gate;
use crate::lease::{self, Report};
use crate::send::{Network, Sender, Settings};
use crate::worker::Worker;

/// The most bytes of payload to hold at once. Each is held twice, since hyper copies it for OpenSSL.
const BYTE_BUDGET: usize = 32 << 20;
/// How long a request keeps its place in a gate.
const PATIENCE: Duration = Duration::from_millis(12);
/// How long to keep trying to report at shutdown, once the last request has ended.
const LAST_REPORT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Load {
    requests: usize,
    bytes: usize,
}

/// What this worker can have open, and has open of each class. The database shares out the rest.
#[derive(Debug, Default, Serialize)]
struct Room {
    capacity: Load,
    quick: Load,
    slow: Load,
}

#[derive(Clone, Copy)]
enum Class {
    Quick,
    Slow,
}

impl Room {
    fn of(&mut self, class: Class) -> &mut Load {
        match class {
            Class::Quick => &mut self.quick,
            Class::Slow => &mut self.slow,
        }
    }
}

/// The database's answer to a turn.
#[derive(Deserialize)]
struct Turn {
    quick_lease: Option<i64>,
    slow_lease: Option<i64>,
    start_within_ms: u64,
    /// Which reports to bring again, counted from 1.
    deferred: Vec<usize>,
    rest_ms: u64,
    wait_ms: u64,
    is_behind: bool,
    tests_waiting: bool,
    #[serde(flatten)]
    settings: Settings,
}

/// A request that has ended, and the room that it took.
type Ended = (Report, Class, usize);

struct Dispatcher<'a> {
    worker: &'a Arc<Worker>,
    room: Room,
    /// One for each class.
    gates: [Gate; 2],
    open: JoinSet<Ended>,
    reports: Vec<Report>,
}

/// `tests_waiting` gets the sender to use whenever the database has test events.
pub async fn run(
    worker: &Arc<Worker>,
    network: Network,
    tests_waiting: watch::Sender<Option<Arc<Sender>>>,
) -> Result<()> {
    let Some(refused) = refused_networks(worker).await? else {
        return Ok(());
    };
    let most = usize::from(network.concurrency);
    let mut dispatcher = Dispatcher {
        worker,
        room: Room::default(),
        // A whole lease fits into the line, so the next turn runs while it is sent. Slow requests take a
        // second or more, so fewer places keep their slots full.
        gates: [
            Gate::new(512, (most / 32).max(16), PATIENCE),
            Gate::new(most, (most / 128).max(8), PATIENCE),
        ],
        open: JoinSet::new(),
        reports: Vec::new(),
    };
    dispatcher.room.capacity = Load {
        requests: most,
        bytes: BYTE_BUDGET,
    };
    let mut last_sender: Option<Arc<Sender>> = None;
    while !worker.shutdown.is_cancelled() {
        let asked_at = Instant::now();
        let Some(turn) = dispatcher.take_turn().await? else {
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
        if turn.is_behind {
            worker.notice_behind.notify_one();
        }
        dispatcher.start(&turn, asked_at, sender).await?;
        dispatcher.wait(&turn).await?;
    }
    dispatcher.wind_down().await
}

async fn refused_networks(worker: &Worker) -> Result<Option<String>> {
    let sql = "select to_json(hookpost_private.networks_to_refuse())";
    let mut networks = None;
    while networks.is_none() && !worker.shutdown.is_cancelled() {
        networks = worker.database.answer(sql, &[]).await?;
    }
    Ok(networks)
}

impl Dispatcher<'_> {
    /// Reports that may not have arrived are brought again; the database ignores a repeated one.
    async fn take_turn(&mut self) -> Result<Option<Turn>> {
        while let Some(ended) = self.open.try_join_next() {
            self.accept(ended?);
        }
        let now = Instant::now();
        let rows: Vec<_> = self.reports.iter().map(|r| r.to_row(now)).collect();
        let reports = Some(Json(rows)).filter(|rows| !rows.0.is_empty());
        let sql = "call hookpost_private.take_turn($1, $2, $3, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&Json(&self.room) as _, Type::JSONB),
            (&reports as _, Type::JSON),
        ];
        let turn: Option<Turn> = self.worker.database.answer(sql, &parameters).await?;
        drop(reports);
        if let Some(turn) = &turn {
            self.worker.metrics.note_turn();
            let mut numbers = 1..;
            let is_deferred = |number| turn.deferred.contains(&number);
            self.reports
                .retain(|_| numbers.next().is_some_and(is_deferred));
        }
        Ok(turn)
    }

    async fn start(&mut self, turn: &Turn, asked_at: Instant, sender: &Arc<Sender>) -> Result<()> {
        let start_by = asked_at + Duration::from_millis(turn.start_within_ms);
        for (class, lease) in [
            (Class::Quick, turn.quick_lease),
            (Class::Slow, turn.slow_lease),
        ] {
            let Some(lease) = lease else { continue };
            for leased in lease::read(self.worker, lease, start_by).await? {
                let (load, bytes) = (self.room.of(class), leased.bytes());
                load.requests += 1;
                load.bytes += bytes;
                let (worker, sender) = (self.worker.clone(), sender.clone());
                let gate = &self.gates[class as usize];
                let send = gate.line_up(|| leased.send(worker, sender)).await;
                self.open.spawn(async move { (send.await, class, bytes) });
            }
        }
        self.worker.metrics.note_open(self.open.len());
        Ok(())
    }

    /// Returns when it is time for the next turn.
    async fn wait(&mut self, turn: &Turn) -> Result<()> {
        if turn.wait_ms == 0 {
            return Ok(());
        }
        let latest = Instant::now() + Duration::from_millis(turn.wait_ms);
        if turn.rest_ms > 0 {
            sleep(Duration::from_millis(turn.rest_ms)).await;
        }
        tokio::select! {
            Some(ended) = self.open.join_next() => self.accept(ended?),
            () = sleep_until(latest) => {}
            () = self.worker.wake.notified() => {}
            () = self.worker.shutdown.cancelled() => {}
        }
        Ok(())
    }

    /// Every leased request has started, so there is nothing to hand back but their results.
    async fn wind_down(&mut self) -> Result<()> {
        self.room.capacity = Load::default();
        if !self.open.is_empty() {
            tracing::info!("finishing {} open requests", self.open.len());
        }
        while let Some(ended) = self.open.join_next().await {
            self.accept(ended?);
            while self.take_turn().await?.is_none() && !self.open.is_empty() {}
        }
        let last_reports = async {
            while !self.reports.is_empty() {
                self.take_turn().await?;
                sleep(Duration::from_millis(20)).await;
            }
            Ok(())
        };
        let reported = timeout(LAST_REPORT, last_reports).await;
        reported.unwrap_or_else(|_| {
            let unreported = self.reports.len();
            tracing::warn!("could not report {unreported} requests; they will be sent again");
            Ok(())
        })
    }

    fn accept(&mut self, (report, class, bytes): Ended) {
        let load = self.room.of(class);
        load.requests -= 1;
        load.bytes -= bytes;
        self.worker.metrics.note_open(self.open.len());
        self.reports.push(report);
    }
}
