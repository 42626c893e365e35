//! What each route of the HTTP API does.

use reqwest::Method;
use serde_json::{Value, json};

use super::site::{Client, Site, column, send};
use crate::support::{ACCOUNT, Answer, App, eventually};

fn path_of(webhook: &Value) -> String {
    format!("/v1/webhooks/{}", webhook["id"].as_str().unwrap())
}

async fn finished_test(api: &Client, webhook: &str, wanted: Value) -> Value {
    let test = api.post(&format!("{webhook}/tests"), wanted).await;
    let path = format!("/v1/tests/{}", test.json(202)["id"].as_str().unwrap());
    eventually("the test's result", async || {
        Some(api.get(&path).await.json(200)).filter(|test| test["status"] != "pending")
    })
    .await
}

#[tokio::test]
async fn a_webhook_is_created_changed_and_deleted() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let wanted = json!({
        "url": "https://hooks.example.com/in", "description": "Billing", "events": ["invoice.*"],
        "filter": {"currency": "EUR"}, "rateLimit": 5, "signing": "standard",
    });

    let created = api.post("/v1/webhooks", wanted.clone()).await.json(201);

    for (field, value) in wanted.as_object().unwrap() {
        assert_eq!(created[field], *value, "{field}");
    }
    let path = path_of(&created);
    let secret = api.get(&format!("{path}/secret")).await.json(200);
    assert_eq!(secret["secret"], created["secret"]);

    let changes = json!({"events": null, "filter": null, "rateLimit": 7.0});
    let changed = api.patch(&path, changes).await.json(200);
    let fields = ["description", "events", "filter", "rateLimit"].map(|name| &changed[name]);
    assert_eq!(json!(fields), json!(["Billing", ["*"], null, 7]));
    let listed = api.get("/v1/webhooks").await.json(200);
    assert_eq!(listed, json!({"data": [changed]}));

    api.delete(&path).await.expect(204);
    api.get(&path).await.expect(404);
    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn a_refused_field_creates_nothing() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let url = "https://hooks.example.com";

    for (field, value) in [
        ("url", json!("")),
        ("events", json!(["größe.neu"])),
        ("filter", json!({"tags": ["a"]})),
        ("rateLimit", json!(0)),
        ("rateLimit", json!(1.5)),
        ("description", json!("x".repeat(1001))),
        ("headers", json!({"X-Key": "1", "x-key": "2"})),
        ("headers", json!({"content-TYPE": "x"})),
        ("headers", json!({"X-A": "1\n2"})),
    ] {
        let mut wanted = json!({"url": url});
        wanted[field] = value;
        let problem = api.post("/v1/webhooks", wanted).await.json(422);
        assert_eq!(problem["field"], field, "{problem}");
    }
    let number = json!({"url": url, "headers": {"X-A": 1}});
    let reply = api.post("/v1/webhooks", number).await;
    reply.expect(400).shows("X-A");
    let problem = api.post("/v1/webhooks", json!({})).await.json(422);
    assert_eq!(problem["field"], "url");
    // These stay the application's to choose.
    for field in ["secret", "maxInFlight", "account"] {
        let wanted = json!({"url": url, field: "1"});
        let reply = api.post("/v1/webhooks", wanted).await;
        reply.expect(400).shows(field);
    }
    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn headers_are_merged_and_their_values_never_come_back() {
    let site = Site::of(App::start().await).await;
    let api = site.key().await;
    let stored =
        r#"headers => '{"Authorization": "hush-1", "X-Old": "hush-2", "X-Kept": "hush-3"}'"#;
    let webhook = site.webhook_with(ACCOUNT, 200, stored).await;
    let path = format!("/v1/webhooks/{}", webhook.id);

    let changes = json!({"headers": {"AUTHORIZATION": "hush-4", "x-old": null}});
    let changed = api.patch(&path, changes).await.hides("hush").json(200);

    assert_eq!(changed["headerNames"].as_array().unwrap().len(), 2);
    finished_test(&api, &path, json!({})).await;
    let request = webhook.first_request().await;
    assert_eq!(request.header("authorization"), "hush-4");
    assert_eq!(request.header("x-kept"), "hush-3");
    assert!(!request.headers.contains_key("x-old"));
}

#[tokio::test]
async fn rotating_changes_the_secret() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let ed25519 = "signing => 'ed25519'";
    let webhook = site.webhook_with(ACCOUNT, 200, ed25519).await;
    let path = format!("/v1/webhooks/{}", webhook.id);
    let rotate = format!("{path}/secret/rotate");
    api.get(&path).await.expect(200).hides("signingKey");

    let rotated = send(api.request(Method::POST, &rotate)).await.json(200);

    assert_ne!(rotated["secret"], webhook.secret);
    assert_eq!(api.get(&format!("{path}/secret")).await.json(200), rotated);
    let after = api.get(&path).await.json(200);
    assert!(after["overlapUntil"].is_string());
    let at_once = json!({"overlapSeconds": 0.0});
    api.post(&rotate, at_once).await.expect(200);
    assert!(api.get(&path).await.json(200)["overlapUntil"].is_null());
}

#[tokio::test]
async fn a_test_shows_the_response_and_can_carry_an_example() {
    let site = Site::of(App::start().await).await;
    let api = site.key().await;
    site.run(r#"select hookpost.declare_event_type('invoice.paid', example => '{"total": 12}')"#)
        .await;
    let webhook = site
        .webhook_answering(Answer::status(418).body("teapot"))
        .await;
    let path = format!("/v1/webhooks/{}", webhook.id);

    let test = finished_test(&api, &path, json!({"event": "invoice.paid"})).await;

    let fields = ["status", "statusCode", "response"].map(|name| &test[name]);
    assert_eq!(json!(fields), json!(["failed", 418, "teapot"]));
    let sent = webhook.first_request().await.json();
    assert_eq!(sent["data"]["example"], json!({"total": 12}));
    let types = api.get("/v1/event-types").await.json(200);
    assert_eq!(column(&types["data"], "event"), ["invoice.paid"]);
    let document = api.get("/v1/event-types/openapi.json").await.json(200);
    assert!(document["webhooks"].to_string().contains("invoice.paid"));
}

#[tokio::test]
async fn an_example_that_is_not_declared_is_a_refused_value() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhook = site.webhook_answering(200).await.id;
    site.run("select hookpost.declare_event_type('a', example => '{}')")
        .await;

    for (wanted, field) in [
        (json!({"event": "b"}), "event"),
        (json!({"event": "a", "version": "2"}), "event"),
        (json!({"version": "1"}), "version"),
    ] {
        let path = format!("/v1/webhooks/{webhook}/tests");
        assert_eq!(api.post(&path, wanted).await.json(422)["field"], field);
    }
}

#[tokio::test]
async fn an_account_gets_ten_tests_a_minute() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let webhook = site.webhook_answering(200).await;
    let path = format!("/v1/webhooks/{}/tests", webhook.id);
    for _ in 0..10 {
        api.post(&path, json!({})).await.expect(202);
        // However slow the machine, the minute is not over.
        site.pass_time("-1 minute").await;
    }

    let refused = api.post(&path, json!({})).await.expect(429);

    assert_eq!(refused.header("retry-after"), "60");
    let page = format!("/webhooks/{}/test", webhook.id);
    let reply = link.submit(&page, &[]).await;
    reply.expect(429).shows("Wait a minute");
    let other = site.webhook_with("globex", 200, "").await;
    let others_key = site.key_with("globex", "name => null").await;
    let others_path = format!("/v1/webhooks/{}/tests", other.id);
    others_key.post(&others_path, json!({})).await.expect(202);
    site.pass_time("11 minutes").await;
    api.post(&path, json!({})).await.expect(202);
}

#[tokio::test]
async fn a_delivery_shows_its_attempts_and_is_resent() {
    let site = Site::of(App::start().await).await;
    let api = site.key().await;
    site.set("retry_schedule = '{1 hour}'").await;
    let webhook = site
        .webhook_answering(Answer::status(500).body("down"))
        .await;
    let sent = site.emit_and_settle("invoice.paid").await;
    let path = format!("/v1/deliveries/{}", sent.id);
    let resend = format!("{path}/resend");

    let waiting = api.get(&path).await.json(200);

    assert_eq!(waiting["body"], webhook.first_request().await.text());
    assert_eq!(waiting["attempts"][0]["statusCode"], 500);
    assert_eq!(waiting["attempts"][0]["response"], "down");
    assert_eq!(waiting["resendObstacle"], "pending");
    assert!(waiting["nextAttemptAt"].is_string());
    api.post(&resend, json!({})).await.expect(409);
    let webhook_path = format!("/v1/webhooks/{}", webhook.id);
    assert!(api.get(&webhook_path).await.json(200)["failingSince"].is_string());

    site.pass_time("70 minutes").await;
    site.wait_for_end(sent.id).await;
    webhook.answer(204);
    api.post(&resend, json!({})).await.expect(202);
    assert_eq!(site.wait_for_attempt(sent.id, 3).await.status, "succeeded");
    assert!(api.get(&webhook_path).await.json(200)["failingSince"].is_null());
}

#[tokio::test]
async fn resuming_names_the_time_from_which_recovering_gets_everything() {
    let site = Site::without_worker().await;
    let (api, worker) = (site.key().await, site.manual_worker().await);
    site.set("retry_schedule = '{1 day}'").await;
    let webhook = site.webhook_answering(200).await;
    let path = format!("/v1/webhooks/{}", webhook.id);
    site.emit("delivered").await;
    worker.answer_all(200).await;
    site.emit("failed").await;
    site.pass_time("2 hours").await;
    worker.answer_all(500).await;
    let paused = api.post(&format!("{path}/pause"), json!({})).await;
    assert_eq!(paused.json(200)["pauseReason"], "manual");
    site.emit("skipped").await;
    let (recover, early) = (format!("{path}/recover"), "2001-01-01T00:00:00Z");
    api.post(&recover, json!({"since": early}))
        .await
        .expect(409);

    let resumed = api.post(&format!("{path}/resume"), json!({})).await;
    let range = json!({"since": resumed.json(200)["recoverSince"]});

    assert_eq!(api.post(&recover, range).await.json(202)["queued"], 2);
    assert_eq!(worker.answer_all(200).await.len(), 2);
    let log = api.get("/v1/deliveries?status=succeeded").await.json(200);
    let events = column(&log["data"], "event");
    assert_eq!(events, ["skipped", "failed", "delivered"]);
}

#[tokio::test]
async fn a_pause_is_remembered_until_it_is_recovered() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let path = format!("/v1/webhooks/{}", site.webhook_answering(200).await.id);
    let post = async |action, body| api.post(&format!("{path}/{action}"), body).await;
    let since = async || api.get(&path).await.json(200)["recoverSince"].clone();
    for _ in 0..2 {
        post("pause", json!({})).await.expect(200);
        site.emit("skipped").await;
        post("resume", json!({})).await.expect(200);
    }

    let first = since().await;

    let again = post("resume", json!({})).await.json(200);
    assert_eq!(again["recoverSince"], first);
    for part in [
        json!({"since": first, "until": first}),
        json!({"since": first, "includeSkipped": false}),
    ] {
        assert_eq!(post("recover", part).await.json(202)["queued"], 0);
        assert_eq!(since().await, first);
    }
    let all = post("recover", json!({"since": first})).await;
    assert_eq!(all.json(202)["queued"], 2);
    assert_eq!(since().await, Value::Null);
}

#[tokio::test]
async fn a_key_is_created_listed_and_revoked() {
    let site = Site::without_worker().await;
    let api = site.key().await;

    let wanted = json!({"name": " CI\n", "readOnly": true});
    let created = api.post("/v1/api-keys", wanted).await.json(201);

    let key = created["key"].as_str().unwrap();
    let reader = Client::at(&site.url).bearing(key);
    reader.get("/v1/webhooks").await.expect(200);
    let listed = api.get("/v1/api-keys").await.hides(key).json(200);
    assert_eq!(column(&listed["data"], "name"), ["tests", "CI"]);
    assert!(key.ends_with(created["ending"].as_str().unwrap()));
    let path = format!("/v1/api-keys/{}", created["id"].as_str().unwrap());
    api.delete(&path).await.expect(204);
    reader.get("/v1/webhooks").await.expect(401);
}

#[tokio::test]
async fn every_error_is_a_problem_document() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let post = |body: String| api.request(Method::POST, "/v1/webhooks").body(body);
    let get = |path| api.request(Method::GET, path);
    let anonymous = Client::at(&site.url).request(Method::GET, "/v1/webhooks");
    let put = api.request(Method::PUT, "/v1/webhooks");
    let deep = format!(
        r#"{{"filter":{}{}}}"#,
        "[".repeat(30_000),
        "]".repeat(30_000)
    );
    let nul = r#"{"url":"https://a.example/\u0000"}"#;

    for (request, status, code) in [
        (post("{".into()), 400, "malformed_request"),
        (get("/v1/webhooks/7"), 400, "malformed_request"),
        (get("/v1/deliveries?state=failed"), 400, "malformed_request"),
        (get("/v1/deliveries?webhookId="), 400, "malformed_request"),
        (anonymous, 401, "unauthorized"),
        (get("/v1/nothing"), 404, "not_found"),
        (put, 405, "method_not_allowed"),
        (post(" ".repeat(64 * 1024 + 1)), 413, "body_too_large"),
        (post(deep), 422, "invalid_value"),
        (post(nul.into()), 422, "invalid_value"),
        (get("/v1/deliveries?limit=1001"), 422, "invalid_value"),
        (get("/v1/deliveries?cursor=x"), 422, "invalid_value"),
        (get("/v1/deliveries?search=%00"), 422, "invalid_value"),
    ] {
        let reply = send(request).await;
        assert_eq!(reply.header("content-type"), "application/problem+json");
        let problem = reply.hides("deserialize").json(status);
        assert_eq!(problem["code"], code, "{problem}");
        assert_eq!(problem["status"], status);
    }
}

#[tokio::test]
async fn a_time_in_a_query_keeps_its_offset_though_the_plus_is_not_encoded() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhook = site.webhook_answering(200).await.id;
    site.emit("a").await;
    site.manual_worker().await.take_in().await;
    // Ahead in UTC, and past at +02:00.
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1);
    let (day, time) = (soon.strftime("%F"), soon.strftime("%T"));

    for route in ["deliveries".into(), format!("webhooks/{webhook}/events")] {
        for (since, count) in [
            (format!("{day}T{time}+02:00"), 1),
            (format!("{day}%20{time}+02"), 1),
            (format!("{day}T{time}%2B02:00"), 1),
            (format!("{day}T{time}Z%0D"), 0),
        ] {
            let page = api.get(&format!("/v1/{route}?since={since}")).await;
            assert_eq!(column(&page.json(200)["data"], "event").len(), count);
        }
        for unzoned in [format!("{day}"), format!("{day}%2002:00")] {
            let refusal = api.get(&format!("/v1/{route}?since={unzoned}")).await;
            refusal.expect(400).shows("since: must be a date, a time");
        }
    }
}

#[tokio::test]
async fn a_body_is_read_as_curl_and_windows_send_it() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let request = Client::at(&site.url)
        .request(Method::POST, "/v1/webhooks")
        .header("authorization", format!("bearer  {}", api.token()))
        .header("content-type", "application/x-www-form-urlencoded")
        .body("\u{feff}{\r\n\"url\": \"https://hooks.example.com/in\"\r\n}\r\n");

    let created = send(request).await.json(201);

    assert_eq!(created["url"], "https://hooks.example.com/in");
}
