//! The incident of the operations guide, run as it is printed.

use serde_json::{Value, json};

use super::guides::page;
use crate::support::{App, Role, Sql, Webhook};

/// The ids in the data that a webhook has got since its first so many requests, with their totals.
fn received(webhook: &Webhook, skipped: usize) -> Value {
    let requests = webhook.requests().into_iter().skip(skipped);
    let mut data = Vec::from_iter(requests.map(|request| request.json()["data"].clone()));
    data.sort_by_key(|data| data["n"].as_i64());
    Value::from_iter(
        data.iter()
            .map(|data| json!([data["n"], data["total"].as_f64()])),
    )
}

async fn emit(sql: &Sql, event: &str, n: i32, total: i32) {
    let emit = "select hookpost.emit(id, $1, $2, $3, version => '7', resource_url => 'https://example.com/1') from hookpost.accounts";
    sql.rows(
        emit,
        &[&event, &json!({"n": n, "total": total}), &format!("e{n}")],
    )
    .await;
}

#[tokio::test]
async fn every_customer_ends_with_the_right_totals_and_the_log_says_who_got_wrong_ones() {
    let app = App::start().await;
    let acme = app.webhook_with("acme", 200, "").await;
    let paused = app.webhook_with("globex", 200, "").await;
    app.call("pause_webhook", paused.id).await;
    let application = app.connect(Role::App).await;
    let now = async || {
        app.one::<String>("select clock_timestamp()::text", &[])
            .await
    };
    let guide = page("guides/operations.md");
    let section = guide
        .split("\n## ")
        .find(|part| part.starts_with("An incident"))
        .unwrap();
    let steps = Vec::from_iter(
        section
            .split("```sql\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap()),
    );
    let [hold, who, cancel, correct, send, replay, discard] = steps[..] else {
        panic!("the guide has another step to test");
    };

    emit(&application, "invoice.paid", 1, 10).await;
    let backup = now().await;
    emit(&application, "invoice.paid", 2, 20).await;
    let deploy = now().await;
    emit(&application, "invoice.paid", 3, 3000).await;
    emit(&application, "invoice.sent", 4, 40).await;
    app.drain().await;
    app.run(hold).await;
    emit(&application, "invoice.paid", 5, 5000).await;
    let rollback = now().await;
    emit(&application, "invoice.paid", 6, 60).await;
    let filled = |sql: &str| {
        let sql = sql
            .replace("2026-10-12 13:00Z", &backup)
            .replace("2026-10-12 14:00Z", &deploy);
        sql.replace("2026-10-12 14:20Z", &rollback)
            .replace("<webhook id>", &acme.id.to_string())
    };
    let who_got_what = async || {
        let rows = application.rows(&filled(who), &[]).await;
        let line = |row: &tokio_postgres::Row| {
            let counts = ["deliveries", "tried", "arrived"].map(|name| row.get::<_, i64>(name));
            format!("{} {counts:?}", row.get::<_, &str>("account"))
        };
        Vec::from_iter(rows.iter().map(line))
    };

    assert_eq!(who_got_what().await, ["acme [2, 1, 1]"]);
    let cancel = filled(cancel);
    let (count, cancel) = cancel.split_once('\n').unwrap();
    for (call, expected) in [(count, 3), (cancel, 3), (cancel, 0)] {
        assert_eq!(application.one::<i64>(call, &[]).await, expected);
    }
    for _ in 0..2 {
        application.run(&filled(correct)).await;
    }
    app.run(send).await;
    app.drain().await;
    assert_eq!(received(&acme, 4), json!([[3, 30.0], [5, 50.0], [6, 60.0]]));

    application.run(&filled(replay)).await;
    application
        .row(
            "select hookpost.resume_webhook($1, recover => true)",
            &[&paused.id],
        )
        .await;
    app.drain().await;
    let right = |first: i32| Value::from_iter((first..=6).map(|n| json!([n, f64::from(n) * 10.0])));
    assert_eq!(received(&acme, 7), right(2));
    assert_eq!(received(&paused, 0), right(1));
    for body in paused.requests().iter().map(|request| request.json()) {
        assert_eq!(
            [&body["version"], &body["resourceUrl"]],
            ["7", "https://example.com/1"]
        );
    }
    assert_eq!(who_got_what().await, ["acme [2, 1, 1]", "globex [2, 0, 0]"]);

    assert_eq!(application.one::<i64>(&filled(discard), &[]).await, 4);
}
