//! Draining a backlog: beside the peer and the ceiling, and under harder conditions.

use std::time::Instant;

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::chart::Bar;
use crate::figures::Runs;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::{ceiling, load, usage};

const BACKLOG: usize = 200_000;

#[derive(Clone, Default)]
struct Drains {
    per_second: Runs,
    database_cpu: Runs,
    worker_cpu: Runs,
    peak_memory: Runs,
}

impl Drains {
    /// Emits a backlog, then starts the workers and times them until the last arrival.
    async fn add(&mut self, system: &System<'_>, accounts: usize, workers: usize) -> Result<()> {
        let stage = system.stage;
        let total = stage.args.count(BACKLOG);
        load::backlog(system, "account", accounts, total).await?;
        system.client.batch_execute("vacuum analyze").await?;
        stage.settle().await?;
        let cpu_before = stage.postgres_cpu_seconds()?;
        let workers = try_join_all((0..workers).map(|_| system.start_worker())).await?;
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

    fn print(&self, name: &str) {
        self.per_second.print(name, "/s");
        self.database_cpu.print("  database CPU a delivery", "µs");
        self.worker_cpu.print("  worker CPU a delivery", "µs");
        self.peak_memory.print("  worker's peak memory", "MiB");
    }

    async fn print_beside_base(&self, stage: &mut Stage, name: &str) -> Result<()> {
        if stage.base_drain.is_none() {
            let mut base = Self::default();
            for _ in 0..stage.args.runs {
                base.add(
                    &System::usual(stage, Kind::Hookpost, "/hooks").await?,
                    100,
                    1,
                )
                .await?;
            }
            base.print("drain: Hookpost");
            stage.base_drain = Some(base.per_second);
        }
        self.print(&format!("drain: {name}"));
        if let Some(base) = &stage.base_drain {
            self.per_second.print_ratio("  / the base rate", base);
        }
        Ok(())
    }
}

pub async fn beside_peer_and_ceiling(stage: &mut Stage) -> Result<()> {
    let mut drains: [Drains; 2] = Default::default();
    let (mut ceilings, mut disk) = (Runs::default(), Runs::default());
    let total = stage.args.count(BACKLOG);
    for _ in 0..stage.args.runs {
        ceilings.push(ceiling::measure(stage, total).await?);
        for (&kind, drains) in Kind::compared(stage).iter().zip(&mut drains) {
            let system = System::usual(stage, kind, "/hooks").await?;
            drains.add(&system, 100, 1).await?;
            if kind == Kind::Hookpost {
                disk.push(system.bytes_on_disk().await? / total as f64);
            }
        }
    }
    let [own, peer] = drains;
    own.print("drain: Hookpost");
    disk.print(
        "  on disk a delivery, with its event, before any vacuum",
        "bytes",
    );
    peer.print("drain: graphile-worker");
    ceilings.print("drain: ceiling", "/s");
    own.per_second
        .print_ratio("drain: Hookpost / graphile-worker", &peer.per_second);
    own.per_second
        .print_ratio("drain: Hookpost / ceiling", &ceilings);
    for (system, runs) in [
        ("No database", &ceilings),
        (Kind::Hookpost.name(), &own.per_second),
        (Kind::Peer.name(), &peer.per_second),
    ] {
        let (work, per_second) = ("Draining a backlog".into(), runs.median());
        stage.bars.push(Bar {
            work,
            system,
            per_second,
        });
    }
    stage.base_drain = Some(own.per_second);
    Ok(())
}

/// The backlog is spread over all of them.
pub async fn many_webhooks(stage: &mut Stage) -> Result<()> {
    let webhooks = stage.args.count(100_000);
    let system = System::install(stage, Kind::Hookpost).await?;
    system
        .add_webhooks("account", webhooks, 1, "/hooks")
        .await?;
    let drains = repeatedly(&system, webhooks).await?;
    drains
        .print_beside_base(stage, &format!("{webhooks} webhooks"))
        .await
}

pub async fn beside_retries(stage: &mut Stage) -> Result<()> {
    beside_history(stage, 1_000_000, "pending", "retries due later").await
}

pub async fn beside_long_log(stage: &mut Stage) -> Result<()> {
    beside_history(stage, 2_000_000, "succeeded", "deliveries in the log").await
}

async fn beside_history(stage: &mut Stage, count: usize, status: &str, name: &str) -> Result<()> {
    let count = stage.args.count(count).to_string();
    let system = System::usual(stage, Kind::Hookpost, "/hooks").await?;
    let settings =
        "select set_config('bench.count', $1, false), set_config('bench.status', $2, false),
                           set_config('bench.data', $3, false)";
    system
        .client
        .execute(settings, &[&count, &status, &load::data()])
        .await?;
    system
        .client
        .batch_execute(include_str!("history.sql"))
        .await?;
    let drains = repeatedly(&system, 100).await?;
    drains
        .print_beside_base(stage, &format!("{count} {name}"))
        .await
}

/// In one database, since filling it takes longer than the runs.
async fn repeatedly(system: &System<'_>, accounts: usize) -> Result<Drains> {
    let mut drains = Drains::default();
    for _ in 0..system.stage.args.runs {
        drains.add(system, accounts, 1).await?;
    }
    Ok(drains)
}

pub async fn one_webhook(stage: &mut Stage) -> Result<()> {
    let mut drains = Drains::default();
    for _ in 0..stage.args.runs {
        let system = System::usual(stage, Kind::Hookpost, "/hooks").await?;
        let raise = r#"select hookpost.update_webhook(id, '{"max_in_flight": 1024}') from hookpost.webhooks"#;
        system.client.batch_execute(raise).await?;
        drains.add(&system, 1, 1).await?;
    }
    drains.print_beside_base(stage, "one webhook").await
}

pub async fn three_workers(stage: &mut Stage) -> Result<()> {
    for (name, flags) in [
        ("three workers, no duplicates", &[][..]),
        ("three with one worker's slots", &["--concurrency", "341"]),
    ] {
        let mut drains = Drains::default();
        for _ in 0..stage.args.runs {
            let mut system = System::usual(stage, Kind::Hookpost, "/hooks").await?;
            system.worker_flags = flags;
            drains.add(&system, 100, 3).await?;
        }
        drains.print_beside_base(stage, name).await?;
    }
    Ok(())
}
