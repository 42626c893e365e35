//! Many events at once.

use futures_util::future::join_all;

use crate::support::{App, Process, Role, Tally, until};

/// Four writers emit the events, 250 at a time, to a hundred webhooks.
async fn assert_three_workers_send_once(events: usize) {
    let app = App::without_worker().await;
    // A loaded machine must not time a request out, which would rightly repeat it.
    app.set("request_timeout = '10 minutes'").await;
    let tally = Tally::start().await;
    app.create_webhooks(&tally.url(), 100, 1).await;
    let workers = app.start_workers(3, &[]).await;

    join_all((0..4).map(async |writer| {
        let caller = app.connect(Role::App).await;
        let sql = "select count(hookpost.emit((n % 100 + 1)::text, 'a', to_jsonb(n)))
                   from generate_series($1::integer, $1 + 249) n";
        for first in (0..events as i32).step_by(250).skip(writer).step_by(4) {
            caller.row(sql, &[&first]).await;
        }
    }))
    .await;
    tally.wait_for(events).await;
    join_all(workers.iter().map(Process::stop)).await;

    assert!(
        tally.counts() == vec![1; events],
        "{} requests",
        tally.requests()
    );
    assert_eq!(
        app.count("hookpost.deliveries where status = 'succeeded' and attempts = 1")
            .await,
        events as i64
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn events_to_a_hundred_webhooks_through_three_workers_arrive_once() {
    assert_three_workers_send_once(4000).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: sends 100,000 requests"]
async fn a_hundred_thousand_events_through_three_workers_arrive_once() {
    assert_three_workers_send_once(100_000).await;
}

/// Each event has 2 kB and goes to a hundred webhooks. The worker is watched for so many requests.
#[cfg(target_os = "linux")]
async fn assert_a_backlog_leaves_a_worker_bounded(events: i32, requests: usize) {
    let app = App::without_worker().await;
    let tally = Tally::start().await;
    app.create_webhooks(&tally.url(), 1, 100).await;
    let sql =
        "select count(hookpost.emit('1', 'a', to_jsonb(n), resource_url => repeat('x', 2000)))
               from generate_series(1, $1::integer) n";
    app.row(sql, &[&events]).await;

    let worker = app.start_worker(&["--concurrency", "256"]).await;
    let process = format!("/proc/{}", worker.pid());
    let mut most_files = 0;
    // In steps, so that a loaded machine needs only to get on.
    for wanted in (1000..=requests).step_by(1000) {
        until("the requests", async || {
            most_files =
                most_files.max(std::fs::read_dir(format!("{process}/fd")).unwrap().count());
            tally.requests() >= wanted
        })
        .await;
    }

    let status = std::fs::read_to_string(format!("{process}/status")).unwrap();
    let peak = status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    let peak_mib = peak.parse::<u32>().unwrap() / 1024;
    assert!(
        peak_mib < 100 && most_files < 700,
        "{peak_mib} MiB, {most_files} files"
    );
}

#[tokio::test(flavor = "multi_thread")]
#[cfg(target_os = "linux")]
async fn a_backlog_of_200_megabytes_leaves_a_workers_memory_and_sockets_bounded() {
    assert_a_backlog_leaves_a_worker_bounded(1000, 3000).await;
}

#[tokio::test(flavor = "multi_thread")]
#[cfg(target_os = "linux")]
#[ignore = "full: queues a million deliveries"]
async fn a_million_due_deliveries_leave_a_workers_memory_and_sockets_bounded() {
    assert_a_backlog_leaves_a_worker_bounded(10_000, 20_000).await;
}
