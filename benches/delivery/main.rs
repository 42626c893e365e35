//! Hookpost beside a job queue with a hand-written sender, and beside its own HTTP client alone.
//! docs/performance.md has the method. Linux only: CPU time and memory are read from /proc.

mod ceiling;
mod chart;
mod drain;
mod figures;
mod footprint;
mod latency;
mod load;
mod receiver;
mod soak;
mod stage;
mod system;
mod throughput;
mod usage;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::stage::Stage;

#[derive(Parser)]
pub struct Args {
    /// What to measure [default: everything]
    work: Vec<Work>,
    /// How often to repeat each measurement
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Multiplies every size and duration
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Measure Hookpost alone, without the peer
    #[arg(long)]
    no_peer: bool,
    /// The peer's worker options as JSON, in place of the best that were found
    #[arg(long)]
    peer_options: Option<String>,
    /// Print the costliest statements of each run. Counting them slows the database
    #[arg(long)]
    profile: bool,
    /// SQL to run after `migrate`, to try a change without a rebuild
    #[arg(long)]
    patch: Option<PathBuf>,
    /// Where to write the chart of `drain` and `end-to-end`
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    Drain,
    EndToEnd,
    Latency,
    Emit,
    Fairness,
    ManyWebhooks,
    Retries,
    Log,
    OneWebhook,
    ThreeWorkers,
    Memory,
    Idle,
    Soak,
    SoakWithSnapshot,
}

impl Args {
    fn count(&self, full: usize) -> usize {
        (full as f64 * self.scale).ceil() as usize
    }

    fn seconds(&self, full: f64) -> Duration {
        Duration::from_secs_f64((full * self.scale).max(0.5))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args = Args::parse();
    let chosen = match args.work.as_slice() {
        [] => Work::value_variants().to_vec(),
        named => named.to_vec(),
    };
    let mut stage = Stage::start(args).await?;
    for work in chosen {
        let stage = &mut stage;
        let [stolen_before, all_before] = usage::stolen_and_all_ticks()?;
        match work {
            Work::Drain => drain::beside_peer_and_ceiling(stage).await,
            Work::EndToEnd => throughput::end_to_end(stage).await,
            Work::Latency => latency::beside_peer(stage).await,
            Work::Emit => throughput::emit_beside_outbox(stage).await,
            Work::Fairness => latency::beside_hanging_webhooks(stage).await,
            Work::ManyWebhooks => drain::many_webhooks(stage).await,
            Work::Retries => drain::beside_retries(stage).await,
            Work::Log => drain::beside_long_log(stage).await,
            Work::OneWebhook => drain::one_webhook(stage).await,
            Work::ThreeWorkers => drain::three_workers(stage).await,
            Work::Memory => footprint::memory(stage).await,
            Work::Idle => footprint::idle(stage).await,
            Work::Soak => soak::run(stage, false).await,
            Work::SoakWithSnapshot => soak::run(stage, true).await,
        }?;
        let [stolen, all] = usage::stolen_and_all_ticks()?;
        let share = (stolen - stolen_before) / (all - all_before) * 100.0;
        println!("  meanwhile the host withheld {share:.0}% of the CPU time");
        if let (Some(path), Work::Drain | Work::EndToEnd) = (&stage.args.chart, work) {
            std::fs::write(path, chart::svg(&stage.bars))?;
        }
    }
    Ok(())
}
