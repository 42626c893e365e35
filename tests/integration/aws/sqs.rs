//! Messages in SQS, as AWS's own client reads them.

use std::collections::HashMap;

use hookpost_verifier::Verifier;
use serde_json::{Value, json};

use super::moto::{Moto, text};
use super::steps::{long_string, with};
use crate::support::App;

const SEND: &[&str] = &["sqs:SendMessage"];

fn attributes(message: &Value) -> HashMap<String, String> {
    let attributes = message["MessageAttributes"].as_object().unwrap().iter();
    attributes
        .map(|(name, value)| (name.clone(), text(&value["StringValue"])))
        .collect()
}

/// Verifies it as a consumer does, and returns its body.
#[track_caller]
fn verified(message: &Value, secret: &str) -> Value {
    let sent_ms: u64 = text(&message["Attributes"]["SentTimestamp"])
        .parse()
        .unwrap();
    let body = text(&message["Body"]);
    let verifier = Verifier::new(&[secret]).unwrap();
    verifier
        .verify(body.as_bytes(), &attributes(message), sent_ms / 1000)
        .unwrap();
    serde_json::from_str(&body).unwrap()
}

#[tokio::test]
async fn a_message_is_the_body_and_verifies_by_its_attributes_under_every_signing() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, user) = (moto.queue("").await, moto.user(SEND).await);
    let arguments = r#"headers => '{"X-Team": "two  spaces"}'"#;
    let (webhook, secret) = app.aws_webhook(&queue, &user.at("sqs"), arguments).await;
    let trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let emit = r#"select hookpost.emit('acme', 'invoice.paid', '{"a": "ü \" \\ \n 😀"}', traceparent => $1)"#;

    for (signing, count) in [("hmac", 6), ("standard", 9), ("svix", 9), ("ed25519", 9)] {
        app.update_webhook(webhook, json!({"signing": signing}))
            .await;
        let delivery = app
            .delivery_of(&app.one::<String>(emit, &[&trace]).await)
            .await;
        app.assert_arrives_at_once(delivery.id).await;

        let [message] = &moto.messages(&queue).await[..] else {
            panic!("not one message")
        };
        assert_eq!(message["Body"], delivery.body);
        verified(message, &secret);
        if signing == "ed25519" {
            verified(message, &app.public_key(webhook).await);
        }
        let attributes = attributes(message);
        assert_eq!(attributes.len(), count, "{attributes:?}");
        assert_eq!(attributes["x-beepclock-delivery"], delivery.id.to_string());
        assert_eq!(attributes["x-beepclock-event"], "invoice.paid");
        assert_eq!(attributes["traceparent"], trace);
    }
}

#[tokio::test]
async fn a_batch_has_ten_messages_that_are_each_signed_as_their_own_delivery() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, user) = (moto.queue("").await, moto.user(SEND).await);
    let arguments = "batch_size => 50, signing => 'standard'";
    let (webhook, secret) = app.aws_webhook(&queue, &user.at("sqs"), arguments).await;

    app.emit_many("acme", "a", 25).await;
    app.drain().await;
    app.test_of(webhook).await.assert_passed();

    let mut numbers = Vec::new();
    for message in moto.messages(&queue).await {
        let (body, attributes) = (verified(&message, &secret), attributes(&message));
        assert_eq!(body["id"], attributes["webhook-id"]);
        assert_eq!(body["event"], attributes["x-beepclock-event"]);
        numbers.push(body["data"]["n"].as_i64().unwrap_or(0));
    }
    numbers.sort();
    assert_eq!(numbers, Vec::from_iter(0..=25));
    let sizes = "select count(*) from hookpost.attempts group by batch_id order by 1";
    assert_eq!(app.all::<i64>(sizes, &[]).await, [5, 10, 10]);
}

#[tokio::test]
async fn a_fifo_queue_has_a_group_for_each_ordering_key_and_swallows_no_resend() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, user) = (moto.queue(".fifo").await, moto.user(SEND).await);
    let (_, secret) = app
        .aws_webhook(&queue, &user.at("sqs"), "ordered => true, batch_size => 10")
        .await;
    let emit = "select hookpost.emit('acme', 'a', to_jsonb(n), 'event-' || n,
                  ordering_key => (array[null, 'Müller & Söhne', repeat('k', 255)])[n % 3 + 1])
                from generate_series(0, 8) n";

    app.rows(emit, &[]).await;
    app.drain().await;
    let first = app.delivery_of("event-0").await.id;
    app.row("select hookpost.resend($1)", &[&first]).await;
    app.drain().await;

    let mut groups: HashMap<String, Vec<i64>> = HashMap::new();
    for message in moto.messages(&queue).await {
        let group = groups
            .entry(text(&message["Attributes"]["MessageGroupId"]))
            .or_default();
        group.push(verified(&message, &secret)["data"].as_i64().unwrap());
    }
    let no_key = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    assert_eq!(groups[no_key], [0, 3, 6, 0]);
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort();
    assert_eq!(groups[1..], [[1, 4, 7], [2, 5, 8]]);
}

#[tokio::test]
async fn characters_that_sqs_refuses_arrive_escaped() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, user) = (moto.queue("").await, moto.user(SEND).await);
    let (_, secret) = app.aws_webhook(&queue, &user.at("sqs"), "").await;
    let data = json!("\u{FFFE} \\\u{FFFF} \u{1} \u{FFFD}");

    app.emit_in("acme", "a", data.clone()).await;
    app.drain().await;

    let message = moto.messages(&queue).await.remove(0);
    assert!(!text(&message["Body"]).contains(['\u{FFFE}', '\u{FFFF}', '\u{1}']));
    assert_eq!(verified(&message, &secret)["data"], data);
}

#[tokio::test]
async fn a_body_over_the_limit_fails_at_once_and_those_that_only_overfill_a_request_wait() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, user) = (moto.queue("").await, moto.user(SEND).await);
    app.aws_webhook(
        &queue,
        &user.at("sqs"),
        "batch_size => 10, signing => 'ed25519'",
    )
    .await;
    // The first is under 1 MiB until its attributes count, and so are the other two together.
    let (too_large, half) = (long_string((1 << 20) - 400), long_string((1 << 19) - 550));

    let deliveries = app
        .emit_together(&[("a", &too_large), ("a", &half), ("a", &half)])
        .await;

    assert!(app.delivery(deliveries[0]).await.body.len() < 1 << 20);
    app.assert_refused(deliveries[0], "SQS: the body is too large")
        .await;
    for &delivery in &deliveries[1..] {
        app.assert_arrives_at_once(delivery).await;
    }
    assert_eq!(moto.messages(&queue).await.len(), 2);
    assert_eq!(
        app.one::<i64>(
            "select count(distinct batch_id) from hookpost.attempts",
            &[]
        )
        .await,
        3
    );
}

#[tokio::test]
async fn a_wrong_key_a_missing_right_and_a_missing_queue_are_named() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let (queue, good) = (moto.queue("").await, moto.user(SEND).await.at("sqs"));
    let reader = moto.user(&["sqs:ReceiveMessage"]).await;

    for (url, aws, status, error) in [
        (
            &queue,
            with(good.clone(), "secret_access_key", "wrong"),
            403,
            "the secret access key or the region is wrong (SignatureDoesNotMatch)",
        ),
        (
            &queue,
            with(good.clone(), "access_key_id", "AKIA0000000000000000"),
            403,
            "the access key is unknown or inactive (InvalidClientTokenId)",
        ),
        (
            &queue,
            reader.at("sqs"),
            403,
            "access is denied. Allow sqs:SendMessage on the queue (AccessDenied)",
        ),
        (
            &format!("{queue}-2"),
            good,
            400,
            "the queue does not exist (QueueDoesNotExist)",
        ),
    ] {
        let (webhook, _) = app.aws_webhook(url, &aws, "").await;

        let attempt = app
            .assert_fails(webhook, Some(status), &format!("SQS: {error}"))
            .await;

        assert_ne!(attempt.response.unwrap(), "");
    }
    assert_eq!(moto.messages(&queue).await.len(), 0);
}
