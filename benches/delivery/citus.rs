//! On the Citus that `--citus` names: what `emit` adds to a write to one shard, and how fast its outbox is emptied.

use anyhow::Result;
use hookpost::database::Target;

use crate::figures::{Runs, quantile};
use crate::load::Producers;
use crate::outbox::empty_a_full_one;
use crate::stage::Stage;
use crate::steady::waits_ms;
use crate::system::{Kind, System};
use crate::throughput::commit_rate;

const WRITE: &str = "insert into bench_changes values ($1, $2, $3::jsonb)";

pub async fn beside_plain_writes(stage: &Stage) -> Result<()> {
    let Some(url) = &stage.args.citus else {
        println!("citus needs --citus, and was left out");
        return Ok(());
    };
    let [mut plain, mut full, mut outbox, mut moved, mut p50, mut p99] =
        std::array::from_fn(|_| Runs::default());
    for _ in 0..stage.args.runs {
        clear(url).await?;
        let system = System::install_at(stage, Kind::Hookpost, url.clone()).await?;
        system.add_webhooks("account", 100, 1, "/hooks").await?;
        plain.push(rate(&system, "").await?);
        full.push(rate(&system, "perform hookpost.emit($1, $2, $3::jsonb);").await?);

        outbox.push(
            rate(
                &with_outbox(stage, url).await?,
                "perform hookpost.emit($1, $2, $3::jsonb);",
            )
            .await?,
        );
        moved.push(
            empty_a_full_one(&with_outbox(stage, url).await?, stage.args.count(50_000))
                .await?
                .0,
        );

        let system = with_outbox(stage, url).await?;
        let _worker = system.start_worker().await?;
        waits_ms(&system, 100.0, 3.0).await?;
        let waits = waits_ms(&system, 100.0, 10.0).await?;
        p50.push(quantile(&waits, 0.5));
        p99.push(quantile(&waits, 0.99));
    }
    plain.print("16 clients, a write to one shard", "/s");
    outbox.print_ratio("  with emit into an outbox / without", &plain);
    full.print_ratio("  with emit into a full installation / without", &plain);
    moved.print("moved out of a full outbox", "/s");
    p50.print("100 a second, wait p50", "ms");
    p99.print("100 a second, wait p99", "ms");
    Ok(())
}

async fn clear(url: &str) -> Result<()> {
    let client = Target::exactly(url)?.client().await?;
    for sql in [
        "drop schema if exists hookpost, hookpost_private, hookpost_outbox cascade",
        "drop table if exists bench_changes",
        "create table bench_changes (account text, event text, data jsonb)",
        "select create_distributed_table('bench_changes', 'account')",
    ] {
        client.batch_execute(sql).await?;
    }
    Ok(())
}

async fn with_outbox<'a>(stage: &'a Stage, url: &str) -> Result<System<'a>> {
    clear(url).await?;
    let mut system = System::usual(stage, Kind::Hookpost, "/timed/100").await?;
    system.add_outbox(url.to_owned()).await?;
    Ok(system)
}

/// Transactions a second that make the write, and then run `further`.
async fn rate(system: &System<'_>, further: &str) -> Result<f64> {
    let function = format!(
        "set citus.enable_ddl_propagation = off;
         create or replace function bench_change(text, text, text) returns void language plpgsql as $$ begin {WRITE}; {further} end $$"
    );
    system.connect().await?.batch_execute(&function).await?;
    let producers = Producers {
        statement: "select bench_change($1, $2, $3)".into(),
        ..Producers::new(system, 16)
    };
    commit_rate(system, producers).await
}
