//! What the worker's loops have in common.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use hookpost_secrets::Keys;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::database::Database;
use crate::failure::Failure;
use crate::metrics::Metrics;

pub struct Worker {
    pub database: Database,
    pub id: Uuid,
    pub environment: Option<String>,
    pub keys: Keys,
    /// Notified when there may be something to claim.
    pub wake: Arc<Notify>,
    /// Notified while more events have committed than one poll takes in.
    pub intake_behind: Notify,
    pub mail_waiting: Notify,
    pub last_own_fault: Mutex<Option<Instant>>,
    pub metrics: Metrics,
    /// Held while the figures for a scrape are read.
    pub scrape: Arc<tokio::sync::Mutex<()>>,
    pub shutdown: CancellationToken,
}

impl Worker {
    pub async fn until_shutdown(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        let ended = self.shutdown.run_until_cancelled(work).await;
        ended.unwrap_or(Ok(()))
    }

    /// At most once a minute, since such a fault strikes every request alike.
    pub fn warn_of_own_fault(&self, fault: &Failure) {
        let mut last = self.last_own_fault.lock().expect("no holder panics");
        if last.is_none_or(|time| time.elapsed() > Duration::from_secs(60)) {
            *last = Some(Instant::now());
            tracing::warn!("{fault}. The deliveries wait, and no attempt is used up");
        }
    }
}
