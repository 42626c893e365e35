//! When a webhook is paused, and what becomes of its deliveries.

use serde_json::json;

use crate::support::{ACCOUNT, Answer, App, DISABLED, Gate, Role, by_hand, claimed};

#[tokio::test]
async fn gone_pauses_the_webhook_without_a_retry() {
    let app = App::start().await;
    let webhook = app.webhook_answering(410).await;

    let delivery = app.emit_and_settle("timeEntry.created").await;

    assert_eq!(delivery.state(), ("failed", 1));
    assert_eq!(delivery.next_attempt_at, None);
    assert_eq!(webhook.pause_reason().await.as_deref(), Some("gone"));
}

#[tokio::test]
async fn only_twenty_failed_deliveries_in_a_row_pause() {
    let app = App::start().await;
    app.set("retry_schedule = '{0}'").await;
    let webhook = app.webhook_answering(500).await;

    for (status, count, failures) in [(500, 19, 19), (200, 1, 0), (500, 19, 19)] {
        webhook.answer(status);
        app.emit_many(ACCOUNT, "a", count).await;
        app.drain().await;
        assert_eq!(webhook.consecutive_failures().await, failures);
        assert_eq!(webhook.status().await, "active");
    }
    app.emit("a").await;
    app.drain().await;
    assert_eq!(webhook.pause_reason().await.as_deref(), Some("failures"));

    app.call("resume_webhook", webhook.id).await;
    assert_eq!(webhook.consecutive_failures().await, 0);
    assert_eq!(webhook.pause_reason().await, None);
}

#[tokio::test]
async fn results_reported_together_count_in_the_order_in_which_they_ended() {
    let (app, webhook, worker) = by_hand().await;
    app.set("retry_schedule = '{}', pause_after = 3").await;

    for (statuses, failures, status) in [
        (&[500, 500, 200, 500, 500, 200, 500][..], 1, "active"),
        (&[500, 500, 200], 3, "paused"),
    ] {
        app.emit_many(ACCOUNT, "a", statuses.len() as i32).await;
        let claims = worker.claim().await.into_iter().rev();
        worker
            .report(&claims.zip(statuses.iter().copied()).collect::<Vec<_>>())
            .await;

        assert_eq!(webhook.consecutive_failures().await, failures);
        assert_eq!(webhook.status().await, status);
    }
}

#[tokio::test]
async fn waiting_deliveries_fail_at_once_and_resuming_does_not_revive_them() {
    for change in [
        &["pause_webhook"][..],
        &["pause_webhook", "resume_webhook"],
        &["delete_webhook"],
    ] {
        let (app, webhook, worker) = by_hand().await;
        let retrying = app.emit_one().await;
        worker.answer_all(500).await;
        let queued = app.emit_one().await;
        worker.take_in().await;
        let new = app.emit_one().await;

        for function in change {
            app.call(function, webhook.id).await;
        }

        // The log says the same before a worker has looked, and after.
        for _ in 0..2 {
            for (id, attempts) in [(retrying, 1), (queued, 0), (new, 0)] {
                let delivery = app.delivery(id).await;
                assert_eq!(delivery.state(), ("failed", attempts));
                assert_eq!(delivery.error.as_deref(), Some(DISABLED));
                assert_eq!(delivery.next_attempt_at, None);
            }
            app.pass_time("1 day").await;
            assert_eq!(claimed(&worker.claim_without_maintenance().await), []);
            assert_eq!(claimed(&worker.claim().await), []);
        }
    }
}

#[tokio::test]
async fn a_pause_that_commits_while_a_worker_queues_stops_those_deliveries() {
    for change in [
        "pause_webhook(id)",
        "pause_webhook(id), hookpost.resume_webhook(id)",
    ] {
        for is_retry in [false, true] {
            let (app, _, worker) = by_hand().await;
            app.emit_one().await;
            if is_retry {
                worker.answer_all(500).await;
                app.pass_time("2 minutes").await;
            }
            let stall = app.stall_queueing().await;

            let turn = async {
                match is_retry {
                    true => worker.maintain().await,
                    false => worker.take_in().await,
                }
            };
            tokio::join!(turn, async {
                app.wait_for_blocked_session().await;
                stall
                    .run(&format!(
                        "select hookpost.{change} from hookpost.webhooks; commit"
                    ))
                    .await;
            });

            assert_eq!(
                claimed(&worker.claim_without_maintenance().await),
                [],
                "{change}"
            );
        }
    }
}

#[tokio::test]
async fn a_request_under_way_is_logged_with_its_true_result_and_not_retried() {
    let app = App::start().await;
    for (function, answer, status) in [
        ("pause_webhook", 200, "succeeded"),
        ("pause_webhook", 500, "failed"),
        ("delete_webhook", 200, "succeeded"),
        ("delete_webhook", 500, "failed"),
    ] {
        let gate = Gate::default();
        let webhook = app
            .webhook_answering(Answer::status(answer).after(&gate))
            .await;
        let id = app.emit_one().await;
        webhook.first_request().await;

        app.call(function, webhook.id).await;
        assert_eq!(app.delivery(id).await.status, "pending");
        gate.open();

        assert_eq!(app.wait_for_end(id).await.state(), (status, 1));
        assert_eq!(app.history(id).await, [format!("1: {answer}")]);
    }
    assert_eq!(
        app.count("hookpost.webhooks where consecutive_failures > 0")
            .await,
        0
    );
}

#[tokio::test]
async fn a_late_gone_from_the_old_url_does_not_pause_the_repaired_webhook() {
    let app = App::start().await;
    let gate = Gate::default();
    let webhook = app
        .webhook_answering(Answer::status(410).after(&gate))
        .await;
    let new = app.receiver.endpoint(200);
    let id = app.emit_one().await;
    webhook.first_request().await;

    app.call("pause_webhook", webhook.id).await;
    app.update_webhook(webhook.id, json!({"url": new.url}))
        .await;
    app.call("resume_webhook", webhook.id).await;
    gate.open();

    app.wait_for_end(id).await;
    assert_eq!(app.history(id).await, ["1: 410"]);
    assert_eq!(webhook.consecutive_failures().await, 0);
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    assert_eq!(new.request_count(), 1);
}

#[tokio::test]
async fn an_event_of_a_pause_gets_no_delivery_and_resuming_sends_only_new_ones() {
    let (app, webhook, worker) = by_hand().await;
    assert!(app.call("pause_webhook", webhook.id).await);
    assert!(!app.call("pause_webhook", webhook.id).await);
    assert_eq!(webhook.pause_reason().await.as_deref(), Some("manual"));
    app.emit("during").await;

    assert!(app.call("resume_webhook", webhook.id).await);
    assert!(!app.call("resume_webhook", webhook.id).await);
    let after = app.emit_one().await;

    assert_eq!(claimed(&worker.claim().await), [(after, 1)]);
    assert_eq!(webhook.deliveries().await.len(), 1);
}

#[tokio::test]
async fn an_open_change_to_a_webhook_holds_up_only_that_webhook_and_its_pause() {
    let (app, webhook, worker) = by_hand().await;
    let other = app.webhook_with("other", 200, "").await;
    app.emit_one().await;
    let gone = [(worker.claim().await.remove(0), 410)];
    let editor = app.connect(Role::App).await;
    editor
        .run(&format!(
            "begin; select hookpost.rotate_secret('{}')",
            webhook.id
        ))
        .await;

    assert_eq!(worker.try_report(&gone).await, 1);
    app.emit_one().await;
    app.emit_in("other", "a", json!({})).await;

    assert_eq!(
        claimed(&worker.claim().await),
        [(other.deliveries().await[0].id, 1)]
    );
    editor.run("commit").await;
    worker.report(&gone).await;
    assert_eq!(webhook.pause_reason().await.as_deref(), Some("gone"));
}
