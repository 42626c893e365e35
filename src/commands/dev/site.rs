//! The database that `dev` runs on: its own, or a developer's, where it is a guest.

use std::env;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hookpost_secrets::{Key, Keys};
use tokio_postgres::Client;
use tokio_postgres::types::Type;

use super::sample;
use crate::commands::migrate::migrate;
use crate::database::Target;
use crate::devkit::local_postgres::LocalPostgres;
use crate::schema::{Schema, Standing};

/// The only environment in which `dev` is a guest.
const ENVIRONMENT: &str = "development";

pub struct Site {
    pub target: Target,
    pub environment: String,
    pub keys: Keys,
    private: Option<Private>,
}

struct Private {
    server: LocalPostgres,
    url_file: PathBuf,
    /// Dropped after the server has stopped.
    _lock: File,
}

impl Site {
    /// The database at `url`, or else a private one in `directory`, with Hookpost installed. `keys` are for
    /// the former: a key that `dev` made would keep the developer's own workers from starting.
    pub async fn open(directory: &Path, url: Option<&str>, keys: Keys) -> Result<Self> {
        fs::create_dir_all(directory)
            .and_then(|()| fs::write(directory.join(".gitignore"), "*\n"))
            .with_context(|| format!("cannot write to {}", directory.display()))?;
        match url {
            Some(url) => Self::as_guest(Target::parse(url).context("--database-url")?, keys).await,
            None => Self::private(directory).await,
        }
    }

    async fn private(directory: &Path) -> Result<Self> {
        let lock = File::create(directory.join("dev.lock"))?;
        ensure!(
            lock.try_lock().is_ok(),
            "hookpost dev is already running in this directory"
        );
        let mut server = LocalPostgres::open(&directory.join("postgres"))?;
        tokio::task::block_in_place(|| server.start(&[]))?;

        let admin = Target::exactly(&server.url("postgres", "postgres"))?
            .client()
            .await?;
        let exists = "select from pg_database where datname = 'hookpost'";
        if admin.query_typed(exists, &[]).await?.is_empty() {
            admin.batch_execute("create database hookpost").await?;
        }
        let url = server.url("postgres", "hookpost");
        let url_file = directory.join("database-url");
        write_secret(&url_file, &url)?;
        let key_file = directory.join("encryption-key");
        if !key_file.exists() {
            write_secret(&key_file, &Key::generate())?;
        }
        let keys = fs::read_to_string(&key_file)?
            .parse()
            .with_context(|| key_file.display().to_string())?;
        let target = Target::exactly(&url)?;
        migrate(&target).await.with_context(|| {
            let directory = directory.display();
            format!("cannot upgrade the private database (to start afresh, delete {directory})")
        })?;
        let environment = environment_of(&target.client().await?).await?;
        println!(
            "Database  PostgreSQL {} at {target}, its URL in {}",
            server.programs().major,
            url_file.display()
        );
        println!("Secrets   encrypted with the key in {}", key_file.display());
        Ok(Self {
            target,
            environment,
            keys,
            private: Some(Private {
                server,
                url_file,
                _lock: lock,
            }),
        })
    }

    /// Installs Hookpost where it is missing, but leaves an upgrade to whoever runs the database.
    async fn as_guest(target: Target, keys: Keys) -> Result<Self> {
        let client = target.client().await?;
        match Schema::embedded().standing(&client).await? {
            Standing::Missing => {
                migrate(&target).await?;
                println!("Database  {target}, where Hookpost is now installed");
            }
            Standing::Current | Standing::Newer { .. } => {
                check_environment(&client).await?;
                println!("Database  {target}");
            }
            standing => bail!(Schema::embedded().explain(standing)),
        }
        Ok(Self {
            target,
            environment: ENVIRONMENT.to_owned(),
            keys,
            private: None,
        })
    }

    pub fn is_private(&self) -> bool {
        self.private.is_some()
    }

    /// In a developer's database, a name that none of their own accounts has.
    pub fn account(&self) -> &'static str {
        if self.private.is_some() {
            "acme"
        } else {
            "hookpost-dev"
        }
    }

    /// Lets webhooks reach this machine, and returns the networks that it had to add.
    pub async fn allow_loopback(&self, client: &Client) -> Result<Vec<String>> {
        let sql = "select network from hookpost.settings, unnest('{127.0.0.1/32,::1/128}'::text[]) network
                   where not network::cidr <<= any (allowed_networks)";
        let added: Vec<String> = client
            .query_typed(sql, &[])
            .await?
            .iter()
            .map(|row| row.get(0))
            .collect();
        let sql = "update hookpost.settings set allowed_networks = allowed_networks || $1::cidr[]";
        client
            .query_typed(sql, &[(&added, Type::TEXT_ARRAY)])
            .await?;
        if self.private.is_none() && !added.is_empty() {
            println!(
                "Settings  allowed_networks has {} until this stops",
                added.join(" and ")
            );
        }
        Ok(added)
    }

    /// Leaves a developer's database without the sample webhook and the `added` networks.
    pub async fn restore(&self, client: &Client, added: &[String]) -> Result<()> {
        if self.private.is_some() {
            return Ok(());
        }
        let sql = "update hookpost.settings set allowed_networks = array(
                     select network from unnest(allowed_networks) network where network <> all ($1::cidr[]))";
        client
            .query_typed(sql, &[(&added, Type::TEXT_ARRAY)])
            .await?;
        sample::remove(client, self.account()).await
    }

    /// A shell command that connects, without the password in it.
    pub fn psql(&self) -> String {
        let Some(Private {
            server, url_file, ..
        }) = &self.private
        else {
            return "psql YOUR_DATABASE_URL".to_owned();
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let program = if env::split_paths(&path).any(|directory| directory.join("psql").exists()) {
            "psql".to_owned()
        } else {
            format!("'{}'", server.programs().directory.join("psql").display())
        };
        format!("{program} \"$(cat {})\"", url_file.display())
    }
}

fn write_secret(path: &Path, line: &str) -> Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true).mode(0o600);
    Ok(writeln!(options.open(path)?, "{line}")?)
}

async fn environment_of(client: &Client) -> Result<String> {
    let sql = "select environment from hookpost.settings";
    let environment: Option<String> = client.query_typed_one(sql, &[]).await?.get(0);
    Ok(environment.unwrap_or_else(|| ENVIRONMENT.to_owned()))
}

async fn check_environment(client: &Client) -> Result<()> {
    let other = environment_of(client).await?;
    if other != ENVIRONMENT {
        bail!(
            "this database's environment is {other:?}. hookpost dev runs only where that setting \
             is {ENVIRONMENT:?} or unset"
        );
    }
    Ok(())
}
