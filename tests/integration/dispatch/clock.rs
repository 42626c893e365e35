//! Steps of the database's clock.

use fastrand::Rng;
use serde_json::json;

use crate::support::{
    App, Clock, Cluster, Database, HOUR, ManualWorker, Webhook, claimed, number_from_env,
};

struct Stage {
    app: App,
    webhook: Webhook,
    worker: ManualWorker,
    _cluster: Cluster,
    clock: Clock,
}

async fn stage() -> Stage {
    let clock = Clock::default();
    let cluster = clock.unstarted_cluster().started(&[]);
    let app = App::on(Database::migrated_on(&cluster).await).await;
    Stage {
        webhook: app.webhook_answering(200).await,
        worker: app.manual_worker().await,
        app,
        _cluster: cluster,
        clock,
    }
}

async fn health(app: &App, column: &str) -> i64 {
    let sql = format!("select {column}::bigint from hookpost.health");
    app.one(&sql, &[]).await
}

#[tokio::test]
async fn events_of_one_key_keep_their_order_through_random_steps() {
    let Stage {
        app,
        webhook,
        clock,
        ..
    } = &stage().await;
    let mut random = Rng::with_seed(number_from_env("HOOKPOST_TEST_SEED", 1));
    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;

    for number in 0..40 {
        app.emit_in("acme", "a", json!(number)).await;
        let steps = [0, -2, -2, -HOUR, 2, 48 * HOUR, -48 * HOUR];
        clock.step(random.choice(steps).unwrap());
    }
    let _worker = app.start_worker(&[]).await;

    let requests = webhook.wait_for_requests(40).await;
    let numbers = requests.iter().map(|r| r.json()["data"].as_i64().unwrap());
    assert_eq!(Vec::from_iter(numbers), Vec::from_iter(0..40));
}

#[tokio::test]
async fn what_was_due_is_still_due_after_a_step_back() {
    let Stage {
        app, worker, clock, ..
    } = &stage().await;
    let taken_in = app.emit_one().await;
    worker.take_in().await;
    let new = app.emit_one().await;

    clock.step(-HOUR);

    assert_eq!(health(app, "backlog").await, 2);
    assert!(health(app, "oldest_due_seconds").await < HOUR / 2);
    let claims = worker.claim_once().await;
    assert_eq!(claimed(&claims), [(taken_in, 1), (new, 1)]);
}

#[tokio::test]
async fn a_webhook_catches_up_on_events_that_seem_older_than_itself() {
    let Stage {
        app,
        webhook,
        worker,
        clock,
        ..
    } = &stage().await;
    worker.maintain().await;
    clock.step(-HOUR);
    app.emit("a").await;

    worker.take_in().await;

    assert_eq!(app.caught_up(webhook.id, None).await.0.len(), 1);
}

#[tokio::test]
async fn retries_and_leases_keep_their_lengths_across_a_step_back() {
    let Stage {
        app, worker, clock, ..
    } = &stage().await;
    app.set("retry_schedule = '{10 minutes}', retry_jitter = 0, request_timeout = '5 minutes'")
        .await;
    let retried = app.emit_one().await;
    worker.answer_all(500).await;
    let leased = app.emit_one().await;
    worker.claim().await;

    clock.step(-HOUR);

    assert_eq!(claimed(&worker.claim().await), []);
    let shown = "select next_attempt_at - now() between '8 minutes' and '10 minutes'
                 from hookpost.deliveries where id = $1";
    assert!(app.one::<bool>(shown, &[&retried]).await);
    clock.step(6 * 60);
    assert_eq!(claimed(&worker.answer_all(200).await), [(leased, 1)]);
    clock.step(4 * 60);
    assert_eq!(claimed(&worker.answer_all(200).await), [(retried, 2)]);
}

#[tokio::test]
async fn after_two_days_on_and_back_retention_goes_on_and_a_dead_worker_is_not_alive() {
    let Stage {
        app,
        worker,
        clock,
        webhook,
        ..
    } = &stage().await;
    app.set("retention = '2 hours'").await;
    app.update_webhook(webhook.id, json!({"max_in_flight": 2000}))
        .await;
    clock.step(48 * HOUR);
    app.emit_many("acme", "ahead", 1001).await;
    worker.answer_all(200).await;
    worker.clean_up().await;
    assert_eq!(health(app, "workers_alive").await, 1);

    clock.step(-48 * HOUR);

    assert_eq!(health(app, "workers_alive").await, 0);
    app.emit("later").await;
    assert_eq!(worker.answer_all(200).await.len(), 1);
    clock.step(3 * HOUR);
    worker.clean_up().await;
    assert_eq!(app.count("hookpost.events where event = 'later'").await, 0);
    assert_eq!(app.count("hookpost.events").await, 1001);
}

#[tokio::test]
async fn a_copy_of_the_rows_alone_goes_on_after_an_earlier_step_back() {
    let Stage {
        app, worker, clock, ..
    } = &stage().await;
    worker.maintain().await;
    clock.step(-HOUR);
    let id = app.emit_one().await;
    worker.maintain().await;

    app.lose_sequences().await;

    assert_eq!(claimed(&worker.claim().await), [(id, 1)]);
}

#[tokio::test]
async fn a_step_back_while_a_failure_is_reported_puts_off_no_retry() {
    let Stage {
        app, worker, clock, ..
    } = &stage().await;
    let delivery = app.emit_one().await;
    let answers = [(worker.claim().await.remove(0), 503)];
    let blocker = app.stall_reporting().await;

    tokio::join!(worker.report(&answers), async {
        app.wait_for_blocked_session().await;
        clock.step(-HOUR);
        blocker.run("commit").await;
    });

    clock.step(120);
    assert_eq!(claimed(&worker.claim().await), [(delivery, 2)]);
}
