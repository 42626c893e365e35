//! Connecting to PostgreSQL.

mod admission;
mod listener;
mod outboxes;
mod parameters;
mod passfile;
mod pool;
mod settings;
mod target;
mod tls;

use std::env;

use anyhow::{Context, Result, ensure};

pub use self::admission::{Admission, check_keys};
pub use self::listener::{CHANNEL, listen};
pub use self::outboxes::OutboxArgs;
pub use self::pool::{pool, wait_until_ready};
pub use self::target::Target;

/// The flag that names the database.
#[derive(clap::Args)]
pub struct DatabaseArgs {
    /// The database, as a URL or as libpq's key=value pairs [default: $DATABASE_URL, then the PG* variables]
    #[arg(
        long,
        env = "HOOKPOST_DATABASE_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    database_url: Option<String>,
}

impl DatabaseArgs {
    pub fn target(&self) -> Result<Target> {
        let given = [
            ("--database-url", self.database_url.clone()),
            ("DATABASE_URL", env::var("DATABASE_URL").ok()),
        ];
        for (source, url) in given {
            if let Some(url) = url.filter(|url| !url.trim().is_empty()) {
                return Target::parse(&url).context(source);
            }
        }
        // libpq's bare defaults would install Hookpost in whichever database is named after the user.
        ensure!(
            ["PGHOST", "PGHOSTADDR", "PGDATABASE"]
                .iter()
                .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty())),
            "no database is named. Set DATABASE_URL, as in postgres://user:password@host/database"
        );
        Target::parse("").context("the PG* variables")
    }
}

/// The flag that names the way to listen for notifications.
#[derive(clap::Args)]
pub struct DirectArgs {
    /// The same database without PgBouncer in between, to listen for new events
    #[arg(
        long,
        env = "HOOKPOST_DIRECT_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    direct_url: Option<String>,
}

impl DirectArgs {
    /// Where to listen, if anywhere.
    pub fn target(&self, database: &Target) -> Result<Option<Target>> {
        match &self.direct_url {
            Some(url) => Target::parse(url).context("--direct-url").map(Some),
            // PgBouncer accepts a LISTEN, and then hands the connection to someone else.
            None => Ok(Some(database.clone()).filter(|_| !database.is_pooled())),
        }
    }
}
