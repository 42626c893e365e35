//! The calls that let time pass in the database. Each says when to make it again.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use uuid::Uuid;

use crate::Worker;
use crate::database::Parameters;

/// Retries fall due, leases run out, pauses are carried through.
pub async fn tend(worker: &Worker) -> Result<()> {
    let sql = "select * from hookpost_private.tend($1)";
    repeat(worker, sql, &[(&worker.environment, Type::TEXT)], |row| {
        if row.try_get("any_due")? {
            worker.wake.notify_one();
        }
        if row.try_get("mail_waiting")? {
            worker.mail_waiting.notify_one();
        }
        Ok(row.try_get("wait_ms")?)
    })
    .await
}

/// Retention, and the sign that this worker is alive.
pub async fn clean_up(worker: &Worker) -> Result<()> {
    let sql = "select hookpost_private.clean_up($1, $2, $3)";
    let parameters = [
        (&Uuid::new_v4() as _, Type::UUID),
        (&env!("CARGO_PKG_VERSION") as _, Type::TEXT),
        (&worker.environment as _, Type::TEXT),
    ];
    repeat(worker, sql, &parameters, |row| Ok(row.try_get(0)?)).await
}

/// Frees the locks of a call that the network cut short, be it this worker's or another's.
pub async fn end_torn_calls(worker: &Worker) -> Result<()> {
    let sql = "select * from hookpost_private.end_torn_calls()";
    repeat(worker, sql, &[], |row| {
        if row.try_get::<_, i32>("ended")? > 0 {
            tracing::warn!("ended a database session that went silent in the middle of a call");
        }
        Ok(row.try_get("wait_ms")?)
    })
    .await
}

async fn repeat(
    worker: &Worker,
    sql: &str,
    parameters: &Parameters<'_>,
    read_wait_ms: impl Fn(&Row) -> Result<i32>,
) -> Result<()> {
    let calls = async {
        loop {
            if let Some(wait_ms) = worker.database.row(sql, parameters, &read_wait_ms).await? {
                sleep(Duration::from_millis(wait_ms.try_into()?)).await;
            }
        }
    };
    worker
        .shutdown
        .run_until_cancelled(calls)
        .await
        .unwrap_or(Ok(()))
}
