//! Draining a backlog: beside the others, under harder conditions, and with more workers.

use std::time::Instant;

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::chart::Bar;
use crate::compared::Compared;
use crate::figures::Runs;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::{load, usage};

/// A backlog, the accounts that it is spread over, and how many workers drain it.
#[derive(Clone, Copy)]
pub struct Task {
    pub events: usize,
    pub accounts: usize,
    pub workers: usize,
}

pub const USUAL: Task = Task {
    events: 60_000,
    accounts: 100,
    workers: 1,
};

/// A database that is filled once for all runs, since that takes longer than they do.
const PREPARED: &str = "prepared";

#[derive(Default)]
pub struct Drains {
    per_second: Runs,
    database_cpu: Runs,
    worker_cpu: Runs,
    pub peak_memory: Runs,
    disk: Runs,
}

impl Drains {
    /// Emits a backlog, then starts the workers and times them until the last arrival.
    pub async fn add(&mut self, system: &System<'_>, task: Task) -> Result<()> {
        let stage = system.stage;
        let total = stage.args.count(task.events);
        load::backlog(system, "account", task.accounts, total).await?;
        system.client.batch_execute("vacuum analyze").await?;
        stage.settle().await?;
        let cpu_before = stage.postgres_cpu_seconds()?;
        let workers = try_join_all((0..task.workers).map(|_| system.start_worker())).await?;
        let began = Instant::now();
        let took = stage.receiver.wait_for(total).await?.max(began) - began;
        let each = |seconds: f64| seconds * 1e6 / total as f64;
        self.per_second.push(total as f64 / took.as_secs_f64());
        self.database_cpu
            .push(each(stage.postgres_cpu_seconds()? - cpu_before));
        let worker_cpu = workers
            .iter()
            .map(|worker| usage::cpu_seconds(worker.pid()?));
        self.worker_cpu.push(each(worker_cpu.sum::<Result<_>>()?));
        self.peak_memory
            .push(usage::peak_mebibytes(workers[0].pid()?)?);
        system.check_sent_once(total).await?;
        stage.print_profile(total).await
    }

    /// Prints these runs, and their ratio to the runs of `base` that were made next to them.
    pub fn print_beside(&self, name: &str, base_name: &str, base: &Self) {
        for (name, drains) in [(base_name, base), (name, self)] {
            drains.per_second.print(&format!("drain: {name}"), "/s");
            drains.database_cpu.print("  database CPU a delivery", "µs");
            drains.worker_cpu.print("  worker CPU a delivery", "µs");
        }
        self.per_second
            .print_ratio(&format!("  / {base_name}"), &base.per_second);
    }
}

pub async fn beside_others(stage: &mut Stage) -> Result<()> {
    let mut drains = Compared::with(stage, &[Kind::OtherBuild, Kind::Peer]);
    let total = stage.args.count(USUAL.events);
    for _ in 0..stage.args.runs {
        drains
            .run_once(async |kind, drains: &mut Drains| {
                let system = System::usual(stage, kind, "/hooks").await?;
                drains.add(&system, USUAL).await?;
                if kind != Kind::Peer {
                    drains
                        .disk
                        .push(system.bytes_on_disk().await? / total as f64);
                }
                Ok(())
            })
            .await?;
    }
    drains.print("drain", "/s", |drains| &drains.per_second);
    drains.print("database CPU a delivery", "µs", |drains| {
        &drains.database_cpu
    });
    drains.print("worker CPU a delivery", "µs", |drains| &drains.worker_cpu);
    drains.print("worker's peak memory", "MiB", |drains| &drains.peak_memory);
    drains.print(
        "on disk a delivery and its event, before vacuum",
        "bytes",
        |drains| &drains.disk,
    );

    let bar = |system, rates| Bar::new("Draining a backlog", system, rates);
    stage.bars.extend(
        drains
            .iter()
            .map(|(kind, drains)| bar(kind.name(), &drains.per_second)),
    );
    Ok(())
}

/// The backlog is spread over as many of them as it has events.
pub async fn many_webhooks(stage: &Stage) -> Result<()> {
    let accounts = stage.args.count(100_000);
    let system = System::install_in(stage, Kind::Hookpost, PREPARED).await?;
    system
        .add_webhooks("account", accounts, 1, "/hooks")
        .await?;
    beside_base(
        system,
        Task { accounts, ..USUAL },
        &format!("{accounts} webhooks"),
    )
    .await
}

pub async fn beside_retries(stage: &Stage) -> Result<()> {
    beside_history(stage, 1_000_000, "pending", "retries due later").await
}

pub async fn beside_long_log(stage: &Stage) -> Result<()> {
    beside_history(stage, 2_000_000, "succeeded", "deliveries in the log").await
}

async fn beside_history(stage: &Stage, count: usize, status: &str, name: &str) -> Result<()> {
    let count = stage.args.count(count);
    let system = System::install_in(stage, Kind::Hookpost, PREPARED).await?;
    system
        .add_webhooks("account", USUAL.accounts, 1, "/hooks")
        .await?;
    load::history(&system, count, status).await?;
    beside_base(system, USUAL, &format!("{count} {name}")).await
}

/// Takes turns between the prepared database and a fresh one.
async fn beside_base(prepared: System<'_>, task: Task, name: &str) -> Result<()> {
    let stage = prepared.stage;
    let (mut base, mut drains) = (Drains::default(), Drains::default());
    for _ in 0..stage.args.runs {
        // First, since it vacuums: autovacuum would do that during the base run.
        drains.add(&prepared, task).await?;
        let fresh = System::usual(stage, Kind::Hookpost, "/hooks").await?;
        base.add(&fresh, USUAL).await?;
    }
    drains.print_beside(name, "the base rate", &base);
    stage.drop_database(PREPARED).await
}

pub async fn three_workers(stage: &Stage) -> Result<()> {
    let [one, three] = in_turn(
        stage,
        "/hooks",
        &[],
        [
            USUAL,
            Task {
                workers: 3,
                ..USUAL
            },
        ],
    )
    .await?;
    three.print_beside("three workers, no duplicates", "one worker", &one);
    Ok(())
}

/// Slots are the limit here, and not the CPU. Each worker has the same share of the work.
pub async fn four_workers(stage: &Stage) -> Result<()> {
    let tasks = [1, 4].map(|workers| Task {
        workers,
        events: 2500 * workers,
        ..USUAL
    });
    let [one, four] = in_turn(stage, "/hooks/100", &["--concurrency", "64"], tasks).await?;
    four.print_beside(
        "four workers of 64 slots, answers in 100 ms",
        "one such worker",
        &one,
    );
    Ok(())
}

async fn in_turn(
    stage: &Stage,
    path: &str,
    worker_flags: &[&str],
    tasks: [Task; 2],
) -> Result<[Drains; 2]> {
    let mut drains: [Drains; 2] = Default::default();
    for _ in 0..stage.args.runs {
        for (task, drains) in tasks.into_iter().zip(&mut drains) {
            let mut system = System::usual(stage, Kind::Hookpost, path).await?;
            system.worker_flags = worker_flags.iter().map(|&flag| flag.into()).collect();
            drains.add(&system, task).await?;
        }
    }
    Ok(drains)
}
