//! Hookpost, another build of it or the peer, installed in a fresh database.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hookpost::database::Target;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::sleep;
use tokio_postgres::Client;

use crate::args::Args;
use crate::stage::Stage;

const OWN_BINARY: &str = env!("CARGO_BIN_EXE_hookpost");

/// The fastest that were found for a backlog.
const PEER_OPTIONS: &str = r#"{"concurrentJobs": 24, "maxPoolSize": 26, "localQueue": {"size": 500},
    "completeJobBatchDelay": 50, "failJobBatchDelay": 50}"#;
/// The best for a steady stream. The delay lets jobs gather, and would count against its latency.
pub const PEER_OPTIONS_FOR_STREAM: &str = r#"{"concurrentJobs": 24, "maxPoolSize": 26,
    "localQueue": {"size": 500, "refetchDelay": {"durationMs": 20}},
    "completeJobBatchDelay": 50, "failJobBatchDelay": 50}"#;

/// Enough jobs for 500 requests a second that take 100 ms.
pub const PEER_OPTIONS_FOR_STEADY: &str = r#"{"concurrentJobs": 100, "maxPoolSize": 26,
    "localQueue": {"size": 500}, "completeJobBatchDelay": 50, "failJobBatchDelay": 50}"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Hookpost,
    OtherBuild,
    Peer,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hookpost => "Hookpost",
            Self::OtherBuild => "the other build",
            Self::Peer => "graphile-worker",
        }
    }

    pub fn is_wanted(self, args: &Args) -> bool {
        match self {
            Self::Hookpost => true,
            Self::OtherBuild => args.other_build.is_some(),
            Self::Peer => !args.no_peer,
        }
    }
}

pub struct System<'a> {
    pub stage: &'a Stage,
    pub kind: Kind,
    pub client: Client,
    pub peer_options: &'static str,
    pub worker_flags: Vec<String>,
    /// For `emit` in a backlog, whose events are numbered `n`.
    pub further_arguments: &'static str,
    url: String,
    /// Where events are emitted, if not in `url`.
    outbox_url: Option<String>,
    /// The `hookpost` binary, or Node for the peer.
    program: PathBuf,
}

/// It is killed when dropped.
pub struct Worker(Child);

impl Worker {
    pub fn pid(&self) -> Result<u32> {
        self.0.id().context("the worker has ended")
    }
}

impl<'a> System<'a> {
    /// In place of the system that was installed before.
    pub async fn install(stage: &'a Stage, kind: Kind) -> Result<Self> {
        Self::install_in(stage, kind, "bench").await
    }

    pub async fn install_in(stage: &'a Stage, kind: Kind, database: &str) -> Result<Self> {
        Self::install_at(stage, kind, stage.fresh_database(database).await?).await
    }

    pub async fn install_at(stage: &'a Stage, kind: Kind, url: String) -> Result<Self> {
        let client = Target::exactly(&url)?.client().await?;
        let program = match kind {
            Kind::Hookpost => OWN_BINARY.into(),
            Kind::OtherBuild => stage.args.other_build.clone().context("no other build")?,
            Kind::Peer => "node".into(),
        };
        if kind == Kind::Peer {
            let script = "node_modules/.bin/graphile-worker";
            run(node(&program, &[script, "--schema-only", "-c", &url])).await?;
            client
                .batch_execute(include_str!("peer/schema.sql"))
                .await?;
        } else {
            run(hookpost(&program, "migrate", &url)).await?;
            let allow = "update hookpost.settings set allowed_networks = '{127.0.0.1}'";
            client.batch_execute(allow).await?;
        }
        Ok(Self {
            stage,
            kind,
            client,
            peer_options: PEER_OPTIONS,
            worker_flags: Vec::new(),
            further_arguments: "",
            url,
            outbox_url: None,
            program,
        })
    }

    /// With 100 accounts of one webhook each.
    pub async fn usual(stage: &'a Stage, kind: Kind, path: &str) -> Result<Self> {
        let system = Self::install(stage, kind).await?;
        system.add_webhooks("account", 100, 1, path).await?;
        Ok(system)
    }

    /// Installs an outbox there, which the producers and the worker use from now on.
    pub async fn add_outbox(&mut self, url: String) -> Result<()> {
        migrate(&url, &["--outbox"]).await?;
        self.worker_flags
            .extend(["--outbox-url".into(), url.clone()]);
        self.outbox_url = Some(url);
        Ok(())
    }

    /// To the application's database.
    pub async fn connect(&self) -> Result<Client> {
        let url = self.outbox_url.as_ref().unwrap_or(&self.url);
        Target::exactly(url)?.client().await
    }

    /// The accounts are named `prefix` and a number from 0.
    pub async fn add_webhooks(
        &self,
        prefix: &str,
        accounts: usize,
        each: usize,
        path: &str,
    ) -> Result<()> {
        let url = match path {
            "/hang" => format!("'{}{path}'", self.stage.receiver.other_origin),
            _ => format!("'{}{path}'", self.stage.receiver.origin),
        };
        let account = format!("'{prefix}' || n % {accounts}");
        let rows = format!("from generate_series(0, {} - 1) n", accounts * each);
        let sql = match self.kind {
            Kind::Hookpost | Kind::OtherBuild => {
                format!(
                    "select count(hookpost.create_webhook({account}, {url}, '{{timeEntry.*}}')) {rows}"
                )
            }
            Kind::Peer => format!(
                "insert into webhooks (account, url, secret) select {account}, {url}, md5(n::text) {rows}"
            ),
        };
        Ok(self.client.batch_execute(&sql).await?)
    }

    /// The function that takes an account, an event type and the data.
    pub fn emit_function(&self) -> &'static str {
        match self.kind {
            Kind::Hookpost | Kind::OtherBuild => "hookpost.emit",
            Kind::Peer => "emit",
        }
    }

    /// Returns once the peer is working, so that the start of Node is not counted against it.
    pub async fn start_worker(&self) -> Result<Worker> {
        let ca = self
            .stage
            .ca
            .path()
            .to_str()
            .context("the path is not UTF-8")?;
        if self.kind != Kind::Peer {
            let mut worker = hookpost(&self.program, "worker", &self.url);
            worker.args(["--ca-file", ca]).args(&self.worker_flags);
            return Ok(Worker(worker.spawn()?));
        }
        let script = "benches/delivery/peer/worker.ts";
        let mut node = node(
            &self.program,
            &["--import", "tsx", script, &self.url, ca, self.peer_options],
        );
        let mut child = node.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
        lines.next_line().await?.context("the peer did not start")?;
        Ok(Worker(child))
    }

    /// Waits until all of `total` have arrived and are logged, and no lease could bring one again.
    pub async fn check_sent_once(&self, total: usize) -> Result<()> {
        let receiver = &self.stage.receiver;
        receiver.wait_for(total).await?;
        if self.kind != Kind::Peer {
            let is_leased = "select exists (select from hookpost_private.leases)";
            while self.client.query_one(is_leased, &[]).await?.get(0) {
                sleep(Duration::from_millis(20)).await;
            }
            let failures = "select count(*) from hookpost_private.attempts where error is not null";
            let failures: i64 = self.client.query_one(failures, &[]).await?.get(0);
            ensure!(
                failures == 0,
                "{failures} attempts failed or were interrupted"
            );
        }
        receiver.wait_for(total).await?;
        Ok(())
    }

    /// The size of Hookpost's tables with their indexes.
    pub async fn bytes_on_disk(&self) -> Result<f64> {
        let sql = "select sum(pg_total_relation_size(oid))::float8 from pg_class
                   where relnamespace = 'hookpost_private'::regnamespace and relkind = 'r'";
        Ok(self.client.query_one(sql, &[]).await?.get(0))
    }
}

pub async fn migrate(url: &str, flags: &[&str]) -> Result<()> {
    let mut command = hookpost(OWN_BINARY.as_ref(), "migrate", url);
    command.args(flags);
    run(command).await
}

async fn run(mut command: Command) -> Result<()> {
    let output = command.output().await;
    let output =
        output.with_context(|| format!("cannot run {:?}", command.as_std().get_program()))?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

fn hookpost(program: &Path, subcommand: &str, url: &str) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("DATABASE_URL", url)
        .env("HOOKPOST_ENVIRONMENT", "test")
        .env("HOOKPOST_LOG_LEVEL", "warn");
    command.arg(subcommand).kill_on_drop(true);
    command
}

fn node(program: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env("NODE_ENV", "production").kill_on_drop(true);
    command
}
