//! `send_test`: one request that passes the queue and the log by.

use tokio_postgres::Row;
use uuid::Uuid;

use super::signing::assert_signed_by;
use crate::support::{ACCOUNT, Answer, App, Gate, Role, eventually};

/// Sends a test and waits for its result.
pub async fn run_test(app: &App, webhook: Uuid) -> Row {
    let test: Uuid = app.one("select hookpost.send_test($1)", &[&webhook]).await;
    wait_for_result(app, test).await
}

async fn wait_for_result(app: &App, test: Uuid) -> Row {
    let sql = "select * from hookpost.test_result($1)";
    eventually("the test's result", async || {
        app.rows(sql, &[&test]).await.pop()
    })
    .await
}

#[tokio::test]
async fn a_test_is_signed_with_the_current_secret_and_shows_the_response() {
    let app = App::start().await;
    let answer = Answer::status(200).body("ü".repeat(600));
    let webhook = app
        .webhook_with(
            ACCOUNT,
            answer,
            r#"events => '{other}', headers => '{"X-Key": "1"}'"#,
        )
        .await;
    let secret: String = app
        .one("select hookpost.rotate_secret($1)", &[&webhook.id])
        .await;

    run_test(&app, webhook.id).await;
    let result = run_test(&app, webhook.id).await;

    assert_eq!(result.get::<_, i32>("status_code"), 200);
    assert_eq!(result.get::<_, String>("response"), "ü".repeat(512));
    let requests = webhook.requests();
    assert_ne!(requests[0].json()["id"], requests[1].json()["id"]);
    for request in &requests {
        assert_signed_by(&app, request, &[&secret]).await;
        assert_eq!(request.json()["event"], "webhook.test");
        assert_eq!(request.json()["id"], request.header("x-beepclock-delivery"));
        assert_eq!(request.header("x-beepclock-event"), "webhook.test");
        assert_eq!(
            (
                request.header("x-beepclock-attempt"),
                request.header("x-key")
            ),
            ("1", "1")
        );
    }
}

#[tokio::test]
async fn a_failed_test_is_not_retried_logged_or_counted() {
    let app = App::start().await;
    app.set("pause_after = 1, retry_schedule = '{0}'").await;
    let webhook = app.webhook_answering(200).await;
    webhook.answer_in_turn([410, 500, 200]);

    for status in [410, 500] {
        assert_eq!(
            run_test(&app, webhook.id)
                .await
                .get::<_, i32>("status_code"),
            status
        );
    }

    assert_eq!(webhook.consecutive_failures().await, 0);
    assert_eq!(
        app.count("hookpost.events").await + app.count("hookpost.deliveries").await,
        0
    );
    app.pass_time("10 minutes").await;
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    assert_eq!(webhook.request_count(), 3);
}

#[tokio::test]
async fn a_test_goes_out_past_full_slots_and_during_a_pause() {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    let _worker = app.start_worker(&["--concurrency", "1"]).await;
    let webhook = app
        .webhook_with(ACCOUNT, 200, "max_in_flight => 1, rate_limit => 1")
        .await;
    webhook.answer_in_turn([Answer::status(200).after(&Gate::default()), 204.into()]);
    app.emit_many(ACCOUNT, "a", 5).await;
    webhook.first_request().await;

    assert_eq!(
        run_test(&app, webhook.id)
            .await
            .get::<_, i32>("status_code"),
        204
    );
    app.call("pause_webhook", webhook.id).await;
    assert_eq!(
        run_test(&app, webhook.id)
            .await
            .get::<_, i32>("status_code"),
        204
    );
}

#[tokio::test]
async fn a_test_has_no_result_until_it_ends_and_is_interrupted_if_its_worker_dies() {
    let mut app = App::start().await;
    app.set("request_timeout = '10 minutes'").await;
    let webhook = app
        .webhook_answering(Answer::status(200).after(&Gate::default()))
        .await;
    let test: Uuid = app
        .one("select hookpost.send_test($1)", &[&webhook.id])
        .await;
    let error = "select error from hookpost.test_result($1)";
    webhook.first_request().await;
    assert!(app.rows(error, &[&test]).await.is_empty());

    app.worker = None;
    app.pass_time("11 minutes").await;

    assert_eq!(app.one::<String>(error, &[&test]).await, "interrupted");
}

/// A worker that loses the race for a test still holds its row until it commits.
#[tokio::test]
async fn a_result_that_comes_while_another_transaction_holds_the_test_is_kept() {
    let app = App::start().await;
    let other = app.webhook_with("other", 200, "").await;
    let rival = app.connect(Role::Owner).await;

    for holding in [
        "select from hookpost_private.tests for no key update",
        "select hookpost.delete_account('acme')",
    ] {
        let gate = Gate::default();
        let answer = Answer::status(204).after(&gate);
        let webhook = app.webhook_answering(answer).await;
        let sql = "select hookpost.send_test($1)";
        let test: Uuid = app.one(sql, &[&webhook.id]).await;
        webhook.first_request().await;

        rival.run(&format!("begin; {holding}")).await;
        gate.open();
        app.assert_served("other", &other).await;
        rival.run("rollback").await;

        let result = wait_for_result(&app, test).await;
        assert_eq!(result.get::<_, Option<i32>>("status_code"), Some(204));
    }
}
