//! Wake-ups and floors are hints: lost, doubled or late, they change nothing but the time.

use serde_json::{Value, json};

use crate::support::{ACCOUNT, App, Role, by_hand, claimed};

#[tokio::test]
async fn with_all_wakeups_deleted_a_running_worker_still_sends_new_events_and_retries() {
    let app = App::start().await;
    let webhook = app.webhook_answering(500).await;
    let retried = app.emit_and_settle("a").await.id;
    app.set("hold_sending = true").await;
    let new = app.emit_one().await;
    app.wait_for(
        "select not exists (select from hookpost_private.new_events)",
        &[],
    )
    .await;
    webhook.answer(200);
    app.pass_time("2 minutes").await;

    app.run("begin; delete from hookpost_private.wakeups; update hookpost.settings set hold_sending = false; commit")
        .await;

    assert_eq!(app.wait_for_end(retried).await.state(), ("succeeded", 2));
    assert_eq!(app.wait_for_end(new).await.state(), ("succeeded", 1));
}

#[tokio::test]
async fn the_sweep_makes_a_lost_wakeup_again() {
    let (app, _, worker) = by_hand().await;
    let id = app.emit_one().await;
    worker.take_in().await;

    app.lose_wakeups().await;

    assert_eq!(claimed(&worker.claim_without_maintenance().await), []);
    assert_eq!(claimed(&worker.claim().await), [(id, 1)]);
}

#[tokio::test]
async fn one_stalled_sweep_does_not_put_off_the_next_but_two_slow_ones_do() {
    let (app, _, _) = by_hand().await;
    for (last_took_ms, is_put_off) in [(3, false), (500, true)] {
        let holder = app.connect(Role::Owner).await;
        holder.run("begin; lock hookpost_private.leases").await;
        let sweep = format!(
            "create temporary table swept as select hookpost_private.sweep(null, {last_took_ms})"
        );
        let sweeping = app.start_on(app.connect(Role::Owner).await, &sweep).await;

        holder.run("select pg_sleep(0.1); commit").await;

        let (sweeper, result) = sweeping.end().await;
        result.unwrap();
        let swept: Value = sweeper.one("table swept", &[]).await;
        let wait_ms = swept["wait_ms"].as_i64().unwrap();
        assert_eq!(wait_ms > 1000, is_put_off, "{swept}");
    }
}

#[tokio::test]
async fn doubled_wakeups_lease_a_delivery_once() {
    let (app, _, worker) = by_hand().await;
    let id = app.emit_one().await;
    worker.take_in().await;
    app.run("create table saved as table hookpost_private.wakeups")
        .await;
    let mut claims = Vec::new();

    for _ in 0..3 {
        app.run("insert into hookpost_private.wakeups table saved")
            .await;
        claims.extend(worker.claim_without_maintenance().await);
    }

    assert_eq!(claimed(&claims), [(id, 1)]);
}

#[tokio::test]
async fn the_event_of_a_long_transaction_does_not_wait_for_the_sweep() {
    let (app, _, worker) = by_hand().await;
    let caller = app.connect(Role::App).await;
    caller
        .run("begin; select hookpost.emit('acme', 'a', '{}')")
        .await;
    worker.let_floors_rise().await;

    caller.run("commit").await;

    assert_eq!(worker.claim_without_maintenance().await.len(), 1);
}

#[tokio::test]
async fn the_sweep_finds_an_event_that_commits_below_the_floor() {
    let (app, webhook, worker) = by_hand().await;
    let id = app.emit_one().await;
    app.run("select setval('hookpost_private.new_event_floor', hookpost_private.first_key(clock_timestamp()))")
        .await;

    assert_eq!(claimed(&worker.claim_once().await), []);
    assert_eq!(claimed(&worker.claim().await), [(id, 1)]);
    assert_eq!(app.caught_up(webhook.id, None).await.0.len(), 1);
}

#[tokio::test]
async fn a_lease_whose_commit_is_slow_still_counts_towards_max_in_flight() {
    let (app, webhook, worker) = by_hand().await;
    app.update_webhook(webhook.id, json!({"max_in_flight": 2}))
        .await;
    app.emit_many(ACCOUNT, "a", 5).await;
    let slow = app.manual_worker().await;
    assert_eq!(slow.claim_without_commit().await.len(), 2);
    worker.let_floors_rise().await;

    slow.commit().await;

    assert_eq!(claimed(&worker.claim_without_maintenance().await), []);
}

#[tokio::test]
async fn a_new_event_does_not_wait_until_another_accounts_import_is_taken_in() {
    let (app, _, worker) = by_hand().await;
    let other = app.webhook_with("other", 200, "").await;
    app.emit_many(ACCOUNT, "a", 5000).await;
    app.emit_in("other", "a", json!({})).await;
    let id = other.deliveries().await[0].id;

    worker.maintain().await;
    let claims = worker.claim_once().await;

    assert!(app.count("hookpost_private.new_events").await > 0);
    assert!(claimed(&claims).contains(&(id, 1)));
}
