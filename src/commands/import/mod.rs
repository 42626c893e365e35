//! `hookpost import`. What becomes of each thing is decided in sql/admin/import_svix.sql.

mod svix;

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::BoolishValueParser;
use futures_util::{StreamExt, TryStreamExt, stream};
use hookpost_secrets::{Encrypter, Key, Keys};
use serde_json::Value;
use tokio_postgres::Client;
use tokio_postgres::types::Type;
use uuid::Uuid;

use self::svix::{Svix, id_of};
use super::encryption::EncryptionArgs;
use crate::database::{self, DatabaseArgs};
use crate::process;
use crate::schema::{Schema, Standing};

const APPS_READ_AT_ONCE: usize = 4;
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Subcommand)]
pub enum Source {
    /// Make accounts, webhooks and event types from a Svix server. Running it again adds what is new
    Svix(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// The server, such as https://api.eu.svix.com
    #[arg(long, env = "HOOKPOST_SVIX_URL", hide_env_values = true)]
    url: String,

    /// An API key of the Svix environment
    #[arg(long, env = "HOOKPOST_SVIX_TOKEN", hide_env_values = true)]
    token: String,

    /// Say what would come over, and change nothing
    #[arg(long, env = "HOOKPOST_DRY_RUN", value_parser = BoolishValueParser::new())]
    dry_run: bool,

    #[command(flatten)]
    database: DatabaseArgs,

    #[command(flatten)]
    encryption: EncryptionArgs,
}

pub async fn run(Source::Svix(args): Source) -> Result<()> {
    let keys = args.encryption.keys()?;
    let svix = Svix::new(&args.url, &args.token)?;
    let client = args.database.target()?.client().await?;
    let standing = Schema::embedded().standing(&client).await?;
    ensure!(
        matches!(standing, Standing::Current | Standing::Newer { .. }),
        Schema::embedded().explain(standing)
    );
    database::check_keys(&client, &keys).await?;
    let mut import = Import {
        client,
        is_dry_run: args.dry_run,
        counts: BTreeMap::new(),
    };
    let result = import.read_all(&svix, &keys).await;
    if import.counts.is_empty() && result.is_err() {
        return result;
    }
    process::print(import.summary().as_bytes())?;
    result.context("the import is not complete. Run it again to go on")
}

struct Import {
    client: Client,
    is_dry_run: bool,
    /// By kind and outcome.
    counts: BTreeMap<(String, String), usize>,
}

impl Import {
    async fn read_all(&mut self, svix: &Svix, keys: &Keys) -> Result<()> {
        let sql = "select hookpost_private.imported_ids()";
        let rows = self.client.query_typed(sql, &[]).await?;
        let known: HashSet<String> = rows.iter().map(|row| row.get(0)).collect();

        eprintln!("Reading event types");
        for event_type in svix.event_types().await? {
            self.save("import_svix_event_type($1)", &[&event_type])
                .await?;
        }

        eprintln!("Reading applications");
        let apps = svix.apps().await?;
        let mut read = stream::iter(&apps)
            .map(|app| with_endpoints(svix, app, &known, keys.first()))
            .buffered(APPS_READ_AT_ONCE);
        let (mut done, mut told_at) = (0, Instant::now());
        while let Some((app, endpoints)) = read.try_next().await? {
            self.save("import_svix_app($1, $2)", &[app, &endpoints])
                .await?;
            done += 1;
            if done == apps.len() || told_at.elapsed() >= PROGRESS_EVERY {
                eprintln!("{done} of {} applications", apps.len());
                told_at = Instant::now();
            }
        }
        Ok(())
    }

    /// Each call is a transaction of its own, so an import that breaks off keeps what it has. Giving
    /// the types keeps the statement unnamed, which PgBouncer needs.
    async fn save(&mut self, call: &str, arguments: &[&Value]) -> Result<()> {
        let arguments = Vec::from_iter(arguments.iter().map(|json| (*json as _, Type::JSONB)));
        let transaction = self.client.transaction().await?;
        let sql = format!("select kind, name, outcome, notes from hookpost_private.{call}");
        let rows = transaction.query_typed(&sql, &arguments).await?;
        match self.is_dry_run {
            true => transaction.rollback().await?,
            false => transaction.commit().await?,
        }
        for row in rows {
            let [kind, name, outcome] = [0, 1, 2].map(|column| row.get::<_, String>(column));
            let notes = row.get::<_, Option<Vec<String>>>(3).unwrap_or_default();
            if !notes.is_empty() {
                let line = format!("{outcome}: {kind} {name}: {}\n", notes.join("; "));
                process::print(line.as_bytes())?;
            }
            *self.counts.entry((kind, outcome)).or_default() += 1;
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let mut text = String::new();
        for kind in ["event type", "account", "webhook"] {
            let [added, paused, known, skipped] =
                ["added", "paused", "known", "skipped"].map(|outcome| {
                    self.counts
                        .get(&(kind.into(), outcome.into()))
                        .map_or(0, |n| *n)
                });
            let paused = if kind == "webhook" {
                format!(" {paused} added paused,")
            } else {
                String::new()
            };
            text += &format!(
                "{kind}s: {added} added,{paused} {known} here already, {skipped} skipped\n"
            );
        }
        if self.is_dry_run {
            text += "This was a dry run: nothing was saved.\n";
        }
        text
    }
}

/// The details of an endpoint that has come over are not asked for again.
async fn with_endpoints<'a>(
    svix: &Svix,
    app: &'a Value,
    known: &HashSet<String>,
    key: Option<&Key>,
) -> Result<(&'a Value, Value)> {
    let mut endpoints = svix.endpoints(app).await?;
    for endpoint in &mut endpoints {
        if !known.contains(id_of(endpoint)?) {
            svix.complete(app, endpoint).await?;
            if let Some(key) = key {
                encrypt(endpoint, key);
            }
        }
    }
    Ok((app, endpoints.into()))
}

/// Encrypts an endpoint's secret and header values, for the webhook that it is to become.
fn encrypt(endpoint: &mut Value, key: &Key) {
    let webhook = Uuid::new_v4();
    let encrypter = Encrypter { key, webhook };
    if let Some(secret) = endpoint.pointer_mut("/secret/key") {
        *secret = secret.as_str().map(|text| encrypter.secret(text)).into();
    }
    if let Some(Value::Object(headers)) = endpoint.pointer_mut("/headers/headers") {
        for (name, value) in headers {
            *value = value
                .as_str()
                .map(|text| encrypter.header(name, text))
                .into();
        }
    }
    endpoint["prepared"] = encrypter.prepared();
}
