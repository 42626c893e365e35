//! Cancelling and replaying one account's many events, and what other accounts suffer from it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use tokio::time::sleep;
use tokio_postgres::Client;
use uuid::Uuid;

use crate::figures::{Runs, quantile};
use crate::load::{self, Producers};
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::usage;

/// Longer than either loop takes.
const SECONDS: f64 = 30.0;

#[derive(Clone, Copy)]
enum Tool {
    Cancel,
    Replay(Uuid),
}

impl Tool {
    /// Calls it to the end. Gives how many deliveries that was, and each call's milliseconds.
    async fn run(self, client: &Client) -> Result<(usize, Vec<f64>)> {
        let (mut total, mut calls, mut since) = (0, Vec::new(), None::<Timestamp>);
        loop {
            let began = Instant::now();
            let (count, is_done): (i32, bool) = match self {
                Self::Cancel => {
                    let sql = "select hookpost.cancel_deliveries(account => 'busy0')::integer";
                    let count = client.query_one(sql, &[]).await?.get(0);
                    (count, count == 0)
                }
                Self::Replay(webhook) => {
                    let sql = "select * from hookpost.replay($1, $2)";
                    let row = client.query_one(sql, &[&webhook, &since]).await?;
                    since = row.get("next_since");
                    (row.get("queued"), since.is_none())
                }
            };
            calls.push(began.elapsed().as_secs_f64() * 1000.0);
            total += count as usize;
            if is_done {
                return Ok((total, calls));
            }
        }
    }
}

#[derive(Default)]
struct Figures {
    took: Runs,
    longest_call: Runs,
    memory: Runs,
    longest_wait: Runs,
}

impl Figures {
    async fn add(&mut self, system: &System<'_>, tool: Tool, expected: usize) -> Result<()> {
        let stage = system.stage;
        stage.settle().await?;
        let client = system.connect().await?;
        let pid: i32 = client
            .query_one("select pg_backend_pid()", &[])
            .await?
            .get(0);
        let producers = Producers {
            per_second: Some(8.0),
            ..Producers::new(system, 1)
        };
        let mut most_memory = 0.0;
        let watched = async {
            tokio::select! {
                done = tool.run(&client) => done,
                failed = watch_memory(pid as u32, &mut most_memory) => failed,
            }
        };
        let ((total, calls), _) =
            tokio::try_join!(watched, producers.run(system, stage.args.seconds(SECONDS)))?;
        ensure!(
            total == expected,
            "it took {total} of {expected} deliveries"
        );

        let waits = stage
            .receiver
            .latencies_ms(producers.committed.get())
            .await?;
        self.took.push(calls.iter().sum::<f64>() / 1000.0);
        self.longest_call.push(quantile(&calls, 1.0));
        self.memory.push(most_memory);
        self.longest_wait.push(quantile(&waits, 1.0));
        Ok(())
    }

    fn print(&self, name: &str) {
        self.took.print(name, "s");
        self.longest_call.print("  its longest call", "ms");
        self.memory.print("  its session's own memory", "MiB");
        self.longest_wait
            .print("  other accounts' longest wait", "ms");
    }
}

/// Ends only with an error.
async fn watch_memory<T>(pid: u32, most: &mut f64) -> Result<T> {
    loop {
        *most = most.max(usage::private_mebibytes(pid)?);
        sleep(Duration::from_millis(10)).await;
    }
}

/// The busy account's receiver hangs, so all its deliveries are pending. They are then replayed to a
/// new webhook, which answers at once.
pub async fn cancel_and_replay(stage: &Stage) -> Result<()> {
    let events = stage.args.count(200_000);
    let [mut cancelling, mut replaying]: [Figures; 2] = Default::default();
    for _ in 0..stage.args.runs {
        let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
        system.add_webhooks("busy", 1, 1, "/hang").await?;
        load::one_commit(&system, "busy0", events).await?;
        let _worker = system.start_worker().await?;
        cancelling.add(&system, Tool::Cancel, events).await?;

        let url = format!("{}/hooks", stage.receiver.other_origin);
        let create = "select id from hookpost.create_webhook('busy0', $1)";
        let webhook = system.client.query_one(create, &[&url]).await?.get(0);
        replaying
            .add(&system, Tool::Replay(webhook), events)
            .await?;
    }
    cancelling.print(&format!("cancelling {events} deliveries"));
    replaying.print(&format!("replaying {events} events"));
    Ok(())
}
