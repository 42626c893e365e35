//! The calls that let time pass in the database. Each says when to make it again.

use std::time::Duration;

use anyhow::Result;
use hookpost_secrets::PRIVATE_KEY;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_postgres::Row;
use tokio_postgres::types::{Json, Type};

use crate::encrypt::{self, ToEncrypt};
use crate::request::private_key;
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
    to_encrypt: Vec<ToEncrypt>,
    wait_ms: u64,
}

/// Ends the leases of vanished workers, applies the retention, encrypts secrets, and shows that this worker is alive.
pub async fn keep_up(worker: &Worker) -> Result<()> {
    let sql = "call hookpost_private.keep_up($1, $2, $3, $4, null)";
    let key_ids = worker.keys.ids();
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&worker.id as _, Type::UUID),
        (&env!("CARGO_PKG_VERSION") as _, Type::TEXT),
        (&key_ids as _, Type::TEXT_ARRAY),
    ];
    loop {
        let Some(kept_up) = worker.database.answer::<KeptUp>(sql, &parameters).await? else {
            continue;
        };
        if kept_up.mail_waiting {
            worker.mail_waiting.notify_one();
        }
        let has_derived = kept_up.keys_waiting && derive_public_keys(worker).await?;
        if encrypt::store(worker, kept_up.to_encrypt).await? || has_derived {
            continue;
        }
        sleep(Duration::from_millis(kept_up.wait_ms)).await;
    }
}

/// Derives a batch of the Ed25519 public keys that webhooks lack. Says whether any was stored.
async fn derive_public_keys(worker: &Worker) -> Result<bool> {
    let environment = || (&worker.environment as _, Type::TEXT);
    // One that cannot be decrypted gets none, and its webhook's requests say why.
    let derive = |row: &Row| {
        let Json(stored) = row.try_get("private_key")?;
        let Ok(text) = worker.keys.decrypt(row.try_get("id")?, PRIVATE_KEY, stored) else {
            return Ok(None);
        };
        Ok(Some(json!({
            "webhook": row.try_get::<_, i32>("webhook")?,
            "revision": row.try_get::<_, i32>("revision")?,
            "public_key": hookpost_verifier::public_key(&private_key(&text)?),
        })))
    };
    let sql = "select * from hookpost_private.keys_to_derive($1)";
    let derived = worker.database.rows(sql, &[environment()], derive).await?;
    let derived = Value::from_iter(derived.into_iter().flatten().flatten());

    let sql = "select to_json(hookpost_private.store_public_keys($1, $2))";
    let parameters = [environment(), (&derived as _, Type::JSON)];
    Ok(worker.database.answer(sql, &parameters).await? == Some(true))
}

/// If the database does not answer at once, it counts this worker as alive for a little longer.
pub async fn sign_off(worker: &Worker) {
    let sql = "select from hookpost_private.sign_off($1)";
    let parameters = [(&worker.id as _, Type::UUID)];
    let call = worker.database.rows(sql, &parameters, |_| Ok(()));
    let _ = timeout(Duration::from_secs(1), call).await;
}
