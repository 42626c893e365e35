//! Producers that commit as fast as they can.

use anyhow::Result;

use crate::chart::Bar;
use crate::figures::Runs;
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, PEER_OPTIONS_FOR_STREAM, System};

const SECONDS: f64 = 6.0;

pub async fn end_to_end(stage: &mut Stage) -> Result<()> {
    for fan_out in [1, 10] {
        let mut rates: [Runs; 2] = Default::default();
        for _ in 0..stage.args.runs {
            for (&kind, rates) in Kind::compared(stage).iter().zip(&mut rates) {
                rates.push(end_to_end_rate(stage, kind, fan_out).await?);
            }
        }
        let work = format!("End to end at fan-out {fan_out}");
        for (kind, rates) in Kind::compared(stage).iter().zip(&rates) {
            let (work, system, per_second) = (work.clone(), kind.name(), rates.median());
            rates.print(&format!("{work}: {system}"), "/s");
            stage.bars.push(Bar {
                work,
                system,
                per_second,
            });
        }
        rates[0].print_ratio("  Hookpost / graphile-worker", &rates[1]);
        stage.end_to_end.get_or_insert(rates[0].median());
    }
    Ok(())
}

/// Deliveries a second, from the first emit to the last arrival.
pub async fn end_to_end_rate(stage: &Stage, kind: Kind, fan_out: usize) -> Result<f64> {
    let mut system = System::install(stage, kind).await?;
    system.peer_options = PEER_OPTIONS_FOR_STREAM;
    let accounts = 100 / fan_out;
    system
        .add_webhooks("account", accounts, fan_out, "/hooks")
        .await?;
    let _worker = system.start_worker().await?;
    let measure = async |seconds| {
        stage.settle().await?;
        let producers = Producers {
            accounts,
            ..Producers::new(&system, 16)
        };
        let began = producers.run(&system, stage.args.seconds(seconds)).await?;
        let total = producers.committed.get() * fan_out;
        let ended = stage.receiver.wait_for(total).await?;
        system.check_sent_once(total).await?;
        stage.print_profile(total).await?;
        Ok(total as f64 / (ended - began).as_secs_f64())
    };
    // Warms up connections, plans and Node's compiler.
    measure(1.0).await?;
    measure(SECONDS).await
}

#[derive(Clone, Copy, PartialEq)]
enum Commit {
    Outbox,
    /// No webhook subscribes to the type, so the worker takes events in and sends nothing.
    EmitUnsubscribed,
    EmitWhileBusy,
}

pub async fn emit_beside_outbox(stage: &mut Stage) -> Result<()> {
    let mut rates: [Runs; 3] = Default::default();
    for _ in 0..stage.args.runs {
        let commits = [
            Commit::Outbox,
            Commit::EmitUnsubscribed,
            Commit::EmitWhileBusy,
        ];
        for (commit, rates) in commits.into_iter().zip(&mut rates) {
            rates.push(commit_rate(stage, commit).await?);
        }
    }
    let [outbox, unsubscribed, busy] = rates;
    outbox.print("32 clients: outbox INSERT", "/s");
    for (name, rates) in [("has nothing to send", unsubscribed), ("sends them", busy)] {
        rates.print(&format!("32 clients: emit, while a worker {name}"), "/s");
        rates.print_ratio("  / outbox", &outbox);
    }
    Ok(())
}

async fn commit_rate(stage: &Stage, commit: Commit) -> Result<f64> {
    let system = System::usual(stage, Kind::Hookpost, "/hooks").await?;
    let mut producers = Producers::new(&system, 32);
    match commit {
        Commit::Outbox => {
            let table = "create table outbox (
                id bigint generated always as identity primary key, account text not null,
                event text not null, data jsonb not null, created_at timestamptz not null default now())";
            system.client.batch_execute(table).await?;
            producers.statement =
                "insert into outbox (account, event, data) values ($1, $2, $3::jsonb)".into();
        }
        Commit::EmitUnsubscribed => producers.event_type = "project.created",
        Commit::EmitWhileBusy => {}
    }
    let _worker = system.start_worker().await?;
    stage.settle().await?;
    let began = producers.run(&system, stage.args.seconds(SECONDS)).await?;
    let rate = producers.committed.get() as f64 / began.elapsed().as_secs_f64();
    if commit == Commit::EmitWhileBusy {
        system.check_sent_once(producers.committed.get()).await?;
    }
    stage.print_profile(producers.committed.get()).await?;
    Ok(rate)
}
