//! Calling the database so that none of its faults stops the worker.

use std::pin::pin;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use deadpool_postgres::{Object, Pool, PoolError};
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tokio::time::error::Elapsed;
use tokio::time::{sleep, timeout};
use tokio_postgres::error::DbError;
use tokio_postgres::types::{Json, ToSql, Type};
use tokio_postgres::{Client, Row};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

/// A connection can go silent without closing. This leaves time to report on a new one before
/// the lease runs out.
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAULT: Duration = Duration::from_millis(250);
/// On a full disk, some calls fail and others pass. That is one fault, until none has failed for this long.
const QUIET_AFTER_FAULT: Duration = Duration::from_secs(5);
const NOT_FOR_THIS_WORKER: &str = "HP001";

pub type Parameters<'a> = [(&'a (dyn ToSql + Sync), Type)];
pub type Check = fn(&Client) -> BoxFuture<'_, Result<()>>;

/// Why a call has failed. It may have taken effect all the same.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    cause: String,
    is_final: bool,
    /// The statement, if the server may still be running it.
    unanswered: Option<String>,
}

impl Fault {
    pub fn because(cause: &str) -> Self {
        Self {
            cause: cause.to_owned(),
            is_final: false,
            unanswered: None,
        }
    }

    fn new(error: &anyhow::Error, statement: Option<String>) -> Self {
        let from_server = server_error(error);
        Self {
            // Never the error's detail: it can quote a row, and so a secret.
            cause: match from_server {
                Some(error) => match error.hint() {
                    Some(hint) => format!("{}. {hint}", error.message()),
                    None => error.message().to_owned(),
                },
                None => format!("{error:#}"),
            },
            is_final: from_server.is_some_and(|error| error.code().code() == NOT_FOR_THIS_WORKER),
            unanswered: statement.filter(|_| error.is::<Elapsed>()),
        }
    }
}

pub struct Database {
    pool: Pool,
    /// One for each connection. A call that was given up on keeps its own until the server has ended it.
    calls: Semaphore,
    /// Stands in each statement, so that this worker's can be found in the server.
    tag: Uuid,
    shutdown: CancellationToken,
    last_fault: Mutex<Option<Instant>>,
}

impl Database {
    pub fn new(pool: Pool, shutdown: CancellationToken) -> Self {
        Self {
            calls: Semaphore::new(pool.status().max_size),
            pool,
            tag: Uuid::new_v4(),
            shutdown,
            last_fault: Mutex::default(),
        }
    }

    /// Runs one unnamed statement, which passes PgBouncer, and reads each row as it comes. After a
    /// fault it logs, pauses and gives `None`; the statement may have taken effect all the same.
    /// Dropping the future would leave the statement running.
    pub async fn rows<T>(
        &self,
        sql: &str,
        parameters: &Parameters<'_>,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        let _call = self.calls.acquire().await?;
        let fault = match self.try_rows(sql, parameters, read).await {
            Ok(rows) => {
                let mut last_fault = self.last_fault.lock().expect("no holder panics");
                if last_fault
                    .take_if(|time| time.elapsed() > QUIET_AFTER_FAULT)
                    .is_some()
                {
                    tracing::info!("the database answers again");
                }
                return Ok(Some(rows));
            }
            Err(fault) if fault.is_final => return Err(anyhow!(fault.cause)),
            Err(fault) => fault,
        };
        let earlier = self
            .last_fault
            .lock()
            .expect("no holder panics")
            .replace(Instant::now());
        if earlier.is_none() {
            tracing::warn!("a database call failed, and will be made again: {fault}");
        }
        self.recover_from(&fault).await;
        Ok(None)
    }

    /// The call itself, for a caller that has the pool to itself. A fault needs [`Self::recover_from`].
    pub async fn try_rows<T>(
        &self,
        sql: &str,
        parameters: &Parameters<'_>,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>, Fault> {
        let sql = format!("{sql} -- hookpost worker {}", self.tag);
        let rows = self.query(&sql, parameters, read).await;
        rows.map_err(|error| Fault::new(&error, Some(sql)))
    }

    /// Runs a check that waits for no lock, and so needs no ending in the server.
    pub async fn try_check(&self, check: Check) -> Result<(), Fault> {
        let checked = async {
            let client = self.connection().await?;
            let answer = timeout(CALL_TIMEOUT, check(&client)).await;
            self.conclude(client, answer)
        };
        checked.await.map_err(|error| Fault::new(&error, None))
    }

    pub async fn recover_from(&self, fault: &Fault) {
        if let Some(statement) = &fault.unanswered {
            let ending = self.end_in_server(statement);
            self.shutdown.run_until_cancelled(ending).await;
        }
        sleep(PAUSE_AFTER_FAULT).await;
    }

    /// As [`Self::rows`], for a call that answers with one JSON value, or with no row.
    pub async fn answer<T: DeserializeOwned>(
        &self,
        sql: &str,
        parameters: &Parameters<'_>,
    ) -> Result<Option<T>> {
        let read = |row: &Row| Ok(row.try_get::<_, Json<T>>(0)?.0);
        let rows = self.rows(sql, parameters, read).await?;
        Ok(rows.and_then(|mut rows| rows.pop()))
    }

    /// Records an outcome that is lost unless it is recorded, and so tries for a while. The call answers
    /// false while its row is held: by the application, or by a worker that has lost the race to claim it.
    pub async fn record(&self, what: &str, sql: &str, parameters: &Parameters<'_>) -> Result<()> {
        let give_up_at = Instant::now() + 2 * CALL_TIMEOUT;
        while self.answer(sql, parameters).await? != Some(true) {
            if Instant::now() >= give_up_at {
                tracing::warn!("could not record the result of {what}");
                break;
            }
            sleep(PAUSE_AFTER_FAULT).await;
        }
        Ok(())
    }

    /// Returns once the server no longer runs this statement. It would not notice the closed connection
    /// before the statement's end, and so would gain a connection with each try.
    async fn end_in_server(&self, statement: &str) {
        let sql = "select pg_terminate_backend(pid) from pg_stat_activity
                   where query = $1 and state <> 'idle' and usename = session_user";
        loop {
            match self
                .query(sql, &[(&statement, Type::TEXT)], |_| Ok(()))
                .await
            {
                Ok(running) if running.is_empty() => return,
                Err(error) if server_error(&error).is_some() => return,
                _ => sleep(PAUSE_AFTER_FAULT).await,
            }
        }
    }

    async fn query<T>(
        &self,
        sql: &str,
        parameters: &Parameters<'_>,
        mut read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let client = self.connection().await?;
        let query = async {
            let mut rows = pin!(client.query_typed_raw(sql, parameters.to_vec()).await?);
            let mut values = Vec::new();
            while let Some(row) = rows.try_next().await? {
                values.push(read(&row)?);
            }
            Ok(values)
        };
        let answer = timeout(CALL_TIMEOUT, query).await;
        self.conclude(client, answer)
    }

    async fn connection(&self) -> Result<Object> {
        self.pool.get().await.map_err(|error| match error {
            PoolError::Backend(error) => anyhow::Error::new(error),
            other => anyhow!("{other}"),
        })
    }

    fn conclude<T>(&self, client: Object, answer: Result<Result<T>, Elapsed>) -> Result<T> {
        let values = answer.context("the database does not answer").flatten();
        if values.is_err() {
            // The server may be gone or demoted, and the idle connections lead to the same one.
            drop(Object::take(client));
            self.pool.retain(|_, _| false);
        }
        values
    }
}

fn server_error(error: &anyhow::Error) -> Option<&DbError> {
    error.downcast_ref::<tokio_postgres::Error>()?.as_db_error()
}
