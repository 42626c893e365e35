//! A steady stream at half the end-to-end rate, with a retention of a tenth of its length.

use anyhow::Result;
use tokio::time::sleep;

use crate::figures::{Runs, quantile};
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::throughput::end_to_end_rate;

const PERIODS: u32 = 10;

pub async fn run(stage: &mut Stage, holds_snapshot: bool) -> Result<()> {
    let full_rate = match stage.end_to_end {
        Some(rate) => rate,
        None => end_to_end_rate(stage, Kind::Hookpost, 1).await?,
    };
    stage.end_to_end = Some(full_rate);
    let name = match holds_snapshot {
        true => "soak under an old snapshot",
        false => "soak",
    };
    println!("{name} at {:.0} a second", full_rate / 2.0);
    let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
    let holder = system.connect().await?;
    if holds_snapshot {
        let hold = "begin isolation level repeatable read; select";
        holder.batch_execute(hold).await?;
    }
    soak(&system, full_rate / 2.0).await
}

/// Prints each period, and then the second half, by when the dead rows have piled up.
async fn soak(system: &System<'_>, per_second: f64) -> Result<()> {
    let stage = system.stage;
    let length = stage.args.soak_minutes * 60.0;
    let period = stage.args.seconds(length / f64::from(PERIODS));
    let retention =
        "update hookpost.settings set environment = 'test', retention = $1 * interval '1 second'";
    system
        .client
        .execute(retention, &[&period.as_secs_f64()])
        .await?;
    stage.settle().await?;
    let _worker = system.start_worker().await?;
    let producers = Producers {
        per_second: Some(per_second),
        ..Producers::new(system, 16)
    };
    println!("  second  emitted/s  p50 ms  p99 ms  backlog  MiB on disk");
    let (mut late_rates, mut late_waits) = (Runs::default(), Vec::new());
    let watch = async {
        let mut before = 0;
        for number in 1..=PERIODS {
            sleep(period).await;
            let emitted = producers.committed.get();
            let backlog = emitted.saturating_sub(stage.receiver.count());
            let rate = (emitted - before) as f64 / period.as_secs_f64();
            before = emitted;
            let waits = stage.receiver.take_latencies_ms();
            let [p50, p99] = [0.5, 0.99].map(|q| quantile(&waits, q));
            let size = system.bytes_on_disk().await? / 1048576.0;
            let second = (period * number).as_secs_f64();
            println!(
                "  {second:>6.0} {rate:>10.0} {p50:>7.1} {p99:>7.1} {backlog:>8} {size:>12.0}"
            );
            if number > PERIODS / 2 {
                late_rates.push(rate);
                late_waits.extend(waits);
            }
        }
        Ok(())
    };
    tokio::try_join!(producers.run(system, period * PERIODS), watch)?;
    stage.receiver.wait_for(producers.committed.get()).await?;
    // What was still waiting at the end has waited longest.
    late_waits.extend(stage.receiver.take_latencies_ms());
    let [p50, p99] = [0.5, 0.99].map(|q| Runs::once(quantile(&late_waits, q)));
    Runs::once(late_rates.median()).print("second half, emitted", "/s");
    p50.print("second half, p50", "ms");
    p99.print("second half, p99", "ms");
    stage.print_profile(producers.committed.get()).await
}
