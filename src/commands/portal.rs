//! `hookpost portal`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use deadpool_postgres::Pool;
use hookpost_portal::Options;
use tokio::net::TcpListener;
use tokio_postgres::error::SqlState;
use tokio_util::sync::CancellationToken;

use super::encryption::EncryptionArgs;
use crate::database::{self, Admission, DatabaseArgs, Target};
use crate::process::{self, LogArgs};

const POOL_SIZE: usize = 10;
const MAX_CONNECTIONS: u64 = 4096;
const MAX_SCRAPERS: usize = 16;
/// How long open requests may go on after a signal.
const GRACE: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,

    #[command(flatten)]
    encryption: EncryptionArgs,

    /// Where to serve plain HTTP, for a proxy that adds TLS
    #[arg(long, env = "HOOKPOST_LISTEN", value_name = "ADDR")]
    #[arg(default_value = "127.0.0.1:8080", value_parser = process::listen_address)]
    listen: SocketAddr,

    /// Where to serve metrics, as in 127.0.0.1:9465
    #[arg(long, env = "HOOKPOST_PORTAL_METRICS_LISTEN", value_name = "ADDR")]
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
    let options = Options {
        keys: args.encryption.keys()?,
        environment: args.environment,
        ..Options::default()
    };
    let target = args.database.target()?;
    let listener = process::bind("--listen", args.listen).await?;
    let metrics_listener = match args.metrics_listen {
        Some(address) => Some(process::bind("--metrics-listen", address).await?),
        None => None,
    };
    serve(&target, options, listener, metrics_listener, shutdown).await
}

/// Serves until `shutdown`. While it waits for the database, it answers that it is not available.
pub async fn serve(
    target: &Target,
    options: Options,
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    shutdown: CancellationToken,
) -> Result<()> {
    // The other half is for the database's connections and for look-ups.
    let connections = MAX_CONNECTIONS.min(process::raise_open_file_limit()? / 2) as usize;
    let address = listener.local_addr()?;
    let pool = database::pool(target, POOL_SIZE)?;
    let mut router = hookpost_portal::router(pool.clone(), options.clone());
    if let Some(listener) = metrics_listener {
        tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
        let metrics;
        (router, metrics) = hookpost_portal::measured(router, pool.clone());
        let server = hookpost_portal::serve(listener, metrics, MAX_SCRAPERS, shutdown.clone());
        tokio::spawn(server);
    }
    let has_started = Arc::new(AtomicBool::new(false));
    let router = router.layer(from_fn_with_state(has_started.clone(), unready_until));
    let server = hookpost_portal::serve(listener, router, connections, shutdown.clone());
    let admission = Admission {
        part: "portal",
        environment: options.environment.as_deref(),
        keys: &options.keys,
    };
    let lifetime = async {
        database::wait_until_ready(target, &pool).await?;
        check_rights(&pool).await?;
        admission.ask(&pool).await?;
        has_started.store(true, Ordering::Relaxed);
        tracing::info!("portal started at http://{address}");
        let following = admission.follow_environment(&pool);
        shutdown.run_until_cancelled(following).await.transpose()?;
        tokio::time::sleep(GRACE).await;
        Ok(())
    };
    tokio::select! {
        () = server => Ok(()),
        ended = lifetime => ended,
    }
}

/// Keeps a rollout from sending traffic while the schema is missing or older.
async fn unready_until(
    State(has_started): State<Arc<AtomicBool>>,
    request: Request,
    next: Next,
) -> Response {
    if request.uri().path().ends_with("/readyz") && !has_started.load(Ordering::Relaxed) {
        return (
            StatusCode::SERVICE_UNAVAILABLE,
            "waiting for the database\n",
        )
            .into_response();
    }
    next.run(request).await
}

/// Fails on missing rights only. Any other error may pass, and requests report it.
async fn check_rights(pool: &Pool) -> Result<()> {
    let Ok(client) = pool.get().await else {
        return Ok(());
    };
    let probe = "select hookpost_private.portal_url()";
    let error = client.query_typed(probe, &[]).await.err();
    ensure!(
        error.is_none_or(|error| error.code() != Some(&SqlState::INSUFFICIENT_PRIVILEGE)),
        "the database role lacks the portal's rights. As the owner: \
         select hookpost.grant_access('<role>', 'portal')"
    );
    Ok(())
}
