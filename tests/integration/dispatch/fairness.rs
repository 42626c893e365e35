//! The limits on open requests, and that one webhook does not delay another.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::json;

use crate::support::{ACCOUNT, Answer, App, Gate, Webhook, by_hand};

/// No request times out, so a held one keeps its slot for as long as the test likes.
async fn patient_app() -> App {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    app
}

/// Waits for deliveries of another account, so that the workers have had some more polls.
async fn let_others_through(app: &App, other: &Webhook) {
    for _ in 0..5 {
        let event = app.emit_in("other", "a", json!({})).await;
        app.wait_for_end(app.delivery_of(&event).await.id).await;
    }
    assert!(other.request_count() >= 5);
}

#[tokio::test]
async fn three_workers_together_keep_to_a_webhooks_max_in_flight() {
    let app = patient_app().await;
    let _workers = app.start_workers(3, &[]).await;
    let gate = Gate::default();
    let held = Answer::status(200).after(&gate);
    let four = app
        .webhook_with(ACCOUNT, held.clone(), "max_in_flight => 4")
        .await;
    let default = app.webhook_answering(held).await;
    let other = app.webhook_with("other", 200, "").await;

    for _ in 0..100 {
        app.emit("a").await;
    }
    four.wait_for_requests(4).await;
    default.wait_for_requests(32).await;
    let_others_through(&app, &other).await;
    assert_eq!((four.request_count(), default.request_count()), (4, 32));
    gate.open();
    app.drain().await;

    assert_eq!((four.most_open(), default.most_open()), (4, 32));
    assert_eq!(
        app.count("hookpost.deliveries where attempts <> 1").await,
        0
    );
}

#[tokio::test]
async fn three_workers_together_keep_to_a_rate_limit() {
    let app = patient_app().await;
    let _workers = app.start_workers(3, &[]).await;
    let webhook = app.webhook_with(ACCOUNT, 200, "rate_limit => 20").await;

    let start = Instant::now();
    app.emit_many(ACCOUNT, "a", 80).await;
    app.drain().await;

    for (earlier, request) in webhook.requests().iter().enumerate() {
        let allowed = 20.0 + 20.0 * (request.arrived - start).as_secs_f64();
        assert!(
            earlier as f64 <= allowed,
            "{earlier} came before {allowed} were allowed"
        );
    }
    assert_eq!(
        app.count("hookpost.deliveries where attempts = 1").await,
        80
    );
}

#[tokio::test]
async fn a_rest_earns_a_burst_of_one_seconds_worth_and_no_more() {
    let (app, webhook, worker) = by_hand().await;
    app.update_webhook(webhook.id, json!({"rate_limit": 5}))
        .await;
    app.emit_many(ACCOUNT, "a", 100).await;
    worker.answer_all(200).await;

    let start = Instant::now();
    app.pass_time("1 hour").await;
    let burst = worker.claim().await.len() as f64;

    assert!(
        (5.0..=5.0 + 5.0 * start.elapsed().as_secs_f64()).contains(&burst),
        "{burst}"
    );
}

#[tokio::test]
async fn a_worker_keeps_to_its_concurrency() {
    let app = patient_app().await;
    let gate = Gate::default();
    let endpoint = app.receiver.endpoint(Answer::status(200).after(&gate));
    for account in 0..20 {
        app.create_webhook(&account.to_string(), &endpoint.url, "")
            .await;
    }
    // Only webhooks that have answered get all of the slots.
    let emit = "select hookpost.emit(account, 'a', '{}') from hookpost.webhooks, generate_series(1, $1::integer)";
    app.rows(emit, &[&1]).await;
    app.manual_worker().await.answer_all(200).await;
    app.rows(emit, &[&5]).await;

    let _worker = app.start_worker(&["--concurrency", "8"]).await;

    let first = endpoint.wait_for_requests(8).await;
    let webhooks: HashSet<_> = first
        .iter()
        .map(|r| r.header("x-beepclock-webhook-id"))
        .collect();
    assert_eq!(
        webhooks.len(),
        8,
        "those with the fewest open requests come first"
    );
    gate.open();
    app.drain().await;
    assert_eq!(endpoint.most_open(), 8);
}

#[tokio::test]
async fn a_new_event_does_not_wait_behind_another_webhooks_backlog() {
    let (app, _, worker) = by_hand().await;
    let other = app.webhook_with("other", 200, "").await;
    app.emit_many(ACCOUNT, "a", 5000).await;
    worker.answer_all(200).await;

    app.emit_in("other", "a", json!({})).await;
    let claims = worker.answer_all(200).await;

    assert_eq!(claims.len(), 33);
    assert_eq!(other.deliveries().await[0].status, "succeeded");
}

#[tokio::test]
async fn idle_webhooks_with_large_payloads_do_not_keep_out_one_with_an_open_request() {
    let (app, _, worker) = by_hand().await;
    for _ in 1..6 {
        app.webhook_answering(200).await;
    }
    app.webhook_with("other", 200, "").await;
    app.emit_in("other", "a", json!({})).await;
    assert_eq!(worker.claim().await.len(), 1);
    let large =
        "select hookpost.emit($1, 'a', to_jsonb(repeat('x', 1048574))) from generate_series(1, 3)";
    app.rows(large, &[&ACCOUNT]).await;
    worker.take_in().await;
    let event = app.emit_in("other", "a", json!({})).await;
    worker.take_in().await;

    for _ in 0..2 {
        let claims = worker.claim_once().await;
        let answers: Vec<_> = claims.into_iter().map(|claim| (claim, 200)).collect();
        worker.report(&answers).await;
    }

    assert_eq!(app.delivery_of(&event).await.status, "succeeded");
}
