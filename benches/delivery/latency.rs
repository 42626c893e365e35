//! The time from just before an emit to its arrival, at 100 events a second.

use anyhow::Result;

use crate::figures::{Runs, quantile};
use crate::load::{self, Producers};
use crate::stage::Stage;
use crate::system::{Kind, System};

/// Longer than the request timeout, so that a wave of timeouts falls within it.
const SECONDS: f64 = 12.0;

#[derive(Default)]
struct Latencies {
    p50: Runs,
    p99: Runs,
    /// The longest wait while warming up, when a backlog may still be untaken.
    first: Runs,
}

impl Latencies {
    async fn add(&mut self, system: &System<'_>, accounts: usize) -> Result<()> {
        let stage = system.stage;
        stage.settle().await?;
        let _worker = system.start_worker().await?;
        let producers = Producers {
            accounts,
            per_second: Some(100.0),
            ..Producers::new(system, 2)
        };
        let measure = async |seconds| {
            producers.run(system, stage.args.seconds(seconds)).await?;
            stage.receiver.wait_for(producers.committed.get()).await?;
            anyhow::Ok(stage.receiver.take_latencies_ms())
        };
        // The first part warms up connections, plans and Node's compiler.
        self.first.push(quantile(&measure(3.0).await?, 1.0));
        let latencies = measure(SECONDS).await?;
        self.p50.push(quantile(&latencies, 0.5));
        self.p99.push(quantile(&latencies, 0.99));
        stage.print_profile(producers.committed.get()).await
    }

    fn print(&self, name: &str) {
        self.p50.print(&format!("{name}, p50"), "ms");
        self.p99.print(&format!("{name}, p99"), "ms");
    }
}

pub async fn beside_peer(stage: &mut Stage) -> Result<()> {
    let mut latencies: [Latencies; 2] = Default::default();
    for _ in 0..stage.args.runs {
        for (&kind, latencies) in Kind::compared(stage).iter().zip(&mut latencies) {
            latencies
                .add(&System::usual(stage, kind, "/timed").await?, 100)
                .await?;
        }
    }
    let [own, peer] = latencies;
    own.print("latency: Hookpost");
    peer.print("latency: graphile-worker");
    own.p50
        .print_ratio("  Hookpost / graphile-worker, p50", &peer.p50);
    own.p99
        .print_ratio("  Hookpost / graphile-worker, p99", &peer.p99);
    Ok(())
}

pub async fn beside_hanging_webhooks(stage: &mut Stage) -> Result<()> {
    let (mut alone, mut beside) = (Latencies::default(), Latencies::default());
    for _ in 0..stage.args.runs {
        alone
            .add(&System::usual(stage, Kind::Hookpost, "/timed").await?, 1)
            .await?;
        let system = System::usual(stage, Kind::Hookpost, "/timed").await?;
        system.add_webhooks("hanging", 40, 1, "/hang").await?;
        load::backlog(&system, "hanging", 40, stage.args.count(100_000)).await?;
        beside.add(&system, 1).await?;
    }
    alone.print("one webhook alone");
    beside.print("beside 40 hanging ones");
    beside.p99.print_ratio("  beside / alone, p99", &alone.p99);
    beside
        .first
        .print("  longest wait while their backlog is taken in", "ms");
    Ok(())
}
