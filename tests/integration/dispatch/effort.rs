//! How many rows a round of claiming and reporting reads, whatever else the tables hold. Counted, not timed.

use uuid::Uuid;

use crate::support::{
    ACCOUNT, App, Cluster, Database, ManualWorker, Role, Webhook, by_hand, until,
};

/// A round of 32 deliveries reads a few rows for each.
const MOST_ROWS: i64 = 600;

/// So that no plan is made anew, and no dead row is removed.
async fn stop_autovacuum(app: &App) {
    let sql = "select format('alter table %s set (autovacuum_enabled = off)', oid::regclass) from pg_class
               where relnamespace = 'hookpost_private'::regnamespace and relkind = 'r'";
    app.run(&app.all::<String>(sql, &[]).await.join(";")).await;
}

/// On the shared server, other tests' open transactions would keep dead index entries alive.
async fn on_a_server_of_its_own() -> (Cluster, App, Webhook, ManualWorker) {
    let cluster = Cluster::start(&[]);
    let app = App::on(Database::migrated_on(&cluster).await).await;
    let (webhook, worker) = (app.webhook_answering(200).await, app.manual_worker().await);
    (cluster, app, webhook, worker)
}

async fn assert_cheap_round(worker: &ManualWorker, status: u16) {
    let (sent, rows) = worker.count_rows_of_a_round(status).await;
    assert_eq!(sent, 32);
    assert!(rows < MOST_ROWS, "{rows} rows for answers of {status}");
}

#[tokio::test]
async fn creating_webhooks_in_one_transaction_reads_a_few_rows_for_each() {
    let app = App::without_worker().await;
    app.run("begin").await;
    let before = app.rows_read().await;

    app.create_webhooks("https://hooks.example.com", 300, 1)
        .await;

    let rows = app.rows_read().await - before;
    assert!(rows < 300 * 20, "{rows}");
}

#[tokio::test]
async fn plans_that_were_made_on_empty_tables_do_not_walk_a_backlog() {
    let (_cluster, app, _, worker) = on_a_server_of_its_own().await;
    stop_autovacuum(&app).await;
    app.run("vacuum analyze").await;
    for status in [200, 500, 200, 500, 200] {
        app.emit("a").await;
        worker.answer_all(status).await;
    }

    app.emit_many(ACCOUNT, "a", 4000).await;
    worker.take_in().await;
    worker.let_floors_rise().await;

    for status in [200, 500, 200] {
        app.emit("a").await;
        assert_cheap_round(&worker, status).await;
    }
}

#[tokio::test]
async fn the_rows_that_an_old_snapshot_keeps_are_not_walked() {
    let (_cluster, app, webhook, worker) = on_a_server_of_its_own().await;
    stop_autovacuum(&app).await;
    let holder = app.connect(Role::App).await;
    holder
        .run("begin isolation level repeatable read; select")
        .await;
    for _ in 0..100 {
        app.emit_many(ACCOUNT, "a", 30).await;
        worker.answer_all(200).await;
    }
    assert_eq!(webhook.deliveries().await.len(), 3000);

    // The floors follow at a distance.
    until("a cheap round", async || {
        worker.maintain().await;
        app.emit_many(ACCOUNT, "a", 32).await;
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        let (sent, rows) = worker.count_rows_of_a_round(200).await;
        sent == 32 && rows < MOST_ROWS
    })
    .await;
}

#[tokio::test]
async fn the_deliveries_behind_a_failing_key_are_not_walked() {
    let (_cluster, app, webhook, worker) = on_a_server_of_its_own().await;
    app.update_webhook(webhook.id, serde_json::json!({"ordered": true}))
        .await;
    app.emit_many(ACCOUNT, "a", 10_000).await;
    assert_eq!(worker.answer_all(500).await.len(), 1);

    app.run("select hookpost.emit('acme', 'a', '{}', ordering_key => n::text) from generate_series(1, 32) n").await;

    assert_cheap_round(&worker, 200).await;
}

#[tokio::test]
async fn under_an_old_snapshot_an_ordered_burst_does_not_walk_the_bursts_before() {
    let (_cluster, app, webhook, worker) = on_a_server_of_its_own().await;
    stop_autovacuum(&app).await;
    app.update_webhook(webhook.id, serde_json::json!({"ordered": true}))
        .await;
    let holder = app.connect(Role::App).await;
    holder
        .run("begin isolation level repeatable read; select")
        .await;
    let burst = async || {
        app.emit_many(ACCOUNT, "a", 100).await;
        let (sent, rows) = worker.count_rows_of_a_round(200).await;
        assert_eq!(sent, 1);
        rows
    };
    let first = burst().await;
    app.emit_many(ACCOUNT, "a", 3000).await;
    worker.answer_all(200).await;
    app.run("select hookpost.discard_events(account => 'acme')")
        .await;
    worker.claim().await;
    worker.let_floors_rise().await;
    app.emit("a").await;
    worker.answer_all(200).await;

    let later = burst().await;

    assert!(later < first + 100, "{first} rows at first, {later} later");
}

#[tokio::test]
async fn a_delivery_is_found_by_its_id_in_a_backlog_with_and_without_statistics() {
    let (_cluster, app, webhook, _) = on_a_server_of_its_own().await;
    stop_autovacuum(&app).await;
    app.run("select hookpost.emit('acme', 'a', '{}', n::text) from generate_series(1, 4000) n")
        .await;
    let waiting = Uuid::new_v5(&webhook.id, b"2000");
    app.store_delivery_ids().await;
    let unseen = app.emit("a").await;
    let unseen = Uuid::new_v5(&webhook.id, unseen.as_bytes());

    for upkeep in ["select", "analyze"] {
        app.run(upkeep).await;
        for (id, count) in [(waiting, 1), (unseen, 1), (Uuid::nil(), 0)] {
            app.run("begin").await;
            let before = app.rows_read().await;
            let sql = "select *, hookpost_private.find_delivery(id) from hookpost.deliveries where id = $1";
            assert_eq!(app.rows(sql, &[&id]).await.len(), count);
            let rows = app.rows_read().await - before;
            app.run("commit").await;
            assert!(rows < 50, "{rows} rows after {upkeep}");
        }
    }
}

#[tokio::test]
async fn the_wakeups_of_a_webhook_that_stays_locked_do_not_pile_up() {
    let (app, webhook, worker) = by_hand().await;
    let holder = app.connect(Role::App).await;
    let rotate = format!("begin; select hookpost.rotate_secret('{}')", webhook.id);
    holder.run(&rotate).await;

    for _ in 0..30 {
        app.emit("a").await;
        assert!(worker.claim_without_maintenance().await.is_empty());
    }

    assert_eq!(app.count("hookpost_private.wakeups").await, 1);
    holder.run("commit").await;
    assert_eq!(worker.claim_without_maintenance().await.len(), 30);
}

#[tokio::test]
async fn a_sweep_reads_a_few_rows_for_each_waiting_webhook() {
    let (app, webhook, worker) = by_hand().await;
    stop_autovacuum(&app).await;
    let sql = "select hookpost.create_webhook('acme', $1) from generate_series(2, 100)";
    app.rows(sql, &[&webhook.url]).await;
    app.emit("a").await;
    app.run("vacuum analyze").await;

    for _ in 0..2 {
        let rows = worker.count_rows_of_a_sweep().await;
        assert!(rows < 1000, "{rows} rows");
    }
}

#[tokio::test]
async fn removing_a_few_events_does_not_read_the_others() {
    let (app, _, worker) = by_hand().await;
    stop_autovacuum(&app).await;
    // The plans are made while the tables are small.
    worker.clean_up().await;
    app.emit_many(ACCOUNT, "a", 10).await;
    worker.answer_all(200).await;
    app.pass_time("31 days").await;
    app.emit_many(ACCOUNT, "a", 8000).await;
    worker.take_in().await;

    // It looks at two batches of a thousand for old ones.
    let rows = worker.count_rows_of_a_clean_up().await;
    assert_eq!(app.count("hookpost.events").await, 8000);
    assert!(rows < 5000, "{rows} rows for the retention");

    app.run("analyze").await;
    let discard = "select hookpost.discard_events(account => 'acme', batch_size => 10)";
    let rows = app.rows_read_by(app.run(discard)).await;
    assert!(rows < 600, "{rows} rows for a discard");
}
