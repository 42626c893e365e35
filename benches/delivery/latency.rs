//! The time from just before an emit to its arrival, at 100 events a second.

use anyhow::Result;

use crate::compared::Compared;
use crate::figures::{Runs, quantile};
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::System;

#[derive(Default)]
pub struct Latencies {
    p50: Runs,
    p99: Runs,
}

impl Latencies {
    pub async fn add(&mut self, system: &System<'_>, accounts: usize, seconds: f64) -> Result<()> {
        system.stage.settle().await?;
        let _worker = system.start_worker().await?;
        // Warms up connections, plans and Node's compiler.
        waits_ms(system, accounts, 2.0).await?;
        let waits = waits_ms(system, accounts, seconds).await?;
        self.p50.push(quantile(&waits, 0.5));
        self.p99.push(quantile(&waits, 0.99));
        system.stage.print_profile(waits.len()).await
    }

    pub fn print(compared: &Compared<Self>, name: &str) {
        compared.print(&format!("{name}, p50"), "ms", |latencies| &latencies.p50);
        compared.print(&format!("{name}, p99"), "ms", |latencies| &latencies.p99);
    }
}

/// Emits for so long to the first `accounts`, and gives each event's wait.
pub async fn waits_ms(system: &System<'_>, accounts: usize, seconds: f64) -> Result<Vec<f64>> {
    let Stage { receiver, args, .. } = system.stage;
    let producers = Producers {
        accounts,
        per_second: Some(100.0),
        ..Producers::new(system, 2)
    };
    receiver.reset();
    producers.run(system, args.seconds(seconds)).await?;
    receiver.wait_for(producers.committed.get()).await?;
    Ok(receiver.take_latencies_ms())
}
