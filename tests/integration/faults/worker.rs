//! A worker of the fault run.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::outbox::Outbox;
use super::servers::Servers;
use crate::support::{KEY, MailServer, Metrics, Process, hookpost, number_from_env, until};

pub fn concurrency() -> usize {
    number_from_env("HOOKPOST_TEST_CONCURRENCY", 32) as usize
}

pub struct Worker {
    /// Its `application_name` in Hookpost's database.
    pub name: String,
    pub process: Process,
    pub metrics: Metrics,
}

impl Worker {
    pub async fn start(servers: &Servers, outboxes: &[Outbox], smtp: &MailServer) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("worker{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let mut command = hookpost(&["worker", "--metrics-listen", "0"]);
        command
            .args(["--concurrency", &concurrency().to_string()])
            .args(["--smtp-url", &smtp.smtp_url()])
            .args(["--encryption-key", KEY.text])
            .args(["--mail-from", "hooks@example.com"])
            .env("DATABASE_URL", servers.worker_url())
            .env("PGAPPNAME", &name);
        for outbox in outboxes {
            command.args(["--outbox-url", &outbox.worker_url]);
        }
        let process = Process::spawn(command);
        process.wait_for_log("worker started").await;
        let metrics = Metrics::of(&process).await;
        Self {
            name,
            process,
            metrics,
        }
    }

    pub async fn wait_for_a_success(&self) {
        let successes = async || self.metrics.attempts("2xx").await;
        let before = successes().await;
        until("a worker to send again", async || {
            successes().await > before
        })
        .await;
    }
}
