//! Hookpost beside a job queue with a hand-written sender.
//! docs/internals/performance.md has the method. Linux only: CPU time and memory are read from /proc.

mod args;
mod batches;
mod chart;
mod citus;
mod compared;
mod drain;
mod encryption;
mod figures;
mod filters;
mod footprint;
mod incident;
mod latency;
mod load;
mod neighbours;
mod options;
mod outbox;
mod receiver;
mod soak;
mod stage;
mod steady;
mod system;
mod throughput;
mod troublemakers;
mod usage;

use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::args::{Args, Work};
use crate::stage::Stage;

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
        let began = Instant::now();
        let [stolen_before, all_before] = usage::stolen_and_all_ticks()?;
        match work {
            Work::Steady => steady::beside_others(stage).await,
            Work::Lone => steady::lone_events(stage).await,
            Work::Drain => drain::beside_others(stage).await,
            Work::EndToEnd => throughput::end_to_end(stage).await,
            Work::Emit => throughput::emit_beside_insert(stage).await,
            Work::Filters => filters::beside_none(stage).await,
            Work::Outbox => outbox::on_a_second_server(stage).await,
            Work::OutboxSize => outbox::sizes(stage).await,
            Work::Citus => citus::beside_plain_writes(stage).await,
            Work::Troublemakers => troublemakers::longest_waits(stage).await,
            Work::FewHanging => neighbours::few_hanging(stage).await,
            Work::ManyHanging => neighbours::many_hanging(stage).await,
            Work::Import => neighbours::after_import(stage).await,
            Work::Incident => incident::cancel_and_replay(stage).await,
            Work::ManyWebhooks => drain::many_webhooks(stage).await,
            Work::Encryption => encryption::beside_clear(stage).await,
            Work::Retries => drain::beside_retries(stage).await,
            Work::Log => drain::beside_long_log(stage).await,
            Work::Options => options::beside_plain(stage).await,
            Work::Batches => batches::beside_single(stage).await,
            Work::ThreeWorkers => drain::three_workers(stage).await,
            Work::FourWorkers => drain::four_workers(stage).await,
            Work::Memory => footprint::memory(stage).await,
            Work::Idle => footprint::idle(stage).await,
            Work::Soak => soak::run(stage, false).await,
            Work::SoakWithSnapshot => soak::run(stage, true).await,
        }?;
        let [stolen, all] = usage::stolen_and_all_ticks()?;
        let share = (stolen - stolen_before) / (all - all_before) * 100.0;
        let took = began.elapsed().as_secs();
        println!("  that took {took} s, and the host withheld {share:.0}% of the CPU time\n");
        if let (Some(path), Work::Drain | Work::EndToEnd) = (&stage.args.chart, work) {
            std::fs::write(path, chart::svg(&stage.bars))?;
        }
    }
    Ok(())
}
