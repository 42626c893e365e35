//! Where a webhook sends, in its form. No worker runs, and the resolver is a stand-in.

use serde_json::{Value, json};

use super::site::{Client, Reply, Site};
use crate::support::ACCOUNT;

type Fields<'a> = &'a [(&'a str, &'a str)];

const QUEUE: &str = "https://sqs.eu-west-1.amazonaws.com/123456789012/orders";
const KEY: Fields = &[
    ("access_key_id", "AKIAEXAMPLE"),
    ("secret_access_key", "hush"),
];
const SQS: Fields = &[("destination", "sqs"), ("url", QUEUE)];

async fn create(link: &Client, fields: &[Fields<'_>]) -> Reply {
    // A later value takes the place of an earlier one.
    let fields = std::collections::BTreeMap::from_iter(fields.concat());
    link.submit("/webhooks/new", &Vec::from_iter(fields)).await
}

async fn newest(site: &Site) -> Value {
    let list = site.key().await.get("/v1/webhooks").await.json(200);
    list["data"].as_array().unwrap().last().unwrap().clone()
}

#[tokio::test]
async fn what_the_console_copies_gives_the_url_the_region_and_the_policy() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    let (queue, bus) = (
        "arn:aws:sqs:eu-west-1:123456789012:orders",
        "arn:aws:events:eu-west-1:123456789012:event-bus/shop",
    );
    let endpoint = "https://events.eu-west-1.amazonaws.com/";

    for (destination, typed, url, resource) in [
        (
            "sqs",
            &[("url", &*format!("\u{feff}{QUEUE} "))][..],
            QUEUE,
            queue,
        ),
        ("sqs", &[("url", queue)], QUEUE, queue),
        ("eventbridge", &[("event_bus", bus)], endpoint, bus),
        (
            "eventbridge",
            &[("region", " EU-West-1")],
            endpoint,
            "arn:aws:events:eu-west-1:*:event-bus/default",
        ),
        (
            "s3",
            &[("url", "s3://logs/a b*"), ("region", "eu-west-1")],
            "https://logs.s3.eu-west-1.amazonaws.com/a%20b*",
            "arn:aws:s3:::logs/a b${*}/*",
        ),
        (
            "s3",
            &[("url", "https://s3.eu-west-1.amazonaws.com/logs")],
            "https://s3.eu-west-1.amazonaws.com/logs",
            "arn:aws:s3:::logs/*",
        ),
    ] {
        let reply = create(&link, &[&[("destination", destination)], typed, KEY]).await;

        reply
            .follow()
            .await
            .shows("The webhook is created")
            .shows(&format!("&#34;{resource}&#34;"))
            .hides("hush");
        let webhook = newest(&site).await;
        assert_eq!(
            json!([
                webhook["url"],
                webhook["aws"]["service"],
                webhook["aws"]["region"]
            ]),
            json!([url, destination, "eu-west-1"])
        );
    }
}

#[tokio::test]
async fn a_refusal_stands_at_its_field_in_both_languages() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    site.resolve("events.eu-wst-1.amazonaws.com", &[]);
    let bus: Fields = &[
        ("destination", "eventbridge"),
        ("url", ""),
        ("region", "eu-west-1"),
    ];
    let role: Fields = &[
        ("with_role", "true"),
        ("access_key_id", ""),
        ("secret_access_key", ""),
    ];
    let chat: Fields = &[
        ("destination", "chat"),
        ("access_key_id", ""),
        ("secret_access_key", ""),
    ];
    let other: Fields = &[("url", "https://queues.example.com/1/a")];
    let batched: Fields = &[("batch_size", "5")];

    for (base, field, value, causes) in [
        (
            &[("region", "eu-west-1")][..],
            "url",
            "https://eu-west-1.console.aws.amazon.com/sqs/v3/home",
            ["URL, such as https://sqs", "nicht die Adresse einer Queue"],
        ),
        (
            SQS,
            "region",
            "us-east-1",
            ["is in eu-west-1", "liegt in eu-west-1"],
        ),
        (other, "region", "", ["is missing", "fehlt"]),
        (
            other,
            "region",
            "Europe (Ireland)",
            ["such as eu-central-1", "etwa eu-central-1"],
        ),
        (
            bus,
            "region",
            "Ireland",
            ["such as eu-central-1", "etwa eu-central-1"],
        ),
        (
            bus,
            "region",
            "eu-wst-1",
            ["does not resolve", "führt zu keiner"],
        ),
        (
            bus,
            "endpoint",
            "https://events.eu-west-1.amazonaws.com/shop",
            ["endpoint alone", "eines Endpunkts"],
        ),
        (
            SQS,
            "destination",
            "s3",
            ["the URL is one of sqs", "zum Dienst sqs"],
        ),
        (
            SQS,
            "access_key_id",
            "ASIAIOSFODNN7EXAMPLE",
            ["temporary key", "befristeter"],
        ),
        (
            bus,
            "event_bus",
            "my bus",
            ["name or ARN", "den Namen oder den ARN"],
        ),
        (
            SQS,
            "access_key_id",
            "a/b c",
            ["AKIA followed by", "aus AKIA"],
        ),
        (SQS, "secret_access_key", "", ["is missing", "fehlt"]),
        (role, "role_arn", "", ["Give the role", "den ARN der Rolle"]),
        (
            role,
            "role_arn",
            "arn:aws:iam::123456789012:user/jo",
            ["such as arn:aws:iam", "den ARN einer Rolle"],
        ),
        (chat, "chat", "", ["Choose one", "Wählen Sie einen"]),
        (
            batched,
            "template",
            "{}",
            ["must have {{id}}", "{{id}} enthalten"],
        ),
    ] {
        for (language, cause) in ["en", "de"].into_iter().zip(causes) {
            site.run(&format!(
                "select hookpost.set_account('acme', language => '{language}')"
            ))
            .await;

            let form = create(&link, &[SQS, KEY, base, &[(field, value)]])
                .await
                .expect(422);

            let (before, after) = form.text.split_once("aria-invalid").expect(field);
            assert!(
                before
                    .rsplit(" name=\"")
                    .next()
                    .unwrap()
                    .starts_with(&format!("{field}\"")),
                "{field}: {value}"
            );
            assert!(!after.contains("access_key_id and"), "{field}");
            let (_, fault) = after.split_once(r#"id="fault""#).unwrap();
            assert!(
                fault.split("</p>").next().unwrap().contains(cause),
                "{cause}: {:.300}",
                fault
            );
        }
    }
    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn what_the_destination_hides_is_dropped_only_after_the_form_has_said_so() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    let hidden: Fields = &[
        ("event_bus", "shop"),
        ("headers", "X-A: 1"),
        ("client_id", "me"),
    ];
    let labels = "Event bus, Custom headers, OAuth";

    let asked = create(&link, &[SQS, KEY, hidden]).await.expect(422);
    asked
        .shows(&format!("hides them: {labels}."))
        .shows(r#"value="shop""#)
        .shows("X-A: 1");
    let told: Fields = &[("told_unused", labels)];
    let asked = create(&link, &[SQS, KEY, hidden, told, &[("role_arn", "a")]]).await;
    asked.expect(422).shows("Event bus, Role ARN");
    create(&link, &[SQS, KEY, hidden, told]).await.expect(303);

    let webhook = newest(&site).await;
    assert_eq!(
        json!([
            webhook["aws"]["eventBus"],
            webhook["headerNames"],
            webhook["oauth"]
        ]),
        json!([null, [], null])
    );
}

#[tokio::test]
async fn a_role_is_offered_once_the_workers_have_a_name_or_to_a_webhook_that_has_one() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    let aws = r#"aws => '{"service": "sqs", "region": "eu-west-1", "role_arn": "arn:aws:iam::123456789012:role/a"}'"#;
    let (id, _) = site.create_webhook(ACCOUNT, QUEUE, aws).await;
    let external_id: String = site
        .one("select aws_external_id from hookpost.accounts", &[])
        .await;

    link.get("/webhooks/new")
        .await
        .hides("Role ARN")
        .hides("sts:AssumeRole");
    link.get(&format!("/webhooks/{id}/settings"))
        .await
        .shows("role/a")
        .shows(&external_id)
        .hides("sts:AssumeRole");
    site.set("aws_principal = 'arn:aws:iam::999999999999:role/worker'")
        .await;

    let form = link
        .get("/webhooks/new")
        .await
        .shows("Role ARN")
        .shows("role/worker");
    form.shows(&format!("&#34;{external_id}&#34;"));
}
