//! How long the log keeps things, and what a deleted account leaves.

use serde_json::json;

use crate::support::{ACCOUNT, Answer, App, ManualWorker, Role, by_hand, until};

/// The number of events, deliveries and attempts after this much more time.
async fn left_after(app: &App, worker: &ManualWorker, time: &str) -> [i64; 3] {
    app.pass_time(time).await;
    worker.take_in().await;
    worker.maintain().await;
    worker.clean_up().await;
    [
        app.count("hookpost.events").await,
        app.count("hookpost.deliveries").await,
        app.count("hookpost.attempts").await,
    ]
}

#[tokio::test]
async fn the_log_has_each_attempt_the_exact_body_and_the_next_attempts_time() {
    let app = App::start().await;
    let webhook = app
        .webhook_answering(Answer::status(503).body("busy"))
        .await;
    let before = jiff::Timestamp::now();

    let delivery = app.emit_and_settle("a").await;

    assert_eq!(delivery.body, webhook.first_request().await.text());
    assert_eq!(
        (delivery.state(), delivery.error.as_deref()),
        (("pending", 1), Some("HTTP 503"))
    );
    let attempt = &app.attempts(delivery.id).await[0];
    assert_eq!(
        (attempt.status_code, attempt.response.as_deref()),
        (Some(503), Some("busy"))
    );
    assert!(attempt.duration_ms.is_some());
    assert!((before..jiff::Timestamp::now()).contains(&attempt.started_at));
    assert!(delivery.next_attempt_at.unwrap() > attempt.started_at);
}

#[tokio::test]
async fn an_event_goes_with_its_log_30_days_after_it_was_stored() {
    let (app, _, worker) = by_hand().await;
    app.set("retry_schedule = '{0}'").await;
    for occurred_at in ["2001-01-01", "2999-01-01"] {
        let sql = "select hookpost.emit('acme', 'a', '\"payload\"', occurred_at => $1::text::date)";
        app.row(sql, &[&occurred_at]).await;
    }
    worker.answer_all(500).await;
    worker.answer_all(200).await;

    assert_eq!(
        left_after(&app, &worker, "29 days 22 hours").await,
        [2, 2, 4]
    );
    assert_eq!(left_after(&app, &worker, "4 hours").await, [0, 0, 0]);
    assert_eq!(app.tables_holding("payload").await, [""; 0]);
}

#[tokio::test]
async fn a_pending_delivery_or_a_newer_attempt_keeps_the_whole_event() {
    let (app, _, worker) = by_hand().await;
    app.webhook_answering(200).await;
    app.emit("a").await;
    let claims = worker.claim().await;
    worker
        .report(&[(claims[0].clone(), 200), (claims[1].clone(), 500)])
        .await;

    assert_eq!(left_after(&app, &worker, "40 days").await, [1, 2, 2]);
    worker.answer_all(200).await;
    assert_eq!(left_after(&app, &worker, "29 days").await, [1, 2, 3]);
    assert_eq!(left_after(&app, &worker, "2 days").await, [0, 0, 0]);
}

#[tokio::test]
async fn kept_events_do_not_shield_the_ones_behind_them() {
    let (app, _, worker) = by_hand().await;
    app.webhook_with("quiet", 200, "events => '{other}'").await;
    app.emit_many(ACCOUNT, "a", 1200).await;
    app.emit_many("quiet", "a", 1200).await;

    assert_eq!(left_after(&app, &worker, "31 days").await, [1200, 1200, 0]);
}

#[tokio::test]
async fn an_open_resend_keeps_its_event_from_retention() {
    let (app, _, worker) = by_hand().await;
    let id = app.emit_one().await;
    worker.answer_all(200).await;
    app.pass_time("31 days").await;
    let caller = app.connect(Role::App).await;

    caller
        .run(&format!("begin; select hookpost.resend('{id}')"))
        .await;
    worker.clean_up().await;
    caller.run("commit").await;

    worker.answer_all(200).await;
    assert_eq!(app.history(id).await, ["1: 200", "2: 200"]);
}

#[tokio::test]
async fn nothing_of_a_deleted_account_is_left() {
    let app = App::start().await;
    let kept = app.webhook_answering(200).await;
    let arguments =
        r#"secret => 'erase-secret', headers => '{"A": "erase-header"}', description => 'erase'"#;
    let answer = Answer::status(410).body("erase-response");
    let webhook = app.webhook_with("erase-id", answer, arguments).await;
    app.run("select hookpost.set_account('erase-id', 'erase-name', '{erase@example.com}')")
        .await;
    app.run("select hookpost.portal_link('erase-id')").await;
    app.run(&format!(
        "select hookpost.rotate_secret('{0}'), hookpost.send_test('{0}')",
        webhook.id
    ))
    .await;
    app.emit("kept").await;
    app.emit_in("erase-id", "a", json!("erase-payload")).await;
    app.drain().await;
    app.emit_many("erase-id", "erase.skipped", 2500).await;
    let late = app.connect(Role::App).await;
    late.run("begin; select hookpost.emit('erase-id', 'erase.late', '{}')")
        .await;
    assert!(app.tables_holding("erase").await.len() >= 5);

    app.run("select hookpost.delete_account('erase-id')").await;

    let is_erased = async || app.tables_holding("erase").await.is_empty();
    until("the account to go", is_erased).await;
    late.run("commit").await;
    until("its late event to go", is_erased).await;
    assert_eq!(app.tables_holding(&webhook.id.to_string()).await, [""; 0]);
    assert_eq!(kept.deliveries().await.len(), 1);
}

#[tokio::test]
async fn an_event_that_a_worker_takes_in_just_as_its_account_is_deleted_goes_too() {
    let (app, _, worker) = by_hand().await;
    let cleaner = app.manual_worker().await;
    app.emit_in(ACCOUNT, "a", json!("payload")).await;
    let stall = app.stall_queueing().await;

    tokio::join!(worker.take_in(), async {
        app.wait_for_blocked_session().await;
        app.run("select hookpost.delete_account('acme')").await;
        cleaner.clean_up().await;
        stall.run("commit").await;
    });
    left_after(&app, &worker, "1 hour").await;

    assert_eq!(app.tables_holding("payload").await, [""; 0]);
}

#[tokio::test]
async fn an_account_made_again_has_none_of_the_old_ones_events() {
    let (app, ..) = by_hand().await;
    let emit = "select hookpost.emit('acme', $1, '{}', event_id => '42')";
    app.row(emit, &[&"old"]).await;

    app.run("select hookpost.delete_account('acme')").await;
    app.webhook_answering(200).await;
    app.row(emit, &[&"new"]).await;

    assert_eq!(
        app.all::<String>("select event from hookpost.events", &[])
            .await,
        ["new"]
    );
    assert_eq!(app.delivery_of("42").await.event, "new");
}
