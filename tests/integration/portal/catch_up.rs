//! Catching up, through the HTTP API and in SQL.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use uuid::Uuid;

use super::site::{Client, Site, column};
use crate::support::{ACCOUNT, App, Cluster, Database, Role, Scratch, finish, until};

/// A receiver that keeps its cursor.
struct Reader {
    api: Client,
    webhook: Uuid,
    cursor: String,
}

impl Reader {
    async fn new(site: &Site, webhook: Uuid) -> Self {
        let limits = format!("webhook => '{webhook}', read_only => true");
        Self {
            api: site.key_with(ACCOUNT, &limits).await,
            webhook,
            cursor: String::new(),
        }
    }

    fn path(&self) -> String {
        let Self {
            webhook, cursor, ..
        } = self;
        format!("/v1/webhooks/{webhook}/events?limit=7&cursor={cursor}")
    }

    /// The types of all events that are new.
    async fn read(&mut self) -> Vec<String> {
        let mut events = Vec::new();
        loop {
            let page = self.api.get(&self.path()).await.json(200);
            events.extend(column(&page["data"], "event"));
            self.cursor = page["nextCursor"].as_str().unwrap().to_owned();
            if page["hasMore"] == false {
                return events;
            }
        }
    }
}

fn emit(event: &str) -> String {
    format!("select hookpost.emit('acme', '{event}', '{{}}')")
}

#[tokio::test]
async fn an_item_is_the_deliverys_body_byte_for_byte() {
    let site = Site::of(App::start().await).await;
    let webhook = site.webhook_answering(200).await;
    let data = r#"{"id":1152921506151679042.10,"note":null,"text":"a, b: \"c\" \\ ü 😀"}"#;
    let sql =
        "select hookpost.emit('acme', 'a', $1::text::jsonb, resource_url => 'https://a.example/1')";
    site.row(sql, &[&data]).await;
    let sent = webhook.first_request().await;

    let reader = Reader::new(&site, webhook.id).await;
    let blank = format!("/v1/webhooks/{}/events?cursor=&since=&limit=", webhook.id);
    let page = reader.api.get(&blank).await.expect(200);

    page.shows(&format!(r#"{{"data":[{}],"nextCursor":"#, sent.text()));
    let application = site.connect(Role::App).await;
    let sql = "select events from hookpost.catch_up($1)";
    let in_sql: Vec<String> = application.one(sql, &[&webhook.id]).await;
    assert_eq!(in_sql, [sent.text()]);
}

#[tokio::test]
async fn an_open_transaction_holds_nothing_up_and_its_event_comes_after_its_commit() {
    let site = Site::without_worker().await;
    let worker = site.manual_worker().await;
    let mut reader = Reader::new(&site, site.webhook_answering(200).await.id).await;
    let slow = site.connect(Role::App).await;
    slow.run(&format!("begin; {}", emit("began.first"))).await;
    site.emit("committed.first").await;
    worker.take_in().await;

    assert_eq!(reader.read().await, ["committed.first"]);

    slow.run("commit").await;
    worker.take_in().await;
    assert_eq!(reader.read().await, ["began.first"]);
    assert_eq!(reader.read().await, [""; 0]);
}

#[tokio::test]
async fn with_writers_committing_out_of_order_every_event_is_seen_once() {
    let site = Site::of(App::start().await).await;
    let _second_worker = site.start_worker(&[]).await;
    let mut reader = Reader::new(&site, site.webhook_answering(200).await.id).await;
    let mut writers = Vec::new();
    for _ in 0..6 {
        writers.push((site.connect(Role::App).await, Vec::new()));
    }
    let mut random = fastrand::Rng::with_seed(5);
    let (mut committed, mut seen) = (Vec::new(), Vec::new());

    for step in 0..600 {
        let (writer, open) = &mut writers[random.usize(..6)];
        match random.u8(..10) {
            0 => {
                writer.run("rollback").await;
                open.clear();
            }
            1 | 2 => {
                writer.run("commit").await;
                committed.append(open);
            }
            3 => seen.extend(reader.read().await),
            _ => {
                let event = format!("step.{step}");
                writer.run(&format!("begin; {}", emit(&event))).await;
                open.push(event);
            }
        }
    }
    // The writers' last transactions are still open.
    committed.push("last".into());
    site.emit("last").await;
    until("the last event", async || {
        seen.extend(reader.read().await);
        seen.len() >= committed.len()
    })
    .await;

    assert!(committed.len() > 150 && !seen.is_sorted_by_key(|event| (event.len(), event.clone())));
    seen.extend(reader.read().await);
    seen.sort();
    committed.sort();
    assert_eq!(seen, committed);
}

#[tokio::test]
async fn it_has_the_events_of_a_pause_and_obeys_types_and_filter() {
    let site = Site::without_worker().await;
    site.webhook_answering(200).await;
    site.webhook_with("globex", 200, "").await;
    let (euro, dollar) = (json!({"currency": "EUR"}), json!({"currency": "USD"}));
    site.emit_in(ACCOUNT, "invoice.before", euro.clone()).await;
    let wanted = r#"events => '{invoice.*}', filter => '{"currency": "EUR"}'"#;
    let webhook = site.webhook_with(ACCOUNT, 200, wanted).await;
    site.emit_in(ACCOUNT, "invoice.sent", euro.clone()).await;
    site.row("select hookpost.pause_webhook($1)", &[&webhook.id])
        .await;
    site.emit_in(ACCOUNT, "invoice.filtered", dollar).await;
    site.emit_in(ACCOUNT, "other.type", euro.clone()).await;
    site.emit_in("globex", "invoice.other", euro.clone()).await;
    let skipped = site.emit_in(ACCOUNT, "invoice.skipped", euro).await;
    site.manual_worker().await.take_in().await;

    let reader = Reader::new(&site, webhook.id).await;
    let page = reader.api.get(&reader.path()).await.json(200);

    let events = column(&page["data"], "event");
    assert_eq!(events, ["invoice.sent", "invoice.skipped"]);
    let id = Uuid::new_v5(&webhook.id, skipped.as_bytes());
    assert_eq!(page["data"][1]["id"], id.to_string());
}

#[tokio::test]
async fn since_leaves_out_older_events_on_every_page() {
    let site = Site::without_worker().await;
    let mut reader = Reader::new(&site, site.webhook_answering(200).await.id).await;
    let slow = site.connect(Role::App).await;
    slow.run(&format!("begin; {}", emit("old"))).await;
    site.emit("old").await;
    let since: jiff::Timestamp = site.one("select clock_timestamp()", &[]).await;
    site.emit("new").await;
    let worker = site.manual_worker().await;
    worker.take_in().await;

    let first = format!("{}&since={since}", reader.path());
    let page = reader.api.get(&first).await.json(200);

    assert_eq!(column(&page["data"], "event"), ["new"]);
    reader.cursor = page["nextCursor"].as_str().unwrap().into();
    slow.run("commit").await;
    site.emit("newer").await;
    worker.take_in().await;
    assert_eq!(reader.read().await, ["newer"]);
}

#[tokio::test]
async fn a_cursor_behind_the_retention_is_an_error_and_empty_pages_keep_it_ahead() {
    let site = Site::without_worker().await;
    let worker = site.manual_worker().await;
    site.webhook_answering(200).await;
    let invoices = site.webhook_with(ACCOUNT, 200, "events => '{invoice.*}'");
    let invoices = invoices.await.id;
    let mut awake = Reader::new(&site, invoices).await;
    let mut asleep = Reader::new(&site, invoices).await;
    asleep.read().await;
    site.emit("invoice.paid").await;
    worker.answer_all(200).await;
    assert_eq!(awake.read().await, ["invoice.paid"]);
    site.emit("other").await;
    worker.answer_all(200).await;
    assert_eq!(awake.read().await, [""; 0]);

    site.pass_time("31 days").await;
    worker.clean_up().await;
    site.emit("invoice.voided").await;
    worker.take_in().await;

    let problem = asleep.api.get(&asleep.path()).await.json(410);
    assert_eq!(problem["code"], "cursor_expired");
    assert_eq!(awake.read().await, ["invoice.voided"]);
    asleep.cursor.clear();
    assert_eq!(asleep.read().await, ["invoice.voided"]);
}

#[tokio::test]
async fn a_cursor_works_only_for_its_webhook() {
    let site = Site::without_worker().await;
    let mut first = Reader::new(&site, site.webhook_answering(200).await.id).await;
    let mut second = Reader::new(&site, site.webhook_answering(200).await.id).await;
    first.read().await;

    second.cursor = first.cursor;

    let reply = second.api.get(&second.path()).await;
    reply.expect(422).shows("another webhook");
}

#[tokio::test]
async fn a_page_of_large_events_ends_early_and_loses_none() {
    let site = Site::without_worker().await;
    let webhook = site.webhook_answering(200).await;
    let sql = "select hookpost.emit('acme', 'e' || n, to_jsonb(repeat('x', 1000000)))
               from generate_series(1, 7) n";
    site.run(sql).await;
    site.manual_worker().await.take_in().await;
    let mut reader = Reader::new(&site, webhook.id).await;

    let page: Value = reader.api.get(&reader.path()).await.json(200);

    assert_eq!(page["data"].as_array().unwrap().len(), 5);
    assert_eq!(BTreeSet::from_iter(reader.read().await).len(), 7);
}

/// The new cluster's transaction ids are far below those of the old one.
#[tokio::test]
async fn a_cursor_goes_on_after_a_restore_into_a_new_cluster() {
    let old = Site::without_worker().await;
    old.run(
        "do $$ begin for i in 1..3000 loop perform pg_current_xact_id(); commit; end loop; end $$",
    )
    .await;
    let worker = old.manual_worker().await;
    let mut reader = Reader::new(&old, old.webhook_answering(200).await.id).await;
    let slow = old.connect(Role::App).await;
    slow.run(&format!("begin; {}", emit("late"))).await;
    old.emit("read").await;
    worker.take_in().await;
    assert_eq!(reader.read().await, ["read"]);
    let cursor_at_dump = reader.cursor.clone();
    old.emit("unread").await;
    worker.take_in().await;
    slow.run("commit").await;
    let directory = Scratch::default();
    let file = directory.join("dump.sql");
    fs::write(&file, old.dump(&[]).await).unwrap();
    worker.take_in().await;
    old.emit("lost").await;
    worker.take_in().await;
    assert_eq!(reader.read().await, ["unread", "late", "lost"]);

    let cluster = Cluster::start(&[]);
    cluster.psql("postgres", "create database restored owner test_owner");
    let restored = Database::open(&cluster, "restored").await;
    let load = restored.psql(&["--single-transaction", "-f", file.to_str().unwrap()]);
    finish(load).await.success();
    let new = Site::of(App::on(restored).await).await;
    reader.api.base = new.url.clone();
    new.emit("new").await;
    new.manual_worker().await.take_in().await;

    // A cursor that is ahead of the backup may see an event again, and misses none.
    assert_eq!(reader.read().await, ["late", "new"]);
    reader.cursor = cursor_at_dump;
    assert_eq!(reader.read().await, ["unread", "late", "new"]);
}

#[tokio::test]
async fn widening_a_subscription_opens_no_earlier_event_to_a_key_for_one_webhook() {
    let site = Site::without_worker().await;
    let worker = site.manual_worker().await;
    site.webhook_answering(200).await;
    let wanted = r#"events => '{invoice.*}', filter => '{"currency": "EUR"}'"#;
    let webhook = site.webhook_with(ACCOUNT, 200, wanted).await.id;
    let path = format!("/v1/webhooks/{webhook}");
    let key = site
        .key_with(ACCOUNT, &format!("webhook => '{webhook}'"))
        .await;
    let (euro, dollar) = (json!({"currency": "EUR"}), json!({"currency": "USD"}));
    site.emit_in(ACCOUNT, "invoice.sent", euro.clone()).await;
    let salary = site.emit_in(ACCOUNT, "salary.paid", euro.clone()).await;
    worker.answer_all(200).await;
    key.post(&format!("{path}/pause"), json!({}))
        .await
        .expect(200);
    site.emit_in(ACCOUNT, "invoice.skipped", euro.clone()).await;
    site.emit_in(ACCOUNT, "invoice.filtered", dollar).await;
    site.emit_in(ACCOUNT, "salary.raised", euro).await;
    key.post(&format!("{path}/resume"), json!({}))
        .await
        .expect(200);

    site.update_webhook(webhook, json!({"events": ["*"], "filter": null}))
        .await;
    site.emit("later").await;
    worker.take_in().await;

    let made = key
        .post("/v1/api-keys", json!({"readOnly": true}))
        .await
        .json(201);
    let made = Client::at(&site.url).bearing(made["key"].as_str().unwrap());
    let events = format!("{path}/events");
    for reader in [&key, &made] {
        let page = reader.get(&events).await.json(200);
        assert_eq!(
            column(&page["data"], "event"),
            ["invoice.sent", "invoice.skipped", "later"]
        );
    }
    let everything = json!({"since": "2001-01-01T00:00:00Z"});
    let recovered = key.post(&format!("{path}/recover"), everything).await;
    assert_eq!(recovered.json(202)["queued"], 1);
    key.get("/v1/deliveries")
        .await
        .expect(200)
        .hides("salary")
        .hides("filtered");
    key.get(&format!("/v1/deliveries?search={salary}"))
        .await
        .expect(200)
        .hides("salary");
    let delivery = format!(
        "/v1/deliveries/{}",
        Uuid::new_v5(&webhook, salary.as_bytes())
    );
    key.get(&delivery).await.expect(404);
    key.post(&format!("{delivery}/resend"), json!({}))
        .await
        .expect(404);
    // All of them are the account's own.
    let whole = site.key().await.get(&events).await.json(200);
    assert_eq!(column(&whole["data"], "event").len(), 6);
}
