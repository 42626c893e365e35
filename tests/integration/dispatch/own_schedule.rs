//! A webhook's own timeout and retry schedule.

use serde_json::json;
use uuid::Uuid;

use crate::support::{ACCOUNT, Answer, App, Gate, assert_contains, by_hand, claimed};

#[tokio::test]
async fn its_timeout_ends_its_requests_and_tests_and_no_others() {
    let app = App::start().await;
    app.set("request_timeout = '2 minutes'").await;
    let gate = Gate::default();
    let held = Answer::status(200).after(&gate);
    let hasty = app
        .webhook_with(ACCOUNT, held.clone(), "request_timeout => '300 ms'")
        .await;
    let patient = app.webhook_answering(held).await;

    app.emit("a").await;
    let test: Uuid = app.one("select hookpost.send_test($1)", &[&hasty.id]).await;

    let delivery = app
        .wait_for_attempt(hasty.deliveries().await[0].id, 1)
        .await;
    assert_eq!(
        delivery.error.as_deref(),
        Some("timeout: no response within 0.3 s")
    );
    let has_timed_out =
        "select exists (select from hookpost.test_result($1) where error like '%within 0.3 s')";
    app.wait_for(has_timed_out, &[&test]).await;
    gate.open();
    let delivery = app.wait_for_end(patient.deliveries().await[0].id).await;
    assert_eq!(delivery.state(), ("succeeded", 1));
}

#[tokio::test]
async fn a_lease_lasts_for_the_timeout_of_its_own_webhook() {
    let (app, usual, worker) = by_hand().await;
    let slow = app
        .webhook_with(ACCOUNT, 200, "request_timeout => '60 seconds'")
        .await;
    app.emit("a").await;
    assert_eq!(worker.claim().await.len(), 2);

    app.pass_time("31 seconds").await;
    assert_eq!(
        claimed(&worker.answer_all(200).await),
        [(usual.deliveries().await[0].id, 1)]
    );

    app.pass_time("50 seconds").await;
    assert_eq!(
        claimed(&worker.claim().await),
        [(slow.deliveries().await[0].id, 1)]
    );
}

#[tokio::test]
async fn its_schedule_overrules_the_setting_until_it_is_null() {
    let (app, webhook, worker) = by_hand().await;
    app.set("retry_jitter = 0").await;
    app.update_webhook(webhook.id, json!({"retry_schedule": ["3 hours"]}))
        .await;
    let wait = "select extract(epoch from d.next_attempt_at - a.started_at)::integer
                from hookpost.deliveries d join hookpost.attempts a on a.delivery_id = d.id where d.status = 'pending'";

    let delivery = app.emit_one().await;
    worker.answer_all(500).await;
    assert_eq!(app.one::<i32>(wait, &[]).await, 3 * 3600);
    app.pass_time("3 hours").await;
    worker.answer_all(500).await;
    assert_eq!(app.delivery(delivery).await.state(), ("failed", 2));

    app.update_webhook(webhook.id, json!({"retry_schedule": null}))
        .await;
    app.emit_one().await;
    worker.answer_all(500).await;
    assert_eq!(app.one::<i32>(wait, &[]).await, 60);
}

#[tokio::test]
async fn both_are_defaults_for_new_webhooks_in_any_interval_style() {
    let app = App::without_worker().await;
    app.set(
        r#"webhook_defaults = '{"request_timeout": 45, "retry_schedule": [10, "1 day 2 hours"]}'"#,
    )
    .await;

    for style in ["postgres", "postgres_verbose", "sql_standard", "iso_8601"] {
        app.run(&format!("set intervalstyle = {style}")).await;
        app.webhook_answering(200).await;
        app.webhook_with(
            ACCOUNT,
            200,
            "request_timeout => '45 s', retry_schedule => '{10 s, 1 day 2 hours}'",
        )
        .await;
    }

    let as_given =
        "hookpost.webhooks where request_timeout = '45 s' and retry_schedule = '{10 s, 26 hours}'";
    assert_eq!(app.count(as_given).await, 8);
}

#[tokio::test]
async fn values_past_their_limits_are_refused() {
    let (app, webhook, _) = by_hand().await;

    for (changes, cause) in [
        (
            json!({"request_timeout": 61}),
            "request_timeout: must be from 1 millisecond to 60 seconds",
        ),
        (
            json!({"request_timeout": 0}),
            "from 1 millisecond to 60 seconds",
        ),
        (
            json!({"retry_schedule": "1 minute"}),
            "retry_schedule: must be a JSON array",
        ),
        (
            json!({"retry_schedule": [null]}),
            "each from zero to a year",
        ),
        (json!({"retry_schedule": [-1]}), "each from zero to a year"),
        (json!({"retry_schedule": vec![1; 101]}), "up to 100 delays"),
        (json!({"retry_schedule": ["often"]}), "is not a duration"),
    ] {
        let refusal = app
            .refused(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, &changes],
            )
            .await;
        assert_contains(&refusal, cause);
    }
}
