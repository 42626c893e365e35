//! Moving an outbox's events step by step, as a worker does.

use serde_json::Value;
use uuid::Uuid;

use super::{Database, Role, Sql};

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub id: Uuid,
    follows: Option<Uuid>,
    heads: Value,
    /// Of each event, as PostgreSQL prints it.
    pub data: Vec<String>,
}

/// It has a worker's rights on both sides, and no environment.
pub struct ManualMover {
    pub outbox: Sql,
    pub home: Sql,
}

impl ManualMover {
    pub async fn between(outbox: &Database, home: &Database) -> Self {
        Self {
            outbox: outbox.connect(Role::Worker).await,
            home: home.connect(Role::Worker).await,
        }
    }

    /// It also works within a transaction.
    pub async fn take(&self, receipt: Option<&Value>) -> Option<Batch> {
        let next = "select id from hookpost_outbox.next_batch(null, $1, true)";
        let id = self.outbox.one::<Option<Uuid>>(next, &[&receipt]).await?;
        let read = "select * from hookpost_outbox.read_batch($1)";
        let row = self.outbox.row(read, &[&id]).await;
        Some(Batch {
            id,
            follows: row.get("follows"),
            heads: row.get("heads"),
            data: row.get("data"),
        })
    }

    /// Returns the receipt. It also works within a transaction.
    pub async fn store(&self, batch: &Batch) -> Value {
        loop {
            let receipt = self.store_slice(batch).await;
            if !receipt.is_null() {
                return receipt;
            }
        }
    }

    pub async fn store_slice(&self, batch: &Batch) -> Value {
        let sql = "select hookpost_private.store_batch(null, $1, $2, $3, $4)";
        self.home
            .one(sql, &[&batch.id, &batch.follows, &batch.heads, &batch.data])
            .await
    }

    /// Empties the outbox, and returns the size of each batch.
    pub async fn move_all(&self) -> Vec<usize> {
        let (mut sizes, mut receipt) = (Vec::new(), None);
        while let Some(batch) = self.take(receipt.as_ref()).await {
            receipt = Some(self.store(&batch).await);
            sizes.push(batch.data.len());
        }
        sizes
    }

    /// Reports the outbox's figures under this name, and applies the answer.
    pub async fn report(&self, name: &str) {
        let visit = "call hookpost_outbox.visit(null, $1, null)";
        let report = "call hookpost_private.report_outbox(null, $1, $2, null, null)";
        let mut verdict = None::<Value>;
        for _ in 0..2 {
            let figures: Value = self.outbox.one(visit, &[&verdict]).await;
            verdict = self.home.one(report, &[&name, &figures]).await;
        }
    }
}

impl Database {
    /// As if the worker that has an outbox's batch had been silent for a minute.
    pub async fn age_batch(&self) {
        self.run("update hookpost_outbox.batches set handed_out_at = handed_out_at - interval '1 minute'")
            .await;
    }

    /// An outbox's name for a worker that has its URL.
    pub fn outbox_name(&self) -> String {
        format!("127.0.0.1:{}/{}", self.port(), self.name)
    }
}

impl Sql {
    /// In the order in which they were stored.
    pub async fn event_ids(&self) -> Vec<String> {
        self.all("select id from hookpost_private.events order by seq", &[])
            .await
    }

    /// The events in an outbox that have no receipt yet.
    pub async fn outbox_backlog(&self) -> i64 {
        self.one("select backlog from hookpost_outbox.figures()", &[])
            .await
    }
}
