//! Producers that commit as fast as they can.

use anyhow::Result;

use crate::chart::Bar;
use crate::compared::Compared;
use crate::figures::Runs;
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, PEER_OPTIONS_FOR_STREAM, System};

const SECONDS: f64 = 3.0;

pub async fn end_to_end(stage: &mut Stage) -> Result<()> {
    for fan_out in [1, 10] {
        let others = [Kind::OtherBuild, Kind::Peer];
        let rates = Compared::run(stage, &others, async |kind, rates: &mut Runs| {
            rates.push(end_to_end_rate(stage, kind, fan_out).await?);
            Ok(())
        })
        .await?;
        let work = format!("End to end at fan-out {fan_out}");
        rates.print(&work, "/s", |rates| rates);
        stage.bars.extend(
            rates
                .iter()
                .map(|(kind, rates)| Bar::new(&work, kind.name(), rates)),
        );
        stage.end_to_end.get_or_insert(rates.own().median());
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

/// With no worker running, so that only the application's cost shows.
pub async fn emit_beside_insert(stage: &Stage) -> Result<()> {
    let (mut plain, mut into_outbox) = (Runs::default(), Runs::default());
    let mut emits = [1, 10].map(|fan_out| (fan_out, Compared::with(stage, &[Kind::OtherBuild])));
    for _ in 0..stage.args.runs {
        plain.push(insert_rate(stage).await?);
        into_outbox.push(outbox_rate(stage).await?);
        for (fan_out, rates) in &mut emits {
            rates
                .run_once(async |kind, rates: &mut Runs| {
                    rates.push(emit_rate(stage, kind, *fan_out).await?);
                    Ok(())
                })
                .await?;
        }
    }
    plain.print("32 clients, plain INSERT", "/s");
    into_outbox.print("32 clients, emit into an outbox", "/s");
    into_outbox.print_ratio("  that / INSERT", &plain);
    for (fan_out, rates) in emits {
        rates.print(
            &format!("32 clients, emit alone at fan-out {fan_out}"),
            "/s",
            |rates| rates,
        );
        rates.own().print_ratio("  Hookpost / INSERT", &plain);
    }
    Ok(())
}

async fn emit_rate(stage: &Stage, kind: Kind, fan_out: usize) -> Result<f64> {
    let system = System::install(stage, kind).await?;
    let accounts = 100 / fan_out;
    system
        .add_webhooks("account", accounts, fan_out, "/hooks")
        .await?;
    let producers = Producers {
        accounts,
        ..Producers::new(&system, 32)
    };
    commit_rate(&system, producers).await
}

async fn outbox_rate(stage: &Stage) -> Result<f64> {
    let mut system = System::install(stage, Kind::Hookpost).await?;
    system
        .add_outbox(stage.fresh_database("application").await?)
        .await?;
    commit_rate(&system, Producers::new(&system, 32)).await
}

async fn insert_rate(stage: &Stage) -> Result<f64> {
    let system = System::install(stage, Kind::Hookpost).await?;
    let table = "create table outbox (
        id bigint generated always as identity primary key, account text not null,
        event text not null, data jsonb not null, created_at timestamptz not null default now())";
    system.client.batch_execute(table).await?;
    let producers = Producers {
        statement: "insert into outbox (account, event, data) values ($1, $2, $3::jsonb)".into(),
        ..Producers::new(&system, 32)
    };
    commit_rate(&system, producers).await
}

pub async fn commit_rate(system: &System<'_>, producers: Producers) -> Result<f64> {
    let stage = system.stage;
    stage.settle().await?;
    let began = producers.run(system, stage.args.seconds(SECONDS)).await?;
    let rate = producers.committed.get() as f64 / began.elapsed().as_secs_f64();
    stage.print_profile(producers.committed.get()).await?;
    Ok(rate)
}
