//! For a bad night: holding all sending, discarding events, and keeping a copy from sending.

use serde_json::json;

use crate::support::{ACCOUNT, Answer, App, Gate, Role, finish};

async fn discard(app: &App, arguments: &str) -> i64 {
    let sql = format!("select hookpost.discard_events({arguments})");
    app.connect(Role::App).await.one(&sql, &[]).await
}

#[tokio::test]
async fn a_hold_stops_all_sending_and_costs_no_attempt() {
    let app = App::start().await;
    let webhook = app.webhook_answering(500).await;
    let retry = app.emit_and_settle("a.made").await;
    webhook.answer(200);

    app.set("hold_sending = true").await;
    let fresh = app.emit("a.made").await;
    app.row("select hookpost.send_test($1)", &[&webhook.id])
        .await;
    app.pass_time("10 minutes").await;

    // The worker has had a turn since, and any other is refused as well.
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    assert!(app.manual_worker().await.claim().await.is_empty());
    assert_eq!(app.count("hookpost.health where backlog = 2").await, 1);
    assert_eq!(webhook.request_count(), 1);

    app.set("hold_sending = false").await;
    webhook.wait_for_requests(4).await;
    app.drain().await;
    assert_eq!(app.delivery(retry.id).await.attempts, 2);
    assert_eq!(app.delivery_of(&fresh).await.attempts, 1);
}

#[tokio::test]
async fn discarding_takes_only_what_meets_every_condition() {
    let app = App::without_worker().await;
    for account in [ACCOUNT, "other"] {
        app.webhook_with(account, 200, "").await;
        app.emit_many(account, "a_b.old", 2).await;
    }
    app.pass_time("2 hours").await;
    app.emit_many(ACCOUNT, "a_b.new", 3).await;
    app.emit_many(ACCOUNT, "axb.new", 1).await;

    for (conditions, count) in [
        ("since => now() - interval '1 hour'", 4),
        ("until => now() - interval '1 hour'", 4),
        ("events => '{a_b.*}'", 7),
        ("events => '{\" a_b.new\", axb.new}'", 4),
        ("account => 'other'", 2),
        (r#"containing => '{"n": 2}'"#, 3),
        (
            r#"account => 'acme', events => '{a_b.*}', containing => '{"n": 1}'"#,
            2,
        ),
    ] {
        let dry_run = format!("{conditions}, dry_run => true, batch_size => 1");
        assert_eq!(discard(&app, &dry_run).await, count, "{conditions}");
    }
    assert_eq!(app.count("hookpost.events").await, 8);

    for count in [4, 2, 0] {
        assert_eq!(
            discard(&app, "account => 'acme', batch_size => 4").await,
            count
        );
    }
    assert_eq!(
        app.count("hookpost.deliveries where account = 'other'")
            .await,
        2
    );
    assert_eq!(app.count("hookpost.deliveries").await, 2);
}

#[tokio::test]
async fn a_discarded_event_leaves_the_queue_the_log_and_recover() {
    let app = App::start().await;
    let webhook = app
        .webhook_with(
            ACCOUNT,
            Answer::status(500).body("erase-me"),
            "max_in_flight => 1",
        )
        .await;
    let bad = json!({"user": "erase-me"});
    let retried = app.emit_in(ACCOUNT, "a.made", bad.clone()).await;
    app.wait_for_attempt(app.delivery_of(&retried).await.id, 1)
        .await;
    let gate = Gate::default();
    webhook.answer(Answer::status(500).body("erase-me").after(&gate));
    app.emit_in(ACCOUNT, "a.made", bad.clone()).await;
    webhook.wait_for_requests(2).await;
    app.emit_in(ACCOUNT, "a.made", bad).await;
    let good = app.emit("a.made").await;

    assert_eq!(
        discard(&app, r#"containing => '{"user": "erase-me"}'"#).await,
        3
    );

    webhook.answer(200);
    gate.open();
    app.drain().await;
    let recovered: i32 = app
        .one("select hookpost.recover($1, '-infinity')", &[&webhook.id])
        .await;
    assert_eq!(recovered, 0);
    assert_eq!(webhook.request_count(), 3);
    assert_eq!(app.delivery_of(&good).await.status, "succeeded");
    assert_eq!(app.tables_holding("erase-me").await, [""; 0]);
}

#[tokio::test]
async fn catch_up_passes_over_discarded_events_without_an_error() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let start = "select next_cursor from hookpost.catch_up($1)";
    let cursor: String = app.one(start, &[&webhook.id]).await;
    app.emit_many(ACCOUNT, "a.made", 3).await;
    app.drain().await;

    discard(&app, r#"containing => '{"n": 2}'"#).await;

    let page =
        "select body::jsonb #>> '{data, n}' from unnest((hookpost.catch_up($1, $2)).events) body";
    assert_eq!(
        app.all::<String>(page, &[&webhook.id, &cursor]).await,
        ["1", "3"]
    );
}

#[tokio::test]
async fn discarding_beside_a_worker_leaves_nothing_behind() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    app.emit("bad.deploy").await;
    let (worker, operator) = (app.manual_worker().await, app.connect(Role::App).await);
    operator
        .run("begin; select hookpost.discard_events(events => '{bad.*}')")
        .await;

    worker.take_in().await;
    operator.run("commit").await;
    worker.take_in().await;

    assert_eq!(app.count("hookpost_private.feed").await, 0);
    assert_eq!(app.tables_holding("bad.deploy").await, [""; 0]);
}

#[tokio::test]
async fn discarding_needs_a_real_condition() {
    let app = App::without_worker().await;
    for (arguments, code) in [
        ("", "22023"),
        ("account => null", "22023"),
        ("containing => '{}'", "22023"),
        (r#"containing => to_jsonb('{"n": 1}'::text)"#, "22023"),
        ("events => '{}'", "22023"),
        ("since => now(), until => now() - interval '1 day'", "22023"),
        ("since => now(), batch_size => 0", "22023"),
        ("account => 'nobody'", "P0002"),
    ] {
        let refusal = app
            .refusal(&format!("select hookpost.discard_events({arguments})"), &[])
            .await;
        assert_eq!(refusal.code().code(), code, "{arguments}");
    }
}

#[tokio::test]
async fn a_worker_for_another_environment_refuses_to_run() {
    let app = App::without_worker().await;
    app.set("environment = 'Production '").await;
    let webhook = app.webhook_answering(200).await;
    app.emit("a.made").await;

    for flags in [&[][..], &["--environment", "staging"]] {
        let error = finish(app.worker_command(flags)).await.failure();
        assert!(
            error.contains("the database is for \"production\""),
            "{error}"
        );
    }
    assert_eq!(webhook.request_count(), 0);

    let worker = app.start_worker(&["--environment", "PRODUCTION"]).await;
    webhook.first_request().await;
    app.set("environment = 'staging'").await;
    assert!(!worker.exit().await.success());
}

#[tokio::test]
async fn a_stripped_copy_keeps_nothing_that_reaches_customers_and_works_again() {
    let app = App::without_worker().await;
    let customer = app
        .webhook_with(ACCOUNT, 200, r#"headers => '{"X-Key": "real-key"}'"#)
        .await;
    app.run(
        "select hookpost.set_account('acme', 'Acme', '{real@example.com}'), hookpost.portal_link('acme'),
           hookpost.rotate_secret(id), hookpost.send_test(id), hookpost.declare_event_type('a.made')
         from hookpost.webhooks",
    )
    .await;
    app.emit_many(ACCOUNT, "a.made", 3).await;
    let production = app.manual_worker().await;
    production.answer_all(410).await;
    production.clean_up().await;
    app.set("environment = 'production'").await;
    let strip = "select hookpost.strip_copy($1)";

    assert_eq!(
        app.refusal(strip, &[&"staging"]).await.code().code(),
        "55000"
    );
    app.pass_time("1 minute").await;
    assert_eq!(
        app.refusal(strip, &[&"production"]).await.code().code(),
        "22023"
    );
    let as_app = app
        .connect(Role::App)
        .await
        .refusal(strip, &[&"staging"])
        .await;
    assert_eq!(as_app.code().code(), "42501");
    app.row(strip, &[&"staging"]).await;

    assert_eq!(
        app.tables_holding("").await,
        ["accounts", "event_types", "stored_settings"]
            .map(|table| format!("hookpost_private.{table}"))
    );
    assert_eq!(app.tables_holding("real").await, [""; 0]);
    let _worker = app.start_worker(&["--environment", "staging"]).await;
    app.webhook_answering(200).await;
    assert_eq!(app.emit_and_settle("a.made").await.status, "succeeded");
    assert_eq!(customer.request_count(), 0);
}
