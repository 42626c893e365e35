//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
pub struct Args {
    /// What to measure [default: everything]
    pub work: Vec<Work>,
    /// How often to repeat each measurement, but for import, outbox-size, memory, idle and the soaks
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    pub runs: u8,
    /// Multiplies every size and duration
    #[arg(long, default_value_t = 1.0)]
    pub scale: f64,
    /// The length of each soak
    #[arg(long, default_value_t = 1.0)]
    pub soak_minutes: f64,
    /// Another `hookpost` binary to run beside this one where the peer runs, and in emit
    #[arg(long, value_name = "PATH")]
    pub other_build: Option<PathBuf>,
    /// For citus: a superuser's URL of a coordinator. Hookpost's schemas in that database are dropped
    #[arg(long, value_name = "URL")]
    pub citus: Option<String>,
    /// Leave out the peer
    #[arg(long)]
    pub no_peer: bool,
    /// Print the costliest statements of each run. Counting them slows the database
    #[arg(long)]
    pub profile: bool,
    /// Where to write the chart of `drain` and `end-to-end`
    #[arg(long)]
    pub chart: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Work {
    Steady,
    Lone,
    Drain,
    EndToEnd,
    Emit,
    Filters,
    Outbox,
    OutboxSize,
    Citus,
    Troublemakers,
    FewHanging,
    ManyHanging,
    Import,
    Incident,
    ManyWebhooks,
    Encryption,
    Retries,
    Log,
    Options,
    Batches,
    ThreeWorkers,
    FourWorkers,
    Memory,
    Idle,
    Soak,
    SoakWithSnapshot,
}

impl Args {
    pub fn count(&self, full: usize) -> usize {
        (full as f64 * self.scale).ceil() as usize
    }

    pub fn seconds(&self, full: f64) -> Duration {
        Duration::from_secs_f64((full * self.scale).max(0.5))
    }
}
