//! PostgreSQL servers: one that all tests share, and private ones for those that stop or copy it.

use std::fs::{self, Permissions};
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use hookpost::devkit::local_postgres::LocalPostgres;
use hookpost::devkit::watchdog::Watchdog;
use tempfile::TempDir;

use super::Role;

/// A temporary directory that also goes when the run is killed, or when it is held by a static.
pub struct Scratch {
    directory: TempDir,
    _watchdog: Watchdog,
}

impl Default for Scratch {
    fn default() -> Self {
        let directory = TempDir::with_prefix("hookpost-test-").unwrap();
        // Under root, the servers run as another user.
        fs::set_permissions(&directory, Permissions::from_mode(0o755)).unwrap();
        // The pause lets the servers in it stop first.
        let _watchdog = Watchdog::new(r#"sleep 3; rm -rf "$1""#, directory.path()).unwrap();
        Self {
            directory,
            _watchdog,
        }
    }
}

impl Deref for Scratch {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.directory.path()
    }
}

/// A server with the roles of [`Role`]. It derefs to [`LocalPostgres`].
pub struct Cluster {
    server: LocalPostgres,
    pub directory: Scratch,
}

impl Cluster {
    /// What every test server starts with. Later settings override these.
    pub const SETTINGS: &[&str] = &[
        "fsync=off",
        "full_page_writes=off",
        "max_connections=500",
        "max_prepared_transactions=20",
    ];

    /// The server of this test run. Tests must not stop it or change its settings.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Cluster> = LazyLock::new(|| Cluster::start(&[]));
        &SHARED
    }

    /// A server of the caller's own, with further `name=value` settings.
    pub fn start(settings: &[&str]) -> Self {
        Self::unstarted().started(settings)
    }

    /// Starts a new server for the first time.
    pub fn started(mut self, settings: &[&str]) -> Self {
        self.start_with(settings);
        for role in [
            Role::Owner,
            Role::App,
            Role::Worker,
            Role::Portal,
            Role::Reader,
        ] {
            let (name, password) = (role.name(), self.password());
            self.psql(
                "postgres",
                &format!("create role {name} login password '{password}'"),
            );
        }
        self
    }

    /// An empty directory, for a caller that fills `data/` itself.
    pub fn unstarted() -> Self {
        let directory = Scratch::default();
        let server = LocalPostgres::open(&directory).unwrap();
        Self { server, directory }
    }

    /// Starts the server, or starts it again after `stop`.
    pub fn start_with(&mut self, settings: &[&str]) {
        self.server
            .start(&[Self::SETTINGS, settings].concat())
            .unwrap();
    }

    /// One of this server's client programs, such as `pg_dump`.
    pub fn client_program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs().directory.join(name));
        super::process::clear_connection_variables(&mut command);
        command
    }

    /// Runs SQL as the superuser, blocking.
    pub fn psql(&self, database: &str, sql: &str) {
        let output = self.psql_command(database, sql).output().unwrap();
        assert!(
            output.status.success(),
            "{sql}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    pub(super) fn psql_command(&self, database: &str, sql: &str) -> Command {
        let mut command = self.client_program("psql");
        command.args(["-Xq", "-c", sql, &self.url("postgres", database)]);
        command
    }
}

impl Deref for Cluster {
    type Target = LocalPostgres;

    fn deref(&self) -> &LocalPostgres {
        &self.server
    }
}

impl DerefMut for Cluster {
    fn deref_mut(&mut self) -> &mut LocalPostgres {
        &mut self.server
    }
}
