//! What one account suffers from the others: their hanging receivers and their imports.

use std::time::Instant;

use anyhow::Result;

use crate::compared::Compared;
use crate::figures::{Runs, quantile};
use crate::latency::{Latencies, waits_ms};
use crate::load;
use crate::stage::Stage;
use crate::system::{Kind, System};

/// Longer than the request timeout, so that a wave of timeouts falls within it.
const SECONDS: f64 = 12.0;

pub async fn few_hanging(stage: &Stage) -> Result<()> {
    let latencies = Compared::run(stage, &[], async |kind, latencies: &mut Latencies| {
        let system = System::usual(stage, kind, "/timed").await?;
        system.add_webhooks("hanging", 40, 1, "/hang").await?;
        load::backlog(&system, "hanging", 40, stage.args.count(10_000)).await?;
        latencies.add(&system, 1, SECONDS).await
    })
    .await?;
    Latencies::print(&latencies, "beside 40 hanging webhooks");
    Ok(())
}

/// The healthy webhook has answered before the others begin to hang.
pub async fn many_hanging(stage: &Stage) -> Result<()> {
    let hanging = stage.args.count(5000);
    let [mut alone, mut beside, mut longest_wait]: [Runs; 3] = Default::default();
    for _ in 0..stage.args.runs {
        let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
        system.add_webhooks("hanging", hanging, 1, "/hang").await?;
        let _worker = system.start_worker().await?;
        // Opens the connections, which both timed drains then find.
        burst_rate(&system, 500).await?;
        alone.push(burst_rate(&system, 10_000).await?);
        stage.settle().await?;
        let (_, waits) = tokio::try_join!(
            load::backlog(&system, "hanging", hanging, hanging * 4),
            waits_ms(&system, 1, SECONDS)
        )?;
        longest_wait.push(quantile(&waits, 1.0));
        beside.push(burst_rate(&system, 10_000).await?);
    }
    let name = format!("one webhook beside {hanging} hanging ones");
    longest_wait.print(&format!("{name}: longest wait"), "ms");
    beside.print(&format!("{name}: drain"), "/s");
    alone.print("one webhook alone: drain", "/s");
    beside.print_ratio("  beside / alone", &alone);
    Ok(())
}

/// Deliveries a second, from the commit of one account's events to the last arrival.
async fn burst_rate(system: &System<'_>, events: usize) -> Result<f64> {
    let stage = system.stage;
    let total = stage.args.count(events);
    stage.settle().await?;
    load::one_commit(system, "account0", total).await?;
    let began = Instant::now();
    let took = stage.receiver.wait_for(total).await?.max(began) - began;
    stage.print_profile(total).await?;
    Ok(total as f64 / took.as_secs_f64())
}

/// Once each, since an import takes far longer than the wait that follows it.
pub async fn after_import(stage: &Stage) -> Result<()> {
    let commits = stage.args.count(300_000);
    println!("another account's event just after an import of {commits} commits");
    for (name, runs_throughout) in [
        ("  the worker runs throughout", true),
        (
            "  the worker starts after the event, and that counts",
            false,
        ),
    ] {
        let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
        system.add_webhooks("importer", 1, 1, "/hooks").await?;
        stage.settle().await?;
        let mut worker = None;
        if runs_throughout {
            worker = Some(system.start_worker().await?);
        }
        load::commit_each(&system, "importer0", commits).await?;
        load::one_commit(&system, "account0", 1).await?;
        let _worker = match worker {
            Some(worker) => worker,
            None => system.start_worker().await?,
        };
        Runs::once(stage.receiver.latencies_ms(1).await?[0]).print(name, "ms");
    }
    Ok(())
}
