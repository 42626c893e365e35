//! `resume_webhook(recover => true)`: all that was missed is sent, and in order.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use uuid::Uuid;

use crate::portal::site::Site;
use crate::support::{ACCOUNT, App, ManualWorker, Role, Sql, by_hand, until};

async fn emit(session: &Sql, number: i32) {
    session
        .run(&format!("select hookpost.emit('acme', 'a', '{number}')"))
        .await;
}

async fn resume(app: &App, webhook: Uuid) -> bool {
    app.one(
        "select hookpost.resume_webhook($1, recover => true)",
        &[&webhook],
    )
    .await
}

fn number(body: &str) -> i64 {
    serde_json::from_str::<Value>(body).unwrap()["data"]
        .as_i64()
        .unwrap()
}

/// Answers all that comes due, and gives the numbers in the order in which they were sent.
async fn send_all(worker: &ManualWorker) -> Vec<i64> {
    let mut sent = Vec::new();
    while let claims @ [_, ..] = &worker.answer_all(200).await[..] {
        sent.extend(claims.iter().map(|claim| number(&claim.body)));
    }
    sent
}

async fn ordered() -> (App, Uuid, ManualWorker) {
    let (app, webhook, worker) = by_hand().await;
    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;
    (app, webhook.id, worker)
}

#[tokio::test]
async fn no_later_event_overtakes_those_of_the_pause() {
    let (app, webhook, worker) = ordered().await;
    emit(&app, 1).await;
    assert_eq!(send_all(&worker).await, [1]);
    app.call("pause_webhook", webhook).await;
    emit(&app, 2).await;
    emit(&app, 3).await;

    assert!(resume(&app, webhook).await);
    emit(&app, 4).await;

    assert!(!resume(&app, webhook).await);
    assert_eq!(send_all(&worker).await, [2, 3, 4]);
}

#[tokio::test]
async fn a_request_from_before_the_pause_is_retried_and_keeps_its_place() {
    let (app, webhook, worker) = ordered().await;
    app.set("retry_schedule = '{0}'").await;
    emit(&app, 1).await;
    emit(&app, 2).await;
    let open = worker.claim().await.remove(0);
    app.call("pause_webhook", webhook).await;

    resume(&app, webhook).await;

    assert!(worker.claim().await.is_empty());
    worker.report(&[(open, 503)]).await;
    assert_eq!(send_all(&worker).await, [1, 2]);
}

#[tokio::test]
async fn events_of_open_transactions_follow_and_are_not_overtaken_once_they_have_committed() {
    let (app, webhook, worker) = ordered().await;
    let [before, during, stale] = [
        app.connect(Role::App).await,
        app.connect(Role::App).await,
        app.connect(Role::App).await,
    ];
    before.run("begin").await;
    emit(&before, 1).await;
    app.call("pause_webhook", webhook).await;
    during.run("begin").await;
    emit(&during, 2).await;
    stale
        .run("begin isolation level repeatable read; select")
        .await;
    emit(&app, 3).await;
    resume(&app, webhook).await;
    assert_eq!(send_all(&worker).await, [3]);
    worker.let_floors_rise().await;

    before.run("commit").await;
    during.run("commit").await;
    emit(&app, 4).await;

    // No upkeep has seen them yet.
    worker
        .claim_without_maintenance()
        .await
        .into_iter()
        .for_each(|claim| assert_eq!(number(&claim.body), 1));
    app.pass_time("1 minute").await;
    assert_eq!(send_all(&worker).await, [1, 2, 4]);
    worker.let_floors_rise().await;
    // It has written nothing so far, and still sees the pause.
    emit(&stale, 5).await;
    stale.run("commit").await;
    assert_eq!(send_all(&worker).await, [5]);
    assert_eq!(app.missed(webhook).await, [0; 3]);
}

#[tokio::test]
async fn a_plain_resume_and_a_recovery_of_a_range_take_no_other_event_along() {
    let (app, webhook, worker) = by_hand().await;
    let open = app.connect(Role::App).await;
    app.call("pause_webhook", webhook.id).await;
    emit(&app, 1).await;
    open.run("begin").await;
    emit(&open, 2).await;
    app.call("resume_webhook", webhook.id).await;
    for range in [
        "since => now()",
        "until => now() - interval '1 hour'",
        "include_skipped => false",
    ] {
        app.row(
            &format!("select hookpost.recover($1, {range})"),
            &[&webhook.id],
        )
        .await;
    }

    open.run("commit").await;

    assert_eq!(send_all(&worker).await, [0; 0]);
    assert_eq!(app.missed(webhook.id).await, [0, 0, 2]);
}

#[tokio::test]
async fn following_a_recovery_takes_no_more_work_after_many_pauses_and_recoveries() {
    let (app, webhook, worker) = ordered().await;
    let rows_after = async |repeats: i32| {
        let pauses = "select hookpost.pause_webhook($1), hookpost.resume_webhook($1) from generate_series(1, $2::integer)";
        let recoveries = "select hookpost.recover($1) from generate_series(1, $2::integer)";
        for sql in [pauses, recoveries] {
            app.rows(sql, &[&webhook, &repeats]).await;
        }
        worker.claim_without_maintenance().await;
        emit(&app, 1).await;
        app.run("vacuum (index_cleanup on)").await;
        worker.count_rows_of_a_round(200).await
    };

    let (few, many) = (rows_after(1).await, rows_after(200).await);

    assert!(many.0 == 1 && many.1 < few.1 + 100, "{few:?} {many:?}");
}

#[tokio::test]
async fn while_another_session_emits_all_arrive_in_order_and_the_recoveries_end() {
    // Another test's open transaction would keep the recoveries going.
    let cluster = crate::support::Cluster::start(&[]);
    let app = App::on(crate::support::Database::migrated_on(&cluster).await).await;
    let _worker = app.start_worker(&[]).await;
    let webhook = app.webhook_with(ACCOUNT, 200, "ordered => true").await;
    let (writer, is_done) = (app.connect(Role::App).await, AtomicBool::new(false));
    let writing = async {
        let mut count = 0;
        while !is_done.load(Ordering::Relaxed) {
            count += 1;
            writer
                .run(&format!(
                    "select hookpost.emit('acme', 'a', '{count}'), pg_sleep(0.01)"
                ))
                .await;
        }
        count
    };
    let pausing = async {
        for _ in 0..10 {
            app.call("pause_webhook", webhook.id).await;
            app.run("select pg_sleep(0.03)").await;
            let sql = "select hookpost.resume_webhook($1, recover => true), pg_sleep(0.03)";
            app.row(sql, &[&webhook.id]).await;
            app.run("select pg_sleep(0.05)").await;
        }
        is_done.store(true, Ordering::Relaxed);
    };

    let (count, ()) = tokio::join!(writing, pausing);

    let requests = webhook.wait_for_requests(count).await;
    let numbers = Vec::from_iter(requests.iter().map(|request| number(request.text())));
    assert_eq!(numbers, Vec::from_iter(1..=count as i64));
    let recoveries = "hookpost_private.recoveries".to_owned();
    until("the recoveries to end", async || {
        !app.tables_holding("").await.contains(&recoveries)
    })
    .await;
}

#[tokio::test]
async fn the_api_and_the_portal_do_it_in_one_step_which_an_ordered_webhook_offers_first() {
    let site = Site::without_worker().await;
    let id = site.webhook_answering(200).await.id;
    let (key, link) = (site.key().await, site.link().await);
    let first_button = async || {
        let page = link.get(&format!("/webhooks/{id}")).await.text;
        let (_, rest) = page.split_once("/resume\">").unwrap();
        rest[..rest.find("</button>").unwrap()]
            .rsplit('>')
            .next()
            .unwrap()
            .to_owned()
    };
    let pause_and_emit = async || {
        site.call("pause_webhook", id).await;
        site.emit("a").await;
    };

    pause_and_emit().await;
    assert_eq!(first_button().await, "Resume");
    let path = format!("/v1/webhooks/{id}/resume");
    assert_eq!(
        key.post(&path, json!({"recover": true})).await.json(200)["status"],
        "active"
    );
    site.update_webhook(id, json!({"ordered": true})).await;
    pause_and_emit().await;
    assert_eq!(first_button().await, "Resume and send what was missed");
    let reply = link
        .submit(&format!("/webhooks/{id}/resume"), &[("recover", "true")])
        .await;

    reply
        .follow()
        .await
        .shows("everything that it missed is on its way");
    assert_eq!(
        site.count("hookpost.deliveries where status = 'pending'")
            .await,
        2
    );
}
