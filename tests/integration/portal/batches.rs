//! Batches in the HTTP API and in the log.

use serde_json::{Value, json};

use super::requests::assert_same_headers;
use super::site::Site;
use crate::support::{ACCOUNT, App, eventually};

#[tokio::test]
async fn a_wait_is_given_in_seconds_or_as_text_and_read_in_seconds() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let (id, _) = site
        .create_webhook(ACCOUNT, "https://a.example.com", "")
        .await;
    let path = format!("/v1/webhooks/{id}");

    for (size, wait, read) in [
        (json!(500), json!(300), json!([500, 300])),
        (json!(2), json!(0.25), json!([2, 0.25])),
        (json!(2), json!(" 2 Minutes"), json!([2, 120])),
        (json!(null), json!(null), json!([1, 0])),
    ] {
        let saved = api
            .patch(&path, json!({"batchSize": size, "batchWait": wait}))
            .await
            .json(200);

        assert_eq!(json!([saved["batchSize"], saved["batchWait"]]), read);
    }
    for (field, value, status) in [
        ("batchSize", json!(501), 422),
        ("batchSize", json!(2.5), 422),
        ("batchWait", json!(-1), 422),
        ("batchWait", json!(1e300), 422),
        ("batchWait", json!("soon"), 422),
        ("batchWait", json!([1]), 400),
    ] {
        let problem = api.patch(&path, json!({field: value})).await.json(status);

        assert_eq!(problem["field"], field);
    }
}

#[tokio::test]
async fn an_item_and_a_test_show_the_request_of_their_batch() {
    let site = Site::of(App::start().await).await;
    let fields = "batch_size => 2, batch_wait => '5 minutes', signing => 'svix',
        template => (select template from hookpost.templates where name = 'cloudevents')";
    let webhook = site.webhook_with(ACCOUNT, 200, fields).await;
    let (api, link) = (site.key().await, site.link().await);
    let emit = "select hookpost.emit($1, 'a', '[1]', traceparent => '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01')";
    let event: String = site.one(emit, &[&ACCOUNT]).await;
    site.emit("b").await;
    let delivery = site
        .wait_for_end(site.delivery_of(&event).await.id)
        .await
        .id;
    let test: uuid::Uuid = site
        .one("select hookpost.send_test($1)", &[&webhook.id])
        .await;
    let requests = webhook.wait_for_requests(2).await;
    site.update_webhook(webhook.id, json!({"batch_size": 1}))
        .await;

    let details = api
        .get(&format!("/v1/deliveries/{delivery}"))
        .await
        .json(200);
    let test = eventually("the test's result", async || {
        let test = api.get(&format!("/v1/tests/{test}")).await.json(200);
        (test["status"] == "succeeded").then_some(test)
    })
    .await;

    let (attempt, batch) = (
        &details["attempts"][0],
        requests[0].headers["webhook-id"].to_str().unwrap(),
    );
    assert_eq!(attempt["batchId"], batch);
    assert_same_headers(&attempt["headers"], &requests[0]);
    let item: Value = serde_json::from_str(attempt["body"].as_str().unwrap()).unwrap();
    assert_eq!(requests[0].json()["data"][0], item);
    assert_same_headers(&test["headers"], &requests[1]);
    assert_eq!(test["body"], requests[1].text());
    let page = link.get(&format!("/deliveries/{delivery}")).await;
    page.shows(&format!("Batch <code>{batch}"))
        .shows("was an item of a batch")
        .shows("hookpost.batch");
}
