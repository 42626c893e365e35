//! Deliveries that wait behind a failing one, or for a Retry-After.

use serde_json::{Value, json};

use crate::support::{ACCOUNT, Answer, App, ManualWorker, Role, assert_contains, finish};

async fn blocked(app: &App) -> i64 {
    app.one("select blocked from hookpost.health", &[]).await
}

async fn emit(app: &App, key: &str, count: i32) {
    let sql = "select hookpost.emit('acme', 'a', to_jsonb($1::text), ordering_key => $1) from generate_series(1, $2::integer)";
    app.rows(sql, &[&key, &count]).await;
}

/// Fails the keys that start with `bad`, and then lets another succeed and warnings follow.
async fn round(app: &App, worker: &ManualWorker) {
    let claims = worker
        .claim()
        .await
        .into_iter()
        .filter(|claim| claim.body.contains("\"acme\",\"data\""));
    let answers = claims.map(|claim| {
        (
            claim.clone(),
            if claim.body.contains("\"bad") {
                500
            } else {
                200
            },
        )
    });
    worker.report(&Vec::from_iter(answers)).await;
    emit(app, "good", 1).await;
    worker.answer_all(200).await;
    worker.clean_up().await;
}

#[tokio::test]
async fn a_key_that_stays_blocked_gives_one_warning_though_others_succeed() {
    let app = App::without_worker().await;
    app.set("operator_account = 'ops', retry_schedule = '{1 minute, 1 hour, 1 hour, 1 hour}'")
        .await;
    app.webhook_with("ops", 200, "events => '{none}'").await;
    app.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
        .await;
    let webhook = app.webhook_with(ACCOUNT, 200, "ordered => true").await;
    let worker = app.manual_worker().await;
    let told = async || {
        let sql = "select to_jsonb(array[event, data ->> 'reason']) from hookpost.events
                   where account = 'ops' and event <> 'hookpost.webhook.changed' order by created_at";
        Value::from(app.all::<Value>(sql, &[]).await)
    };
    emit(&app, "bad", 21).await;
    emit(&app, "bad and alone", 1).await;
    round(&app, &worker).await;
    assert_eq!((blocked(&app).await, app.unsent_mails().await), (20, 0));

    for _ in 0..2 {
        app.pass_time("70 minutes").await;
        emit(&app, "bad too", 2).await;
        round(&app, &worker).await;
    }

    assert_eq!(
        told().await,
        json!([["hookpost.webhook.failing", "blocked"]])
    );
    let sql = "select subject from hookpost_private.claim_mail(null)";
    assert_eq!(
        app.one::<String>(sql, &[]).await,
        "BeepClock: events for your webhook are held up"
    );
    assert_eq!((blocked(&app).await, app.unsent_mails().await), (23, 1));
    let report = finish(app.hookpost(Role::App, &["doctor"])).await.stdout;
    assert_contains(
        &report,
        "wait behind a failing one or for a Retry-After: 23.",
    );

    app.row("select hookpost.recover($1)", &[&webhook.id]).await;
    while !worker.answer_all(200).await.is_empty() {}
    worker.clean_up().await;
    assert_eq!((blocked(&app).await, app.unsent_mails().await), (0, 0));
    assert_eq!(
        told().await[1],
        json!(["hookpost.webhook.recovered", "blocked"])
    );
}

#[tokio::test]
async fn a_failing_delivery_that_holds_up_no_other_gives_no_warning() {
    let app = App::without_worker().await;
    app.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
        .await;
    app.webhook_with(ACCOUNT, 200, "ordered => true").await;
    let worker = app.manual_worker().await;
    emit(&app, "bad", 1).await;
    round(&app, &worker).await;

    app.pass_time("70 minutes").await;
    round(&app, &worker).await;

    assert_eq!((blocked(&app).await, app.unsent_mails().await), (0, 0));
}

#[tokio::test]
async fn what_waits_for_a_retry_after_counts_as_blocked_and_not_as_backlog() {
    let app = App::start().await;
    app.set("respect_retry_after = true").await;
    app.webhook_answering(Answer::status(429).header("retry-after", "600"))
        .await;
    app.emit_and_settle("a").await;

    app.emit_many(ACCOUNT, "a", 7).await;

    let row = app
        .row("select blocked, backlog from hookpost.health", &[])
        .await;
    assert_eq!((row.get(0), row.get(1)), (7_i64, 0_i64));
}
