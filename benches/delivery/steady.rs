//! Steady load: what a delivery costs when events trickle in and receivers take their time.

use std::time::Duration;

use anyhow::Result;

use crate::compared::Compared;
use crate::figures::{Runs, quantile};
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, PEER_OPTIONS_FOR_STEADY, System};
use crate::usage;

const OTHERS: [Kind; 2] = [Kind::OtherBuild, Kind::Peer];

#[derive(Default)]
struct Costs {
    database_cpu: Runs,
    sender_cpu: Runs,
    p50: Runs,
    p99: Runs,
}

pub async fn beside_others(stage: &Stage) -> Result<()> {
    for per_second in [100.0, 500.0] {
        let measure = async |kind, costs: &mut Costs| costs.add(stage, kind, per_second).await;
        let costs = Compared::run(stage, &OTHERS, measure).await?;
        let name = |figure| format!("{per_second} a second, {figure}");
        costs.print(&name("database CPU"), "µs", |costs| &costs.database_cpu);
        costs.print(&name("sender's CPU"), "µs", |costs| &costs.sender_cpu);
        costs.print(&name("wait p50"), "ms", |costs| &costs.p50);
        costs.print(&name("wait p99"), "ms", |costs| &costs.p99);
    }
    Ok(())
}

impl Costs {
    async fn add(&mut self, stage: &Stage, kind: Kind, per_second: f64) -> Result<()> {
        let system = install(stage, kind).await?;
        let worker = system.start_worker().await?;
        // Warms up connections, plans and Node's compiler.
        waits_ms(&system, per_second, 3.0).await?;
        stage.settle().await?;
        let database_before = stage.postgres_cpu_seconds()?;
        let sender_before = usage::cpu_seconds(worker.pid()?)?;

        let waits = waits_ms(&system, per_second, 10.0).await?;

        let each = |seconds: f64| seconds * 1e6 / waits.len() as f64;
        self.database_cpu
            .push(each(stage.postgres_cpu_seconds()? - database_before));
        self.sender_cpu
            .push(each(usage::cpu_seconds(worker.pid()?)? - sender_before));
        self.p50.push(quantile(&waits, 0.5));
        self.p99.push(quantile(&waits, 0.99));
        stage.print_profile(waits.len()).await
    }
}

/// Events that come far apart, to a webhook that still has its connection.
pub async fn lone_events(stage: &Stage) -> Result<()> {
    let waits = Compared::run(stage, &OTHERS, async |kind, p50: &mut Runs| {
        let system = install(stage, kind).await?;
        let _worker = system.start_worker().await?;
        waits_ms(&system, 100.0, 2.0).await?;
        tokio::time::sleep(Duration::from_secs(1)).await;
        // No multiple of the time between an idle worker's polls.
        p50.push(quantile(&waits_ms(&system, 1.7, 12.0).await?, 0.5));
        Ok(())
    })
    .await?;
    waits.print("a lone event, wait p50", "ms", |p50| p50);
    Ok(())
}

async fn install(stage: &Stage, kind: Kind) -> Result<System<'_>> {
    let mut system = System::usual(stage, kind, "/timed/100").await?;
    system.peer_options = PEER_OPTIONS_FOR_STEADY;
    Ok(system)
}

/// Emits for so long, and gives each event's wait once all results are recorded.
pub async fn waits_ms(system: &System<'_>, per_second: f64, seconds: f64) -> Result<Vec<f64>> {
    let Stage { receiver, args, .. } = system.stage;
    let producers = Producers {
        per_second: Some(per_second),
        ..Producers::new(system, 2)
    };
    receiver.reset();
    producers.run(system, args.seconds(seconds)).await?;
    system.check_sent_once(producers.committed.get()).await?;
    Ok(receiver.take_latencies_ms())
}
