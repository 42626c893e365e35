//! `missed`: what `recover` would queue.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{ACCOUNT, App, Role, Webhook, by_hand, samples};

async fn recover(app: &App, webhook: &Webhook, arguments: &str) -> i32 {
    let sql = format!("select hookpost.recover($1, {arguments})");
    app.one(&sql, &[&webhook.id]).await
}

#[tokio::test]
async fn an_outage_of_several_days_is_counted_and_recovered_whole() {
    let (app, webhook, worker) = by_hand().await;
    app.set("pause_after = 8").await;
    app.emit("before").await;
    worker.answer_all(200).await;
    let mut lost = Vec::new();
    while webhook.status().await == "active" {
        lost.push(app.emit("during").await);
        for _ in 0..2 {
            worker.answer_all(503).await;
            app.pass_time("6 hours").await;
        }
    }
    let cut_off = i32::try_from(lost.len()).unwrap();
    for _ in 0..3 {
        lost.push(app.emit("paused").await);
        app.pass_time("1 day").await;
    }

    assert_eq!(app.missed(webhook.id).await, [cut_off, 0, 3]);
    app.call("resume_webhook", webhook.id).await;
    app.pass_time("2 days").await;
    worker.maintain().await;
    assert_eq!(app.missed(webhook.id).await, [cut_off, 0, 3]);
    let since_the_first = "select m.oldest = e.created_at and m.oldest < now() - interval '9 days'
                           from hookpost.missed($1) m, hookpost.events e where e.id = $2";
    assert!(
        app.one::<bool>(since_the_first, &[&webhook.id, &lost[0]])
            .await
    );

    assert_eq!(recover(&app, &webhook, "null").await, cut_off + 3);
    let _worker = app.start_worker(&[]).await;
    app.drain().await;

    let mut expected = BTreeSet::new();
    for event in &lost {
        expected.insert(app.delivery_of(event).await.id.to_string());
    }
    let requests = webhook.requests();
    let arrived = requests
        .iter()
        .map(|r| r.header("x-beepclock-delivery").to_owned());
    assert_eq!(BTreeSet::from_iter(arrived), expected);
    assert_eq!(requests.len(), lost.len());
    assert_eq!(app.missed(webhook.id).await, [0; 3]);
}

#[tokio::test]
async fn a_skipped_event_counts_until_it_is_recovered_or_expires() {
    let (app, webhook, worker) = by_hand().await;
    app.call("pause_webhook", webhook.id).await;
    for count in [1, 2, 4] {
        app.emit_many(ACCOUNT, "a", count).await;
        app.pass_time("9 days").await;
    }
    app.call("resume_webhook", webhook.id).await;

    assert_eq!(
        recover(&app, &webhook, "now() - interval '10 days'").await,
        4
    );
    worker.answer_all(200).await;

    assert_eq!(app.missed(webhook.id).await, [0, 0, 3]);
    app.pass_time("4 days").await;
    worker.clean_up().await;
    assert_eq!(app.missed(webhook.id).await, [0, 0, 2]);
}

#[tokio::test]
async fn what_a_changed_subscription_leaves_out_is_counted_apart_and_comes_back_with_it() {
    let (app, webhook, worker) = by_hand().await;
    app.emit_many(ACCOUNT, "a", 3).await;
    worker.answer_all(410).await;
    app.emit_many(ACCOUNT, "a", 2).await;
    app.emit_many(ACCOUNT, "b", 4).await;
    app.call("resume_webhook", webhook.id).await;

    app.update_webhook(webhook.id, json!({"events": ["a"], "filter": {"n": 1}}))
        .await;

    assert_eq!(app.missed(webhook.id).await, [1, 0, 1]);
    assert_eq!(recover(&app, &webhook, "null").await, 2);
    assert_eq!(app.left_out(webhook.id).await, (3, 4));
    app.update_webhook(webhook.id, json!({"events": null, "filter": null}))
        .await;
    assert_eq!(app.missed(webhook.id).await, [2, 0, 5]);
}

#[tokio::test]
async fn an_event_that_saw_the_pause_and_commits_after_the_resume_is_missed() {
    let (app, webhook, _) = by_hand().await;
    app.call("pause_webhook", webhook.id).await;
    let late = app.connect(Role::App).await;
    late.run("begin; select hookpost.emit('acme', 'late', '{}')")
        .await;
    app.call("resume_webhook", webhook.id).await;
    assert_eq!(recover(&app, &webhook, "null").await, 0);

    late.run("commit").await;

    assert_eq!(app.missed(webhook.id).await, [0, 0, 1]);
}

/// The same counts, event by event from the public views.
const EXPLAINED: &str = "
    select array[
      count(*) filter (where x.outcome = 'failed'),
      count(*) filter (where d.next_attempt_at > now()),
      count(*) filter (where x.outcome = 'paused')]::integer[]
    from hookpost.webhooks w, hookpost.events e
    cross join hookpost.explain_event(e.account, e.id) x
    left join hookpost.deliveries d on d.id = x.delivery_id
    where e.data @> coalesce(w.filter, '{}')";

/// The portal's cheap bound is no later than `oldest`, and null only if nothing was missed.
const OLDEST_IS_COVERED: &str = "
    select case when m.oldest is null then (since is null) = (m.filtered = 0) else (since <= m.oldest) is true end
    from hookpost_private.webhooks w, hookpost_private.count_missed(w, null, null) m, hookpost_private.oldest_missed(w) since";

#[tokio::test]
async fn after_any_steps_it_agrees_with_explain_event_and_with_recover() {
    let (app, webhook, worker) = by_hand().await;
    app.set("retry_schedule = '{1 day}'").await;
    let mut recovered = 0;
    for (step, n) in samples((0..9, 0..3usize), 150) {
        match step {
            0 | 1 => app.emit_many(ACCOUNT, "a", 2).await,
            2 | 3 => _ = worker.answer_all([200, 500, 500][n]).await,
            4 => app.pass_time("25 hours").await,
            5 => _ = app.call("pause_webhook", webhook.id).await,
            6 => _ = app.call("resume_webhook", webhook.id).await,
            7 => {
                let filter = (n > 0).then(|| json!({"n": n}));
                app.update_webhook(webhook.id, json!({"filter": filter}))
                    .await;
            }
            _ => {
                let range = [
                    "null",
                    "now() - interval '1 day'",
                    "null, now() - interval '1 day'",
                ][n];
                let sum =
                    format!("select failed + waiting + skipped from hookpost.missed($1, {range})");
                let promised: i32 = app.one(&sum, &[&webhook.id]).await;
                app.call("resume_webhook", webhook.id).await;
                assert_eq!(recover(&app, &webhook, range).await, promised);
                recovered += promised;
            }
        }
        let explained: Vec<i32> = app.one(EXPLAINED, &[]).await;
        assert_eq!(explained, app.missed(webhook.id).await);
        assert!(app.one::<bool>(OLDEST_IS_COVERED, &[]).await);
    }
    assert!(recovered > 10, "{recovered}");
}

#[tokio::test]
async fn it_refuses_an_unknown_webhook_and_a_range_that_runs_backwards() {
    let (app, webhook, _) = by_hand().await;
    for (arguments, code) in [
        ("gen_random_uuid()".to_owned(), "P0002"),
        ("null".to_owned(), "22023"),
        (format!("'{}', now(), '2001-01-01'", webhook.id), "22023"),
    ] {
        let sql = format!("select hookpost.missed({arguments})");
        assert_eq!(
            app.refusal(&sql, &[]).await.code().code(),
            code,
            "{arguments}"
        );
    }
}
