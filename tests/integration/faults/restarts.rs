//! SIGTERM: a worker finishes what is open and leaves the rest to others.

use fastrand::Rng;
use nix::sys::signal::Signal;

use crate::support::{ACCOUNT, Answer, App, Gate, Metrics, Tally, until};

#[tokio::test]
async fn a_stopping_worker_finishes_its_open_requests_and_starts_no_more() {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    let gate = Gate::default();
    let webhook = app
        .webhook_with(
            ACCOUNT,
            Answer::status(200).after(&gate),
            "max_in_flight => 4",
        )
        .await;
    let worker = app.start_worker(&["--metrics-listen", "0"]).await;
    let metrics = Metrics::of(&worker).await;
    app.emit_many(ACCOUNT, "a", 10).await;
    webhook.wait_for_requests(4).await;

    worker.signal(Signal::SIGTERM);
    worker.wait_for_log("finishing 4 open requests").await;
    assert_eq!(metrics.probes().await, [200, 503]);
    gate.open();

    assert!(worker.exit().await.success());
    assert_eq!(webhook.request_count(), 4);
    assert_eq!(
        app.count("hookpost.attempts where status_code = 200").await,
        4
    );
    // No lease is left to run out: the successor would wait ten minutes for it.
    let _successor = app.start_worker(&[]).await;
    app.drain().await;
    assert_eq!(webhook.request_count(), 10);
}

#[tokio::test]
async fn a_stopping_worker_repeats_a_failed_report_while_other_requests_stay_open() {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    let gates = [Gate::default(), Gate::default()];
    let webhook = app.webhook_answering(200).await;
    webhook.answer_in_turn(gates.iter().map(|gate| Answer::status(200).after(gate)));
    let worker = app.start_worker(&[]).await;
    app.emit_many(ACCOUNT, "a", 2).await;
    webhook.wait_for_requests(2).await;
    worker.signal(Signal::SIGTERM);
    worker.wait_for_log("finishing 2 open requests").await;

    app.run("revoke execute on routine hookpost_private.poll from test_worker")
        .await;
    gates[0].open();
    worker.wait_for_log("a database call failed").await;
    app.grant_access().await;

    let succeeded = async || app.count("hookpost.attempts where status_code = 200").await;
    until("the first report", async || succeeded().await == 1).await;
    gates[1].open();
    assert!(worker.exit().await.success());
    assert_eq!(succeeded().await, 2);
}

async fn restart_workers_in_turn(rounds: usize) {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes', retry_schedule = array_fill(interval '0', '{100}')")
        .await;
    let tally = Tally::unsteady(Rng::with_seed(1)).await;
    for _ in 0..3 {
        app.create_webhook(ACCOUNT, &tally.url(), "events => '{a}'")
            .await;
    }
    let mut workers = app.start_workers(3, &[]).await;
    let emit = "select count(hookpost.emit($1, 'a', to_jsonb(n)))
                from generate_series($2::integer, $2 + 199) n";

    for round in 0..rounds as i32 {
        let before = tally.requests();
        app.row(emit, &[&ACCOUNT, &(round * 200)]).await;
        until("sending", async || tally.requests() > before).await;
        workers.remove(0).stop().await;
        workers.push(app.start_worker(&[]).await);
    }
    app.drain().await;

    assert!(
        tally.counts() == vec![3; rounds * 200],
        "{} requests",
        tally.requests()
    );
    assert_eq!(
        app.count("hookpost.attempts where error is not null").await,
        0
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn rolling_restarts_under_load_make_no_duplicate() {
    restart_workers_in_turn(3).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: more restarts, for rarer races"]
async fn a_dozen_rolling_restarts_make_no_duplicate() {
    restart_workers_in_turn(12).await;
}
