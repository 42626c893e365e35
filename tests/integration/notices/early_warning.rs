//! The mail about a failing webhook, its hold-back in an outage, and the operator's events.

use serde_json::{Value, json};

use crate::support::{App, MailServer, ManualWorker, Role};

/// Accounts `h1` and up, each with a contact and a webhook. No worker but a manual one may run.
async fn with_hosts(count: i32, url: &str) -> (App, ManualWorker) {
    let app = App::without_worker().await;
    let sql = "select hookpost.create_webhook('h' || n, format($2::text, n)),
                      hookpost.set_account('h' || n, contacts => '{ops@example.com}')
               from generate_series(1, $1::integer) n";
    app.rows(sql, &[&count, &url]).await;
    let worker = app.manual_worker().await;
    (app, worker)
}

/// Emits in every account, fails all that is due for the first `failing`, and lets warnings follow.
async fn round(app: &App, worker: &ManualWorker, failing: i32) {
    app.run("select hookpost.emit(id, 'a.made', '{}') from hookpost.accounts")
        .await;
    let mut answers = Vec::new();
    for claim in worker.claim().await {
        let body: Value = serde_json::from_str(&claim.body).unwrap();
        let number: i32 = body["accountId"].as_str().unwrap()[1..].parse().unwrap();
        answers.push((claim, if number <= failing { 500 } else { 200 }));
    }
    worker.report(&answers).await;
    worker.clean_up().await;
}

/// How many mails wait, and whether warnings are held.
async fn state(app: &App) -> (i64, bool) {
    let row = app
        .row(
            "select unsent_mails, warnings_held from hookpost.health",
            &[],
        )
        .await;
    (row.get(0), row.get(1))
}

#[tokio::test]
async fn contacts_are_mailed_in_their_language_after_an_hour_of_failures() {
    let (app, smtp) = (App::without_worker().await, MailServer::start().await);
    for (account, language) in [("acme", "en"), ("bolt", "de")] {
        let sql = "select hookpost.set_account($1, contacts => array[$1 || '@example.com'], language => $2)";
        app.row(sql, &[&account, &language]).await;
        app.webhook_with(account, 500, "").await;
        app.emit_in(account, "a.made", json!({})).await;
    }
    let _worker = app.start_mailing_worker(&smtp).await;
    app.wait_for(
        "select count(failing_since) = 2 from hookpost.webhooks",
        &[],
    )
    .await;

    app.pass_time("61 minutes").await;

    let mut mails = smtp.wait_for_mails(2).await;
    mails.sort_by_key(|mail| mail.to.clone());
    assert_eq!(mails[0].subject, "BeepClock: your webhook is failing");
    assert_eq!(mails[1].subject, "BeepClock: Ihr Webhook schlägt fehl");
    for mail in mails {
        assert!(
            mail.text.contains("/hooks/") && mail.text.contains("/p/"),
            "{}",
            mail.text
        );
    }
}

#[tokio::test]
async fn each_run_of_failures_warns_once_and_a_success_withdraws_the_unsent_mail() {
    let (app, worker) = with_hosts(1, "https://h%s.example.com/").await;
    round(&app, &worker, 1).await;

    for (time, failing, mails) in [
        ("59 minutes", 1, 0),
        ("2 minutes", 1, 1),
        ("2 hours", 1, 1),
        ("9 hours", 0, 0),
        ("1 minute", 1, 0),
        ("61 minutes", 1, 1),
    ] {
        app.pass_time(time).await;
        round(&app, &worker, failing).await;
        assert_eq!(state(&app).await, (mails, false), "after {time}");
    }
}

#[tokio::test]
async fn a_mail_that_was_held_when_its_warning_ended_is_not_sent() {
    let (app, worker) = with_hosts(1, "https://h%s.example.com/").await;
    round(&app, &worker, 1).await;
    app.pass_time("61 minutes").await;
    round(&app, &worker, 1).await;
    app.pass_time("9 hours").await;

    let rival = app.connect(Role::Owner).await;
    rival
        .run("begin; select from hookpost_private.mails for update")
        .await;
    round(&app, &worker, 0).await;
    rival.run("rollback").await;

    assert_eq!(app.unsent_mails().await, 1);
    assert_eq!(app.count("hookpost_private.claim_mail(null)").await, 0);
    assert_eq!(app.unsent_mails().await, 0);
}

#[tokio::test]
async fn warnings_are_held_only_while_nearly_all_of_many_hosts_fail() {
    for (url, hosts, failing, expected) in [
        ("https://h%s.example.com/", 20, 19, (0, true)),
        ("https://h%s.example.com/", 20, 12, (12, false)),
        ("https://h%s.example.com/", 9, 9, (9, false)),
        ("https://one.example.com/%s", 20, 20, (20, false)),
    ] {
        let (app, worker) = with_hosts(hosts, url).await;
        round(&app, &worker, failing).await;

        app.pass_time("61 minutes").await;
        round(&app, &worker, failing).await;

        assert_eq!(state(&app).await, expected, "{failing} of {hosts} at {url}");
    }
}

#[tokio::test]
async fn one_account_with_many_failing_hosts_does_not_hold_back_the_warnings_of_others() {
    for (url, others) in [
        ("https://h%s.example.com/", 1),
        ("https://one.example.com/%s", 12),
    ] {
        let (app, worker) = with_hosts(others, url).await;
        app.run(
            "select hookpost.create_webhook('h0', format('https://own%s.example.com/', n))
             from generate_series(1, 20) n",
        )
        .await;
        round(&app, &worker, others).await;

        app.pass_time("61 minutes").await;
        round(&app, &worker, others).await;

        assert_eq!(state(&app).await, (others.into(), false));
    }
}

#[tokio::test]
async fn after_an_outage_only_webhooks_that_fail_again_are_warned() {
    let (app, worker) = with_hosts(20, "https://h%s.example.com/").await;
    round(&app, &worker, 0).await;
    round(&app, &worker, 20).await;
    app.pass_time("61 minutes").await;
    round(&app, &worker, 20).await;
    assert_eq!(state(&app).await, (0, true));

    // Three get through. The others have not been tried since.
    app.run("select hookpost.emit('h' || n, 'a.made', '{}') from generate_series(18, 20) n")
        .await;
    worker.answer_all(200).await;
    worker.clean_up().await;
    worker.clean_up().await;
    assert_eq!(state(&app).await, (0, false));

    round(&app, &worker, 2).await;
    assert_eq!(state(&app).await, (2, false));
}

#[tokio::test]
async fn time_spent_on_hold_warns_nobody() {
    let (app, worker) = with_hosts(1, "https://h%s.example.com/").await;
    round(&app, &worker, 1).await;
    app.set("hold_sending = true").await;
    app.pass_time("2 hours").await;
    worker.clean_up().await;

    app.set("hold_sending = false").await;
    worker.clean_up().await;

    assert_eq!(state(&app).await, (0, false));
    round(&app, &worker, 1).await;
    assert_eq!(state(&app).await, (1, false));
}

#[tokio::test]
async fn the_operator_hears_of_failing_recovering_and_pausing() {
    let app = App::start().await;
    app.set("operator_account = 'ops', retry_schedule = '{}'")
        .await;
    let operator = app
        .webhook_with("ops", 200, "events => '{hookpost.delivery.*, hookpost.webhook.failing, hookpost.webhook.recovered, hookpost.webhook.paused}'")
        .await;
    let webhook = app.webhook_answering(500).await;

    let failed = app.emit_and_settle("a.made").await;
    // An unreported request would lose its lease as time passes, and come again.
    app.drain().await;
    app.pass_time("61 minutes").await;
    operator.wait_for_requests(2).await;
    webhook.answer(200);
    app.emit("a.made").await;
    app.drain().await;
    app.pass_time("1 minute").await;
    operator.wait_for_requests(3).await;
    webhook.answer(410);
    app.emit_and_settle("a.made").await;

    let mut bodies: Vec<_> = operator
        .wait_for_requests(5)
        .await
        .iter()
        .map(|request| request.json())
        .collect();
    bodies.sort_by_key(|body| body["occurredAt"].to_string());
    let events: Vec<_> = bodies
        .iter()
        .map(|body| &body["event"].as_str().unwrap()["hookpost.".len()..])
        .collect();
    assert_eq!(
        events,
        [
            "delivery.failed",
            "webhook.failing",
            "webhook.recovered",
            "delivery.failed",
            "webhook.paused"
        ]
    );
    assert_eq!(
        bodies[0]["data"],
        json!({"accountId": "acme", "webhookId": webhook.id, "deliveryId": failed.id, "event": "a.made",
               "eventId": failed.event_id, "attempts": 1, "error": "HTTP 500"})
    );
    bodies[1]["data"]["failingSince"]
        .as_str()
        .unwrap()
        .parse::<jiff::Timestamp>()
        .unwrap();
    assert_eq!(bodies[4]["data"]["reason"], "gone");
}

#[tokio::test]
async fn the_operators_events_cause_no_further_ones() {
    let (app, worker) = with_hosts(3, "https://h%s.example.com/").await;
    app.set("operator_account = 'h1', retry_schedule = '{}'")
        .await;
    app.run("select hookpost.create_webhook('h1', 'https://second.example.com/')")
        .await;
    app.emit_in("h2", "a.made", json!({})).await;

    worker.answer_all(500).await;
    assert_eq!(worker.answer_all(410).await.len(), 2);

    assert_eq!(
        app.all::<String>(
            "select event from hookpost.events where account = 'h1'",
            &[]
        )
        .await,
        ["hookpost.delivery.failed"]
    );
}

#[tokio::test]
async fn a_failed_attempt_that_will_be_retried_is_no_failed_delivery() {
    let (app, worker) = with_hosts(2, "https://h%s.example.com/").await;
    app.set("operator_account = 'h2', retry_schedule = '{0}'")
        .await;
    app.emit_in("h1", "a.made", json!({})).await;
    let told = "hookpost.events where event = 'hookpost.delivery.failed'";

    worker.answer_all(500).await;
    assert_eq!(app.count(told).await, 0);
    worker.answer_all(500).await;
    assert_eq!(app.count(told).await, 1);
}

#[tokio::test]
async fn a_mended_url_has_to_fail_itself_before_anyone_is_warned() {
    let (app, worker) = with_hosts(1, "https://h%s.example.com/").await;
    round(&app, &worker, 1).await;
    app.run(r#"select hookpost.update_webhook(id, '{"url": "https://new.example.com/"}') from hookpost.webhooks"#)
        .await;

    app.pass_time("61 minutes").await;
    worker.clean_up().await;

    assert_eq!(state(&app).await, (0, false));
    round(&app, &worker, 1).await;
    assert_eq!(state(&app).await, (1, false));
}
