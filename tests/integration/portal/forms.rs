//! What the forms take, as people type it.

use reqwest::Method;
use serde_json::{Value, json};

use super::site::{Site, send};
use crate::support::ACCOUNT;

const URL: (&str, &str) = ("url", "https://hooks.example.com/in");

async fn only_webhook(site: &Site) -> Value {
    let list = site.key().await.get("/v1/webhooks").await.json(200);
    list["data"][0].clone()
}

#[tokio::test]
async fn untidy_input_gives_the_clean_webhook() {
    let site = Site::without_worker().await;
    let fields = [
        ("url", " HTTPS://Hooks.Example.com/In\t"),
        ("description", " two\r\nlines \r\n"),
        ("event", "invoice.paid"),
        (
            "other_events",
            "\u{feff}[\"a.*\",  'b'];c\u{a0}invoice.paid,",
        ),
        ("filter", "\u{feff}\r\n{ \"id\": 7 }\r\n"),
        ("headers", "\u{feff}\r\n X-A :  b: c \r\n\r\nX-D:e\r\n"),
        ("signing", "ed25519"),
        ("rate_limit", "\u{a0}20 "),
    ];

    let reply = site.link().await.submit("/webhooks/new", &fields).await;

    reply.follow().await.expect(200).shows("whsec_");
    let webhook = only_webhook(&site).await;
    let clean = json!({
        "url": "https://hooks.example.com/In", "description": "two\nlines",
        "events": ["invoice.paid", "a.*", "b", "c"], "filter": {"id": 7},
        "headerNames": ["X-A", "X-D"], "signing": "ed25519", "rateLimit": 20,
    });
    for (field, value) in clean.as_object().unwrap() {
        assert_eq!(webhook[field], *value, "{field}");
    }
    assert_eq!(site.tables_holding(r#"""b: c"""#).await.len(), 1);
}

#[tokio::test]
async fn a_refusal_names_the_cause_and_keeps_what_was_typed() {
    let site = Site::without_worker().await;
    let link = site.link().await;

    for (field, typed, cause) in [
        ("other_events", "größe.neu", "is not an event type"),
        ("filter", "{id: 7}", "is not JSON"),
        ("filter", "[7]", "must be a JSON object"),
        ("headers", "X-A: 1\r\nBearer abc", "Line 2 has no colon"),
        ("headers", "X-A: 1\r\nX-A: 2", "Line 2 repeats a name"),
        ("headers", "X-Key: 1\r\nx-key: 2", "is given twice"),
        ("headers", "content-TYPE: x", "is reserved"),
        ("rate_limit", "1.000", "digits alone"),
        ("rate_limit", "0", "from 1 to 1000000"),
    ] {
        let fields = [URL, ("description", "kept"), (field, typed)];
        let form = link.submit("/webhooks/new", &fields).await.expect(422);
        let form = form.shows(cause).shows(typed).shows(URL.1).shows("kept");
        assert_eq!(form.text.matches("aria-invalid").count(), 1, "{typed}");
    }

    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn a_declared_type_in_the_wrong_letter_case_is_refused() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    site.run("select hookpost.declare_event_type('timeEntry.created')")
        .await;

    for typed in ["timeentry.created", "TimeEntry.*"] {
        let fields = [URL, ("other_events", typed)];
        let form = link.submit("/webhooks/new", &fields).await;
        form.expect(422).shows("does not match timeEntry.created");
    }

    assert_eq!(site.count("hookpost.webhooks").await, 0);
    let stored = "events => '{TIMEENTRY.*}'";
    let (id, _) = site.create_webhook(ACCOUNT, URL.1, stored).await;
    let fields = [URL, ("other_events", "TIMEENTRY.*, timeEntry.*, Other")];
    let path = format!("/webhooks/{id}/settings");
    link.submit(&path, &fields).await.expect(303);
}

#[tokio::test]
async fn stored_headers_are_masked_kept_and_removed() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    let headers = r#"headers => '{"X-Kept": "hush", "X-Old": "hush"}'"#;
    let (id, _) = site.create_webhook(ACCOUNT, URL.1, headers).await;
    let path = format!("/webhooks/{id}/settings");
    link.get(&path).await.shows("X-Old: •••").hides("hush");

    let saved = link.submit(&path, &[URL, ("remove_header", "X-Old")]).await;

    saved.follow().await.shows("Your changes are saved");
    assert_eq!(only_webhook(&site).await["headerNames"], json!(["X-Kept"]));
}

#[tokio::test]
async fn an_ambiguous_time_is_refused_and_recovers_nothing() {
    let site = Site::without_worker().await;
    let link = site.link().await;
    site.set("retry_schedule = '{}'").await;
    let webhook = site.webhook_answering(200).await;
    site.emit("a").await;
    site.manual_worker().await.answer_all(500).await;
    let path = format!("/webhooks/{}/recover", webhook.id);

    let refused = link.submit(&path, &[("since", "01/02/2020")]).await;

    refused.expect(422).shows("must be a time such as");
    assert_eq!(webhook.deliveries().await[0].status, "failed");
    let done = link.submit(&path, &[("since", " 2020-02-01 ")]).await;
    done.follow().await.shows("One delivery was queued");
}

#[tokio::test]
async fn a_form_from_another_site_is_refused_even_with_the_token() {
    let site = Site::without_worker().await;
    let link = site.link().await;

    for (origin, status) in [
        ("cross-site", 403),
        ("same-site", 403),
        ("same-origin", 303),
    ] {
        let request = link.request(Method::POST, "/webhooks/new").form(&[URL]);
        let reply = send(request.header("sec-fetch-site", origin)).await;
        reply.expect(status);
    }

    assert_eq!(site.count("hookpost.webhooks").await, 1);
}

#[tokio::test]
async fn a_form_over_the_cap_is_refused() {
    let site = Site::without_worker().await;
    let fields = [URL, ("description", &"x".repeat(256 * 1024))];

    let reply = site.link().await.submit("/webhooks/new", &fields).await;

    reply.expect(413).shows("too much text");
}
