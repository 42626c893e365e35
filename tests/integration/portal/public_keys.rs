//! A worker derives a webhook's Ed25519 public key, and the portal shows it once it is there.

use serde_json::{Value, json};
use uuid::Uuid;

use super::site::{Client, Site};
use crate::support::{ACCOUNT, Role, eventually};

const ED25519: &str = "signing => 'ed25519'";
const NOT_READY: &str = "The new key is not ready yet";

async fn shown(api: &Client, webhook: Uuid) -> Value {
    api.get(&format!("/v1/webhooks/{webhook}")).await.json(200)["publicKey"].take()
}

/// Runs a worker until the API shows a key.
async fn derived(site: &Site, api: &Client, webhook: Uuid) -> String {
    let worker = site.start_worker(&[]).await;
    let read = async || shown(api, webhook).await.as_str().map(str::to_owned);
    let key = eventually("a public key", read).await;
    worker.stop().await;
    key
}

#[tokio::test]
async fn the_key_is_missing_until_a_worker_derives_it_and_is_never_stale() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let id = site.webhook_with(ACCOUNT, 200, ED25519).await.id;
    let page = format!("/webhooks/{id}/signing");
    let mut keys = Vec::new();

    for change in [
        "select $1::uuid",
        "select hookpost.rotate_secret($1)",
        r#"select hookpost.update_webhook($1, '{"secret": null}')"#,
    ] {
        site.row(change, &[&id]).await;

        assert_eq!(shown(&api, id).await, Value::Null, "{change}");
        link.get(&page).await.shows(NOT_READY).hides("public-key");
        let key = derived(&site, &api, id).await;
        assert_eq!(key, site.public_key(id).await);
        link.get(&page).await.shows(&key).hides(NOT_READY);
        assert!(!keys.contains(&key));
        keys.push(key);
    }

    site.update_webhook(id, json!({"description": "Billing"}))
        .await;
    assert_eq!(shown(&api, id).await, keys[2]);
    site.update_webhook(id, json!({"signing": "hmac"})).await;
    assert_eq!(shown(&api, id).await, Value::Null);
    link.get(&page).await.hides(NOT_READY).hides("whpk_");
}

#[tokio::test]
async fn a_key_is_not_stored_for_a_webhook_that_is_being_rotated_or_has_been_since() {
    let site = Site::without_worker().await;
    let id = site.webhook_with(ACCOUNT, 200, ED25519).await.id;
    let (worker, app) = (
        site.connect(Role::Worker).await,
        site.connect(Role::App).await,
    );
    let derive = "select json_agg(json_build_object('webhook', webhook, 'revision', revision, 'public_key', $1::text))
                  from hookpost_private.keys_to_derive(null)";
    let store = "select hookpost_private.store_public_keys(null, $1)";
    let old: Value = worker.one(derive, &[&site.public_key(id).await]).await;

    app.run(&format!("begin; select hookpost.rotate_secret('{id}')"))
        .await;
    assert!(!worker.one::<bool>(store, &[&old]).await);
    app.run("commit").await;
    assert!(!worker.one::<bool>(store, &[&old]).await);

    let new: Value = worker.one(derive, &[&site.public_key(id).await]).await;
    assert!(worker.one::<bool>(store, &[&new]).await);
}

#[tokio::test]
async fn a_backlog_of_keys_is_derived_and_then_looking_for_more_reads_no_webhook() {
    let site = Site::without_worker().await;
    site.run(
        "select hookpost.create_webhook(n::text, 'https://hooks.example.com', signing => scheme)
         from generate_series(1, 510) n, unnest('{hmac, ed25519}'::text[]) scheme",
    )
    .await;

    let worker = site.start_worker(&[]).await;
    let all = "select count(public_key) = 510 from hookpost_private.webhooks";
    site.wait_for(all, &[]).await;
    worker.stop().await;

    let read = "select seq_tup_read + idx_tup_fetch from pg_stat_xact_all_tables
                where relid = 'hookpost_private.webhooks'::regclass";
    let worker = site.connect(Role::Worker).await;
    worker
        .run("begin; select hookpost_private.keys_to_derive(null)")
        .await;
    assert_eq!(worker.one::<i64>(read, &[]).await, 0);
}

#[tokio::test]
async fn the_portal_cannot_ask_for_private_keys() {
    let site = Site::without_worker().await;
    let portal = site.connect(Role::Portal).await;

    let refusal = portal
        .refusal("select hookpost_private.keys_to_derive(null)", &[])
        .await;

    assert_eq!(refusal.code().code(), "42501");
}
