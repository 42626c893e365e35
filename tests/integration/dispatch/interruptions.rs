//! An attempt whose worker vanishes.

use crate::support::{Answer, App, Gate, by_hand, claimed};

#[tokio::test]
async fn another_worker_makes_a_killed_workers_attempt_again_under_its_number() {
    let mut app = App::start().await;
    let webhook = app
        .webhook_answering(Answer::status(200).after(&Gate::default()))
        .await;
    app.set("request_timeout = '10 minutes'").await;
    let id = app.emit_one().await;
    webhook.first_request().await;

    app.worker = None;
    webhook.answer(200);
    app.pass_time("11 minutes").await;
    let _successor = app.start_worker(&[]).await;

    assert_eq!(app.wait_for_end(id).await.state(), ("succeeded", 1));
    assert_eq!(app.history(id).await, ["1: interrupted", "1: 200"]);
    assert_eq!(webhook.requests()[1].header("x-beepclock-attempt"), "1");
}

#[tokio::test]
async fn a_claim_lasts_the_request_timeout_and_twenty_seconds() {
    let (app, _, worker) = by_hand().await;
    app.set("request_timeout = '5 minutes'").await;
    let id = app.emit_one().await;
    worker.claim().await;

    app.pass_time("5 minutes").await;
    assert_eq!(claimed(&worker.claim().await), []);
    app.pass_time("20 seconds").await;
    assert_eq!(claimed(&worker.claim().await), [(id, 1)]);
}

#[tokio::test]
async fn the_third_interruption_in_a_row_is_a_failed_attempt() {
    let (app, webhook, worker) = by_hand().await;
    app.set("retry_schedule = '{0, 0}'").await;
    let id = app.emit_one().await;

    // The answer to attempt 1 starts the count afresh.
    for (number, answer) in [
        (1, None),
        (1, None),
        (1, Some(500)),
        (2, None),
        (2, None),
        (2, None),
        (3, None),
        (3, None),
        (3, None),
    ] {
        let claims = worker.claim().await;
        assert_eq!(claimed(&claims), [(id, number)]);
        match answer {
            Some(status) => worker.report(&[(claims[0].clone(), status)]).await,
            None => app.pass_time("1 minute").await,
        }
    }
    worker.maintain().await;

    let delivery = app.delivery(id).await;
    assert_eq!(
        (delivery.state(), delivery.error.as_deref()),
        (("failed", 3), Some("interrupted"))
    );
    assert_eq!(app.attempts(id).await.len(), 9);
    assert_eq!(webhook.consecutive_failures().await, 1);
}

#[tokio::test]
async fn a_late_or_repeated_report_changes_nothing() {
    let (app, webhook, worker) = by_hand().await;
    let id = app.emit_one().await;
    let late = worker.claim().await.remove(0);
    app.pass_time("1 minute").await;
    let current = worker.claim().await.remove(0);

    worker.report(&[(late, 410), (current.clone(), 200)]).await;
    worker.report(&[(current, 410)]).await;

    assert_eq!(app.history(id).await, ["1: interrupted", "1: 200"]);
    assert_eq!(webhook.status().await, "active");
}
