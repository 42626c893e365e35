//! The connection pool of the worker and the portal.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use deadpool_postgres::{
    ClientWrapper, Connect, Hook, HookError, Manager, ManagerConfig, Metrics, Object, Pool,
    PoolError, QueueMode, Runtime,
};
use futures_util::future::BoxFuture;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_postgres::{Client, Config, Error};

use super::target::{Target, may_pass};
use crate::schema::{Schema, Standing};

const CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// A pool of READ COMMITTED connections to a server that accepts writes. It hands out the one that was
/// used last, whose process is still in the server's caches.
pub fn pool(target: &Target, size: usize) -> Result<Pool> {
    let manager = Manager::from_connect(Config::new(), target.clone(), ManagerConfig::default());
    Ok(Pool::builder(manager)
        .max_size(size)
        .queue_mode(QueueMode::Lifo)
        .runtime(Runtime::Tokio1)
        .wait_timeout(Some(Duration::from_secs(30)))
        .post_create(Hook::async_fn(|client, _| Box::pin(prepare(client))))
        .pre_recycle(Hook::async_fn(|client, use_| Box::pin(check(client, use_))))
        .build()?)
}

impl Connect for Target {
    fn connect(&self, _: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), Error>> {
        Box::pin(async {
            let (client, connection) = self.connect().await?;
            let task = tokio::spawn(async {
                if let Err(error) = connection.await {
                    let error = anyhow::Error::new(error);
                    tracing::warn!("lost a database connection: {error:#}");
                }
            });
            Ok((client, task))
        })
    }
}

/// The queue's SQL counts after it locks, which needs a new snapshot for each statement, and only
/// in UTC is every day 24 hours long. Behind PgBouncer a session setting can reach other clients,
/// so it is made only where needed.
async fn prepare(client: &ClientWrapper) -> Result<(), HookError> {
    let sql = "select set_config(name, value, false)
               from (values ('default_transaction_isolation', 'read committed'), ('TimeZone', 'UTC')) s (name, value)
               where current_setting(name) <> value";
    count_rows(client, sql).await.map(drop)
}

/// Turns away a connection that has gone silent, or whose server has stopped accepting writes.
/// A busy connection is asked only now and then, to save the round trip.
async fn check(client: &ClientWrapper, usage: &Metrics) -> Result<(), HookError> {
    if usage.last_used() < Duration::from_secs(1) && usage.recycle_count % 32 != 31 {
        return Ok(());
    }
    let sql = "select where current_setting('transaction_read_only') = 'on'";
    match count_rows(client, sql).await? {
        0 => Ok(()),
        _ => Err(HookError::message("the database has become read-only")),
    }
}

async fn count_rows(client: &Client, sql: &str) -> Result<usize, HookError> {
    match timeout(CHECK_TIMEOUT, client.query_typed(sql, &[])).await {
        Ok(rows) => rows.map(|rows| rows.len()).map_err(HookError::Backend),
        Err(_) => Err(HookError::message("the database does not answer")),
    }
}

/// Waits until the database is up and its schema suits this binary. Fails on what no wait can
/// cure, such as a wrong password.
pub async fn wait_until_ready(target: &Target, pool: &Pool) -> Result<()> {
    let mut last_reason = String::new();
    let mut delay = Duration::from_millis(100);
    while let Some(reason) = obstacle(target, pool).await? {
        if reason != last_reason {
            tracing::warn!("waiting for the database at {target}: {reason}");
            last_reason = reason;
        }
        sleep(delay).await;
        delay = (delay * 2).min(Duration::from_secs(2));
    }
    Ok(())
}

async fn obstacle(target: &Target, pool: &Pool) -> Result<Option<String>> {
    let client = match pool.get().await {
        Ok(client) => client,
        Err(PoolError::Backend(error)) if !may_pass(&error) => {
            return Err(error).context(format!("cannot connect to the database at {target}"));
        }
        Err(PoolError::Backend(error)) => {
            return Ok(Some(format!("{:#}", anyhow::Error::new(error))));
        }
        Err(error) => return Ok(Some(error.to_string())),
    };
    let schema = Schema::embedded();
    let read = timeout(CHECK_TIMEOUT, schema.standing(&**client)).await;
    let standing = match read.context("no answer").flatten() {
        Ok(standing) => standing,
        Err(error) => {
            drop(Object::take(client));
            return Ok(Some(format!("{error:#}")));
        }
    };
    let explained = schema.explain(standing);
    match standing {
        Standing::Current | Standing::Newer { .. } => Ok(None),
        Standing::Altered | Standing::Damaged => {
            tracing::warn!("{explained}");
            Ok(None)
        }
        Standing::Missing | Standing::Older { .. } => Ok(Some(explained)),
        Standing::TooNew { .. } | Standing::OtherKind => bail!("{target}: {explained}"),
    }
}
