//! `recover`: the one step after an outage.

use crate::support::{App, ManualWorker, Role, Webhook, by_hand, claimed};

async fn recover(app: &App, webhook: &Webhook, arguments: &str) -> i32 {
    app.one(
        &format!("select hookpost.recover($1, {arguments})"),
        &[&webhook.id],
    )
    .await
}

/// Emits one event for each fate, named after it, and leaves the webhook active again.
async fn outage(app: &App, webhook: &Webhook, worker: &ManualWorker) {
    app.emit("succeeded").await;
    worker.answer_all(200).await;
    app.emit("cut_off").await;
    worker.answer_all(500).await;
    app.emit("failed").await;
    worker.answer_all(410).await;
    app.emit("skipped").await;
    app.call("resume_webhook", webhook.id).await;
    app.emit("retrying").await;
    worker.answer_all(500).await;
}

async fn sent_now(worker: &ManualWorker) -> Vec<String> {
    let claims = worker.answer_all(200).await;
    let mut sent: Vec<_> = claims
        .iter()
        .map(|claim| {
            let body: serde_json::Value = serde_json::from_str(&claim.body).unwrap();
            format!("{} {}", body["event"].as_str().unwrap(), claim.attempt)
        })
        .collect();
    sent.sort();
    sent
}

#[tokio::test]
async fn it_sends_all_that_has_not_succeeded_and_only_on_request() {
    let (app, webhook, worker) = by_hand().await;
    outage(&app, &webhook, &worker).await;
    assert_eq!(sent_now(&worker).await, [""; 0]);

    assert_eq!(recover(&app, &webhook, "'-infinity'").await, 4);
    assert_eq!(recover(&app, &webhook, "'-infinity'").await, 0);

    assert_eq!(
        sent_now(&worker).await,
        ["cut_off 2", "failed 2", "retrying 2", "skipped 1"]
    );
    assert_eq!(recover(&app, &webhook, "'-infinity'").await, 0);
}

#[tokio::test]
async fn it_can_leave_out_what_a_pause_skipped() {
    let (app, webhook, worker) = by_hand().await;
    outage(&app, &webhook, &worker).await;

    assert_eq!(
        recover(&app, &webhook, "'-infinity', include_skipped => false").await,
        3
    );

    assert_eq!(
        sent_now(&worker).await,
        ["cut_off 2", "failed 2", "retrying 2"]
    );
}

#[tokio::test]
async fn its_range_is_of_storing_and_leaves_out_its_end() {
    let (app, webhook, worker) = by_hand().await;
    app.call("pause_webhook", webhook.id).await;
    for event in ["a", "b", "c", "d"] {
        let sql = "select hookpost.emit('acme', $1, '{}', occurred_at => '2001-01-01')";
        app.row(sql, &[&event]).await;
    }
    app.call("resume_webhook", webhook.id).await;
    let stored =
        |event| format!("(select created_at from hookpost.events where event = '{event}')");

    recover(
        &app,
        &webhook,
        &format!("{}, until => {}", stored("b"), stored("d")),
    )
    .await;

    assert_eq!(sent_now(&worker).await, ["b 1", "c 1"]);
}

#[tokio::test]
async fn it_creates_nothing_for_other_types_other_webhooks_or_the_time_before_the_webhook() {
    let (app, other, worker) = by_hand().await;
    app.call("pause_webhook", other.id).await;
    app.emit("wanted.before").await;
    let webhook = app
        .webhook_with("acme", 200, "events => '{wanted.*}'")
        .await;
    app.call("pause_webhook", webhook.id).await;
    app.emit("wanted.during").await;
    app.emit("unwanted").await;
    app.call("resume_webhook", webhook.id).await;

    recover(&app, &webhook, "'-infinity'").await;

    assert_eq!(sent_now(&worker).await, ["wanted.during 1"]);
}

#[tokio::test]
async fn it_leaves_a_request_under_way_alone() {
    let (app, webhook, worker) = by_hand().await;
    app.emit_one().await;
    worker.claim().await;
    assert_eq!(recover(&app, &webhook, "'-infinity'").await, 0);

    app.call("pause_webhook", webhook.id).await;
    app.call("resume_webhook", webhook.id).await;

    assert_eq!(recover(&app, &webhook, "'-infinity'").await, 0);
    assert_eq!(claimed(&worker.claim().await), []);
}

#[tokio::test]
async fn an_open_recover_holds_up_no_worker_and_loses_nothing_however_it_ends() {
    for (ending, status) in [("commit", "succeeded"), ("rollback", "failed")] {
        let (app, webhook, worker) = by_hand().await;
        app.emit("queued").await;
        worker.take_in().await;
        app.emit("new").await;
        app.call("pause_webhook", webhook.id).await;
        app.call("resume_webhook", webhook.id).await;
        let caller = app.connect(Role::App).await;
        caller
            .run(&format!(
                "begin; select hookpost.recover('{}', '-infinity')",
                webhook.id
            ))
            .await;

        app.webhook_with("other", 200, "").await;
        app.emit_in("other", "later", serde_json::json!({})).await;
        tokio::select! {
            sent = sent_now(&worker) => assert_eq!(sent, ["later 1"]),
            () = app.wait_for_blocked_session() => panic!("the worker waits for the caller"),
        }
        caller.run(ending).await;
        worker.answer_all(200).await;

        let sql = "select status from hookpost.deliveries where event <> 'later'";
        assert_eq!(app.all::<String>(sql, &[]).await, [status; 2]);
        app.pass_time("31 days").await;
        worker.maintain().await;
        worker.clean_up().await;
        assert_eq!(app.count("hookpost.events").await, 0, "{ending}");
    }
}
