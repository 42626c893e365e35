//! What `batch_size` and `batch_wait` may be.

use serde_json::json;

use crate::support::{assert_contains, by_hand};

const UPDATE: &str = "select hookpost.update_webhook($1, $2)";

#[tokio::test]
async fn a_wait_is_seconds_or_an_interval() {
    let (app, webhook, _) = by_hand().await;
    let shown = "select batch_size || ' ' || batch_wait from hookpost.webhooks";
    assert_eq!(app.one::<String>(shown, &[]).await, "1 00:00:00");

    for (wait, expected) in [
        (json!(2.5), "00:00:02.5"),
        (json!(" 90 "), "00:01:30"),
        (json!("500ms"), "00:00:00.5"),
        (json!("PT1M"), "00:01:00"),
        (json!("5m"), "00:05:00"),
        (json!(null), "00:00:00"),
    ] {
        app.update_webhook(
            webhook.id,
            json!({"batch_size": " 500 ", "batch_wait": wait}),
        )
        .await;
        assert_eq!(
            app.one::<String>(shown, &[]).await,
            format!("500 {expected}")
        );
    }
}

#[tokio::test]
async fn what_cannot_work_is_refused_with_its_cause() {
    let (app, webhook, _) = by_hand().await;
    app.update_webhook(webhook.id, json!({"batch_size": 2}))
        .await;
    let slack: serde_json::Value = app
        .one(
            "select template from hookpost.templates where name = 'slack'",
            &[],
        )
        .await;

    for (changes, cause) in [
        (
            json!({"batch_size": 0}),
            "batch_size: \"0\" is not a whole number from 1 to 500",
        ),
        (json!({"batch_size": 501}), "from 1 to 500"),
        (json!({"batch_size": 2.5}), "from 1 to 500"),
        (
            json!({"batch_wait": 301}),
            "batch_wait: must be from zero to 5 minutes",
        ),
        (json!({"batch_wait": "-1 second"}), "from zero to 5 minutes"),
        (
            json!({"batch_wait": "soon"}),
            "batch_wait: \"soon\" is not a duration",
        ),
        (json!({"batch_wait": [5]}), "is not a duration"),
        (json!({"batch_wait": "2,5"}), "is not a duration"),
        (
            json!({"template": "{{data}}"}),
            "template: must have {{id}}",
        ),
        (
            json!({"template": {"id": "{{data.id}}"}}),
            "must have {{id}}",
        ),
        (
            json!({"template": {"id": "{{id | max 8}}"}}),
            "must have {{id}}",
        ),
        (
            json!({"template": slack}),
            "batch_size: must be 1 for a chat",
        ),
    ] {
        assert_contains(&app.refused(UPDATE, &[&webhook.id, &changes]).await, cause);
    }
}
