//! What the log and a test say of a request, against what the receiver got.

use serde_json::{Value, json};

use super::site::Site;
use crate::support::{ACCOUNT, Answer, App, Request, eventually};

/// Each header is listed, with its value unless that is a credential or a signature's.
pub fn assert_same_headers(shown: &Value, request: &Request) {
    let mut sent = request.headers.clone();
    for header in shown.as_array().unwrap() {
        let name = header["name"].as_str().unwrap();
        let value = sent.remove(name).expect(name);
        let value = value.to_str().unwrap();
        match header["value"].as_str() {
            None => assert!(value.contains("hush"), "{name}"),
            Some(form) if form.contains('…') => {
                assert!(value.starts_with(form.split('…').next().unwrap()), "{name}")
            }
            Some(exact) => assert_eq!(exact, value, "{name}"),
        }
    }
    sent.keys().for_each(|name| {
        assert!(
            ["host", "content-length", "accept"].contains(&name.as_str()),
            "{name}"
        )
    });
    assert!(!shown.to_string().contains("hush"));
}

#[tokio::test]
async fn headers_and_body_are_those_of_the_time_under_every_scheme() {
    let site = Site::of(App::start().await).await;
    site.set("brand = 'Shop'").await;
    let token_url = site
        .receiver
        .endpoint(Answer::status(200).body(r#"{"access_token": "hush"}"#));
    let oauth = json!({"token_url": token_url.url, "client_id": "a", "client_secret": "b"});

    for (account, fields) in [
        ("hmac", r#"headers => '{"X-Key": "hush"}'"#.to_owned()),
        ("standard", format!("oauth => '{oauth}'")),
        ("svix", r#"template => '"{{data}}"'"#.into()),
        (
            "ed25519",
            "template => (select template from hookpost.templates where name = 'cloudevents')"
                .into(),
        ),
    ] {
        let webhook = site
            .webhook_with(account, 200, &format!("signing => '{account}', {fields}"))
            .await;
        let api = site.key_with(account, "name => 'a'").await;
        let emit = "select hookpost.emit($1, 'a', '[1]', traceparent => '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01')";
        let event: String = site.one(emit, &[&account]).await;
        let delivery = site
            .wait_for_end(site.delivery_of(&event).await.id)
            .await
            .id;
        let test: uuid::Uuid = site
            .one("select hookpost.send_test($1)", &[&webhook.id])
            .await;
        let requests = webhook.wait_for_requests(2).await;

        let later = json!({"signing": "hmac", "headers": {"X-New": "1"}, "oauth": null, "template": {"a": 1}, "url": "https://127.0.0.1:1/"});
        site.update_webhook(webhook.id, later).await;

        let details = api
            .get(&format!("/v1/deliveries/{delivery}"))
            .await
            .json(200);
        assert_same_headers(&details["attempts"][0]["headers"], &requests[0]);
        let test = eventually("the result", async || {
            Some(api.get(&format!("/v1/tests/{test}")).await.json(200))
                .filter(|test| test["status"] == "succeeded")
        })
        .await;
        assert_same_headers(&test["headers"], &requests[1]);
        assert_eq!(
            (&test["body"], &test["url"]),
            (&json!(requests[1].text()), &json!(webhook.url))
        );
        let found = api
            .get(&format!("/v1/outcomes?search={event}"))
            .await
            .json(200);
        assert_eq!(found["outcomes"][0]["sentTo"], webhook.url);
    }
}

#[tokio::test]
async fn a_resend_that_fails_leaves_a_delivery_arrived_and_not_missed() {
    let site = Site::without_worker().await;
    let (webhook, worker) = (
        site.webhook_answering(200).await,
        site.manual_worker().await,
    );
    site.set("retry_schedule = '{1 hour, 1 hour}'").await;
    let delivery = site.emit_one().await;
    worker.answer_all(200).await;
    site.call("resend", delivery).await;

    for (status, note) in [
        ("pending", "It is being resent"),
        ("failed", "A later resend failed"),
    ] {
        worker.answer_all(500).await;
        let link = site.link().await;

        assert_eq!(site.delivery(delivery).await.status, status);
        assert_eq!(site.missed(webhook.id).await, [0; 3]);
        link.get(&format!("/webhooks/{}", webhook.id))
            .await
            .shows("Arrived")
            .shows(note)
            .hides("was missed");
        link.get(&format!("/search?search={delivery}"))
            .await
            .shows("The receiver accepted it");
        site.pass_time("2 hours").await;
    }
    assert_eq!(
        site.one::<i32>("select hookpost.recover($1)", &[&webhook.id])
            .await,
        0
    );
    let shown = site
        .key()
        .await
        .get(&format!("/v1/webhooks/{}", webhook.id))
        .await
        .json(200);
    assert_eq!(shown["recoverSince"], Value::Null);
}

#[tokio::test]
async fn a_pause_does_not_hide_the_last_error_nor_a_deletion_the_delivery() {
    let site = Site::without_worker().await;
    let (webhook, worker) = (
        site.webhook_answering(200).await,
        site.manual_worker().await,
    );
    let (delivery, link) = (site.emit_one().await, site.link().await);
    worker.answer_all(503).await;
    site.call("pause_webhook", webhook.id).await;
    let search = format!("/search?search={delivery}");

    for _ in ["in the queue", "in the log"] {
        for path in ["/failed", &format!("/webhooks/{}", webhook.id), &search] {
            link.get(path)
                .await
                .shows("disabled or deleted.</span> Before that: <span lang=\"en\">HTTP 503");
        }
        worker.maintain().await;
    }
    site.call("delete_webhook", webhook.id).await;

    link.get(&search)
        .await
        .shows("A deleted webhook")
        .shows("HTTP 503");
    let stranger = site.link_with("other", "actor => 'jo'").await;
    stranger
        .get(&search)
        .await
        .shows("No stored event or delivery");
}

#[tokio::test]
async fn a_link_to_a_deleted_webhook_leads_to_the_application_and_nowhere_else() {
    let site = Site::without_worker().await;
    site.set("webhook_page_url = 'https://app.example/{account}/hooks/{webhook}'")
        .await;
    let webhook = site.webhook_answering(200).await;
    let link = site
        .link_with(ACCOUNT, &format!("webhook => '{}'", webhook.id))
        .await;

    site.call("delete_webhook", webhook.id).await;

    for path in ["", "/events", "/keys"] {
        link.get(path)
            .await
            .expect(403)
            .shows("The webhook is deleted")
            .shows(r#"href="https://app.example/acme/hooks/""#);
    }
}
