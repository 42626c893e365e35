//! Events in EventBridge, as a rule of the bus passes them on to a queue.

use serde_json::Value;

use super::moto::{AWS_ACCOUNT, Moto, REGION, text};
use super::steps::{long_string, with};
use crate::support::App;

const RIGHTS: &[&str] = &["events:PutEvents", "events:DescribeEventBus"];

async fn events(moto: &Moto, queue: &str) -> Vec<Value> {
    let messages = moto.messages(queue).await.into_iter();
    messages
        .map(|message| serde_json::from_str(&text(&message["Body"])).unwrap())
        .collect()
}

#[tokio::test]
async fn an_event_has_the_brand_the_type_and_the_body() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    app.set("brand = 'Acme-Books'").await;
    let ((bus, queue), user) = (moto.bus("Acme-Books").await, moto.user(RIGHTS).await);
    let arn = format!("arn:aws:events:{REGION}:{AWS_ACCOUNT}:event-bus/{bus}");
    let (webhook, _) = app
        .aws_webhook(
            &moto.url,
            &with(user.at("eventbridge"), "event_bus", arn),
            "",
        )
        .await;

    let delivery = app.emit_and_settle("invoice.paid").await;
    app.test_of(webhook).await.assert_passed();

    assert_eq!(delivery.state(), ("succeeded", 1));
    let [event, test] = &events(moto, &queue).await[..] else {
        panic!("not two events")
    };
    assert_eq!(
        [&event["source"], &event["detail-type"]],
        ["Acme-Books", "invoice.paid"]
    );
    assert_eq!(
        event["detail"],
        serde_json::from_str::<Value>(&delivery.body).unwrap()
    );
    assert_eq!(test["detail-type"], "webhook.test");
}

#[tokio::test]
async fn an_entry_that_the_bus_cannot_take_fails_at_once_and_alone() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let ((bus, queue), user) = (moto.bus("BeepClock").await, moto.user(RIGHTS).await);
    app.aws_webhook(
        &moto.url,
        &with(user.at("eventbridge"), "event_bus", bus),
        "batch_size => 10",
    )
    .await;
    let (longest, too_long) = ("t".repeat(128), "t".repeat(129));

    let deliveries = app
        .emit_together(&[
            ("a", "9223372036854775808"),
            ("a", "9223372036854775807"),
            (&too_long, "1"),
            (&longest, "2"),
            ("a", &long_string((1 << 20) - 10)),
        ])
        .await;

    app.assert_refused(
        deliveries[0],
        "EventBridge: the body has an integer that does not fit 64 bits",
    )
    .await;
    app.assert_refused(
        deliveries[2],
        "EventBridge: the event's type is over 128 characters",
    )
    .await;
    app.assert_refused(deliveries[4], "EventBridge: the body is too large")
        .await;
    app.assert_arrives_at_once(deliveries[1]).await;
    app.assert_arrives_at_once(deliveries[3]).await;
    let data = Vec::from_iter(
        events(moto, &queue)
            .await
            .iter()
            .map(|event| event["detail"]["data"].as_i64().unwrap()),
    );
    assert_eq!(data, [i64::MAX, 2]);
}

#[tokio::test]
async fn a_body_that_is_no_object_is_not_sent() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let user = moto.user(RIGHTS).await;
    app.aws_webhook(
        &moto.url,
        &user.at("eventbridge"),
        r#"template => '"{{data}}"'"#,
    )
    .await;

    let deliveries = app
        .emit_together(&[("a", "[1]"), ("a", r#"{"n": 1}"#)])
        .await;

    app.assert_refused(deliveries[0], "EventBridge: the body is not a JSON object")
        .await;
    app.assert_arrives_at_once(deliveries[1]).await;
}

#[tokio::test]
async fn only_a_test_needs_the_right_to_look_for_the_bus() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let user = moto.user(&["events:PutEvents"]).await;
    let (webhook, _) = app
        .aws_webhook(&moto.url, &user.at("eventbridge"), "")
        .await;

    let tested = app.test_of(webhook).await;

    let error = "EventBridge: access is denied. Allow events:DescribeEventBus on the event bus (AccessDenied)";
    assert_eq!(tested.error.unwrap(), error);
    app.assert_arrives_at_once(app.emit_one().await).await;
}

#[tokio::test]
async fn a_missing_bus_and_a_wrong_secret_are_named() {
    let (app, moto) = tokio::join!(App::start(), Moto::shared());
    let good = moto.user(RIGHTS).await.at("eventbridge");
    let (missing, _) = app
        .aws_webhook(
            &moto.url,
            &with(good.clone(), "event_bus", "missing"),
            "events => '{none}'",
        )
        .await;
    let (wrong, _) = app
        .aws_webhook(&moto.url, &with(good, "secret_access_key", "wrong"), "")
        .await;

    let tested = app.test_of(missing).await;

    assert_eq!(
        tested.error.unwrap(),
        "EventBridge: the event bus does not exist (ResourceNotFound)"
    );
    let error = "EventBridge: the secret access key or the region is wrong (SignatureDoesNotMatch)";
    app.assert_fails(wrong, Some(403), error).await;
}
