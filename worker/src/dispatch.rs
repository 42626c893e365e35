//! The main loop: report what has ended, lease as much as there is room for, start it.

mod reports;
mod room;
mod throttle;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_postgres::types::{Json, Type};

use self::reports::Reports;
use self::room::{Class, Holding, Load, Room};
use self::throttle::Throttle;
use crate::lease::{self, Leased};
use crate::report::Report;
use crate::send::{Network, Sender, Settings};
use crate::worker::Worker;

/// The most bytes of payload to hold at once. Each is held twice, since hyper copies it for OpenSSL.
const BYTE_BUDGET: usize = 32 << 20;
/// How long a request keeps its place in a throttle.
const PATIENCE: Duration = Duration::from_millis(12);
/// How long to keep trying to report at shutdown, once the last request has ended.
const LAST_REPORT: Duration = Duration::from_secs(20);

/// The database's answer to a poll.
#[derive(Deserialize)]
struct Answer {
    leases: Vec<Lease>,
    start_within_ms: u64,
    /// The webhooks whose reports further deliveries wait for.
    awaited: Vec<i32>,
    /// The webhooks whose reports are to be brought again.
    deferred: Vec<i32>,
    rest_ms: u64,
    wait_ms: u64,
    is_behind: bool,
    tests_waiting: bool,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Deserialize)]
struct Lease {
    id: i64,
    class: Class,
    /// Its bodies may take long to make, and all are this account's.
    bulky_account: Option<i32>,
    #[serde(flatten)]
    load: Load,
}

/// A bulky lease that has been read, and the room that was kept for it.
type Read = (Result<Vec<Leased>>, Arc<Sender>, Holding);

struct Dispatcher<'a> {
    worker: &'a Arc<Worker>,
    room: Room,
    /// One for each class.
    throttles: [Throttle; 3],
    /// Bulky leases are read one at a time, in their order.
    reader: Arc<Mutex<()>>,
    reading: JoinSet<Read>,
    open: JoinSet<(Vec<Report>, Holding)>,
    reports: Reports,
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
    let mut dispatcher = Dispatcher::new(worker, network.concurrency.into());
    let mut last_sender: Option<Arc<Sender>> = None;
    while !worker.shutdown.is_cancelled() {
        let asked_at = Instant::now();
        let Some(answer) = dispatcher.poll().await? else {
            continue;
        };
        let sender = match last_sender.take() {
            Some(sender) if sender.suits(&answer.settings) => sender,
            _ => Arc::new(Sender::new(&network, &refused, answer.settings.clone())?),
        };
        let sender = last_sender.insert(sender);
        if answer.tests_waiting {
            tests_waiting.send_replace(Some(sender.clone()));
        }
        if answer.is_behind {
            worker.intake_behind.notify_one();
        }
        let start_by = asked_at + Duration::from_millis(answer.start_within_ms);
        for lease in &answer.leases {
            dispatcher.read(lease, start_by, sender).await?;
        }
        dispatcher.wait(&answer, asked_at).await?;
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

impl<'a> Dispatcher<'a> {
    fn new(worker: &'a Arc<Worker>, slots: usize) -> Self {
        let mut room = Room::default();
        room.capacity = Load {
            requests: slots,
            bytes: BYTE_BUDGET,
        };
        // Requests that may well hang each need a handshake, so fewer of them start at a time.
        let doubtful = || Throttle::new(slots, (slots / 128).max(8), PATIENCE);
        Self {
            worker,
            room,
            // A whole lease fits into the line, so the next poll runs while it is sent.
            throttles: [
                Throttle::new(512, (slots / 32).max(16), PATIENCE),
                doubtful(),
                doubtful(),
            ],
            reader: Arc::default(),
            reading: JoinSet::new(),
            open: JoinSet::new(),
            reports: Reports::default(),
        }
    }

    /// Reports that may not have arrived are brought again; the database ignores a repeated one.
    async fn poll(&mut self) -> Result<Option<Answer>> {
        while let Some(read) = self.reading.try_join_next() {
            self.start_bulky(read?).await?;
        }
        while let Some(ended) = self.open.try_join_next() {
            self.accept(ended?);
        }
        let reports = self.reports.rows_if_due().map(Json);
        let has_reported = reports.is_some();
        let sql = "call hookpost_private.poll($1, $2::hookpost_private.room, $3, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.room.to_text() as _, Type::TEXT),
            (&reports as _, Type::JSON),
        ];
        let answer: Option<Answer> = self.worker.database.answer(sql, &parameters).await?;
        drop(reports);
        if let Some(answer) = &answer {
            self.worker.metrics.note_poll();
            if has_reported {
                self.reports.note_handed_in(&answer.deferred);
            }
            self.reports.note_awaited(&answer.awaited);
        }
        Ok(answer)
    }

    /// Starts the lease's requests. A bulky one is read beside the loop, and started from there.
    async fn read(&mut self, lease: &Lease, start_by: Instant, sender: &Arc<Sender>) -> Result<()> {
        let &Lease {
            id, class, load, ..
        } = lease;
        let Some(account) = lease.bulky_account else {
            let requests = lease::read(self.worker, id, start_by).await?;
            self.start(requests, class, sender).await;
            return Ok(());
        };
        let holding = Holding {
            account,
            class,
            load,
        };
        self.room.begin_reading(holding);
        let (worker, reader, sender) = (self.worker.clone(), self.reader.clone(), sender.clone());
        self.reading.spawn(async move {
            let _alone = reader.lock().await;
            (lease::read(&worker, id, start_by).await, sender, holding)
        });
        Ok(())
    }

    async fn start_bulky(&mut self, (requests, sender, holding): Read) -> Result<()> {
        self.room.end_reading(holding);
        self.start(requests?, holding.class, &sender).await;
        Ok(())
    }

    async fn start(&mut self, requests: Vec<Leased>, class: Class, sender: &Arc<Sender>) {
        let throttle = &mut self.throttles[class as usize];
        throttle.forget_idle_accounts();
        for leased in requests {
            let holding = Holding {
                account: leased.account,
                class,
                load: Load {
                    requests: 1,
                    bytes: leased.bytes(),
                },
            };
            self.room.take(holding);
            let (worker, sender) = (self.worker.clone(), sender.clone());
            let send = || leased.send(worker, sender);
            let send = throttle.line_up(holding.account, send).await;
            self.open.spawn(async move { (send.await, holding) });
        }
        self.worker.metrics.note_open(self.open.len());
    }

    /// Returns when it is time for the next poll.
    async fn wait(&mut self, answer: &Answer, asked_at: Instant) -> Result<()> {
        let mut poll_at = asked_at + Duration::from_millis(answer.wait_ms);
        loop {
            poll_at = poll_at.min(self.reports.due_at().unwrap_or(poll_at));
            if poll_at <= Instant::now() {
                return Ok(());
            }
            tokio::select! {
                Some(ended) = self.open.join_next() => self.accept(ended?),
                Some(read) = self.reading.join_next() => return self.start_bulky(read?).await,
                () = self.worker.wake.notified() => {
                    poll_at = poll_at.min(asked_at + Duration::from_millis(answer.rest_ms));
                }
                () = sleep_until(poll_at) => return Ok(()),
                () = self.worker.shutdown.cancelled() => return Ok(()),
            }
        }
    }

    /// Every leased request gets started, so there is nothing to hand back but their results.
    async fn wind_down(&mut self) -> Result<()> {
        self.room.capacity = Load::default();
        while let Some(read) = self.reading.join_next().await {
            self.start_bulky(read?).await?;
        }
        if !self.open.is_empty() {
            tracing::info!("finishing {} open requests", self.open.len());
        }
        while let Some(ended) = self.open.join_next().await {
            self.accept(ended?);
            while !self.report_now().await? && !self.open.is_empty() {}
        }
        let last_reports = async {
            while self.reports.len() > 0 {
                self.report_now().await?;
                sleep(Duration::from_millis(20)).await;
            }
            Ok(())
        };
        let reported = timeout(LAST_REPORT, last_reports).await;
        reported.unwrap_or_else(|_| {
            let unreported = self.reports.len();
            tracing::warn!("could not report {unreported} deliveries; they will be sent again");
            Ok(())
        })
    }

    /// Says whether the database has answered.
    async fn report_now(&mut self) -> Result<bool> {
        self.reports.hand_in_within(Duration::ZERO);
        Ok(self.poll().await?.is_some())
    }

    fn accept(&mut self, (reports, holding): (Vec<Report>, Holding)) {
        self.room.give_back(holding);
        self.worker.metrics.note_open(self.open.len());
        self.reports.add(reports);
    }
}
