//! Secrets that are too short.

use serde_json::json;

use crate::support::{App, Database, warnings_of};

const CREATE: &str = "select hookpost.create_webhook('acme', 'https://example.com/', secret => $1)";

#[tokio::test]
async fn an_empty_key_is_refused_and_one_under_16_bytes_raises_a_warning() {
    let db = Database::migrated().await;

    for secret in ["whsec_", " whsec_\r\n", "whsec_===="] {
        let refusal = db.refusal(CREATE, &[&secret]).await;
        assert_eq!(
            (refusal.code().code(), refusal.message()),
            ("22023", "secret: has an empty key after whsec_")
        );
    }
    for (secret, count) in [
        (Some("w"), 1),
        (Some("whsec_YQ=="), 1),
        (Some("whsec_YQ"), 1),
        (Some("whsec_not base64!"), 1),
        (Some("fifteen bytes.."), 1),
        (Some("sixteen bytes..."), 0),
        (Some("whsec_MTIzNDU2Nzg5MDEyMzQ1"), 1),
        (Some("whsec_MTIzNDU2Nzg5MDEyMzQ1Ng=="), 0),
        (None, 0),
    ] {
        let warnings = warnings_of(&db, CREATE, &[&secret]).await;
        assert_eq!(warnings.len(), count, "{secret:?}");
        for warning in warnings {
            assert_eq!(warning.column(), Some("secret"));
            assert!(warning.message().contains("shorter than 16 bytes"));
        }
    }
    assert_eq!(db.count("hookpost.webhooks").await, 9);
}

#[tokio::test]
async fn a_stored_empty_key_still_signs_and_blocks_no_change() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    app.run(r#"update hookpost_private.webhooks set secret = '"whsec_"'"#)
        .await;
    let update = "select hookpost.update_webhook($1, $2)";

    for changes in [
        json!({"rate_limit": 5}),
        json!({"rate_limit": 6, "secret": "whsec_"}),
    ] {
        assert_eq!(
            warnings_of(&app, update, &[&webhook.id, &changes]).await,
            []
        );
    }
    app.emit("a.made").await;

    let request = webhook.first_request().await;
    assert!(request.header("X-BeepClock-Signature").contains(",v1="));
    assert_eq!(app.count("hookpost.webhooks where rate_limit = 6").await, 1);
}
