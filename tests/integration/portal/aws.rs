//! Webhooks to AWS in the HTTP API, their history and their log. A worker sends only to the tests' receiver.

use serde_json::{Value, json};

use super::site::{Client, Site};
use crate::support::{ACCOUNT, Answer, App, KEY};

const QUEUE: &str = "https://sqs.example.com/123456789012/private-queue";
const OTHER_QUEUE: &str = "https://sqs.example.com/123456789012/other";
const ROLE: &str = "arn:aws:iam::123456789012:role/private-role";

fn with_key(secret: Option<&str>) -> Value {
    json!({"service": "sqs", "region": "eu-west-1", "accessKeyId": "AKIAPRIVATE", "secretAccessKey": secret})
}

/// Gives its path in the API.
async fn create(api: &Client, aws: Value) -> String {
    let created = api
        .post("/v1/webhooks", json!({"url": QUEUE, "aws": aws}))
        .await;
    format!(
        "/v1/webhooks/{}",
        created.hides("hush").json(201)["id"].as_str().unwrap()
    )
}

#[tokio::test]
async fn the_secret_is_encrypted_before_the_database_sees_it_and_is_never_shown() {
    let site = Site::with_keys(App::without_worker().await, KEY.text).await;
    let (api, link) = (site.key().await, site.link().await);
    let path = create(&api, with_key(Some("hush-1"))).await;

    api.patch(&path, json!({"aws": with_key(Some(" hush-2\n"))}))
        .await
        .expect(200)
        .hides("hush");

    assert_eq!(site.tables_holding("hush").await, [""; 0]);
    let stored: Value = site
        .one(
            "select aws -> 'secret_access_key' from hookpost_private.webhooks",
            &[],
        )
        .await;
    let (keys, id) = (
        KEY.text.parse::<hookpost_secrets::Keys>().unwrap(),
        path[13..].parse().unwrap(),
    );
    let opened = keys.decrypt(
        id,
        "secret_access_key",
        serde_json::from_value(stored).unwrap(),
    );
    assert_eq!(opened.unwrap(), "hush-2");
    let shown = json!({"service": "sqs", "region": "eu-west-1", "accessKeyId": "AKIAPRIVATE"});
    assert_eq!(api.get(&path).await.json(200)["aws"], shown);
    let history = api.get(&format!("{path}/changes")).await.json(200);
    assert_eq!(
        history["data"][0]["changes"],
        json!({"secretAccessKey": {"changed": true}})
    );
    link.get(&format!("{}/settings", &path[3..]))
        .await
        .shows("AKIAPRIVATE")
        .hides("hush");
}

#[tokio::test]
async fn a_new_url_needs_the_secret_given_again_or_removed() {
    for site in [
        Site::without_worker().await,
        Site::with_keys(App::without_worker().await, KEY.text).await,
    ] {
        let api = site.key().await;
        let (role, mut blank_role) = (
            json!({"service": "sqs", "region": "eu-west-1", "roleArn": ROLE}),
            with_key(None),
        );
        blank_role["roleArn"] = " ".into();

        for (changes, is_saved) in [
            (json!({"url": OTHER_QUEUE}), false),
            (json!({"url": OTHER_QUEUE, "aws": with_key(None)}), false),
            (
                json!({"url": OTHER_QUEUE, "aws": with_key(Some(" "))}),
                false,
            ),
            (json!({"url": OTHER_QUEUE, "aws": blank_role}), false),
            (json!({"url": QUEUE, "aws": with_key(None)}), true),
            (
                json!({"url": OTHER_QUEUE, "aws": with_key(Some("hush"))}),
                true,
            ),
            (json!({"url": OTHER_QUEUE, "aws": role}), true),
            (json!({"url": OTHER_QUEUE, "aws": null}), true),
        ] {
            let path = create(&api, with_key(Some("hush"))).await;

            let reply = api.patch(&path, changes.clone()).await;

            match is_saved {
                true => assert_eq!(reply.json(200)["url"], changes["url"]),
                false => drop(
                    reply
                        .expect(422)
                        .shows("aws.secretAccessKey: must be given again"),
                ),
            }
        }
    }
}

#[tokio::test]
async fn another_bus_or_region_at_the_same_url_needs_the_secret_too() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let bus = |region, bus, secret: Option<&str>| json!({"service": "eventbridge", "region": region, "eventBus": bus, "accessKeyId": "AKIAPRIVATE", "secretAccessKey": secret});
    let path = create(&api, bus("eu-west-1", "a", Some("hush"))).await;

    for aws in [
        bus("eu-west-1", "b", None),
        bus("eu-west-2", "a", None),
        with_key(None),
    ] {
        let reply = api.patch(&path, json!({"aws": aws})).await;
        reply
            .expect(422)
            .shows("aws.secretAccessKey: must be given again");
    }
    api.patch(&path, json!({"aws": bus("eu-west-1", "a", None)}))
        .await
        .expect(200);
    api.patch(&path, json!({"aws": bus("eu-west-1", "b", Some("hush"))}))
        .await
        .expect(200);
}

#[tokio::test]
async fn a_key_for_one_webhook_cannot_choose_a_role_or_where_it_sends() {
    let site = Site::without_worker().await;
    let role = |arn: &str| json!({"service": "sqs", "region": "eu-west-1", "roleArn": arn});
    let path = create(&site.key().await, role(ROLE)).await;
    let api = site
        .key_with(ACCOUNT, &format!("webhook => '{}'", &path[13..]))
        .await;

    for (changes, status) in [
        (json!({"url": OTHER_QUEUE}), 403),
        (json!({"aws": role(&format!("{ROLE}-2"))}), 403),
        (
            json!({"url": QUEUE, "aws": role(ROLE), "description": "a"}),
            200,
        ),
        (json!({"aws": with_key(Some("hush"))}), 200),
        (json!({"aws": role(ROLE)}), 403),
    ] {
        api.patch(&path, changes).await.expect(status);
    }
}

#[tokio::test]
async fn the_external_id_can_be_read_before_the_first_webhook_and_cannot_be_chosen() {
    let site = Site::without_worker().await;
    let (api, principal) = (site.key().await, "arn:aws:iam::999999999999:role/worker");
    site.set(&format!("aws_principal = '{principal}'")).await;
    let id: String = site
        .one("select aws_external_id from hookpost.accounts", &[])
        .await;

    let account = api.get("/v1/account").await.json(200);

    assert_eq!(
        account,
        json!({"awsExternalId": id, "awsPrincipal": principal})
    );
    let path = create(
        &api,
        json!({"service": "s3", "region": "a", "roleArn": ROLE}),
    )
    .await;
    assert_eq!(api.get(&path).await.json(200)["awsExternalId"], id);
    api.patch(&path, json!({"awsExternalId": "mine"}))
        .await
        .expect(400);
    let other = site.key_with("globex", "name => 'a'").await;
    other.get("/v1/account").await.expect(200).hides(&id);
}

#[tokio::test]
async fn whoever_cannot_edit_sees_only_the_service_and_the_region() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let path = create(&api, with_key(Some("hush"))).await;
    for bus in ["private-a", "private-b"] {
        let aws = json!({"service": "eventbridge", "region": "eu-west-1", "roleArn": ROLE, "eventBus": bus});
        api.patch(&path, json!({"aws": aws})).await.expect(200);
    }
    site.emit("a").await;
    let delivery = site.manual_worker().await.answer_all(500).await[0].delivery;
    site.run("update hookpost_private.attempts set response = 'private-role is denied'")
        .await;
    let delivery = format!("/v1/deliveries/{delivery}");
    let external_id: String = site
        .one("select aws_external_id from hookpost.accounts", &[])
        .await;
    let reader = site.key_with(ACCOUNT, "read_only => true").await;
    let link = site.link_with(ACCOUNT, "read_only => true").await;

    let little = json!({"service": "eventbridge", "region": "eu-west-1"});
    assert_eq!(reader.get(&path).await.json(200)["aws"], little);
    assert_eq!(
        reader.get(&delivery).await.json(200)["attempts"][0]["aws"],
        little
    );
    let history = format!("{}/history", &path[3..]);
    for (client, paths) in [
        (
            &reader,
            ["/v1/account", &path, &format!("{path}/changes"), &delivery],
        ),
        (&link, ["", &path[3..], &history, &delivery[3..]]),
    ] {
        for path in paths {
            client
                .get(path)
                .await
                .expect(200)
                .hides("private")
                .hides("PRIVATE")
                .hides(&external_id);
        }
    }
    link.get(&history)
        .await
        .shows("<dt>AWS</dt>\n        <dd>changed</dd>");
    site.link()
        .await
        .get(&delivery[3..])
        .await
        .shows("private-role is denied")
        .shows("Event bus: <code>private-b");
}

#[tokio::test]
async fn the_history_names_the_new_fields_and_leaves_out_those_of_the_application() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let path = create(&api, with_key(Some("hush"))).await;
    let mut aws = with_key(Some("hush-2"));
    aws["region"] = "us-east-2".into();
    api.patch(&path, json!({"aws": aws, "batchSize": 7, "batchWait": 1.5}))
        .await
        .expect(200);
    site.update_webhook(
        path[13..].parse().unwrap(),
        json!({"request_timeout": 41, "retry_schedule": [43]}),
    )
    .await;

    for (language, labels) in [
        (
            "en",
            [
                "AWS service",
                "Region",
                "Access key ID",
                "Secret access key",
                "Batch size",
                "Wait in seconds",
            ],
        ),
        (
            "de",
            [
                "AWS-Dienst",
                "Region",
                "Zugriffsschlüssel-ID",
                "Geheimer Zugriffsschlüssel",
                "Bündelgröße",
                "Wartezeit in Sekunden",
            ],
        ),
    ] {
        site.run(&format!(
            "select hookpost.set_account('acme', language => '{language}')"
        ))
        .await;

        let page = link.get(&format!("{}/history", &path[3..])).await;

        let counts = labels.map(|label| page.text.matches(&format!("<dt>{label}</dt>")).count());
        assert_eq!(counts, [1, 2, 1, 1, 1, 1], "{language}");
        page.shows("<ins>us-east-2</ins>")
            .shows("Amazon SQS")
            .hides("hush");
    }
    for path in [format!("{path}/changes"), path.clone()] {
        api.get(&path)
            .await
            .expect(200)
            .hides("imeout")
            .hides("chedule");
    }
    api.patch(&path, json!({"requestTimeout": 60}))
        .await
        .expect(400);
}

#[tokio::test]
async fn a_test_shows_what_went_where_and_why_aws_did_not_take_it() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let path = create(&api, with_key(Some("hush"))).await;
    let error = "SQS: the queue does not exist";

    for (status, badge) in [(Some(400_i16), "HTTP 400"), (None, "Failed")] {
        let test = api
            .post(&format!("{path}/tests"), json!({}))
            .await
            .json(202);
        let id: uuid::Uuid = test["id"].as_str().unwrap().parse().unwrap();
        site.run("select from hookpost_private.claim_tests(null, 0)")
            .await;
        site.row(
            "select hookpost_private.finish_test($1, 5, $2, $3, 'said so')",
            &[&id, &status, &error],
        )
        .await;

        let page = link.get(&format!("{}/test?result={id}", &path[3..])).await;

        let page = page
            .shows(&format!(r#"badge failed">{badge}<"#))
            .shows(error)
            .shows("said so");
        page.shows("For Amazon SQS in eu-west-1, this is")
            .hides("User-Agent");
        let reader = site.key_with(ACCOUNT, "read_only => true").await;
        reader
            .get(&format!("/v1/tests/{id}"))
            .await
            .shows(error)
            .hides("said so");
        let test = api.get(&format!("/v1/tests/{id}")).await.json(200);
        assert_eq!(
            json!([test["status"], test["error"], test["headers"]]),
            json!(["failed", error, null])
        );
    }
}

#[tokio::test]
async fn signing_offers_no_http_receiver_for_aws() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let path = create(&api, with_key(Some("hush"))).await;
    api.patch(&path, json!({"signing": "svix"}))
        .await
        .expect(200);
    let signing = format!("{}/signing", &path[3..]);

    let page = link
        .get(&signing)
        .await
        .shows("The attribute <code>webhook-timestamp</code>");
    page.hides("Svix-Signature")
        .hides("5 minutes")
        .hides("createServer");

    let mut aws = with_key(Some("hush"));
    aws["service"] = "s3".into();
    api.patch(&path, json!({"aws": aws})).await.expect(200);
    link.get(&signing)
        .await
        .shows("Amazon S3 carries no signature")
        .hides("createServer");
}

#[tokio::test]
async fn a_delivery_shows_the_reason_beside_the_status_that_aws_gave() {
    let site = Site::of(App::start().await).await;
    site.set("retry_schedule = '{}'").await;
    let refusal =
        r#"{"__type": "com.amazonaws.sqs#QueueDoesNotExist", "message": "No such queue."}"#;
    let queue = site
        .receiver
        .endpoint_at("/", Answer::status(400).body(refusal));
    let url = format!("{}123456789012/orders", queue.url);
    let link = site.link().await;
    let fields = [
        ("destination", "sqs"),
        ("url", &url),
        ("region", "eu-west-1"),
        ("access_key_id", "AKIA1"),
        ("secret_access_key", "hush"),
    ];
    link.submit("/webhooks/new", &fields).await.expect(303);
    let event = site.emit("a").await;
    let delivery = site
        .wait_for_end(site.delivery_of(&event).await.id)
        .await
        .id;

    let page = link.get(&format!("/deliveries/{delivery}")).await;

    let page = page
        .shows("HTTP 400")
        .shows(r#"lang="en">SQS: the queue does not exist"#)
        .shows("No such queue.");
    page.shows("For Amazon SQS in eu-west-1, this is")
        .hides("User-Agent");
}
