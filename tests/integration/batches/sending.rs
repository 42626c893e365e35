//! Batches as a receiver gets them from a worker.

use std::time::{Duration, Instant};

use serde_json::Value;
use uuid::Uuid;

use crate::support::{ACCOUNT, Answer, App, Request};

const MIB: usize = 1024 * 1024;

fn items(request: &Request) -> Vec<Value> {
    request.json()["data"].as_array().unwrap().clone()
}

#[tokio::test]
async fn its_items_are_the_bodies_that_the_deliveries_would_have_had() {
    let app = App::start().await;
    let webhook = app
        .webhook_with(ACCOUNT, 200, "batch_size => 3, signing => 'standard'")
        .await;

    app.emit_many(ACCOUNT, "a", 3).await;
    app.drain().await;

    let [request] = &webhook.requests()[..] else {
        panic!("{:?}", webhook.requests());
    };
    let bodies = Vec::from_iter(webhook.deliveries().await.into_iter().map(|d| d.body));
    assert_eq!(
        request.text(),
        format!(r#"{{"data":[{}]}}"#, bodies.join(","))
    );
    let batch: Uuid = app
        .one("select distinct batch_id from hookpost.attempts", &[])
        .await;
    let headers = [
        "x-beepclock-event",
        "x-beepclock-attempt",
        "x-beepclock-delivery",
        "webhook-id",
    ];
    assert_eq!(
        headers.map(|name| request.header(name)),
        [
            "hookpost.batch",
            "1",
            &batch.to_string(),
            &batch.to_string()
        ]
    );
}

#[tokio::test]
async fn a_lone_event_leaves_after_the_wait_as_a_batch_of_one() {
    let app = App::start().await;
    let arguments = "batch_size => 9, batch_wait => '1.5 seconds',
                     template => (select template from hookpost.templates where name = 'cloudevents')";
    let webhook = app.webhook_with(ACCOUNT, 200, arguments).await;
    let before = Instant::now();

    app.emit("a").await;

    let request = webhook.first_request().await;
    assert!(request.arrived - before >= Duration::from_millis(1500));
    assert_eq!(items(&request)[0]["specversion"], "1.0");
    assert_eq!(
        request.header("content-type"),
        "application/json; charset=utf-8"
    );
}

#[tokio::test]
async fn a_test_is_a_batch_of_one() {
    let app = App::start().await;
    let webhook = app
        .webhook_with(ACCOUNT, 204, "batch_size => 9, batch_wait => '5 minutes'")
        .await;

    let test: Uuid = app
        .one("select hookpost.send_test($1)", &[&webhook.id])
        .await;

    let request = webhook.first_request().await;
    assert_eq!(request.header("x-beepclock-event"), "hookpost.batch");
    assert_eq!(items(&request)[0]["id"], test.to_string());
    let is_answered =
        "select exists (select from hookpost.test_result($1) where status_code = 204)";
    app.wait_for(is_answered, &[&test]).await;
}

#[tokio::test]
async fn no_body_is_over_2_mib_though_long_links_make_more_than_was_expected() {
    let app = App::start().await;
    let webhook = app
        .webhook_with(ACCOUNT, 200, "batch_size => 500, ordered => true")
        .await;

    app.run(
        "select hookpost.emit('acme', 'a', jsonb_build_object('n', n, 'text', repeat('x', 4000)),
           resource_url => 'https://example.com/' || repeat('x', 2000))
         from generate_series(1, 400) n",
    )
    .await;
    app.drain().await;

    let requests = webhook.requests();
    let sizes = Vec::from_iter(requests.iter().map(|request| request.body.len()));
    assert!(
        sizes[0] > 2 * MIB - 8000 && sizes[0] <= 2 * MIB,
        "{sizes:?}"
    );
    let numbers = requests
        .iter()
        .flat_map(items)
        .map(|item| item["data"]["n"].clone());
    assert_eq!(Value::from_iter(numbers), Value::from_iter(1..=400));
    assert_eq!(app.count("hookpost.attempts").await, 400);
}

#[tokio::test]
async fn a_receiver_with_a_limit_gets_all_that_fits_in_order_and_at_the_first_attempt() {
    let app = App::start().await;
    let arguments = "batch_size => 100, ordered => true, retry_schedule => '{}'";
    let webhook = app.webhook_with(ACCOUNT, 200, arguments).await;
    let fits = |request: &Request| request.body.len() <= 5000;
    webhook.answer_with(move |request| Answer::status(if fits(request) { 200 } else { 413 }));

    let emit = "select hookpost.emit('acme', 'a', jsonb_build_object('n', n, 'text', repeat('x', 9000 * (n = 50)::integer)))
                from generate_series(1, 120) n";
    app.run(emit).await;
    app.drain().await;

    let requests = webhook.requests();
    let taken = requests
        .iter()
        .filter(|request| fits(request))
        .flat_map(items);
    let numbers = taken.map(|item| item["data"]["n"].clone());
    assert_eq!(
        Value::from_iter(numbers),
        Value::from_iter((1..=120).filter(|&n| n != 50))
    );
    assert_eq!(app.count("hookpost.attempts").await, 120);
    assert_eq!(
        app.count("hookpost.deliveries where error = 'HTTP 413'")
            .await,
        1
    );
}

#[tokio::test]
async fn an_item_whose_body_cannot_be_made_fails_alone() {
    let app = App::start().await;
    let template = r#"batch_size => 9, template => '{"id": "{{id}}", "data": ["{{data}}", "{{data}}", "{{data}}"]}'"#;
    let webhook = app.webhook_with(ACCOUNT, 200, template).await;

    app.run("select hookpost.emit('acme', 'a', to_jsonb(repeat('x', n))) from unnest('{1, 900000, 2}'::integer[]) n").await;
    app.drain().await;

    let statuses = Vec::from_iter(webhook.deliveries().await.into_iter().map(|d| d.status));
    assert_eq!(statuses, ["succeeded", "failed", "succeeded"]);
    assert_eq!(webhook.requests().iter().flat_map(items).count(), 2);
}

#[tokio::test]
async fn thousands_of_items_that_end_together_are_all_reported() {
    let app = App::without_worker().await;
    let gate = crate::support::Gate::default();
    let webhook = app
        .webhook_with(
            ACCOUNT,
            Answer::status(200).after(&gate),
            "batch_size => 450",
        )
        .await;
    app.emit_many(ACCOUNT, "a", 2700).await;
    let _worker = app.start_worker(&[]).await;
    webhook.wait_for_requests(6).await;

    gate.open();
    app.drain().await;

    assert_eq!(webhook.request_count(), 6);
}
