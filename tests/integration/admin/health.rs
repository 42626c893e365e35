//! The health view, and the same figures as a worker's metrics.

use serde_json::{Value, json};

use crate::support::{ACCOUNT, App, Role, eventually, free_port, http_client};

async fn figure(app: &App, name: &str) -> f64 {
    app.one(&format!("select {name}::float8 from hookpost.health"), &[])
        .await
}

#[tokio::test]
async fn an_idle_database_has_nothing_to_report() {
    let app = App::without_worker().await;
    let reader = app.connect(Role::App).await;

    let health: Value = reader
        .one("select to_jsonb(h) from hookpost.health h", &[])
        .await;

    assert_eq!(
        health,
        json!({"backlog": 0, "oldest_due_seconds": 0, "in_flight": 0, "failing_webhooks": 0, "paused_webhooks": 0,
               "unsent_mails": 0, "workers_alive": 0, "broken_watches": 0, "sending_held": false, "warnings_held": false, "blocked": 0,
               "outboxes": []})
    );
}

#[tokio::test]
async fn the_backlog_follows_deliveries_through_every_stage() {
    let app = App::without_worker().await;
    let worker = app.manual_worker().await;
    let webhook = app.webhook_with(ACCOUNT, 200, "max_in_flight => 2").await;
    // The backlog, its age in whole hours, open requests, and failing and paused webhooks.
    let figures = async || {
        let sql =
            "select array[backlog, floor(oldest_due_seconds / 3600), in_flight, failing_webhooks,
                   paused_webhooks]::integer[] from hookpost.health";
        app.one::<Vec<i32>>(sql, &[]).await
    };

    app.emit_many(ACCOUNT, "a.made", 5).await;
    app.pass_time("1 hour").await;
    assert_eq!(figures().await, [5, 1, 0, 0, 0]);

    let claims = worker.claim().await;
    assert_eq!(figures().await, [3, 1, 2, 0, 0]);

    worker
        .report(
            &claims
                .into_iter()
                .map(|claim| (claim, 500))
                .collect::<Vec<_>>(),
        )
        .await;
    assert_eq!(figures().await, [3, 1, 0, 1, 0]);

    app.pass_time("1 hour").await;
    assert_eq!(figures().await, [5, 2, 0, 1, 0]);

    app.row("select hookpost.pause_webhook($1)", &[&webhook.id])
        .await;
    app.emit("a.made").await;
    assert_eq!(figures().await, [0, 0, 0, 0, 1]);
}

#[tokio::test]
async fn a_large_backlog_is_estimated() {
    let app = App::without_worker().await;
    for _ in 0..60 {
        app.webhook_answering(200).await;
    }
    app.emit_many(ACCOUNT, "a.made", 1000).await;
    assert_eq!(figure(&app, "backlog").await, 60_000.0);

    app.manual_worker().await.take_in().await;

    let backlog = figure(&app, "backlog").await;
    assert!((54_000.0..66_000.0).contains(&backlog), "{backlog}");
}

#[tokio::test]
async fn a_worker_counts_as_alive_and_exports_the_figures() {
    let app = App::without_worker().await;
    app.set("hold_sending = true").await;
    app.webhook_answering(200).await;
    app.emit_many(ACCOUNT, "a.made", 3).await;
    let address = format!("127.0.0.1:{}", free_port());
    let worker = app.start_worker(&["--metrics-listen", &address]).await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;

    // A scrape leaves the figures out if the database is slow to answer.
    let metrics = eventually("the figures", async || {
        let response = http_client()
            .get(format!("http://{address}/metrics"))
            .send()
            .await
            .ok()?;
        response
            .text()
            .await
            .ok()
            .filter(|text| text.contains("hookpost_backlog"))
    })
    .await;

    for line in ["hookpost_backlog 3.0\n", "hookpost_sending_held 1.0\n"] {
        assert!(metrics.contains(line), "{metrics}");
    }
    worker.stop().await;
    app.pass_time("1 minute").await;
    assert_eq!(figure(&app, "workers_alive").await, 0.0);
}
