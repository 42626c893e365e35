//! The setting `respect_retry_after`.

use jiff::fmt::rfc2822::DateTimePrinter;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::support::{ACCOUNT, Answer, App};

/// Emits for a new webhook that gives this answer, and returns the minutes until its retry.
async fn minutes_until_retry(app: &App, status: u16, retry_after: &str) -> i64 {
    let endpoint = app
        .receiver
        .endpoint(Answer::status(status).header("Retry-After", retry_after));
    let delivery = app.emit_to(&endpoint.url).await;
    let next = app
        .wait_for_attempt(delivery, 1)
        .await
        .next_attempt_at
        .unwrap();
    let wait = next.duration_since(app.attempts(delivery).await[0].started_at);
    (wait + SignedDuration::from_secs(30)).as_mins()
}

#[tokio::test]
async fn it_lengthens_the_wait_after_429_and_503_to_an_hour_at_most() {
    let app = App::start().await;
    app.set("retry_schedule = '{5 minutes}', retry_jitter = 0, respect_retry_after = false")
        .await;
    assert_eq!(minutes_until_retry(&app, 429, "1200").await, 5);

    app.set("respect_retry_after = null").await;

    let date = Timestamp::now() + SignedDuration::from_mins(40);
    let date = DateTimePrinter::new()
        .timestamp_to_rfc9110_string(&date)
        .unwrap();
    for (status, header, minutes) in [
        (503, date.as_str(), 40),
        (429, "1200", 20),
        (429, "99999999999999999999", 60),
        (429, "1", 5),
        (429, "-600", 5),
        (429, "soon", 5),
        (500, "1200", 5),
    ] {
        assert_eq!(
            minutes_until_retry(&app, status, header).await,
            minutes,
            "{status} {header}"
        );
    }
}

#[tokio::test]
async fn it_holds_all_of_the_webhooks_deliveries_until_the_time_a_recovery_or_a_new_url() {
    let app = App::start().await;
    let busy = Answer::status(429).header("Retry-After", "1200");
    let webhook = app.webhook_answering(busy).await;
    let first = app.emit_and_settle("a").await.id;

    let held = app.emit_one().await;
    app.attempt_at(&app.receiver.endpoint(200).url).await;
    assert_eq!(
        (app.delivery(held).await.state(), webhook.request_count()),
        (("pending", 0), 1)
    );

    app.pass_time("21 minutes").await;
    app.wait_for_attempt(held, 1).await;
    // An answer that came after the recovery would hold the webhook again.
    app.wait_for_attempt(first, 2).await;
    let recovered = app.emit_one().await;
    app.row(
        "select hookpost.recover($1, since => now())",
        &[&webhook.id],
    )
    .await;
    app.wait_for_attempt(recovered, 1).await;
    let held_again = app.emit_one().await;
    app.update_webhook(webhook.id, json!({"url": app.receiver.endpoint(200).url}))
        .await;
    assert_eq!(app.wait_for_end(held_again).await.state(), ("succeeded", 1));
}

#[tokio::test]
async fn discords_own_header_counts_for_more_than_its_milliseconds() {
    let app = App::start().await;
    app.set("retry_schedule = '{0}'").await;
    let busy = Answer::status(429).header("Retry-After", "600000");
    app.webhook_answering(busy.header("X-RateLimit-Reset-After", "600.000"))
        .await;

    let next = app.emit_and_settle("a").await.next_attempt_at.unwrap();

    assert_eq!(
        (next.duration_since(Timestamp::now()) + SignedDuration::from_mins(5)).as_mins() / 10,
        1
    );
}

#[tokio::test]
async fn a_token_url_holds_its_webhook_too_until_it_is_replaced() {
    let app = App::start().await;
    app.set("retry_schedule = '{0}'").await;
    let busy = app
        .receiver
        .endpoint(Answer::status(429).header("Retry-After", "1200"));
    let client = |url: &str| json!({"token_url": url, "client_id": "a", "client_secret": "b"});
    let webhook = app
        .webhook_with(ACCOUNT, 200, &format!("oauth => '{}'", client(&busy.url)))
        .await;

    let first = app.emit_and_settle("a").await;
    app.emit_one().await;
    app.attempt_at(&app.receiver.endpoint(200).url).await;

    assert!(first.next_attempt_at.unwrap() > Timestamp::now() + SignedDuration::from_mins(15));
    assert_eq!(busy.request_count(), 1);
    let free = app
        .receiver
        .endpoint(Answer::status(200).body(r#"{"access_token": "t"}"#));
    app.update_webhook(webhook.id, json!({"oauth": client(&free.url)}))
        .await;
    webhook.wait_for_requests(2).await;
}
