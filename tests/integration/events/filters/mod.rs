//! Webhooks that ask only for events whose data matches a filter.

mod model;
mod saving;

use serde_json::json;

use crate::support::{ACCOUNT, App, Webhook};

const FILTER: &str = r#"filter => '{"project": {"id": 7}, "note": null}'"#;

/// Emits events with `n` from 0, of which the filter matches 0 and 1.
async fn emit_samples(app: &App) {
    for data in [
        json!({"n": 0, "project": {"id": 7, "name": "x"}, "note": null}),
        json!({"n": 1, "project": {"id": 7.0}, "note": null}),
        json!({"n": 2, "project": {"id": "7"}, "note": null}),
        json!({"n": 3, "project": {"id": 7}}),
        json!({"n": 4, "project": [{"id": 7}], "note": null}),
    ] {
        app.emit_in(ACCOUNT, "a.made", data).await;
    }
}

async fn received(app: &App, webhook: &Webhook) -> Vec<i64> {
    app.drain().await;
    let mut numbers: Vec<_> = webhook
        .requests()
        .iter()
        .map(|request| request.json()["data"]["n"].as_i64().unwrap())
        .collect();
    numbers.sort_unstable();
    numbers
}

#[tokio::test]
async fn only_events_that_contain_the_filter_are_sent_or_caught_up_on() {
    let app = App::start().await;
    let filtered = app.webhook_with(ACCOUNT, 200, FILTER).await;
    let other_type = app
        .webhook_with(ACCOUNT, 200, &format!("{FILTER}, events => '{{b.*}}'"))
        .await;
    let plain = app.webhook_answering(200).await;

    emit_samples(&app).await;

    assert_eq!(received(&app, &filtered).await, [0, 1]);
    assert_eq!(other_type.deliveries().await.len(), 0);
    assert_eq!(received(&app, &plain).await, [0, 1, 2, 3, 4]);
    let page =
        "select body::jsonb #>> '{data, n}' from unnest((hookpost.catch_up($1)).events) body";
    assert_eq!(app.all::<String>(page, &[&filtered.id]).await, ["0", "1"]);

    app.row(
        r#"select hookpost.update_webhook($1, '{"filter": null}')"#,
        &[&filtered.id],
    )
    .await;
    app.emit_in(ACCOUNT, "a.made", json!({"n": 5})).await;
    assert_eq!(received(&app, &filtered).await, [0, 1, 5]);
}

#[tokio::test]
async fn recover_obeys_the_filter_as_it_is_now() {
    let app = App::start().await;
    let filtered = app.webhook_with(ACCOUNT, 200, FILTER).await;
    let narrowed = app.webhook_answering(200).await;
    app.run("select hookpost.pause_webhook(id) from hookpost.webhooks")
        .await;
    emit_samples(&app).await;
    app.row(
        r#"select hookpost.update_webhook($1, '{"filter": {"n": 3}}')"#,
        &[&narrowed.id],
    )
    .await;

    app.run(
        "select hookpost.resume_webhook(id) from hookpost.webhooks;
         select hookpost.recover(id, '-infinity') from hookpost.webhooks",
    )
    .await;

    assert_eq!(received(&app, &filtered).await, [0, 1]);
    assert_eq!(received(&app, &narrowed).await, [3]);
}

#[tokio::test]
async fn operators_hold_in_recover_replay_catch_up_and_explain() {
    let app = App::start().await;
    let [recovered, replayed] = [
        app.webhook_answering(200).await,
        app.webhook_with(ACCOUNT, 200, r#"filter => '{"n": {"$gt": 9}}'"#)
            .await,
    ];
    app.row("select hookpost.pause_webhook($1)", &[&recovered.id])
        .await;
    emit_samples(&app).await;
    for webhook in [&recovered, &replayed] {
        app.update_webhook(webhook.id, json!({"filter": {"n": {"$in": [1, 3]}}}))
            .await;
    }

    let explained = "select distinct x.detail
        from hookpost.events e, hookpost.explain_event(e.account, e.id) x where x.webhook_id = $1";
    assert_eq!(
        app.all::<String>(explained, &[&replayed.id]).await,
        [r#"The data does not match the filter {"n": {"$gt": 9}}."#]
    );
    app.row(
        "select hookpost.resume_webhook($1, recover => true), hookpost.replay($2, '-infinity')",
        &[&recovered.id, &replayed.id],
    )
    .await;

    assert_eq!(received(&app, &recovered).await, [1, 3]);
    assert_eq!(received(&app, &replayed).await, [1, 3]);
    let page =
        "select body::jsonb #>> '{data, n}' from unnest((hookpost.catch_up($1)).events) body";
    assert_eq!(app.all::<String>(page, &[&recovered.id]).await, ["1", "3"]);
}

/// Whether `emit` makes a delivery of this data for a webhook with this filter.
async fn passes(app: &App, filter: &str, data: &str) -> bool {
    let put = "select id from hookpost.put_webhook('acme', 'k',
        jsonb_build_object('url', 'https://example.com/', 'filter', $1::text::jsonb))";
    app.row(put, &[&filter]).await;
    let before = app.count("hookpost.deliveries").await;
    app.row(
        "select hookpost.emit('acme', 'a', $1::text::jsonb)",
        &[&data],
    )
    .await;
    app.count("hookpost.deliveries").await > before
}

#[tokio::test]
async fn each_operator_matches_as_the_guide_says() {
    let app = App::without_worker().await;
    let values = [
        "",
        "null",
        "1",
        "2.0",
        r#""2""#,
        r#""ab""#,
        r#"[2, "x"]"#,
        r#"{"b": 2}"#,
    ];

    for (condition, expected) in [
        ("null", ".x......"),
        ("{}", ".......x"),
        (r#"{"$eq": 2}"#, "...x...."),
        (r#"{"$eq": null}"#, "xx......"),
        (r#"{"$ne": 2}"#, "xxx.xxxx"),
        (r#"{"$ne": null}"#, "..xxxxxx"),
        (r#"{"$gt": 1}"#, "...x...."),
        (r#"{"$gte": 1, "$lt": 2}"#, "..x....."),
        (r#"{"$lte": "B"}"#, "....x..."),
        (r#"{"$in": [1, "2"]}"#, "..x.x..."),
        (r#"{"$nin": [1, "2"]}"#, "xx.x.xxx"),
        (r#"{"$startsWith": "a"}"#, ".....x.."),
        (r#"{"$exists": true}"#, ".xxxxxxx"),
        (r#"{"$exists": false}"#, "x......."),
        (r#"{"$contains": 2}"#, "......x."),
        (r#"{"$or": [1, {"b": 2}]}"#, "..x....x"),
        (r#"{"$not": {"$gt": 1}}"#, "xxx.xxxx"),
        (r#"{"b": {"$ne": 2}}"#, "xxxxxxx."),
    ] {
        let filter = format!(r#"{{"a": {condition}}}"#);
        let mut found = String::new();
        for value in values {
            let data = match value {
                "" => "{}".to_owned(),
                _ => format!(r#"{{"a": {value}}}"#),
            };
            found.push(if passes(&app, &filter, &data).await {
                'x'
            } else {
                '.'
            });
        }
        assert_eq!(found, expected, "{condition}");
    }
}

#[tokio::test]
async fn the_largest_filters_and_data_raise_no_error_in_emit() {
    let app = App::without_worker().await;
    let nested = |key: &str, depth, inner: &str| {
        format!(r#"{{"{key}":"#).repeat(depth) + inner + &"}".repeat(depth)
    };
    let ones = |count| "1,".repeat(count);

    for (filter, data) in [
        (nested("", 202, r#"{"$ne":1}"#), nested("", 900, "1")),
        (nested("$not", 112, r#"{"a":1}"#), r#"{"a":1}"#.into()),
        (
            format!(r#"{{"a":{{"$in":[{}2]}}}}"#, ones(500)),
            r#"{"a":2}"#.into(),
        ),
        (
            r#"{"a":{"$contains":2}}"#.into(),
            format!(r#"{{"a":[{}[3],{{}},"2",null,2]}}"#, ones(20_000)),
        ),
        (
            r#"{"a":{"$gt":1e900},"b":{"$gt":0,"$lt":1e-40}}"#.into(),
            r#"{"a":1e100000,"b":1e-16000}"#.into(),
        ),
        (
            r#"{"a":{"$gt":9007199254740992}}"#.into(),
            r#"{"a":9007199254740993}"#.into(),
        ),
    ] {
        assert!(passes(&app, &filter, &data).await, "{filter}");
    }
}
