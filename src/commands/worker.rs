//! `hookpost worker`.

use std::net::SocketAddr;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONNECTION;
use axum::routing::get;
use futures_util::TryFutureExt;
use futures_util::future::BoxFuture;
use hookpost_worker::send::Network;
use hookpost_worker::{AwsIdentity, Mailer, Options, Outbox};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_postgres::Client;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::encryption::EncryptionArgs;
use super::network::NetworkArgs;
use crate::client_certificate::Files;
use crate::database::{self, Admission, DatabaseArgs, DirectArgs, OutboxArgs, Target};
use crate::process::{self, LogArgs};
use crate::schema::{Schema, Standing};
use crate::{pem, system_trust, variable};

/// The main loop, bulky leases, the sweep and the upkeep can each have one, and one is left for the rest.
/// All outboxes together take one more.
const POOL_SIZE: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,

    #[command(flatten)]
    direct: DirectArgs,

    #[command(flatten)]
    outboxes: OutboxArgs,

    #[command(flatten)]
    encryption: EncryptionArgs,

    /// The most requests to have open at once
    #[arg(
        long,
        env = "HOOKPOST_CONCURRENCY",
        default_value_t = 1024,
        value_name = "N"
    )]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    concurrency: u16,

    /// Authorities and self-signed certificates to trust besides the system's, for receivers and the mail server
    #[arg(long, env = "HOOKPOST_CA_FILE", value_name = "PEM")]
    ca_file: Option<PathBuf>,

    #[command(flatten)]
    network: NetworkArgs,

    /// The mail server for notices of a pause, as in smtps://user:password@mail.example.com
    #[arg(
        long,
        env = "HOOKPOST_SMTP_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    #[arg(requires = "mail_from")]
    smtp_url: Option<String>,

    /// The sender of those notices
    #[arg(long, env = "HOOKPOST_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,

    /// Where to serve metrics and health, as in 127.0.0.1:9464
    #[arg(long, env = "HOOKPOST_METRICS_LISTEN", value_name = "ADDR")]
    #[arg(value_parser = process::listen_address)]
    metrics_listen: Option<SocketAddr>,

    /// Must equal the database's setting `environment`, once that is set
    #[arg(long, env = "HOOKPOST_ENVIRONMENT", value_name = "NAME")]
    environment: Option<String>,

    #[command(flatten)]
    log: LogArgs,
}

pub async fn run(args: Args) -> Result<()> {
    args.log.start();
    let shutdown = process::shutdown_token()?;
    let keys = args.encryption.keys()?;
    let target = args.database.target()?;
    let direct = args.direct.target(&target)?;
    let outboxes = args.outboxes.targets()?.into_iter().map(outbox);
    let outboxes = outboxes.collect::<Result<_>>()?;
    let mut authorities = system_trust::authorities()?;
    if let Some(path) = &args.ca_file {
        authorities.extend(pem::authorities(path).context("--ca-file")?);
    }
    let proxy = args.network.proxy()?.map(Arc::new);
    let identity = args.network.client_certificate().map(Files::follow);
    let identity = identity.transpose()?;
    let mail = args
        .smtp_url
        .zip(args.mail_from)
        .map(|(url, from)| Mailer::new(&url, &from, &authorities))
        .transpose()?;
    let metrics_listener = match args.metrics_listen {
        Some(address) => {
            let listener = process::bind("--metrics-listen", address).await?;
            tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
            Some(listener)
        }
        None => None,
    };
    let options = Options {
        network: Network {
            concurrency: args.concurrency,
            authorities,
            identity,
            proxy,
            aws_identity: aws_identity(),
            ..Network::default()
        },
        mail,
        metrics_listener,
        environment: args.environment,
        keys,
        outboxes,
    };
    work(&target, direct, options, shutdown).await
}

/// Sends until `shutdown`. It listens for new events at `direct`, and otherwise only polls.
pub async fn work(
    target: &Target,
    direct: Option<Target>,
    mut options: Options,
    shutdown: CancellationToken,
) -> Result<()> {
    let open_files = process::raise_open_file_limit()?;
    let for_outboxes = options.outboxes.len() as u64;
    fit_sockets(
        &mut options.network,
        open_files.saturating_sub(for_outboxes),
    );
    let pool = database::pool(target, POOL_SIZE + options.outboxes.len().min(1))?;
    let admission = Admission {
        part: "worker",
        environment: options.environment.as_deref(),
        keys: &options.keys,
    };
    let waiting = async {
        tokio::select! {
            ready = database::wait_until_ready(target, &pool).and_then(|()| admission.ask(&pool)) => ready,
            result = answer_probes(options.metrics_listener.as_ref()) => result,
        }
    };
    match shutdown.run_until_cancelled(waiting).await {
        Some(ready) => ready?,
        None => return Ok(()),
    }
    let wake = Arc::new(Notify::new());
    let _listener = direct
        .map(|direct| AbortOnDropHandle::new(tokio::spawn(database::listen(direct, wake.clone()))));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), database = %target, "worker started");
    hookpost_worker::run(pool, wake, options, shutdown).await?;
    tracing::info!("worker stopped");
    Ok(())
}

/// The variables may be meant for another program, so a fault in them stops no worker.
fn aws_identity() -> Option<Arc<AwsIdentity>> {
    let variable = |name: &str| Some(variable::bare(&std::env::var(name).ok()?).to_owned());
    let identity = AwsIdentity::from_variables(variable).unwrap_or_else(|error| {
        tracing::warn!("{error}, so this worker can assume no role in AWS");
        None
    });
    identity.map(Arc::new)
}

fn outbox((name, target): (String, Target)) -> Result<Outbox> {
    Ok(Outbox {
        name,
        pool: database::pool(&target, 1)?,
        check_release,
    })
}

fn check_release(client: &Client) -> BoxFuture<'_, Result<()>> {
    Box::pin(async move {
        let standing = Schema::outbox().standing(client).await?;
        ensure!(
            matches!(
                standing,
                Standing::Current | Standing::Newer { .. } | Standing::Altered | Standing::Damaged
            ),
            Schema::outbox().explain(standing)
        );
        Ok(())
    })
}

/// Keeps the worker's sockets within the limit on open files.
fn fit_sockets(network: &mut Network, open_files: u64) {
    // The rest is for the database, name servers, mail and the runtime.
    let sockets = open_files.saturating_sub((open_files / 4).max(32));
    // A request that dials a host with both IPv4 and IPv6 may have two sockets.
    let requests = (open_files / 2).min(sockets).max(1);
    let wanted = network.concurrency;
    if let Ok(requests) = u16::try_from(requests)
        && requests < wanted
    {
        tracing::warn!(
            "this process may open only {open_files} files, so it keeps to {requests} requests \
             at once. For --concurrency {wanted}, raise the limit (ulimit -n, LimitNOFILE)"
        );
        network.concurrency = requests;
    }
    let spare = sockets.saturating_sub(network.concurrency.into());
    network.idle_connections = network.idle_connections.min(spare as usize);
}

/// Until the worker takes the listener over: alive, but not ready. A liveness probe that got no
/// answer would have the process restarted for as long as the database is away.
async fn answer_probes(listener: Option<&TcpListener>) -> Result<()> {
    let Some(listener) = listener else {
        return std::future::pending().await;
    };
    let copy = TcpListener::from_std(listener.as_fd().try_clone_to_owned()?.into())?;
    // A connection that was kept alive would get these answers for good.
    let answer = |status, text| (status, [(CONNECTION, "close")], text);
    let routes = Router::new()
        .route("/healthz", get(answer(StatusCode::OK, "ok\n")))
        .fallback(answer(
            StatusCode::SERVICE_UNAVAILABLE,
            "waiting for the database\n",
        ));
    Ok(axum::serve(copy, routes).await?)
}
