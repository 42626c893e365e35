//! A database for one test.

use std::ops::Deref;
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Cluster, Sql, finish, hookpost};

/// Who connects. Only `Superuser` is one; the parts have their `grant_access` rights alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Superuser,
    /// Owns the database, and ran `migrate`.
    Owner,
    App,
    Worker,
    Portal,
    /// Has no rights until a test grants them.
    Reader,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Superuser => "postgres",
            Self::Owner => "test_owner",
            Self::App => "test_app",
            Self::Worker => "test_worker",
            Self::Portal => "test_portal",
            Self::Reader => "test_reader",
        }
    }
}

/// Derefs to a connection as its owner.
pub struct Database {
    pub name: String,
    port: u16,
    password: String,
    owner: Sql,
    /// Removes the database from the shared server.
    removal: Option<Command>,
}

impl Database {
    /// Hookpost as `migrate` leaves it, with default settings, on the shared server.
    pub async fn migrated() -> Self {
        static TEMPLATE: LazyLock<&str> = LazyLock::new(|| {
            create_migrated(Cluster::shared(), "migrated");
            "migrated"
        });
        // Copying the files takes half the work of the default, which logs every page.
        Self::created_with(&format!("template {} strategy file_copy", *TEMPLATE)).await
    }

    /// A database without Hookpost, on the shared server.
    pub async fn empty() -> Self {
        Self::created_with("").await
    }

    /// A database on the shared server, with these options to CREATE DATABASE.
    pub async fn created_with(options: &str) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let cluster = Cluster::shared();
        let admin = Sql::connect(&cluster.url("postgres", "postgres")).await;
        let owner = Role::Owner.name();
        admin
            .run(&format!("create database {name} owner {owner} {options}"))
            .await;
        let mut database = Self::open(cluster, &name).await;
        let removal = format!("drop database {name} with (force)");
        database.removal = Some(cluster.psql_command("postgres", &removal));
        database
    }

    /// Hookpost on a server of the test's own.
    pub async fn migrated_on(cluster: &Cluster) -> Self {
        create_migrated(cluster, "app");
        Self::open(cluster, "app").await
    }

    /// An outbox on the shared server, which the `App` and `Worker` roles may use.
    pub async fn outbox() -> Self {
        Self::empty().await.with_outbox().await
    }

    /// The same on a server of the test's own.
    pub async fn outbox_on(cluster: &Cluster) -> Self {
        Self::outbox_named(cluster, "app").await
    }

    pub async fn outbox_named(cluster: &Cluster, name: &str) -> Self {
        let owner = Role::Owner.name();
        cluster.psql("postgres", &format!("create database {name} owner {owner}"));
        Self::open(cluster, name).await.with_outbox().await
    }

    async fn with_outbox(self) -> Self {
        let migrate = self.hookpost(Role::Owner, &["migrate", "--outbox"]);
        finish(migrate).await.success();
        self.grant_access().await;
        self
    }

    /// A database that exists already.
    pub async fn open(cluster: &Cluster, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            port: cluster.port(),
            password: cluster.password().to_owned(),
            owner: Sql::connect(&cluster.url(Role::Owner.name(), name)).await,
            removal: None,
        }
    }

    pub fn url(&self, role: Role) -> String {
        self.url_through(role, self.port)
    }

    /// The URL by way of a proxy on another port of 127.0.0.1.
    pub fn url_through(&self, role: Role, port: u16) -> String {
        let Self { name, password, .. } = self;
        format!(
            "postgres://{}:{password}@127.0.0.1:{port}/{name}",
            role.name()
        )
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// A further connection, for a race or for a role's rights.
    pub async fn connect(&self, role: Role) -> Sql {
        Sql::connect(&self.url(role)).await
    }

    /// `hookpost` with these arguments, and `DATABASE_URL` set for the role.
    pub fn hookpost(&self, role: Role, arguments: &[&str]) -> Command {
        let mut command = hookpost(arguments);
        command.env("DATABASE_URL", self.url(role));
        command
    }

    /// `psql` as the owner, stopping at the first error, with these arguments.
    pub fn psql(&self, arguments: &[&str]) -> Command {
        let mut command = Cluster::shared().client_program("psql");
        command
            .args([
                "-XqAt",
                "-v",
                "ON_ERROR_STOP=1",
                "-d",
                &self.url(Role::Owner),
            ])
            .args(arguments);
        command
    }

    /// What `pg_dump` prints for the owner, without its random `\restrict` key.
    pub async fn dump(&self, flags: &[&str]) -> String {
        let mut command = Cluster::shared().client_program("pg_dump");
        command.args(flags).arg(self.url(Role::Owner));
        let dump = finish(command).await.success();
        let is_key =
            |line: &&str| line.starts_with("\\restrict") || line.starts_with("\\unrestrict");
        dump.split_inclusive('\n')
            .filter(|line| !is_key(line))
            .collect()
    }

    /// Gives the `App`, `Worker` and `Portal` roles their rights.
    pub async fn grant_access(&self) {
        self.run(&grants()).await;
    }
}

fn grants() -> String {
    [
        (Role::App, "app"),
        (Role::Worker, "worker"),
        (Role::Portal, "portal"),
    ]
    .map(|(role, part)| format!("select hookpost.grant_access('{}', '{part}');", role.name()))
    .concat()
}

fn create_migrated(cluster: &Cluster, name: &str) {
    let owner = Role::Owner.name();
    cluster.psql("postgres", &format!("create database {name} owner {owner}"));
    let mut migrate = hookpost(&["migrate"]);
    let output = migrate
        .env("DATABASE_URL", cluster.url(owner, name))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "migrate: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    cluster.psql(name, &format!("set role {owner}; {}", grants()));
}

impl Deref for Database {
    type Target = Sql;

    fn deref(&self) -> &Sql {
        &self.owner
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Some(mut removal) = self.removal.take() {
            std::thread::spawn(move || removal.output());
        }
    }
}
