//! Cancelling pending deliveries.

use serde_json::json;
use uuid::Uuid;

use crate::support::{ACCOUNT, App, CANCELLED, Role, by_hand, claimed, emit_named, names, ordered};

async fn cancel(app: &App, conditions: &str) -> i64 {
    let sql = format!("select hookpost.cancel_deliveries({conditions})");
    app.connect(Role::App).await.one(&sql, &[]).await
}

async fn cancelled_events(app: &App) -> Vec<String> {
    let sql = "select event_id from hookpost.deliveries where status = 'failed' and error = $1 order by 1";
    app.all(sql, &[&CANCELLED]).await
}

#[tokio::test]
async fn a_cancelled_delivery_fails_with_its_log_kept_and_only_a_resend_sends_it() {
    let (app, webhook, worker) = by_hand().await;
    app.set("pause_after = 1").await;
    let id = app.emit_one().await;
    worker.answer_all(500).await;

    assert!(app.call("cancel_delivery", id).await);

    let delivery = app.delivery(id).await;
    assert_eq!(delivery.state(), ("failed", 1));
    assert_eq!(
        (delivery.error.as_deref(), delivery.next_attempt_at),
        (Some(CANCELLED), None)
    );
    assert_eq!(app.history(id).await, ["1: 500"]);
    assert_eq!(
        (
            webhook.status().await.as_str(),
            webhook.consecutive_failures().await
        ),
        ("active", 0)
    );
    assert_eq!(app.missed(webhook.id).await, [0, 0, 0]);
    let again = "select hookpost.recover($1) + (hookpost.replay($1)).queued";
    assert_eq!(app.one::<i32>(again, &[&webhook.id]).await, 0);
    app.pass_time("1 day").await;
    assert_eq!(claimed(&worker.claim().await), []);

    app.call("resend", id).await;
    assert_eq!(app.delivery(id).await.error, None);
    assert_eq!(claimed(&worker.claim().await), [(id, 2)]);
}

#[tokio::test]
async fn cancelling_what_has_ended_is_refused_and_changes_nothing() {
    let (app, webhook, worker) = by_hand().await;
    let succeeded = app.emit_one().await;
    worker.answer_all(200).await;
    let cancelled = app.emit_one().await;
    app.call("cancel_delivery", cancelled).await;
    let cut_off = app.emit_one().await;
    app.call("pause_webhook", webhook.id).await;
    let before = app.dump(&["--data-only"]).await;

    let sql = "select hookpost.cancel_delivery($1)";
    for (id, cause) in [
        (succeeded, "has succeeded"),
        (cancelled, "was cancelled"),
        (cut_off, "has failed"),
    ] {
        assert_eq!(
            app.refused(sql, &[&id]).await,
            format!("55000 delivery: is not pending, since it {cause}")
        );
    }
    assert!(
        app.refused(sql, &[&Uuid::nil()])
            .await
            .starts_with("P0002 delivery")
    );
    assert_eq!(cancel(&app, "events => '{*}'").await, 0);

    assert!(
        app.dump(&["--data-only"]).await == before,
        "something was changed"
    );
}

#[tokio::test]
async fn a_request_under_way_gets_its_true_result_but_no_retry_and_no_pause() {
    let (app, webhook, worker) = by_hand().await;
    app.set("pause_after = 1, operator_account = 'ops'").await;
    app.webhook_with("ops", 200, "events => '{hookpost.delivery.failed}'")
        .await;
    emit_named(&app, &["arrives", "fails", "gone", "vanishes"]).await;
    let claims = worker.claim().await;
    let answer = |name: &str, status| {
        (
            claims
                .iter()
                .find(|c| c.body.contains(name))
                .unwrap()
                .clone(),
            status,
        )
    };

    assert_eq!(cancel(&app, "account => 'acme'").await, 4);

    let fails = app.delivery_of("fails").await;
    assert_eq!(
        (fails.status.as_str(), fails.next_attempt_at),
        ("pending", None)
    );
    assert!(!app.call("cancel_delivery", fails.id).await);
    assert_eq!(cancel(&app, "account => 'acme'").await, 0);
    // Neither of these takes the cancellation back.
    app.row(
        "select hookpost.resume_webhook($1, recover => true), hookpost.replay($1)",
        &[&webhook.id],
    )
    .await;

    worker
        .report(&[
            answer("arrives", 200),
            answer("fails", 500),
            answer("gone", 410),
        ])
        .await;
    app.pass_time("1 hour").await;
    assert_eq!(claimed(&worker.claim().await), []);
    worker.maintain().await;

    assert_eq!(app.delivery_of("arrives").await.state(), ("succeeded", 1));
    assert_eq!(cancelled_events(&app).await, ["fails", "gone", "vanishes"]);
    assert_eq!(app.history(fails.id).await, ["1: 500"]);
    assert_eq!(
        app.history(app.delivery_of("vanishes").await.id).await,
        ["1: interrupted"]
    );
    assert_eq!(
        (
            webhook.status().await.as_str(),
            webhook.consecutive_failures().await
        ),
        ("active", 0)
    );
    assert_eq!(app.missed(webhook.id).await, [0, 0, 0]);
}

#[tokio::test]
async fn what_a_pause_has_skipped_is_cancelled_too_so_that_recovering_does_not_send_it() {
    let (app, webhook, worker) = by_hand().await;
    app.call("pause_webhook", webhook.id).await;
    emit_named(&app, &["bad", "good"]).await;

    assert_eq!(
        cancel(&app, "event_ids => '{bad}', dry_run => true").await,
        1
    );
    assert_eq!(cancel(&app, "event_ids => '{bad}'").await, 1);

    assert_eq!(cancelled_events(&app).await, ["bad"]);
    app.row(
        "select hookpost.resume_webhook($1, recover => true)",
        &[&webhook.id],
    )
    .await;
    assert_eq!(names(&worker.claim().await), ["good"]);
}

#[tokio::test]
async fn what_a_pause_has_failed_is_cancelled_by_recovering_it_in_the_same_transaction() {
    let (app, webhook, worker) = by_hand().await;
    emit_named(&app, &["bad", "good"]).await;
    app.call("pause_webhook", webhook.id).await;
    assert_eq!(cancel(&app, "event_ids => '{bad}'").await, 0);

    app.run("begin; select hookpost.resume_webhook(id, recover => true) from hookpost.webhooks")
        .await;
    assert_eq!(names(&worker.claim().await), [""; 0]);
    app.run("select hookpost.cancel_deliveries(event_ids => '{bad}'); commit")
        .await;

    assert_eq!(cancelled_events(&app).await, ["bad"]);
    assert_eq!(names(&worker.claim().await), ["good"]);
}

#[tokio::test]
async fn the_conditions_are_those_of_discarding() {
    let app = App::without_worker().await;
    for account in [ACCOUNT, "globex"] {
        app.webhook_with(account, 200, "").await;
    }
    app.run(
        r#"select hookpost.emit('acme', 'invoice.paid', '{"user": 1}', 'old');
           select pg_sleep(0.01)"#,
    )
    .await;
    let since: String = app.one("select clock_timestamp()::text", &[]).await;
    app.run(
        r#"select hookpost.emit('acme', 'invoice.paid', '{"user": 2}', 'paid'), hookpost.emit('acme', 'user.made', '{"user": 2}', 'made'),
             hookpost.emit('globex', 'invoice.sent', '{"user": 2}', 'other')"#,
    )
    .await;

    for (conditions, expected) in [
        (
            format!("since => '{since}'"),
            &["made", "other", "paid"][..],
        ),
        (format!("until => '{since}'"), &["old"]),
        ("events => '{invoice.*}'".into(), &["old", "other", "paid"]),
        (
            r#"account => 'acme', containing => '{"user": 2}'"#.into(),
            &["made", "paid"],
        ),
        (
            "event_ids => '{other, old, unknown}'".into(),
            &["old", "other"],
        ),
        ("event_ids => '{}'".into(), &[]),
    ] {
        app.run("begin").await;
        let count = |more| format!("select hookpost.cancel_deliveries({conditions}{more})");
        assert_eq!(
            app.one::<i64>(&count(", dry_run => true"), &[]).await,
            expected.len() as i64
        );
        assert_eq!(cancelled_events(&app).await, [""; 0]);
        assert_eq!(app.one::<i64>(&count(""), &[]).await, expected.len() as i64);
        assert_eq!(cancelled_events(&app).await, expected, "{conditions}");
        app.run("rollback").await;
    }
    for (conditions, refusal) in [
        ("", "22023 since: no condition is given"),
        (
            "account => null, events => '{*}'",
            "22023 account: must not be null",
        ),
        (
            r#"containing => '{"user": {}}'"#,
            "22023 containing: has an empty object",
        ),
        ("account => 'nobody'", "P0002 account"),
    ] {
        let sql = format!("select hookpost.cancel_deliveries({conditions})");
        let refused = app.refused(&sql, &[]).await;
        assert!(refused.starts_with(refusal), "{refused}");
    }
}

#[tokio::test]
async fn cancelling_the_delivery_that_blocks_a_key_lets_the_next_go() {
    let (app, _, worker) = ordered().await;
    emit_named(&app, &["a1", "a2", "a3"]).await;
    assert_eq!(names(&worker.answer_all(500).await), ["a1"]);

    app.call("cancel_delivery", app.delivery_of("a1").await.id)
        .await;
    let open = worker.claim().await;
    assert_eq!(names(&open), ["a2"]);

    // The next waits for a request that is open.
    app.call("cancel_delivery", open[0].delivery).await;
    assert_eq!(names(&worker.claim().await), [""; 0]);
    worker.report(&[(open[0].clone(), 500)]).await;
    assert_eq!(names(&worker.claim().await), ["a3"]);
}

#[tokio::test]
async fn no_batch_lets_a_delivery_go_that_the_next_would_cancel() {
    let (app, webhook, worker) = ordered().await;
    emit_named(&app, &["a1", "a2", "a3", "a4", "a5", "a6"]).await;
    worker.answer_all(500).await;

    let batch = "event_ids => '{a1, a2, a3, a4, a5}', batch_size => 2";
    for expected in [2, 2] {
        assert_eq!(cancel(&app, batch).await, expected);
        assert_eq!(names(&worker.claim().await), [""; 0]);
    }
    assert_eq!(
        [cancel(&app, batch).await, cancel(&app, batch).await],
        [1, 0]
    );

    assert_eq!(names(&worker.claim().await), ["a6"]);
    let history = "select changes from hookpost.webhook_changes where webhook_id = $1 and action = 'cancelled' order by at";
    let counts: Vec<serde_json::Value> = app.all(history, &[&webhook.id]).await;
    assert_eq!(counts, [2, 2, 1].map(|count| json!({"cancelled": count})));
}

#[tokio::test]
async fn a_batch_that_has_ended_meanwhile_does_not_pass_for_the_last() {
    let (app, _, _) = by_hand().await;
    emit_named(&app, &["a", "b"]).await;
    let (first, second) = (app.connect(Role::App).await, app.connect(Role::App).await);
    let one = "select hookpost.cancel_deliveries(events => '{*}', batch_size => 1)";

    first.run(&format!("begin; {one}")).await;
    let waiting = app.start_on(second, one).await;
    first.run("commit").await;
    waiting.end().await.1.unwrap();

    assert_eq!(cancelled_events(&app).await, ["a", "b"]);
}

#[tokio::test]
async fn a_snapshot_that_may_lack_an_open_request_is_refused() {
    let (app, webhook, _) = by_hand().await;
    let id = app.emit_one().await;

    for call in [
        format!("cancel_delivery('{id}')"),
        "cancel_deliveries(account => 'acme')".into(),
        format!("replay('{}')", webhook.id),
    ] {
        app.run("begin isolation level repeatable read").await;
        let refused = app.refused(&format!("select hookpost.{call}"), &[]).await;
        assert!(
            refused.starts_with("55000") && refused.contains("read committed"),
            "{refused}"
        );
        app.run("rollback").await;
    }
}

#[tokio::test]
async fn a_batch_reads_no_more_after_many_were_cancelled_and_neither_does_a_count() {
    let (app, webhook, _) = by_hand().await;
    app.emit_many(ACCOUNT, "a", 4000).await;
    app.run("analyze").await;
    let rows_for = async |sql: &str| app.rows_read_by(app.run(sql)).await;

    let batch = "select hookpost.cancel_deliveries(account => 'acme', batch_size => 50)";
    let read = rows_for(batch).await;
    assert!(read < 1000, "{read}");

    cancel(&app, "account => 'acme', batch_size => 3000").await;
    app.run("vacuum analyze").await;
    let read = rows_for(batch).await;
    assert!(read < 1000, "{read}");
    let read = rows_for(&format!("select hookpost.missed('{}')", webhook.id)).await;
    assert!(read < 100, "{read}");
}
