//! Values at the edge of what JSON, PostgreSQL and the calendar can hold.

use reqwest::Method;
use serde_json::json;

use super::site::{Site, column, send};

#[tokio::test]
async fn what_postgresql_cannot_take_is_refused_in_our_words_with_its_field() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhook = format!("/v1/webhooks/{}", site.webhook_answering(200).await.id);
    let (tests, rotate) = (
        format!("{webhook}/tests"),
        format!("{webhook}/secret/rotate"),
    );
    let recover = format!("{webhook}/recover");
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "1" + &close.repeat(depth);
    let (arrays, objects) = (nested("[", "]", 30_000), nested(r#"{"":"#, "}", 12_000));
    let nul = r#""a\u0000""#;

    for (path, field, value, status, cause) in [
        (&*webhook, "url", nul, 422, "U+0000"),
        (&webhook, "description", nul, 422, "U+0000"),
        (&webhook, "description", r#""\\\u0000""#, 422, "U+0000"),
        (&webhook, "events", r#"["\u0000"]"#, 422, "U+0000"),
        (&webhook, "headers", r#"{"\u0000": null}"#, 422, "U+0000"),
        (&webhook, "headers", r#"{"A": "\u0000"}"#, 422, "U+0000"),
        (&webhook, "filter", r#"{"a": {"\u0000": 1}}"#, 422, "U+0000"),
        (&tests, "event", nul, 422, "U+0000"),
        (&tests, "version", nul, 422, "U+0000"),
        ("/v1/api-keys", "name", nul, 422, "U+0000"),
        (&webhook, "filter", r#"{"a": "\ud800"}"#, 422, "surrogate"),
        (&webhook, "description", r#""\ud800""#, 400, "escape"),
        (&webhook, "filter", r#"{"a": 1e999999}"#, 422, "digits"),
        (
            &webhook,
            "filter",
            r#"{"a": 1e-99999999999}"#,
            422,
            "digits",
        ),
        (&webhook, "filter", r#"{"a": 1e100000}"#, 422, "1 KiB"),
        (&webhook, "rateLimit", "1e300", 422, "from 1 to"),
        (&webhook, "rateLimit", "1e999", 400, "out of range"),
        (&rotate, "overlapSeconds", "1e300", 422, "10 years"),
        (&rotate, "overlapSeconds", "-1e300", 422, "10 years"),
        // The depth at which PostgreSQL gives up depends on its build.
        (&webhook, "filter", &arrays, 422, "filter: "),
        (&webhook, "filter", &objects, 422, "filter: "),
        (&webhook, "template", &arrays, 422, "template: "),
        (&webhook, "template", &objects, 422, "template: "),
        (&webhook, "events", &arrays, 400, "expected a string"),
        (&recover, "since", nul, 400, "must be a date"),
        (
            &recover,
            "since",
            r#""2026-02-30T00:00:00Z""#,
            400,
            "must be a date",
        ),
    ] {
        let method = if path == webhook {
            Method::PATCH
        } else {
            Method::POST
        };
        let body = format!(r#"{{"{field}": {value}}}"#);
        let reply = send(api.request(method, path).body(body)).await;
        let problem = reply.shows(cause).json(status);
        assert_eq!(problem["field"], field, "{problem}");
    }

    let events = format!("{webhook}/events");
    for (path, field, value, status) in [
        ("/v1/deliveries", "search", "%00", 422),
        ("/v1/deliveries", "event", "%00", 422),
        ("/v1/deliveries", "cursor", "%00", 422),
        ("/v1/deliveries", "limit", "99999999999", 400),
        (&events, "cursor", "%00", 422),
        (&events, "limit", "1e9", 400),
    ] {
        let problem = api
            .get(&format!("{path}?{field}={value}"))
            .await
            .json(status);
        assert_eq!(problem["field"], field, "{problem}");
    }
    assert_eq!(api.get("/v1/webhooks/7").await.json(400)["field"], "id");
}

#[tokio::test]
async fn what_only_looks_like_such_a_value_is_saved() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhook = format!("/v1/webhooks/{}", site.webhook_answering(200).await.id);
    let deep = r#"{"":"#.repeat(150) + "1" + &"}".repeat(150);

    for body in [
        r#"{"description": "C:\\u0000"}"#,
        r#"{"filter": {"a": 1e400, "b": "\ud83d\ude00"}}"#,
        &format!(r#"{{"filter": {deep}}}"#),
    ] {
        let request = api.request(Method::PATCH, &webhook).body(body.to_owned());
        send(request).await.expect(200);
    }
}

#[tokio::test]
async fn a_form_marks_the_field_that_postgresql_cannot_take() {
    let site = Site::without_worker().await;
    let link = site.link().await;

    for (field, label, typed) in [
        ("description", "Description", "a\0"),
        ("filter", "Filter", r#"{"a": 1e999999}"#),
        ("template", "Template", "1e999999"),
        ("version", "Payload version", "a\0"),
    ] {
        let fields = [("url", "https://hooks.example.com"), (field, typed)];
        let form = link.submit("/webhooks/new", &fields).await.expect(422);
        form.shows(&format!("<strong>{label}:"))
            .shows("aria-invalid");
    }
}

#[tokio::test]
async fn a_languages_first_and_last_times_leave_a_range_open() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let webhook = site.webhook_answering(200).await.id;
    let path = format!("/webhooks/{webhook}");
    let event = site.emit("a").await;
    site.manual_worker().await.take_in().await;

    for (since, until) in [
        (
            "0001-01-01T00:00:00.0000000Z",
            "9999-12-31T23:59:59.9999999Z",
        ),
        (
            "0000-01-01T00:00:00%2B14:00",
            "9999-12-31T23:59:59.999999-12:00",
        ),
        ("-009999-01-01T00:00:00Z", "9999-12-31T23:59:60Z"),
    ] {
        let range = format!("since={since}&until={until}");
        for (target, count) in [
            (format!("/v1/deliveries?{range}"), 1),
            (format!("/v1/deliveries?since={until}"), 0),
            (format!("/v1/deliveries?until={since}"), 0),
            (format!("/v1{path}/events?since={since}"), 1),
            (format!("/v1{path}/events?since={until}"), 0),
        ] {
            let page = api.get(&target).await.json(200);
            assert_eq!(column(&page["data"], "event").len(), count, "{target}");
        }
        link.get(&format!("{path}?{range}"))
            .await
            .expect(200)
            .shows(&event);
    }

    site.call("pause_webhook", webhook).await;
    site.emit("skipped").await;
    site.call("resume_webhook", webhook).await;
    let range = json!({"since": "0001-01-01T00:00:00Z", "until": "9999-12-31T23:59:59.9999999Z"});
    let recovered = api.post(&format!("/v1{path}/recover"), range).await;
    assert_eq!(recovered.json(202)["queued"], 2);
    let typed = [("since", "0001-01-01"), ("until", "9999-12-31")];
    link.submit(&format!("{path}/recover"), &typed)
        .await
        .expect(303);
}
