//! Ten minutes at half the end-to-end rate, with a retention of one minute.

use anyhow::Result;
use tokio::time::sleep;

use crate::figures::quantile;
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::throughput::end_to_end_rate;

const MINUTES: u32 = 10;

pub async fn run(stage: &mut Stage, holds_snapshot: bool) -> Result<()> {
    let full_rate = match stage.end_to_end {
        Some(rate) => rate,
        None => end_to_end_rate(stage, Kind::Hookpost, 1).await?,
    };
    stage.end_to_end = Some(full_rate);
    let minute = stage.args.seconds(60.0);
    let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
    let retention = "update hookpost.settings set retention = $1 * interval '1 second'";
    system
        .client
        .execute(retention, &[&minute.as_secs_f64()])
        .await?;
    let holder = system.connect().await?;
    if holds_snapshot {
        holder
            .batch_execute("begin isolation level repeatable read; select")
            .await?;
    }
    stage.settle().await?;
    let _worker = system.start_worker().await?;
    let producers = Producers {
        per_second: Some(full_rate / 2.0),
        ..Producers::new(&system, 16)
    };
    println!(
        "soak at {:.0} a second, old snapshot held: {holds_snapshot}",
        full_rate / 2.0
    );
    println!("  minute  emitted/s  p50 ms  p99 ms  backlog  MiB on disk");
    let watch = async {
        let mut before = 0;
        for number in 1..=MINUTES {
            sleep(minute).await;
            let emitted = producers.committed.get();
            let backlog = emitted.saturating_sub(stage.receiver.count());
            let rate = (emitted - before) as f64 / minute.as_secs_f64();
            before = emitted;
            let latencies = stage.receiver.take_latencies_ms();
            let [p50, p99] = [0.5, 0.99].map(|q| quantile(&latencies, q));
            let size = system.bytes_on_disk().await? / 1048576.0;
            println!("  {number:>6} {rate:>10.0} {p50:>7.1} {p99:>7.1} {backlog:>8} {size:>12.0}");
        }
        Ok(())
    };
    tokio::try_join!(producers.run(&system, minute * MINUTES), watch)?;
    stage.receiver.wait_for(producers.committed.get()).await?;
    stage.print_profile(producers.committed.get()).await
}
