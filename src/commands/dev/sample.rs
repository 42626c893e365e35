//! The sample account, its webhook and its events.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use tokio_postgres::Client;
use tokio_postgres::types::Type;
use uuid::Uuid;

/// Tells the sample webhook from any that the developer has added to the account.
const DESCRIPTION: &str = "The receiver of hookpost dev";

const EVENTS: [(&str, &str); 3] = [
    (
        "timeEntry.created",
        r#"{"id": 4711, "project": "Website", "minutes": 90}"#,
    ),
    (
        "timeEntry.updated",
        r#"{"id": 4711, "project": "Website", "minutes": 105}"#,
    ),
    (
        "invoice.paid",
        r#"{"number": "2026-0042", "total": 1280.50, "currency": "EUR"}"#,
    ),
];

pub struct Sample {
    account: &'static str,
    webhook: Uuid,
    pub secret: String,
}

impl Sample {
    /// Makes the webhook, or points an earlier run's at `url`, so that its log goes on.
    pub async fn create(client: &Client, account: &'static str, url: &str) -> Result<Self> {
        let sql =
            "select id from hookpost.webhooks where account = $1 and description = $2 limit 1";
        let named = [(&account as _, Type::TEXT), (&DESCRIPTION as _, Type::TEXT)];
        let row = match client.query_typed_opt(sql, &named).await? {
            Some(row) => {
                // A secret cannot be read again, so the receiver gets a new one.
                let sql = "select $1, hookpost.rotate_secret($1, overlap => '0'),
                             hookpost.update_webhook($1, jsonb_build_object(
                               'url', $2, 'events', null, 'filter', null, 'batch_wait', 0)),
                             hookpost.resume_webhook($1)";
                let id: Uuid = row.get(0);
                client
                    .query_typed_one(sql, &[(&id, Type::UUID), (&url, Type::TEXT)])
                    .await?
            }
            None => {
                let sql =
                    "select id, secret from hookpost.create_webhook($1, $3, description => $2)";
                let [account, description] = named;
                client
                    .query_typed_one(sql, &[account, description, (&url, Type::TEXT)])
                    .await?
            }
        };
        Ok(Self {
            account,
            webhook: row.get(0),
            secret: row.get(1),
        })
    }

    /// Returns the ids of the deliveries to the sample webhook.
    pub async fn emit(&self, client: &Client) -> Result<HashSet<String>> {
        let sql = "select hold_sending from hookpost.settings";
        let is_held: bool = client.query_typed_one(sql, &[]).await?.get(0);
        ensure!(!is_held, "the setting hold_sending is on");
        let mut deliveries = HashSet::new();
        for (event, data) in EVENTS {
            let sql = "select hookpost.emit($1, $2, $3::jsonb)";
            let arguments = [&self.account, &event, &data].map(|text| (text as _, Type::TEXT));
            let id: String = client.query_typed_one(sql, &arguments).await?.get(0);
            deliveries.insert(Uuid::new_v5(&self.webhook, id.as_bytes()).to_string());
        }
        Ok(deliveries)
    }
}

pub async fn remove(client: &Client, account: &str) -> Result<()> {
    let sql = "select hookpost.delete_webhook(id) from hookpost.webhooks
               where account = $1 and description = $2";
    client
        .query_typed(sql, &[(&account, Type::TEXT), (&DESCRIPTION, Type::TEXT)])
        .await?;
    Ok(())
}
