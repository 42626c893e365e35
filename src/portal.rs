//! `hookpost portal`.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use deadpool_postgres::Pool;
use hookpost_portal::Resolver;
use tokio::net::TcpListener;
use tokio_postgres::error::SqlState;
use tokio_util::sync::CancellationToken;

use crate::database::{self, DatabaseArgs, Target};
use crate::process::{self, LogArgs};

const POOL_SIZE: usize = 10;
/// How long open requests may go on after a signal.
const GRACE: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,

    /// Where to serve plain HTTP, for a proxy that adds TLS
    #[arg(long, env = "HOOKPOST_LISTEN", value_name = "ADDR")]
    #[arg(default_value = "127.0.0.1:8080", value_parser = process::listen_address)]
    listen: SocketAddr,

    #[command(flatten)]
    log: LogArgs,
}

pub async fn run(args: Args) -> Result<()> {
    args.log.start();
    let shutdown = process::shutdown_token()?;
    let target = args.database.target()?;
    let listener = TcpListener::bind(args.listen)
        .await
        .with_context(|| format!("--listen: cannot listen on {}", args.listen))?;
    serve(&target, listener, shutdown).await
}

/// Serves until `shutdown`. While it waits for the database, it answers that it is not available.
pub async fn serve(
    target: &Target,
    listener: TcpListener,
    shutdown: CancellationToken,
) -> Result<()> {
    process::raise_open_file_limit()?;
    let address = listener.local_addr()?;
    let pool = database::pool(target, POOL_SIZE)?;
    let router = hookpost_portal::router(pool.clone(), Resolver::system());
    let server =
        axum::serve(listener, router).with_graceful_shutdown(shutdown.clone().cancelled_owned());
    let lifetime = async {
        database::wait_until_ready(target, &pool).await?;
        check_rights(&pool).await?;
        tracing::info!("portal started at http://{address}");
        shutdown.cancelled().await;
        tokio::time::sleep(GRACE).await;
        Ok(())
    };
    tokio::select! {
        served = server => Ok(served?),
        ended = lifetime => ended,
    }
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
