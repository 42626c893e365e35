//! What a worker takes of memory when it has much to do, and of CPU when it has nothing.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use tokio::time::sleep;

use crate::figures::Runs;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::{batches, load, usage};

/// With a slow receiver, so that all the slots or bytes that busy webhooks may take are in use.
pub async fn memory(stage: &Stage) -> Result<()> {
    let system = System::usual(stage, Kind::Hookpost, "/hooks/500").await?;
    let total = stage.args.count(4000);
    load::backlog(&system, "account", 100, total).await?;
    let peak = peak_while_draining(&system, total).await?;
    Runs::once(peak).print("peak memory, 500-byte bodies", "MiB");

    let system = System::usual(stage, Kind::Hookpost, "/hooks/500").await?;
    let total = stage.args.count(300);
    let emit = format!(
        "select count(hookpost.emit('account' || n % 100, '{}', to_jsonb(repeat('x', 1048574))))
         from generate_series(1, {total}) n",
        load::EVENT_TYPE
    );
    system.client.batch_execute(&emit).await?;
    let peak = peak_while_draining(&system, total).await?;
    Runs::once(peak).print("peak memory, 1 MiB bodies", "MiB");

    let system = batches::changed(stage, "/hooks/5000", json!({"batch_size": 500})).await?;
    let total = stage.args.count(100_000);
    load::backlog(&system, "account", 100, total).await?;
    let peak = peak_while_draining(&system, total).await?;
    Runs::once(peak).print("peak memory, batches of 500", "MiB");
    Ok(())
}

async fn peak_while_draining(system: &System<'_>, total: usize) -> Result<f64> {
    system.stage.settle().await?;
    let worker = system.start_worker().await?;
    system.stage.receiver.wait_for(total).await?;
    usage::peak_mebibytes(worker.pid()?)
}

pub async fn idle(stage: &Stage) -> Result<()> {
    let system = System::usual(stage, Kind::Hookpost, "/hooks").await?;
    load::backlog(&system, "account", 100, 100).await?;
    stage.settle().await?;
    let worker = system.start_worker().await?;
    stage.receiver.wait_for(100).await?;
    sleep(stage.args.seconds(3.0)).await;
    let cpu = || anyhow::Ok(stage.postgres_cpu_seconds()? + usage::cpu_seconds(worker.pid()?)?);
    let (began, before) = (Instant::now(), cpu()?);
    sleep(stage.args.seconds(15.0)).await;
    let share = (cpu()? - before) / began.elapsed().as_secs_f64() * 100.0;
    Runs::once(share).print("idle: worker and database, of one core", "%");
    stage.print_profile(1000).await
}
