//! Replaying an account's stored events to a webhook.

use jiff::Timestamp;
use proptest::collection::vec;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::{
    ACCOUNT, App, Claim, Role, by_hand, claimed, emit_named, names, ordered, samples,
};

/// With named arguments, each after a comma. It must be done in one call.
async fn replay(app: &App, webhook: Uuid, arguments: &str) -> i32 {
    let sql = format!("select * from hookpost.replay($1{arguments})");
    let row = app.connect(Role::App).await.row(&sql, &[&webhook]).await;
    assert_eq!(row.get::<_, Option<Timestamp>>("next_since"), None);
    row.get("queued")
}

/// What each call has queued, until `next_since` is null.
async fn batches(
    app: &App,
    webhook: Uuid,
    mut since: Option<Timestamp>,
    until: Option<Timestamp>,
) -> Vec<i32> {
    let mut queued = Vec::new();
    loop {
        let row = app
            .row(
                "select * from hookpost.replay($1, $2, $3)",
                &[&webhook, &since, &until],
            )
            .await;
        queued.push(row.get("queued"));
        let Some(next) = row.get::<_, Option<Timestamp>>("next_since") else {
            return queued;
        };
        assert_eq!(
            next.subsec_microsecond() % 1000,
            0,
            "a driver may keep only milliseconds"
        );
        assert!(since < Some(next));
        since = Some(next);
    }
}

fn envelopes(claims: &[Claim]) -> Vec<Value> {
    claims
        .iter()
        .map(|claim| serde_json::from_str(&claim.body).unwrap())
        .collect()
}

#[tokio::test]
async fn what_has_succeeded_arrives_again_with_the_same_id_and_body() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let id = app.emit_and_settle("a").await.id;

    assert_eq!(replay(&app, webhook.id, "").await, 1);

    assert_eq!(app.wait_for_attempt(id, 2).await.state(), ("succeeded", 2));
    assert_eq!(webhook.attempts_at(id), [1, 2]);
    let requests = webhook.requests();
    assert_eq!(requests[1].body, requests[0].body);
    let action = "select changes from hookpost.webhook_changes where action = 'replayed'";
    assert_eq!(
        app.one::<Value>(action, &[]).await,
        json!({"queued": 1, "since": null, "until": null, "events": null})
    );
}

#[tokio::test]
async fn it_sends_whatever_became_of_an_event_and_leaves_nothing_missed() {
    let (app, webhook, worker) = by_hand().await;
    emit_named(&app, &["succeeded"]).await;
    worker.answer_all(200).await;
    emit_named(&app, &["cut off"]).await;
    app.call("pause_webhook", webhook.id).await;
    emit_named(&app, &["skipped"]).await;
    app.call("resume_webhook", webhook.id).await;
    app.update_webhook(webhook.id, json!({"events": ["b"]}))
        .await;
    emit_named(&app, &["not subscribed"]).await;
    app.update_webhook(webhook.id, json!({"events": ["a"]}))
        .await;
    emit_named(&app, &["retrying"]).await;
    worker.answer_all(500).await;
    emit_named(&app, &["cancelled"]).await;
    app.call("cancel_delivery", app.delivery_of("cancelled").await.id)
        .await;

    for _ in 0..2 {
        assert_eq!(replay(&app, webhook.id, "").await, 5);
    }

    let sent = worker.answer_all(200).await;
    assert_eq!(
        names(&sent),
        [
            "cut off",
            "not subscribed",
            "retrying",
            "skipped",
            "succeeded"
        ]
    );
    assert_eq!(app.missed(webhook.id).await, [0, 0, 0]);
}

#[tokio::test]
async fn a_new_webhook_gets_the_earlier_events_that_it_subscribes_to_and_no_other_accounts() {
    let (app, _, worker) = by_hand().await;
    app.webhook_with("globex", 200, "").await;
    app.run(
        r#"select hookpost.emit('acme', 'invoice.paid', '{"plan": "pro"}', 'wanted'), hookpost.emit('acme', 'invoice.paid', '{"plan": "free"}'),
             hookpost.emit('acme', 'invoice.sent', '{"plan": "pro"}'), hookpost.emit('acme', 'user.made', '{"plan": "pro"}'),
             hookpost.emit('globex', 'invoice.paid', '{"plan": "pro"}')"#,
    )
    .await;
    worker.answer_all(200).await;
    let new = app
        .webhook_with(
            ACCOUNT,
            200,
            r#"events => '{invoice.*}', filter => '{"plan": "pro"}'"#,
        )
        .await;

    assert_eq!(
        replay(&app, new.id, ", events => '{invoice.paid, user.*}'").await,
        1
    );

    let id = Uuid::new_v5(&new.id, b"wanted");
    assert_eq!(claimed(&worker.answer_all(200).await), [(id, 1)]);
    let explained = "select outcome, delivery_id from hookpost.explain_event('acme', 'wanted') where webhook_id = $1";
    let row = app.row(explained, &[&new.id]).await;
    assert_eq!((row.get(0), row.get(1)), ("succeeded", id));
}

#[tokio::test]
async fn a_new_delivery_has_the_webhooks_version_and_keeps_it() {
    let (app, _, worker) = by_hand().await;
    app.run(r#"select hookpost.emit('acme', 'a', '{"v": 1}', other_versions => '{"2": {"v": 2}, "3": {"v": 3}}')"#).await;
    worker.answer_all(200).await;
    let new = app
        .webhook_with(ACCOUNT, 200, r#"version => '2', filter => '{"v": 2}'"#)
        .await;

    replay(&app, new.id, "").await;
    let first = worker.answer_all(200).await;
    let envelope = &envelopes(&first)[0];
    assert_eq!(
        (&envelope["version"], &envelope["data"]),
        (&json!("2"), &json!({"v": 2}))
    );

    app.update_webhook(new.id, json!({"version": "3", "filter": null}))
        .await;
    replay(&app, new.id, "").await;
    assert_eq!(worker.answer_all(200).await[0].body, first[0].body);
    app.run("select hookpost.grant_access('test_reader', 'reader')")
        .await;
    let body = "select body from hookpost.deliveries where webhook_id = $1";
    assert_eq!(
        app.connect(Role::Reader)
            .await
            .one::<String>(body, &[&new.id])
            .await,
        first[0].body
    );
}

#[tokio::test]
async fn an_ordered_webhook_gets_them_in_order_and_before_what_is_pending() {
    let (app, webhook, worker) = ordered().await;
    emit_named(&app, &["a1", "a2"]).await;
    for _ in 0..2 {
        worker.answer_all(200).await;
    }
    worker.let_floors_rise().await;
    emit_named(&app, &["a3"]).await;

    replay(&app, webhook.id, "").await;

    for name in ["a1", "a2", "a3"] {
        assert_eq!(names(&worker.answer_all(200).await), [name]);
    }
}

#[tokio::test]
async fn a_paused_webhook_and_bad_arguments_are_refused_and_nothing_changes() {
    let (app, webhook, worker) = by_hand().await;
    app.emit_one().await;
    worker.answer_all(200).await;
    let paused = app.webhook_answering(200).await;
    app.call("pause_webhook", paused.id).await;
    let before = app.dump(&["--data-only"]).await;

    for (id, arguments, refusal) in [
        (paused.id, "", "55000 webhook: is paused"),
        (
            webhook.id,
            ", now(), now() - interval '1 day'",
            "22023 until: must not lie before since",
        ),
        (
            webhook.id,
            ", events => '{}'",
            "22023 events: must be a list of at least one event type",
        ),
        (
            webhook.id,
            ", events => '{a b}'",
            "22023 events: \"a b\" is not an event type or pattern",
        ),
    ] {
        assert_eq!(
            app.refused(&format!("select hookpost.replay($1{arguments})"), &[&id])
                .await,
            refusal
        );
    }

    assert!(
        app.dump(&["--data-only"]).await == before,
        "something was changed"
    );
}

#[tokio::test]
async fn its_deliveries_go_with_their_event_in_a_discard_the_retention_and_a_deleted_account() {
    let (app, _, worker) = by_hand().await;
    emit_named(&app, &["discarded", "expired", "kept"]).await;
    worker.answer_all(200).await;
    app.pass_time("29 days").await;
    let new = app.webhook_answering(200).await;
    replay(&app, new.id, "").await;
    let claims = worker.claim().await;
    let status = |claim: &Claim| {
        if claim.body.contains("expired") {
            200
        } else {
            500
        }
    };
    worker
        .report(&Vec::from_iter(
            claims.iter().map(|claim| (claim.clone(), status(claim))),
        ))
        .await;
    let traces = async |name: &str| {
        app.tables_holding(&Uuid::new_v5(&new.id, name.as_bytes()).to_string())
            .await
    };
    let stored = async || {
        app.all::<String>("select id from hookpost.events order by 1", &[])
            .await
    };

    assert_eq!(traces("discarded").await.len(), 1);
    app.run("select hookpost.discard_events(event_ids => '{discarded}')")
        .await;
    assert_eq!(traces("discarded").await, [""; 0]);

    // A recent attempt keeps an event, and then only a pending delivery does.
    app.pass_time("2 days").await;
    worker.clean_up().await;
    assert_eq!(stored().await, ["expired", "kept"]);
    app.pass_time("30 days").await;
    worker.clean_up().await;
    assert_eq!(stored().await, ["kept"]);
    assert_eq!(traces("expired").await, [""; 0]);

    app.run("select hookpost.delete_account('acme')").await;
    worker.maintain().await;
    worker.clean_up().await;
    for table in [
        "events",
        "replays",
        "queue",
        "deliveries",
        "attempts",
        "webhooks",
    ] {
        assert_eq!(
            app.count(&format!("hookpost_private.{table}")).await,
            0,
            "{table}"
        );
    }
}

#[tokio::test]
async fn a_discard_beside_an_open_replay_takes_its_deliveries_too() {
    let (app, _, worker) = by_hand().await;
    emit_named(&app, &["a"]).await;
    worker.answer_all(200).await;
    let replaying = app.connect(Role::App).await;
    replaying.run("begin; select hookpost.replay(id) from hookpost.create_webhook('acme', 'https://new.example')").await;

    let discard = "select hookpost.discard_events(account => 'acme')";
    let discarding = app.start_on(app.connect(Role::App).await, discard).await;
    replaying.run("commit").await;
    discarding.end().await.1.unwrap();

    assert_eq!(app.count("hookpost_private.queue").await, 0);
}

#[tokio::test]
async fn a_discard_between_two_batches_is_no_deadlock() {
    let (app, _, _) = by_hand().await;
    emit_named(&app, &["a", "b"]).await;
    let new = app.webhook_answering(200).await.id;
    let between: String = app
        .one("select max(created_at)::text from hookpost.events", &[])
        .await;
    let (first, holder) = (app.connect(Role::App).await, app.connect(Role::Owner).await);
    first
        .run(&format!(
            "begin; select hookpost.replay('{new}', until => '{between}')"
        ))
        .await;
    let discarding = app
        .start_on(
            app.connect(Role::App).await,
            "select hookpost.discard_events(account => 'acme')",
        )
        .await;
    // This keeps the discard from its last lock until the next batch has the webhook.
    holder
        .run("begin; select from hookpost_private.events where id = 'b' for key share")
        .await;
    first.run("commit").await;
    let next = format!("select hookpost.replay('{new}')");
    let replaying = app.start_on(first, &next).await;

    holder.run("commit").await;

    replaying.end().await.1.unwrap();
    discarding.end().await.1.unwrap();
    assert_eq!(app.count("hookpost_private.queue").await, 0);
}

#[tokio::test]
async fn what_a_pause_cuts_off_goes_with_the_next_replay() {
    let (app, webhook, worker) = by_hand().await;
    emit_named(&app, &["a"]).await;
    worker.answer_all(200).await;
    replay(&app, webhook.id, "").await;
    app.call("pause_webhook", webhook.id).await;
    worker.maintain().await;
    app.call("resume_webhook", webhook.id).await;

    assert_eq!(replay(&app, webhook.id, "").await, 1);
    assert_eq!(names(&worker.claim().await), ["a"]);
}

#[tokio::test]
async fn an_open_replay_does_not_make_a_repeated_emit_wait() {
    let (app, _, _) = by_hand().await;
    emit_named(&app, &["a"]).await;
    let replaying = app.connect(Role::App).await;
    replaying.run("begin; select hookpost.replay(id) from hookpost.create_webhook('acme', 'https://new.example')").await;

    app.run("set lock_timeout = '1ms'").await;
    emit_named(&app, &["a"]).await;

    assert_eq!(app.count("hookpost.events").await, 1);
}

#[tokio::test]
async fn batches_are_bounded_and_together_send_each_event_once() {
    let app = App::without_worker().await;
    app.webhook_with(ACCOUNT, 200, "events => '{none}'").await;
    app.emit_many(ACCOUNT, "a", 12_000).await;
    app.run("select hookpost.emit('acme', 'a', to_jsonb(repeat('x', 1000000))) from generate_series(1, 80)").await;
    let new = app.webhook_answering(200).await;

    let queued = batches(&app, new.id, None, None).await;

    assert!(
        matches!(queued[..], [9000..=10_000, 2000..3100, 1..30]),
        "{queued:?}"
    );
    assert_eq!(queued.iter().sum::<i32>(), 12_080);
    assert_eq!(app.count("hookpost_private.queue").await, 12_080);
}

#[tokio::test]
async fn a_range_has_just_its_events_and_reads_few_others() {
    let (app, webhook, _) = by_hand().await;
    // Rounds of events that lie minutes to days apart.
    let gaps = samples(vec(0..3000, 30), 1).remove(0);
    for minutes in &gaps {
        app.emit_many(ACCOUNT, "a", 100).await;
        app.pass_time(&format!("{} minutes", minutes + 2)).await;
    }
    app.run("vacuum analyze").await;
    let times: Vec<Timestamp> = app
        .all("select created_at from hookpost.events order by 1", &[])
        .await;

    for (first, length) in samples((0..times.len() - 150, 0..150usize), 25) {
        let (since, until) = (times[first], times[first + length]);
        app.run("begin").await;
        let before = app.rows_read().await;
        let queued = batches(&app, webhook.id, Some(since), Some(until)).await;
        let read = app.rows_read().await - before;
        app.run("rollback").await;

        let expected = times
            .iter()
            .filter(|time| (since..until).contains(time))
            .count();
        assert_eq!(queued, [expected as i32]);
        assert!(read < 1500 + 10 * length as i64, "{read} rows for {length}");
    }
}
