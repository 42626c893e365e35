//! An outbox on a second server: how fast it is emptied, what it costs there, and how large it gets.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hookpost::devkit::local_postgres::LocalPostgres;
use tempfile::TempDir;
use tokio::time::sleep;
use tokio_postgres::Client;

use crate::figures::{Runs, quantile};
use crate::load::{self, Producers};
use crate::stage::Stage;
use crate::steady::waits_ms;
use crate::system::{Kind, System};
use crate::usage;

const MEBIBYTE: f64 = 1024.0 * 1024.0;
const HOLD_SENDING: &str = "update hookpost.settings set hold_sending = true";

/// The application's server, and Hookpost on the usual one.
struct Servers<'a> {
    system: System<'a>,
    _server: LocalPostgres,
    directory: TempDir,
}

impl<'a> Servers<'a> {
    async fn start(stage: &'a Stage) -> Result<Self> {
        let directory = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut server = LocalPostgres::open(directory.path())?;
        // The default, unless the run is scaled.
        let naptime = stage.args.seconds(60.0).as_secs().max(1);
        server.start(&[&format!("autovacuum_naptime={naptime}")])?;
        let mut system = System::usual(stage, Kind::Hookpost, "/timed/100").await?;
        system
            .add_outbox(server.url("postgres", "postgres"))
            .await?;
        Ok(Self {
            system,
            _server: server,
            directory,
        })
    }

    fn applications_cpu_seconds(&self) -> Result<f64> {
        usage::postgres_cpu_seconds(self.directory.path())
    }
}

#[derive(Default)]
struct Figures {
    moved: Runs,
    memory: Runs,
    memory_with_large: Runs,
    p50: Runs,
    p99: Runs,
    p99_with_snapshot: Runs,
    applications_cpu: Runs,
    hookposts_cpu: Runs,
    idle_cpu: Runs,
}

pub async fn on_a_second_server(stage: &Stage) -> Result<()> {
    let mut figures = Figures::default();
    for _ in 0..stage.args.runs {
        figures.add_full(stage).await?;
        figures.add_steady(stage).await?;
    }
    for (runs, name, unit) in [
        (&figures.moved, "moved out of a full outbox", "/s"),
        (&figures.memory, "the worker's peak memory", "MiB"),
        (
            &figures.memory_with_large,
            "the same with payloads of 1 MiB",
            "MiB",
        ),
        (&figures.p50, "100 a second, wait p50", "ms"),
        (&figures.p99, "100 a second, wait p99", "ms"),
        (
            &figures.p99_with_snapshot,
            "the same beside an old snapshot's dead rows",
            "ms",
        ),
        (
            &figures.applications_cpu,
            "100 a second, CPU of the application's database",
            "µs",
        ),
        (
            &figures.hookposts_cpu,
            "100 a second, CPU of Hookpost's database",
            "µs",
        ),
        (
            &figures.idle_cpu,
            "idle, CPU of the application's database",
            "%",
        ),
    ] {
        runs.print(name, unit);
    }
    Ok(())
}

impl Figures {
    async fn add_full(&mut self, stage: &Stage) -> Result<()> {
        let Servers { system, .. } = &Servers::start(stage).await?;
        let (rate, memory) = empty_a_full_one(system, stage.args.count(200_000)).await?;
        self.moved.push(rate);
        self.memory.push(memory);

        let application = system.connect().await?;
        let large = "select count(hookpost.emit('account0', 'a', to_jsonb(repeat(md5(n::text), 32767)))) from generate_series(1, $1) n";
        application
            .execute(large, &[&(stage.args.count(300) as i32)])
            .await?;
        let worker = system.start_worker().await?;
        wait_until_empty(&application).await?;
        self.memory_with_large
            .push(usage::peak_mebibytes(worker.pid()?)?);
        Ok(())
    }

    async fn add_steady(&mut self, stage: &Stage) -> Result<()> {
        let servers = Servers::start(stage).await?;
        let system = &servers.system;
        let _worker = system.start_worker().await?;
        waits_ms(system, 100.0, 3.0).await?;
        stage.settle().await?;
        let before = (
            servers.applications_cpu_seconds()?,
            stage.postgres_cpu_seconds()?,
        );
        let waits = waits_ms(system, 100.0, 10.0).await?;
        let each = |seconds: f64| seconds * 1e6 / waits.len() as f64;
        self.applications_cpu
            .push(each(servers.applications_cpu_seconds()? - before.0));
        self.hookposts_cpu
            .push(each(stage.postgres_cpu_seconds()? - before.1));
        self.p50.push(quantile(&waits, 0.5));
        self.p99.push(quantile(&waits, 0.99));

        let idle = stage.args.seconds(10.0);
        sleep(idle / 2).await;
        let before = servers.applications_cpu_seconds()?;
        sleep(idle).await;
        self.idle_cpu
            .push((servers.applications_cpu_seconds()? - before) / idle.as_secs_f64() * 100.0);

        // These accounts have no webhook, so the rows pass only through the outbox.
        let holder = system.connect().await?;
        holder
            .batch_execute("begin isolation level repeatable read; select 1")
            .await?;
        load::backlog(system, "nobody", 100, stage.args.count(300_000)).await?;
        wait_until_empty(&system.connect().await?).await?;
        system.connect().await?.batch_execute("checkpoint").await?;
        self.p99_with_snapshot
            .push(quantile(&waits_ms(system, 100.0, 10.0).await?, 0.99));
        Ok(())
    }
}

/// Events a second from the worker's start, with sending held, and the worker's peak memory.
pub async fn empty_a_full_one(system: &System<'_>, events: usize) -> Result<(f64, f64)> {
    let application = system.connect().await?;
    system.client.batch_execute(HOLD_SENDING).await?;
    load::backlog(system, "account", 100, events).await?;
    application
        .batch_execute("vacuum analyze hookpost_outbox.events")
        .await?;
    application.batch_execute("checkpoint").await?;
    system.stage.settle().await?;

    let began = Instant::now();
    let worker = system.start_worker().await?;
    wait_until_empty(&application).await?;
    let rate = events as f64 / began.elapsed().as_secs_f64();

    let stored: i64 = system
        .client
        .query_one("select count(*) from hookpost_private.events", &[])
        .await?
        .get(0);
    ensure!(
        stored == events as i64,
        "{stored} of {events} events were stored"
    );
    Ok((rate, usage::peak_mebibytes(worker.pid()?)?))
}

/// The cheap question comes first, since counting a backlog would slow its move.
async fn wait_until_empty(application: &Client) -> Result<()> {
    let is_empty = "select case when (select size from hookpost_outbox.last_batch) = 0
                    then (hookpost_outbox.figures()).backlog = 0 else false end";
    while !application
        .query_one(is_empty, &[])
        .await?
        .get::<_, bool>(0)
    {
        sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}

/// With autovacuum alone: after a backlog, and then under a steady load.
pub async fn sizes(stage: &Stage) -> Result<()> {
    let Servers { system, .. } = &Servers::start(stage).await?;
    let application = system.connect().await?;
    let size = async || {
        let sql = "select sum(pg_total_relation_size(oid))::float8 from pg_class
                   where relnamespace = 'hookpost_outbox'::regnamespace and relkind = 'r'";
        anyhow::Ok(application.query_one(sql, &[]).await?.get::<_, f64>(0) / MEBIBYTE)
    };
    load::backlog(system, "nobody", 100, stage.args.count(200_000)).await?;
    Runs::once(size().await?).print("an outbox that is full", "MiB");
    let _worker = system.start_worker().await?;
    wait_until_empty(&application).await?;
    sleep(stage.args.seconds(120.0)).await;
    Runs::once(size().await?).print("two minutes after it was emptied", "MiB");

    system.client.batch_execute(HOLD_SENDING).await?;
    let producers = Producers {
        per_second: Some(500.0),
        ..Producers::new(system, 4)
    };
    for minute in 1..=4 {
        producers.run(system, stage.args.seconds(60.0)).await?;
        Runs::once(size().await?).print(&format!("500 a second, after minute {minute}"), "MiB");
    }
    Ok(())
}
