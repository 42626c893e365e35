//! What a webhook's `aws` and `url` may hold. No worker runs here, so nothing is sent to these hosts.

use serde_json::{Value, json};

use super::steps::{SECRET, any_key, with};
use crate::support::{Database, assert_contains};

const CREATE: &str = "select id from hookpost.create_webhook('acme', $1, aws => $2)";
const QUEUE: &str = "https://sqs.eu-west-1.amazonaws.com/123456789012/orders";
const ROLE: &str = "arn:aws:iam::123456789012:role/webhooks";

/// The message and the hint.
async fn refusal(db: &Database, url: &str, aws: &Value) -> String {
    let refusal = db.refusal(CREATE, &[&url, &aws]).await;
    assert_eq!(refusal.code().code(), "22023");
    assert!(!format!("{refusal:?}").contains(SECRET));
    format!(
        "{} {}",
        refusal.message(),
        refusal.hint().unwrap_or_default()
    )
}

#[tokio::test]
async fn pasted_values_are_cleaned_and_no_view_shows_the_secret() {
    let db = Database::migrated().await;
    let pasted = json!({
        "service": " EventBridge", "region": "EU-West-1\r\n", "role_arn": "", "event_bus": null,
        "access_key_id": "\u{feff}AKIAQ7ZX3MW9PL2RV5TN\u{a0}", "secret_access_key": format!(" {SECRET}\n"),
    });

    db.row(
        CREATE,
        &[&"https://events.eu-west-1.amazonaws.com/", &pasted],
    )
    .await;

    let shown = json!({"service": "eventbridge", "region": "eu-west-1", "access_key_id": "AKIAQ7ZX3MW9PL2RV5TN", "event_bus": "default"});
    assert_eq!(
        db.one::<Value>("select aws from hookpost.webhooks", &[])
            .await,
        shown
    );
    assert_eq!(
        db.tables_holding(&format!(r#"""{SECRET}"""#)).await,
        ["hookpost_private.webhooks"]
    );
}

#[tokio::test]
async fn each_form_of_a_services_url_is_taken() {
    let db = Database::migrated().await;
    for (service, url) in [
        (
            "sqs",
            "https://sqs.eu-west-1.amazonaws.com/123456789012/orders_2.fifo",
        ),
        ("sqs", "https://sqs.eu-west-1.api.aws/123456789012/orders"),
        ("sqs", "https://queues.example.com/queue/orders"),
        ("eventbridge", "https://events.eu-west-1.amazonaws.com"),
        ("s3", "https://logs.s3.eu-west-1.amazonaws.com"),
        (
            "s3",
            "https://events.s3.eu-west-1.amazonaws.com/my%20hooks/",
        ),
        ("s3", "https://sqs.us-east-1.s3-eu-west-1.amazonaws.com"),
        ("s3", "https://s3.dualstack.eu-west-1.amazonaws.com/logs"),
        ("s3", "https://logs.s3.us-west-004.example.com"),
    ] {
        db.row(CREATE, &[&url, &any_key(service)]).await;
    }
    assert_eq!(db.count("hookpost.webhooks").await, 9);
}

#[tokio::test]
async fn a_url_that_is_not_the_services_is_refused_with_the_cause() {
    let db = Database::migrated().await;
    for (service, url, cause) in [
        (
            "sqs",
            "https://sqs.eu-west-2.amazonaws.com/123456789012/orders",
            "aws.region: is eu-west-1, but the URL is in eu-west-2",
        ),
        (
            "s3",
            "https://logs.s3.cn-north-1.amazonaws.com.cn",
            "but the URL is in cn-north-1",
        ),
        (
            "s3",
            "https://logs.s3-us-gov-west-1.amazonaws.com",
            "but the URL is in us-gov-west-1",
        ),
        ("s3", QUEUE, "aws.service: is s3, but the URL is one of sqs"),
        (
            "sqs",
            "https://events.eu-west-1.amazonaws.com/a",
            "but the URL is one of eventbridge",
        ),
        (
            "sqs",
            "https://sqs.eu-west-1.amazonaws.com/orders",
            "url: must be a queue's URL",
        ),
        (
            "sqs",
            "https://queues.example.com",
            "url: must be a queue's URL",
        ),
        (
            "sqs",
            "https://eu-west-1.console.aws.amazon.com/sqs/v3/home",
            "url: must be a queue's URL",
        ),
        (
            "eventbridge",
            "https://events.eu-west-1.amazonaws.com/orders",
            "url: must be the region's endpoint alone",
        ),
        (
            "s3",
            "https://s3.eu-west-1.amazonaws.com/",
            "url: must be a bucket's URL",
        ),
        (
            "s3",
            "https://logs.s3.eu-west-1.amazonaws.com/a?X-Amz-Signature=1",
            "and no query",
        ),
        ("s3", "https://s3.example.com/logs/..%2Fother", "no %2F"),
    ] {
        assert_contains(&refusal(&db, url, &any_key(service)).await, cause);
    }
}

#[tokio::test]
async fn an_arn_in_place_of_a_url_is_refused_with_the_url_to_write() {
    let db = Database::migrated().await;
    for (service, url, hint) in [
        (
            "sqs",
            " arn:aws:sqs:eu-west-1:123456789012:orders\n",
            &*format!("Write {QUEUE}."),
        ),
        (
            "sqs",
            "arn:aws-cn:sqs:cn-north-1:123456789012:a.fifo",
            "Write https://sqs.cn-north-1.amazonaws.com.cn/123456789012/a.fifo.",
        ),
        (
            "eventbridge",
            "arn:aws:events:eu-west-1:123456789012:event-bus/orders",
            "Write https://events.eu-west-1.amazonaws.com, and give the ARN as aws.event_bus.",
        ),
        (
            "s3",
            "s3://my.logs/my hooks/",
            "Write https://s3.eu-west-1.amazonaws.com/my.logs/my%20hooks.",
        ),
        (
            "s3",
            "arn:aws:s3:::logs/*",
            "Write https://s3.eu-west-1.amazonaws.com/logs.",
        ),
        (
            "sqs",
            "arn:aws:sns:eu-west-1:123456789012:orders",
            "Only SQS, EventBridge and S3 can be delivered into.",
        ),
    ] {
        let refusal = refusal(&db, url, &any_key(service)).await;

        assert_eq!(
            refusal,
            format!("url: is a name within AWS, and not a URL {hint}")
        );
    }
}

#[tokio::test]
async fn a_bad_field_is_refused_by_its_name() {
    let db = Database::migrated().await;
    let (key, role) = (
        any_key("sqs"),
        json!({"service": "sqs", "region": "eu-west-1", "role_arn": ROLE}),
    );
    for (aws, field, value, cause) in [
        (
            &key,
            "service",
            "sns",
            "aws.service: must be sqs, eventbridge or s3",
        ),
        (
            &key,
            "region",
            "Europe (Ireland)",
            "aws.region: must be a region's code",
        ),
        (&key, "region", " ", "aws.region: is missing"),
        (
            &key,
            "access_key_id",
            SECRET,
            "aws.access_key_id: must be an access key's id",
        ),
        (
            &key,
            "access_key_id",
            "ASIAQ7ZX3MW9PL2RV5TN",
            "aws.access_key_id: is a temporary key",
        ),
        (
            &key,
            "secret_access_key",
            "",
            "aws.secret_access_key: is missing",
        ),
        (
            &key,
            "role_arn",
            ROLE,
            "aws.role_arn: cannot go with an access key",
        ),
        (
            &key,
            "event_bus",
            "orders",
            "aws.event_bus: is only for the service eventbridge",
        ),
        (
            &role,
            "role_arn",
            "arn:aws:iam::123456789012:user/webhooks",
            "aws.role_arn: must be a role's ARN",
        ),
        (
            &role,
            "external_id",
            "mine",
            r#"aws: "external_id" is not one of its fields"#,
        ),
    ] {
        assert_contains(
            &refusal(&db, QUEUE, &with(aws.clone(), field, value)).await,
            cause,
        );
    }
    let far_bus = with(
        any_key("eventbridge"),
        "event_bus",
        "arn:aws:events:us-east-1:123456789012:event-bus/a",
    );
    let refusal = refusal(&db, "https://events.eu-west-1.amazonaws.com", &far_bus).await;
    assert_contains(
        &refusal,
        "aws.region: is eu-west-1, but the event bus is in us-east-1",
    );
}

#[tokio::test]
async fn a_change_is_held_to_the_same_rules() {
    let db = Database::migrated().await;
    let webhook: uuid::Uuid = db.one(CREATE, &[&QUEUE, &any_key("sqs")]).await;
    let oauth =
        json!({"token_url": "https://login.example.com/", "client_id": "a", "client_secret": "b"});
    let other_key = json!({"service": "sqs", "region": "eu-west-1", "access_key_id": "AKIAOTHER"});

    for (changes, cause) in [
        (
            json!({"url": QUEUE.replace("west-1", "west-3")}),
            "but the URL is in eu-west-3",
        ),
        (
            json!({"aws": other_key}),
            "aws.secret_access_key: is missing",
        ),
        (json!({"oauth": oauth}), "oauth: cannot go with aws"),
        (
            json!({"headers": {"X-Amz-Target": "a"}}),
            "is reserved for the request to AWS",
        ),
    ] {
        assert_contains(
            &db.refused(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook, &changes],
            )
            .await,
            cause,
        );
    }
}
