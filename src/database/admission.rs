//! Whether a process is meant for a database: it has that environment, and the keys that are in use.

use std::time::Duration;

use anyhow::Result;
use deadpool_postgres::Pool;
use hookpost_secrets::Keys;
use tokio::time::sleep;
use tokio_postgres::Client;
use tokio_postgres::types::{ToSql, Type};

const NOT_FOR_THIS_PROCESS: &str = "HP001";
const ASK_EVERY: Duration = Duration::from_secs(1);

pub struct Admission<'a> {
    /// `worker` or `portal`.
    pub part: &'static str,
    pub environment: Option<&'a str>,
    pub keys: &'a Keys,
}

impl Admission<'_> {
    /// Asks until the database has answered.
    pub async fn ask(&self, pool: &Pool) -> Result<()> {
        let ask = async || {
            let client = pool.get().await?;
            self.check_environment(&client).await?;
            check_keys(&client, self.keys).await
        };
        let mut last_reason = String::new();
        while let Err(error) = ask().await {
            if error.is::<Refusal>() {
                return Err(error);
            }
            let reason = format!("{error:#}");
            if reason != last_reason {
                tracing::warn!("waiting for the database: {reason}");
                last_reason = reason;
            }
            sleep(ASK_EVERY).await;
        }
        match self.keys.ids().as_slice() {
            [] => tracing::info!("without --encryption-key, secrets are stored in the clear"),
            ids => tracing::info!("encryption keys: {}", ids.join(", ")),
        }
        Ok(())
    }

    /// Fails once the database is for another environment.
    pub async fn follow_environment(&self, pool: &Pool) -> Result<()> {
        loop {
            sleep(ASK_EVERY).await;
            if let Ok(client) = pool.get().await
                && let Err(error) = self.check_environment(&client).await
                && error.is::<Refusal>()
            {
                return Err(error);
            }
        }
    }

    async fn check_environment(&self, client: &Client) -> Result<()> {
        let sql = "select from hookpost_private.check_environment($1, $2)";
        let parameters = [
            (&self.part as _, Type::TEXT),
            (&self.environment as _, Type::TEXT),
        ];
        check(client, sql, &parameters).await
    }
}

/// Fails if secrets are encrypted with a key that is not among these.
pub async fn check_keys(client: &Client, keys: &Keys) -> Result<()> {
    let sql = "select from hookpost_private.check_keys($1)";
    check(client, sql, &[(&keys.ids(), Type::TEXT_ARRAY)]).await
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

async fn check(
    client: &Client,
    sql: &str,
    parameters: &[(&(dyn ToSql + Sync), Type)],
) -> Result<()> {
    let Err(error) = client.query_typed(sql, parameters).await else {
        return Ok(());
    };
    match error.as_db_error() {
        Some(refusal) if refusal.code().code() == NOT_FOR_THIS_PROCESS => {
            let hint = refusal.hint().unwrap_or_default();
            Err(Refusal(format!("{}. {hint}", refusal.message())).into())
        }
        _ => Err(error.into()),
    }
}
