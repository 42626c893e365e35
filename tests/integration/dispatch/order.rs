//! Ordered webhooks.

use serde_json::json;
use uuid::Uuid;

use crate::support::{ACCOUNT, App, Role, by_hand, emit_named, names, ordered};

#[tokio::test]
async fn a_failing_delivery_holds_its_key_alone_until_it_has_failed_for_good() {
    let (app, _, worker) = ordered().await;
    app.set("retry_schedule = '{1 minute}'").await;
    emit_named(&app, &["a1", "a2", "a3"]).await;
    assert_eq!(names(&worker.answer_all(500).await), ["a1"]);

    emit_named(&app, &["b1", "b2"]).await;
    assert_eq!(names(&worker.answer_all(200).await), ["b1"]);
    assert_eq!(names(&worker.answer_all(200).await), ["b2"]);
    let sql =
        "select waits_for from hookpost.deliveries where event_id like 'a_' order by event_id";
    let first = Some(app.delivery_of("a1").await.id);
    assert_eq!(
        app.all::<Option<Uuid>>(sql, &[]).await,
        [None, first, first]
    );

    app.pass_time("2 minutes").await;
    assert_eq!(names(&worker.answer_all(500).await), ["a1"]);
    assert_eq!(names(&worker.answer_all(200).await), ["a2"]);
}

#[tokio::test]
async fn an_earlier_emit_that_commits_late_goes_next_but_not_beside_an_open_request() {
    let (app, _, worker) = ordered().await;
    let late = app.connect(Role::App).await;
    late.run("begin").await;
    emit_named(&late, &["a1"]).await;
    emit_named(&app, &["a2", "a3"]).await;
    let open = worker.claim().await;

    late.run("commit").await;

    assert_eq!((names(&open), worker.claim().await.len()), (vec!["a2"], 0));
    worker.report(&[(open[0].clone(), 200)]).await;
    assert_eq!(names(&worker.answer_all(200).await), ["a1"]);
    assert_eq!(names(&worker.answer_all(200).await), ["a3"]);
}

#[tokio::test]
async fn switching_order_on_and_off_takes_in_the_waiting_deliveries() {
    let (app, webhook, worker) = by_hand().await;
    emit_named(&app, &["a1", "a2", "a3"]).await;

    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;
    assert_eq!(names(&worker.answer_all(500).await), ["a1"]);
    app.update_webhook(webhook.id, json!({"ordered": false}))
        .await;

    assert_eq!(names(&worker.answer_all(200).await), ["a2", "a3"]);
}

#[tokio::test]
async fn events_without_a_key_share_one_and_a_watched_row_has_its_own() {
    let (app, _, worker) = ordered().await;
    app.emit_many(ACCOUNT, "a", 3).await;
    assert_eq!(worker.answer_all(500).await.len(), 1);

    app.run(
        "create table notes (id integer primary key, account text, n integer);
         select hookpost.watch('notes', 'note', 'account', '{id, n}');
         insert into notes values (1, 'acme', 0), (2, 'acme', 0);
         update notes set n = 1",
    )
    .await;

    for event in ["note.created", "note.updated"] {
        let claims = worker.answer_all(200).await;
        assert_eq!(claims.len(), 2);
        assert!(claims.iter().all(|claim| claim.body.contains(event)));
    }
}

#[tokio::test]
async fn order_is_not_switched_under_a_snapshot_that_could_miss_deliveries() {
    let (app, webhook, _) = ordered().await;
    app.run("begin isolation level repeatable read").await;

    let refusal = app
        .refusal(
            r#"select hookpost.update_webhook($1, '{"ordered": false}')"#,
            &[&webhook.id],
        )
        .await;

    assert!(refusal.message().contains("read committed"), "{refusal}");
}

#[tokio::test]
async fn events_that_commit_after_order_is_switched_on_go_one_at_a_time() {
    let (app, webhook, worker) = by_hand().await;
    let late = app.connect(Role::App).await;
    late.run("begin").await;
    emit_named(&late, &["a1", "a2", "a3", "b1"]).await;
    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;
    late.run("commit").await;
    emit_named(&app, &["a4"]).await;

    assert_eq!(names(&worker.answer_all(200).await), ["a1", "b1"]);
    for next in ["a2", "a3", "a4"] {
        assert_eq!(names(&worker.answer_all(200).await), [next]);
    }
}

async fn discard_all(app: &App) {
    app.run("select hookpost.discard_events(account => 'acme')")
        .await;
}

#[tokio::test]
async fn a_key_waits_for_the_open_request_of_a_discarded_event() {
    for (is_switched_on_later, status) in [(false, 200), (false, 500), (true, 200)] {
        let (app, webhook, worker) = by_hand().await;
        app.update_webhook(webhook.id, json!({"ordered": !is_switched_on_later}))
            .await;
        emit_named(&app, &["a1"]).await;
        let open = worker.claim().await;

        discard_all(&app).await;
        app.update_webhook(webhook.id, json!({"ordered": true}))
            .await;
        emit_named(&app, &["a2", "b1"]).await;

        assert_eq!(names(&worker.answer_all(200).await), ["b1"]);
        worker.report(&[(open[0].clone(), status)]).await;
        assert_eq!(names(&worker.answer_all(200).await), ["a2"]);
        assert_eq!(app.count("hookpost.attempts").await, 2);
        assert_eq!(app.count("hookpost_private.queue").await, 0);
    }
}

#[tokio::test]
async fn discarding_the_delivery_that_blocks_a_key_lets_the_next_go() {
    let (app, _, worker) = ordered().await;
    app.run(r#"select hookpost.emit('acme', 'bad', '"a1"', ordering_key => 'a')"#)
        .await;
    emit_named(&app, &["a2", "a3"]).await;
    worker.answer_all(500).await;

    app.run("select hookpost.discard_events(events => '{bad}')")
        .await;

    assert_eq!(names(&worker.claim_once().await), ["a2"]);
}
