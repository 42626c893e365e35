//! Carries batches of events from outboxes to Hookpost's own database, and their receipts back.
//! Each outbox has a loop and a connection of its own, so one that is away delays no other.

use std::time::Duration;

use anyhow::Result;
use deadpool_postgres::Pool;
use futures_util::future::try_join_all;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};
use tokio_postgres::Row;
use tokio_postgres::types::{Json, Type};
use uuid::Uuid;

use crate::database::{Check, Database, Fault};
use crate::worker::Worker;

const REPORT_EVERY: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(1);
/// A batch that is not stored by then is taken anew. Another worker may have stored it meanwhile, and
/// its receipt is not kept for ever.
const HOLD_BATCH_FOR: Duration = Duration::from_secs(20);
/// How long a worker that stops takes to finish its batch. If it cannot, another repeats that.
const GRACE: Duration = Duration::from_secs(2);

pub struct Outbox {
    pub name: String,
    pub pool: Pool,
    /// Fails unless the database has an outbox whose release fits this binary.
    pub check_release: Check,
}

pub async fn run(worker: &Worker, outboxes: Vec<Outbox>) -> Result<()> {
    let turn = Mutex::new(());
    let movers = outboxes.into_iter().map(|outbox| {
        let mover = Mover {
            worker,
            turn: &turn,
            name: outbox.name,
            outbox: Database::new(outbox.pool, worker.shutdown.clone()),
            check_release: outbox.check_release,
            next_report: Instant::now(),
            receipt: None,
            verdict: None,
            error: None,
        };
        mover.run()
    });
    let grace = async {
        worker.shutdown.cancelled().await;
        sleep(GRACE).await;
    };
    tokio::select! {
        moved = try_join_all(movers) => moved.map(drop),
        () = grace => Ok(()),
    }
}

struct Batch {
    id: Uuid,
    follows: Option<Uuid>,
    heads: Json<Box<RawValue>>,
    data: Vec<String>,
}

struct Mover<'a> {
    worker: &'a Worker,
    /// Held for a call to Hookpost's database, where all outboxes together take one connection.
    turn: &'a Mutex<()>,
    name: String,
    outbox: Database,
    check_release: Check,
    next_report: Instant,
    /// Of the last batch that this worker has stored.
    receipt: Option<Value>,
    /// What Hookpost's database has answered to the last report, such as which refused events to forget.
    verdict: Option<Value>,
    /// What keeps this worker from the outbox.
    error: Option<String>,
}

impl Mover<'_> {
    /// No fault of an outbox stops the worker, which has others to serve and deliveries to send.
    async fn run(mut self) -> Result<()> {
        let shutdown = &self.worker.shutdown;
        while !shutdown.is_cancelled() {
            let wait = match self.step().await {
                Ok(wait) => wait,
                Err(error) => self.outlast(error.downcast()?).await?,
            };
            shutdown.run_until_cancelled(sleep(wait)).await;
        }
        if self.receipt.is_some() && self.error.is_none() {
            let _ = self.take(false).await;
        }
        Ok(())
    }

    /// Returns how long to wait. A [`Fault`] is the outbox's, and any other error ends the worker.
    async fn step(&mut self) -> Result<Duration> {
        if Instant::now() >= self.next_report {
            self.outbox.try_check(self.check_release).await?;
            let figures = self.visit().await?;
            self.report(figures).await?;
            let Some(verdict) = &self.verdict else {
                return Ok(PAUSE_AFTER_FAULT);
            };
            if let Some(cause) = verdict["error"].as_str() {
                return Err(Fault::because(cause).into());
            }
            self.next_report = Instant::now() + REPORT_EVERY;
        }
        let asked_at = Instant::now();
        let (id, wait) = self.take(true).await?;
        if self.error.take().is_some() {
            tracing::info!("moving events from the outbox {} again", self.name);
            self.next_report = Instant::now();
        }
        if let Some(id) = id
            && let Some(batch) = self.read(id).await?
        {
            self.store(&batch, asked_at + HOLD_BATCH_FOR).await?;
        }
        Ok(wait)
    }

    async fn outlast(&mut self, fault: Fault) -> Result<Duration> {
        let cause = fault.to_string();
        if self.error.as_ref() != Some(&cause) {
            tracing::error!("cannot move events from the outbox {}: {cause}", self.name);
            self.error = Some(cause);
        }
        self.report(None).await?;
        self.outbox.recover_from(&fault).await;
        self.next_report = Instant::now();
        Ok(PAUSE_AFTER_FAULT)
    }

    async fn visit(&self) -> Result<Option<Value>, Fault> {
        let sql = "call hookpost_outbox.visit($1, $2, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.verdict as _, Type::JSON),
        ];
        let read = |row: &Row| Ok(row.try_get(0)?);
        Ok(self.outbox.try_rows(sql, &parameters, read).await?.pop())
    }

    async fn report(&mut self, figures: Option<Value>) -> Result<()> {
        let sql = "call hookpost_private.report_outbox($1, $2, $3, $4, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.name as _, Type::TEXT),
            (&figures as _, Type::JSON),
            (&self.error as _, Type::TEXT),
        ];
        let _turn = self.turn.lock().await;
        self.verdict = self.worker.database.answer(sql, &parameters).await?;
        Ok(())
    }

    /// Hands in the receipt. Returns the id of a batch to store, and how long to wait after that.
    async fn take(&self, is_wanted: bool) -> Result<(Option<Uuid>, Duration), Fault> {
        let sql = "call hookpost_outbox.take($1, $2, $3, null, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&self.receipt as _, Type::JSON),
            (&is_wanted as _, Type::BOOL),
        ];
        let read = |row: &Row| {
            let wait_ms: i32 = row.try_get("wait_ms")?;
            Ok((
                row.try_get("id")?,
                Duration::from_millis(wait_ms.try_into()?),
            ))
        };
        let mut rows = self.outbox.try_rows(sql, &parameters, read).await?;
        Ok(rows.pop().unwrap_or_default())
    }

    async fn read(&self, id: Uuid) -> Result<Option<Batch>, Fault> {
        let sql = "select * from hookpost_outbox.read_batch($1)";
        let read = |row: &Row| {
            Ok(Batch {
                id,
                follows: row.try_get("follows")?,
                heads: row.try_get("heads")?,
                data: row.try_get("data")?,
            })
        };
        let parameters = [(&id as _, Type::UUID)];
        Ok(self.outbox.try_rows(sql, &parameters, read).await?.pop())
    }

    /// A costly batch takes several calls, between which other outboxes have their turn.
    async fn store(&mut self, batch: &Batch, give_up_at: Instant) -> Result<()> {
        let sql = "call hookpost_private.arrive($1, $2, $3, $4, $5, null)";
        let parameters = [
            (&self.worker.environment as _, Type::TEXT),
            (&batch.id as _, Type::UUID),
            (&batch.follows as _, Type::UUID),
            (&batch.heads as _, Type::JSON),
            (&batch.data as _, Type::TEXT_ARRAY),
        ];
        self.receipt = None;
        while self.receipt.is_none() {
            let _turn = self.turn.lock().await;
            if Instant::now() >= give_up_at {
                break;
            }
            let answer: Option<Value> = self.worker.database.answer(sql, &parameters).await?;
            self.receipt = answer.filter(|receipt| !receipt.is_null());
            self.worker.wake.notify_one();
        }
        if let Some(refusals) = self
            .receipt
            .as_ref()
            .and_then(|receipt| receipt["refusals"].as_object())
        {
            let (count, name) = (refusals.len(), &self.name);
            tracing::warn!(
                "refused events: {count}. The outbox {name} has them in hookpost.refused_events"
            );
        }
        Ok(())
    }
}
