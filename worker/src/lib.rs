//! Claims, signs, sends and reports. Every delay, threshold and verdict is the database's.
//!
//! Internal to the `hookpost` command. No stable interface.
#![doc(hidden)]

mod database;
mod dispatch;
mod failure;
pub mod guard;
mod lease;
mod mail;
mod metrics;
mod pace;
pub mod request;
mod resolve;
mod rest;
pub mod send;
mod test_events;
mod upkeep;

use std::sync::Arc;

use anyhow::Result;
use deadpool_postgres::Pool;
use rustls::pki_types::CertificateDer;
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::database::Database;
pub use crate::mail::Mailer;
use crate::metrics::Metrics;
pub use crate::resolve::Resolver;
use crate::send::Network;

pub struct Options {
    /// The most requests to have open at once.
    pub concurrency: u16,
    /// Certificate authorities to trust besides the system's.
    pub extra_roots: Vec<CertificateDer<'static>>,
    pub mail: Option<Mailer>,
    pub metrics_listener: Option<TcpListener>,
    pub environment: Option<String>,
    /// Stands in for the system's resolver.
    pub resolver: Option<Arc<dyn Resolver>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            concurrency: 1024,
            extra_roots: Vec::new(),
            mail: None,
            metrics_listener: None,
            environment: None,
            resolver: None,
        }
    }
}

/// What the worker's loops have in common.
struct Worker {
    database: Database,
    environment: Option<String>,
    /// Rung when there may be something to claim.
    wake: Arc<Notify>,
    mail_waiting: Notify,
    metrics: Metrics,
    shutdown: CancellationToken,
}

/// Works until `shutdown`, then finishes and reports the open requests. It outlasts every fault of
/// the database, and fails only if that is meant for another environment.
pub async fn run(
    pool: Pool,
    wake: Arc<Notify>,
    options: Options,
    shutdown: CancellationToken,
) -> Result<()> {
    let network = Network::new(options.extra_roots, options.resolver, options.concurrency)?;
    let worker = Arc::new(Worker {
        database: Database::new(pool),
        environment: options.environment,
        wake,
        mail_waiting: Notify::new(),
        metrics: Metrics::new(),
        shutdown,
    });
    let _metrics = options.metrics_listener.map(|listener| {
        AbortOnDropHandle::new(tokio::spawn(metrics::serve(listener, worker.clone())))
    });
    let (tests_waiting, tests) = watch::channel(None);
    // In a task, so that it runs on the thread that polls the sockets.
    AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::try_join!(
            dispatch::run(&worker, network, options.concurrency, tests_waiting),
            test_events::run(&worker, tests),
            mail::run(&worker, options.mail),
            upkeep::tend(&worker),
            upkeep::clean_up(&worker),
            upkeep::end_torn_calls(&worker),
        )?;
        Ok(())
    }))
    .await?
}
