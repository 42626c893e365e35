//! Claims, signs, sends and reports. Every delay, threshold and verdict is the database's.
//!
//! Internal to the `hookpost` command. No stable interface.
#![doc(hidden)]

mod aws;
mod database;
mod dispatch;
mod encrypt;
mod failure;
pub mod guard;
mod hide;
mod lease;
mod mail;
mod metrics;
mod monitoring;
mod oauth;
mod old_responses;
mod outbox;
mod proxy;
mod report;
mod request;
mod resolve;
mod retry_after;
pub mod send;
mod test_events;
mod tls;
mod tokens;
mod upkeep;
mod worker;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use deadpool_postgres::Pool;
use hookpost_secrets::Keys;
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

pub use crate::aws::Identity as AwsIdentity;
use crate::database::Database;
pub use crate::mail::Mailer;
use crate::metrics::Metrics;
pub use crate::outbox::Outbox;
pub use crate::proxy::Proxy;
pub use crate::resolve::Resolver;
use crate::send::Network;
use crate::worker::Worker;

#[derive(Default)]
pub struct Options {
    pub network: Network,
    pub mail: Option<Mailer>,
    pub metrics_listener: Option<TcpListener>,
    pub environment: Option<String>,
    pub keys: Keys,
    pub outboxes: Vec<Outbox>,
}

/// Works until `shutdown`, then finishes and reports the open requests. It outlasts every fault of
/// the database, and fails only if that is not meant for this worker.
pub async fn run(
    pool: Pool,
    wake: Arc<Notify>,
    options: Options,
    shutdown: CancellationToken,
) -> Result<()> {
    let worker = Arc::new(Worker {
        database: Database::new(pool, shutdown.clone()),
        id: Uuid::new_v4(),
        environment: options.environment,
        keys: options.keys,
        wake,
        intake_behind: Notify::new(),
        mail_waiting: Notify::new(),
        last_own_fault: Mutex::default(),
        metrics: Metrics::new(),
        scrape: Arc::default(),
        shutdown,
    });
    let _metrics = options.metrics_listener.map(|listener| {
        AbortOnDropHandle::new(tokio::spawn(monitoring::serve(listener, worker.clone())))
    });
    let (tests_waiting, tests) = watch::channel(None);
    // In a task, so that it runs on the thread that polls the sockets.
    AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::try_join!(
            dispatch::run(&worker, options.network, tests_waiting),
            test_events::run(&worker, tests),
            mail::run(&worker, options.mail),
            outbox::run(&worker, options.outboxes),
            worker.until_shutdown(upkeep::sweep(&worker)),
            worker.until_shutdown(upkeep::keep_up(&worker)),
            worker.until_shutdown(old_responses::clean(&worker)),
        )?;
        upkeep::sign_off(&worker).await;
        Ok(())
    }))
    .await?
}
