//! What a receiver that was written for Svix expects, beyond the signature.

use serde_json::json;

use crate::support::{ACCOUNT, Answer, App, MailServer, assert_contains, by_hand};

const SVIX: &str = "signing => 'svix'";

#[tokio::test]
async fn the_answers_header_ends_the_delivery_or_the_webhook_under_svix_signing_alone() {
    let app = App::start().await;

    for (n, (signing, status, instruction, delivery, pause)) in [
        (SVIX, 500, "abort-message", "failed", None),
        (SVIX, 200, "abort-message", "succeeded", None),
        (SVIX, 400, "Disable", "failed", Some("gone")),
        (SVIX, 200, "disable", "succeeded", Some("gone")),
        (SVIX, 500, "later", "pending", None),
        (
            "signing => 'standard'",
            500,
            "abort-message",
            "pending",
            None,
        ),
        ("", 200, "disable", "succeeded", None),
    ]
    .into_iter()
    .enumerate()
    {
        let answer = Answer::status(status).header("webhook-delivery", instruction);
        let webhook = app.webhook_with(&n.to_string(), answer, signing).await;
        let event = app.emit_in(&n.to_string(), "a", json!({})).await;

        let ended = app
            .wait_for_attempt(app.delivery_of(&event).await.id, 1)
            .await;

        assert_eq!(
            (
                ended.status.as_str(),
                webhook.pause_reason().await.as_deref()
            ),
            (delivery, pause),
            "{n}"
        );
        let is_bare = webhook.requests()[0].header("content-type") == "application/json";
        assert_eq!(is_bare, signing == SVIX, "{n}");
    }
}

#[tokio::test]
async fn the_mail_of_that_pause_names_the_header() {
    let (app, smtp) = tokio::join!(App::without_worker(), MailServer::start());
    app.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
        .await;
    app.webhook_with(
        ACCOUNT,
        Answer::status(200).header("webhook-delivery", "disable"),
        SVIX,
    )
    .await;
    let _worker = app.start_mailing_worker(&smtp).await;

    app.emit("a").await;

    let text = &smtp.wait_for_mails(1).await[0].text;
    assert_contains(text, "webhook-delivery: disable");
    assert!(
        !text.contains("410") && !text.contains("failures"),
        "{text}"
    );
}

#[tokio::test]
async fn a_custom_header_of_svixs_is_refused_in_either_order() {
    let (app, webhook, _) = by_hand().await;
    let (header, signing) = (
        json!({"headers": {"Svix-Id": "1"}}),
        json!({"signing": "svix"}),
    );

    for (first, second) in [(&header, &signing), (&signing, &header)] {
        app.update_webhook(webhook.id, json!({"headers": null, "signing": null}))
            .await;
        app.update_webhook(webhook.id, first.clone()).await;

        let refusal = app
            .refusal(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, second],
            )
            .await;

        assert_contains(refusal.message(), r#""Svix-Id" is reserved"#);
    }
}
