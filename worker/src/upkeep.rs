//! The calls that let time pass in the database. Each says when to make it again.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use uuid::Uuid;

use crate::worker::Worker;

#[derive(Deserialize)]
struct Swept {
    has_woken: bool,
    took_ms: i32,
    rest_ms: u64,
    wait_ms: u64,
}

/// Makes lost hints again, and carries pauses through.
pub async fn sweep(worker: &Worker) -> Result<()> {
    let sql = "call hookpost_private.sweep_queue($1, $2, null)";
    let mut last_took_ms = 0;
    loop {
        let parameters = [
            (&worker.environment as _, Type::TEXT),
            (&last_took_ms as _, Type::INT4),
        ];
        let Some(swept) = worker.database.answer::<Swept>(sql, &parameters).await? else {
            continue;
        };
        last_took_ms = swept.took_ms;
        if swept.has_woken {
            worker.wake.notify_one();
        }
        sleep(Duration::from_millis(swept.rest_ms)).await;
        let wait = Duration::from_millis(swept.wait_ms.saturating_sub(swept.rest_ms));
        let _ = timeout(wait, worker.intake_behind.notified()).await;
    }
}

#[derive(Deserialize)]
struct KeptUp {
    mail_waiting: bool,
    keys_waiting: bool,
    wait_ms: u64,
}

/// Ends the leases of vanished workers, applies the retention, and shows that this worker is alive.
pub async fn keep_up(worker: &Worker) -> Result<()> {
    let sql = "call hookpost_private.keep_up($1, $2, $3, null)";
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&Uuid::new_v4() as _, Type::UUID),
        (&env!("CARGO_PKG_VERSION") as _, Type::TEXT),
    ];
    loop {
        let Some(kept_up) = worker.database.answer::<KeptUp>(sql, &parameters).await? else {
            continue;
        };
        if kept_up.mail_waiting {
            worker.mail_waiting.notify_one();
        }
        if kept_up.keys_waiting && derive_public_keys(worker).await? {
            continue;
        }
        sleep(Duration::from_millis(kept_up.wait_ms)).await;
    }
}

/// Derives a batch of the Ed25519 public keys that webhooks lack. Says whether any was stored.
async fn derive_public_keys(worker: &Worker) -> Result<bool> {
    let environment = || (&worker.environment as _, Type::TEXT);
    let derive = |row: &Row| {
        let private_key = row.try_get::<_, &[u8]>("private_key")?.try_into()?;
        Ok(json!({
            "webhook": row.try_get::<_, i32>("webhook")?,
            "revision": row.try_get::<_, i32>("revision")?,
            "public_key": hookpost_verifier::public_key(private_key),
        }))
    };
    let sql = "select * from hookpost_private.keys_to_derive($1)";
    let derived = worker.database.rows(sql, &[environment()], derive).await?;
    let derived = Value::from(derived.unwrap_or_default());

    let sql = "select to_json(hookpost_private.store_public_keys($1, $2))";
    let parameters = [environment(), (&derived as _, Type::JSON)];
    Ok(worker.database.answer(sql, &parameters).await? == Some(true))
}
