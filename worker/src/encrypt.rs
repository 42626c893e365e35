//! Encrypting the secrets that the database hands out, with the worker's first key.

use std::collections::BTreeMap;

use anyhow::Result;
use hookpost_secrets::{Ciphertext, Key, Keys, Stored, Unreadable};
use serde::{Deserialize, Serialize};
use tokio_postgres::types::{Json, Type};
use uuid::Uuid;

use crate::failure::Failure;
use crate::worker::Worker;

/// One webhook's secrets that are in the clear or under another key.
#[derive(Deserialize)]
pub struct ToEncrypt {
    webhook: i32,
    revision: i32,
    id: Uuid,
    values: Vec<Value>,
}

#[derive(Deserialize)]
struct Value {
    place: String,
    field: String,
    value: Stored,
}

#[derive(Debug, Serialize)]
struct Encrypted {
    webhook: i32,
    revision: i32,
    places: BTreeMap<String, Ciphertext>,
}

/// Says whether any was stored.
pub async fn store(worker: &Worker, batch: Vec<ToEncrypt>) -> Result<bool> {
    let Some(key) = worker.keys.first().filter(|_| !batch.is_empty()) else {
        return Ok(false);
    };
    let encrypted = batch.into_iter().filter_map(|webhook| {
        let encrypted = webhook.encrypt(&worker.keys, key);
        encrypted
            .map_err(|missing| worker.warn_of_own_fault(&Failure::from(missing)))
            .ok()
    });
    let encrypted = Json(Vec::from_iter(encrypted));
    let sql = "select to_json(hookpost_private.store_encrypted($1, $2, $3))";
    let parameters = [
        (&worker.environment as _, Type::TEXT),
        (&key.id() as _, Type::TEXT),
        (&encrypted as _, Type::JSON),
    ];
    Ok(worker.database.answer(sql, &parameters).await? == Some(true))
}

impl ToEncrypt {
    /// A damaged value stays as it is, and its webhook's attempts say so.
    fn encrypt(self, keys: &Keys, key: &Key) -> Result<Encrypted, Unreadable> {
        let mut places = BTreeMap::new();
        for Value {
            place,
            field,
            value,
        } in self.values
        {
            if let Some(text) = keys.decrypt_if_intact(self.id, &field, value)? {
                places.insert(place, key.encrypt(self.id, &field, &text));
            }
        }
        Ok(Encrypted {
            webhook: self.webhook,
            revision: self.revision,
            places,
        })
    }
}
