//! Which deliveries share a request, when it leaves, and what follows from its answer.

use serde_json::json;

use super::{answer, by_batch, requests, with_fields};
use crate::support::{ACCOUNT, emit_named};

const NONE: [&str; 0] = [];

#[tokio::test]
async fn a_batch_leaves_when_it_is_full_and_the_rest_waits_without_being_a_backlog() {
    for is_ordered in [false, true] {
        let fields = json!({"batch_size": 3, "batch_wait": "5 minutes", "ordered": is_ordered});
        let (app, _, worker) = with_fields(fields).await;

        for name in ["a1", "b1"] {
            emit_named(&app, &[name]).await;
            assert_eq!(requests(&worker.claim_once().await), NONE);
        }
        assert_eq!(app.count("hookpost.health where backlog = 0").await, 1);
        emit_named(&app, &["c1", "d1"]).await;

        assert_eq!(requests(&worker.claim_once().await), ["a1 b1 c1"]);
        assert_eq!(requests(&worker.claim().await), NONE);
    }
}

#[tokio::test]
async fn a_shorter_wait_or_no_batches_lets_the_waiting_go_at_once() {
    for changes in [json!({"batch_wait": 0}), json!({"batch_size": 1})] {
        let (app, webhook, worker) = with_fields(json!({"batch_size": 3, "batch_wait": 300})).await;
        emit_named(&app, &["a1"]).await;
        assert_eq!(requests(&worker.claim_once().await), NONE);

        app.update_webhook(webhook.id, changes).await;

        assert_eq!(requests(&worker.claim_once().await), ["a1"]);
    }
}

#[tokio::test]
async fn max_in_flight_counts_requests() {
    let (app, _, worker) = with_fields(json!({"batch_size": 2, "max_in_flight": 2})).await;
    emit_named(&app, &["a", "b", "c", "d", "e", "f", "g"]).await;

    let open = worker.claim().await;
    assert_eq!(requests(&open), ["a b", "c d"]);
    assert_eq!(app.count("hookpost.health where in_flight = 2").await, 1);
    assert_eq!(requests(&worker.claim().await), NONE);

    answer(&worker, by_batch(&open)[0], 200).await;
    assert_eq!(requests(&worker.claim().await), ["e f"]);
}

#[tokio::test]
async fn rate_limit_counts_requests() {
    let (app, _, worker) = with_fields(json!({"batch_size": 2, "rate_limit": 2})).await;
    emit_named(&app, &["a", "b", "c", "d", "e"]).await;

    assert_eq!(requests(&worker.claim_once().await), ["a b", "c d"]);
}

#[tokio::test]
async fn a_retry_has_the_same_items_and_id_and_each_item_its_own_log() {
    for is_ordered in [false, true] {
        let (app, _, worker) = with_fields(json!({"batch_size": 5, "ordered": is_ordered})).await;
        emit_named(&app, &["a1", "a2", "b1"]).await;
        let first = worker.answer_all(500).await;
        emit_named(&app, &["c1", "c2"]).await;
        worker.answer_all(503).await;
        app.pass_time("2 minutes").await;
        emit_named(&app, &["d1"]).await;

        let again = worker.answer_all(200).await;

        assert_eq!(requests(&again), ["a1 a2 b1", "c1 c2", "d1"]);
        assert_eq!(by_batch(&again)[0][0].batch, first[0].batch);
        for claim in &first {
            assert_eq!(app.history(claim.delivery).await, ["1: 500", "2: 200"]);
        }
        let logged = format!(
            "hookpost.attempts where batch_id = '{}'",
            first[0].batch.unwrap()
        );
        assert_eq!(app.count(&logged).await, 6);
    }
}

#[tokio::test]
async fn batches_whose_worker_has_vanished_go_again_as_they_were() {
    let (app, _, worker) = with_fields(json!({"batch_size": 3})).await;
    emit_named(&app, &["a", "b"]).await;
    let mut lost = worker.claim().await;
    emit_named(&app, &["c", "d"]).await;
    lost.extend(worker.claim().await);
    app.pass_time("1 minute").await;
    worker.maintain().await;
    app.pass_time("1 second").await;

    let again = worker.answer_all(200).await;

    assert_eq!(requests(&again), ["a b", "c d"]);
    assert_eq!(
        app.history(lost[3].delivery).await,
        ["1: interrupted", "1: 200"]
    );
    assert_eq!(
        app.count("(select distinct batch_id from hookpost.attempts) b")
            .await,
        2
    );
}

#[tokio::test]
async fn a_failed_batch_counts_once_towards_a_pause() {
    let (app, webhook, worker) = with_fields(json!({"batch_size": 30, "retry_schedule": []})).await;
    app.set("pause_after = 3").await;

    app.emit_many(ACCOUNT, "a", 60).await;
    worker.answer_all(500).await;
    assert_eq!(
        app.count("hookpost.deliveries where status = 'failed'")
            .await,
        60
    );
    assert_eq!(
        (
            webhook.consecutive_failures().await,
            webhook.pause_reason().await
        ),
        (2, None)
    );

    app.emit_many(ACCOUNT, "a", 2).await;
    worker.answer_all(500).await;
    assert_eq!(webhook.pause_reason().await.as_deref(), Some("failures"));
}

#[tokio::test]
async fn after_a_413_batches_are_smaller_for_an_hour_and_only_a_lone_item_fails() {
    let (app, webhook, worker) = with_fields(json!({"batch_size": 4})).await;
    emit_named(&app, &["a", "b", "c", "d"]).await;

    let mut rounds = Vec::new();
    for _ in 0..3 {
        rounds.push(requests(&worker.answer_all(413).await).join(", "));
        app.pass_time("1 second").await;
    }

    assert_eq!(rounds, ["a b c d", "a b, c d", "a, b, c, d"]);
    for delivery in webhook.deliveries().await {
        assert_eq!(app.history(delivery.id).await, ["1: 413"]);
    }
    app.pass_time("1 hour").await;
    worker.answer_all(200).await;
    emit_named(&app, &["e", "f", "g", "h"]).await;
    assert_eq!(requests(&worker.claim().await), ["e f g h"]);
}

#[tokio::test]
async fn a_cancelled_item_leaves_the_batch_and_the_others_are_retried() {
    let (app, _, worker) = with_fields(json!({"batch_size": 3})).await;
    emit_named(&app, &["a", "b", "c"]).await;
    let open = worker.claim().await;

    app.call("cancel_delivery", open[0].delivery).await;
    answer(&worker, &open, 500).await;
    app.pass_time("2 minutes").await;

    assert_eq!(requests(&worker.claim().await), ["b c"]);
}

#[tokio::test]
async fn one_claim_reads_little_of_many_backlogs_and_serves_another_account() {
    let (app, _, worker) = with_fields(json!({"batch_size": 2})).await;
    let many = "select hookpost.create_webhook('large', 'https://example.com', batch_size => 500)
                from generate_series(1, 20)";
    app.run(many).await;
    app.emit_many("large", "a", 600).await;
    worker.take_in().await;
    emit_named(&app, &["a"]).await;

    let (claimed, rows) = worker.count_rows_of_a_round(200).await;

    assert!((501..2000).contains(&claimed), "{claimed}");
    assert!(rows < 12 * claimed as i64, "{rows} rows for {claimed}");
    assert_eq!(app.delivery_of("a").await.status, "succeeded");
}

#[tokio::test]
async fn a_template_counts_as_much_of_the_data_as_it_can_bring() {
    let some = json!({"id": "{{id}}", "a": "{{data.a}}", "b": "{{data.b}}", "c": "{{data.c}}", "at": "{{occurredAt}}"});
    let thrice = json!({"id": "{{id}}", "all": "{{data}}", "a": ["{{data.a}}", "{{data.a}}"]});
    for (template, items) in [(some, 20), (thrice, 6)] {
        let fields = json!({"batch_size": 500, "max_in_flight": 1, "template": template});
        let (app, _, worker) = with_fields(fields).await;
        app.run("select hookpost.emit('acme', 'a', jsonb_build_object('a', repeat('x', 100000))) from generate_series(1, 25)").await;

        assert_eq!(worker.claim().await.len(), items);
    }
}

#[tokio::test]
async fn a_full_batch_that_no_worker_takes_is_a_backlog_and_one_that_fills_says_when_it_leaves() {
    let (app, _, _) = with_fields(json!({"batch_size": 3, "batch_wait": 300})).await;
    let backlog = async || {
        app.one::<i64>("select backlog from hookpost.health", &[])
            .await
    };

    emit_named(&app, &["a", "b"]).await;
    assert_eq!(backlog().await, 0);
    let later = "hookpost.deliveries where next_attempt_at = created_at + '5 minutes'";
    assert_eq!(app.count(later).await, 2);

    emit_named(&app, &["c"]).await;
    assert_eq!(backlog().await, 3);
}

#[tokio::test]
async fn one_claim_counts_few_of_an_accounts_waiting_deliveries() {
    for is_ordered in [false, true] {
        let (app, _, worker) = with_fields(json!({})).await;
        let many = "select hookpost.create_webhook('large', 'https://example.com', batch_size => 500, batch_wait => '5 minutes', ordered => $1)
                    from generate_series(1, 20)";
        app.rows(many, &[&is_ordered]).await;
        app.emit_many("large", "a", 400).await;
        worker.take_in().await;

        let (_, rows) = worker.count_rows_of_a_round(200).await;

        assert!(rows < 2500, "{rows} rows");
    }
}
