//! An application's own server, with an outbox that the workers reach through a link.

use nix::sys::signal::Signal;
use tokio::sync::watch;

use super::link::Link;
use crate::support::{Cluster, Database, Role, Sql};

/// Whether the server confirms a commit only when it is on disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Commits {
    Synchronous,
    /// A crash takes the last ones, with their events and their rows in the ledger.
    Asynchronous,
}

pub struct Outbox {
    cluster: Cluster,
    pub link: Link,
    pub commits: Commits,
    /// By way of the link.
    pub worker_url: String,
    /// The application's way to the server, past the link. `None` while it is down.
    pub app_url: watch::Sender<Option<String>>,
}

impl Outbox {
    pub async fn start(commits: Commits) -> Self {
        let (cluster, link) = (Cluster::start(settings(commits)), Link::start().await);
        let database = Database::outbox_on(&cluster).await;
        let outbox = Self {
            worker_url: database.url_through(Role::Worker, link.port()),
            cluster,
            link,
            commits,
            app_url: watch::Sender::default(),
        };
        outbox.announce();
        outbox
    }

    /// A new connection as the owner.
    pub async fn connect(&self) -> Sql {
        Sql::connect(&self.cluster.url(Role::Owner.name(), "app")).await
    }

    pub fn crash(&mut self) {
        self.app_url.send_replace(None);
        self.cluster.stop(Signal::SIGQUIT);
        self.link.lead_to(None);
    }

    pub fn restart(&mut self) {
        self.cluster.start_with(settings(self.commits));
        self.announce();
    }

    pub async fn wait_for_a_batch(&self) {
        let sql = "select id is not null from hookpost_outbox.last_batch";
        self.connect().await.wait_for(sql, &[]).await;
    }

    /// From then on, no worker is handed a batch.
    pub async fn wait_until_empty(&self) {
        let sql = "select not exists (
                     select from hookpost_outbox.events
                     union all select from hookpost_outbox.batches where id is not null
                   )";
        self.connect().await.wait_for(sql, &[]).await;
    }

    fn announce(&self) {
        self.link.lead_to(Some(self.cluster.port()));
        let url = self.cluster.url(Role::App.name(), "app");
        self.app_url.send_replace(Some(url));
    }
}

fn settings(commits: Commits) -> &'static [&'static str] {
    match commits {
        Commits::Synchronous => &[],
        Commits::Asynchronous => &["synchronous_commit=off", "wal_writer_delay=10s"],
    }
}
