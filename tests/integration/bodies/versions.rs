//! `other_versions`, and a webhook's `version`.

use serde_json::{Value, json};

use crate::support::{ACCOUNT, App, Webhook, assert_contains, by_hand, warnings_of};

const EMIT: &str = r#"select hookpost.emit('acme', 'a', '{"total": 5}', other_versions => '{"2": {"cents": 500}}')"#;

async fn versions_and_data(webhook: &Webhook) -> Vec<Value> {
    let bodies = webhook.deliveries().await.into_iter();
    let bodies = bodies.map(|delivery| serde_json::from_str::<Value>(&delivery.body).unwrap());
    bodies
        .map(|body| json!([body["version"], body["data"]]))
        .collect()
}

#[tokio::test]
async fn a_webhook_gets_its_version_where_the_event_has_it_and_else_the_events_own() {
    let app = App::start().await;
    let mut webhooks = Vec::new();
    for arguments in ["", "version => '1'", "version => '3'", "version => ' 2 '"] {
        webhooks.push(app.webhook_with(ACCOUNT, 200, arguments).await);
    }

    app.run(EMIT).await;

    let mut got = Vec::new();
    for webhook in &webhooks {
        let body = webhook.first_request().await.json();
        got.push(json!([body["version"], body["data"]]));
    }
    let own = json!(["1", {"total": 5}]);
    assert_eq!(json!(got), json!([own, own, own, ["2", {"cents": 500}]]));
}

#[tokio::test]
async fn the_choice_is_made_at_emit_also_for_what_a_pause_skips() {
    let (app, webhook, worker) = by_hand().await;
    app.run(EMIT).await;
    worker.answer_all(200).await;
    app.update_webhook(webhook.id, json!({"version": 2})).await;
    app.call("pause_webhook", webhook.id).await;
    app.run(EMIT).await;

    app.update_webhook(webhook.id, json!({"version": null}))
        .await;
    app.call("resume_webhook", webhook.id).await;
    app.row("select hookpost.recover($1)", &[&webhook.id]).await;

    assert_contains(
        &worker.answer_all(200).await[0].body,
        r#""data":{"cents":500}"#,
    );
    let expected = [json!(["1", {"total": 5}]), json!(["2", {"cents": 500}])];
    assert_eq!(versions_and_data(&webhook).await, expected);
}

#[tokio::test]
async fn the_filter_and_catch_up_see_the_webhooks_version() {
    let app = App::without_worker().await;
    let fitting = app
        .webhook_with(
            ACCOUNT,
            200,
            r#"version => '2', filter => '{"cents": 500}'"#,
        )
        .await;
    let outdated = app
        .webhook_with(ACCOUNT, 200, r#"version => '2', filter => '{"total": 5}'"#)
        .await;

    app.run(EMIT).await;
    app.manual_worker().await.take_in().await;

    assert_eq!(versions_and_data(&fitting).await.len(), 1);
    assert_eq!(versions_and_data(&outdated).await.len(), 0);
    let sql = "select c::text from hookpost.catch_up($1) c";
    assert_contains(
        &app.all::<String>(sql, &[&fitting.id]).await.concat(),
        "cents",
    );
    assert!(
        !app.all::<String>(sql, &[&outdated.id])
            .await
            .concat()
            .contains("occurredAt")
    );
}

#[tokio::test]
async fn versions_are_held_to_the_limit_together_and_to_the_declarations() {
    let (app, _, _) = by_hand().await;
    app.run(
        "select hookpost.declare_event_type('a'), hookpost.declare_event_type('a', version => '2')",
    )
    .await;
    app.set("strict_event_types = true").await;
    let sql =
        "select hookpost.emit('acme', 'a', to_jsonb(repeat('x', 600000)), other_versions => $1)";

    for (versions, cause) in [
        (json!({"2": "x".repeat(600_000)}), "over the limit of 1 MiB"),
        (json!({"3": {}}), "not a declared version"),
        (json!({"1": {}}), "the event's own version"),
        (json!([1]), "must be a JSON object"),
    ] {
        assert_contains(app.refusal(sql, &[&versions]).await.message(), cause);
    }
    app.row(sql, &[&json!({"2": "x".repeat(400_000)})]).await;
    assert_eq!(app.count("hookpost.events").await, 1);
}

#[tokio::test]
async fn another_spelling_of_a_declared_version_is_refused_and_an_unknown_one_warned_of() {
    let (app, webhook, _) = by_hand().await;
    app.set(r#"webhook_defaults = '{"version": "v2"}'"#).await;
    app.run("select hookpost.declare_event_type('a', version => '2')")
        .await;
    let change = "select hookpost.update_webhook($1, jsonb_build_object('version', $2::text))";

    for typed in ["V2", "2.0", "version 2", "02"] {
        let refusal = app.refusal(change, &[&webhook.id, &typed]).await;
        assert_contains(refusal.message(), r#"is not declared, but "2" is"#);
    }
    let warnings = warnings_of(&app, change, &[&webhook.id, &"20"]).await;
    assert_contains(warnings[0].message(), "The declared ones are 2");
    assert!(
        warnings_of(&app, change, &[&webhook.id, &"2"])
            .await
            .is_empty()
    );
    // A default from before the declaration stops no webhook from being made.
    app.webhook_answering(200).await;
    app.set("webhook_defaults = null").await;
    let refusal = app.refusal(change, &[&webhook.id, &"v2"]).await;
    assert_contains(refusal.message(), r#""v2" is not declared, but "2" is"#);
}
