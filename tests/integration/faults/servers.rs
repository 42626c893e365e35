//! A primary and its synchronous standby, which swap roles.

use nix::sys::signal::Signal;
use tokio::sync::watch;

use super::link::{Break, Link};
use crate::support::{Clock, Cluster, Database, Role, Sql, finish};

const SETTINGS: &[&str] = &["wal_keep_size=512MB", "max_wal_size=256MB"];

pub struct Servers {
    clusters: [Cluster; 2],
    links: [Link; 2],
    /// Of both servers.
    pub clock: Clock,
    primary: usize,
    password: String,
    /// The application's way to the primary, past the links. `None` while it is down.
    pub app_url: watch::Sender<Option<String>>,
}

impl Servers {
    pub async fn start() -> Self {
        let clock = Clock::default();
        let first = clock.unstarted_cluster().started(SETTINGS);
        Database::migrated_on(&first).await;
        let mut servers = Self {
            password: first.password().to_owned(),
            clusters: [first, Cluster::unstarted()],
            links: [Link::start().await, Link::start().await],
            clock,
            primary: 0,
            app_url: watch::Sender::default(),
        };
        servers.announce_primary();
        servers.rebuild_standby().await;
        servers
    }

    /// Names both servers, by way of their links.
    pub fn worker_url(&self) -> String {
        let [first, second] = self.links.each_ref().map(Link::port);
        let (user, password) = (Role::Worker.name(), &self.password);
        format!("postgres://{user}:{password}@127.0.0.1:{first},127.0.0.1:{second}/app")
    }

    /// A new connection to the primary.
    pub async fn connect(&self, role: Role) -> Sql {
        Sql::connect(&self.url(self.primary, role)).await
    }

    pub fn break_connections(&self, how: Break) {
        for link in &self.links {
            link.break_connections(how);
        }
    }

    /// SIGQUIT is what `pg_ctl stop -m immediate` sends.
    pub fn crash_primary(&mut self) {
        self.app_url.send_replace(None);
        self.clusters[self.primary].stop(Signal::SIGQUIT);
        self.links[self.primary].lead_to(None);
    }

    pub async fn restart_primary(&mut self) {
        self.clusters[self.primary].start_with(SETTINGS);
        self.announce_primary();
        self.follow_primary().await;
    }

    /// The new primary is alone until [`Self::rebuild_standby`].
    pub async fn promote_standby(&mut self) {
        let admin = self.connect_to_standby().await;
        self.primary = 1 - self.primary;
        assert!(admin.one::<bool>("select pg_promote(true, 600)", &[]).await);
        self.announce_primary();
    }

    /// Returns once the standby has every commit that was acknowledged.
    pub async fn rebuild_standby(&mut self) {
        let index = 1 - self.primary;
        let mut standby = self.clock.unstarted_cluster();
        let mut backup = standby.command("pg_basebackup", &[("-D", "data")]).unwrap();
        backup
            .args(["--checkpoint=fast", "--no-sync", "--no-manifest", "-d"])
            .arg(self.url(self.primary, Role::Superuser));
        finish(backup).await.success();
        for file in ["data/standby.signal", "data/postgresql.auto.conf"] {
            standby.write_file(file, "").unwrap();
        }
        standby.start_with(SETTINGS);
        self.links[index].lead_to(Some(standby.port()));
        self.clusters[index] = standby;
        self.follow_primary().await;
    }

    async fn follow_primary(&self) {
        let standby = self.connect_to_standby().await;
        let source = self.url(self.primary, Role::Superuser);
        configure(&standby, "primary_conninfo", &source).await;

        let primary = self.connect(Role::Superuser).await;
        let streams = "select state = 'streaming' from pg_stat_replication
                       where application_name = 'walreceiver'";
        primary.wait_for(streams, &[]).await;
        configure(&primary, "synchronous_standby_names", "walreceiver").await;
        let is_waited_for = "select true from pg_stat_replication where sync_state = 'sync'";
        primary.wait_for(is_waited_for, &[]).await;
        // Commits begin to wait when the checkpointer has read the setting.
        primary.run("checkpoint").await;
        let end: String = primary.one("select pg_current_wal_lsn()::text", &[]).await;
        let has_all = "select pg_last_wal_receive_lsn() >= $1::text::pg_lsn";
        standby.wait_for(has_all, &[&end]).await;
    }

    async fn connect_to_standby(&self) -> Sql {
        Sql::connect(&self.url(1 - self.primary, Role::Superuser)).await
    }

    fn announce_primary(&self) {
        self.links[self.primary].lead_to(Some(self.clusters[self.primary].port()));
        self.app_url
            .send_replace(Some(self.url(self.primary, Role::App)));
    }

    /// A copy has the passwords of its source.
    fn url(&self, index: usize, role: Role) -> String {
        let (user, port) = (role.name(), self.clusters[index].port());
        format!("postgres://{user}:{}@127.0.0.1:{port}/app", self.password)
    }
}

/// A server that restarts by itself fails the run, and only its log says why.
impl Drop for Servers {
    fn drop(&mut self) {
        for cluster in self.clusters.iter().filter(|_| std::thread::panicking()) {
            let log = std::fs::read_to_string(cluster.log_path()).unwrap_or_default();
            let causes = ["PANIC", "terminated by", "exited with", "Failed process"];
            for line in log
                .lines()
                .filter(|line| causes.iter().any(|cause| line.contains(cause)))
            {
                println!("{line}");
            }
        }
    }
}

async fn configure(admin: &Sql, setting: &str, value: &str) {
    admin
        .run(&format!("alter system set {setting} = '{value}'"))
        .await;
    admin.run("select pg_reload_conf()").await;
}
