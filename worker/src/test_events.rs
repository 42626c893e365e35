//! Test events. They have slots of their own, so a backlog never delays one.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

use crate::request::{Request, RequestReader};
use crate::send::{Purpose, Sender};
use crate::worker::Worker;

/// `waiting` changes to the sender to use whenever the database has tests.
pub async fn run(
    worker: &Arc<Worker>,
    mut waiting: watch::Receiver<Option<Arc<Sender>>>,
) -> Result<()> {
    let mut open = JoinSet::new();
    loop {
        tokio::select! {
            Some(ended) = open.join_next() => ended??,
            Ok(()) = waiting.changed() => {
                let Some(sender) = waiting.borrow_and_update().clone() else { continue };
                for request in claim(worker, open.len()).await? {
                    open.spawn(send(worker.clone(), sender.clone(), request));
                }
            }
            () = worker.shutdown.cancelled() => return open.join_all().await.into_iter().collect(),
        }
    }
}

async fn claim(worker: &Worker, open: usize) -> Result<Vec<Request>> {
    let sql = "select * from hookpost_private.claim_tests($1, $2)";
    let open = i32::try_from(open)?;
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&open as _, Type::INT4),
    ];
    let mut reader = RequestReader::new(&worker.keys);
    let read = |row: &Row| {
        let Some(request) = reader.read(row)? else {
            return Ok(None);
        };
        Ok(match row.try_get("batch")? {
            Some(batch) => Request::batch(batch, vec![request]),
            None => Some(request),
        })
    };
    let claimed = worker.database.rows(sql, &parameters, read);
    Ok(claimed.await?.into_iter().flatten().flatten().collect())
}

async fn send(worker: Arc<Worker>, sender: Arc<Sender>, request: Request) -> Result<()> {
    let outcome = sender.send(&request, Purpose::Test).await;
    let sql = "select to_json(hookpost_private.finish_test($1, $2, $3, $4, $5))";
    let parameters = [
        (&request.items[0].delivery as _, Type::UUID),
        (&outcome.duration_ms() as _, Type::INT4),
        (&outcome.status_code() as _, Type::INT2),
        (&outcome.error() as _, Type::TEXT),
        (&outcome.excerpt() as _, Type::TEXT),
    ];
    worker.database.record("a test", sql, &parameters).await
}
