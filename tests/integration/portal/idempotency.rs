//! The header `Idempotency-Key`.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::site::{Client, Reply, Site, send};
use crate::support::{ACCOUNT, App, KEY};

async fn post(client: &Client, key: &str, path: &str, body: &Value) -> Reply {
    send(
        client
            .request(Method::POST, path)
            .header("Idempotency-Key", key)
            .json(body),
    )
    .await
}

fn new_webhook() -> Value {
    json!({"url": "https://hooks.example.com/in", "headers": {"X-Token": "topsecret"}})
}

#[tokio::test]
async fn a_repeat_of_any_post_changes_nothing_and_gets_the_first_answer() {
    let site = Site::without_worker().await;
    let webhook = site.webhook_answering(200).await.id;
    let delivery = site.emit_one().await;
    let api = site.key().await;
    let app_key: String = site.one("select hookpost.create_app_key('a')", &[]).await;
    let service = Client::at(&site.url).bearing(&app_key);
    let posts = [
        (&api, "/v1/webhooks", new_webhook()),
        (&api, "/v1/api-keys", json!({})),
        (&api, "/v1/deliveries/{id}/cancel", json!({})),
        (&api, "/v1/deliveries/{id}/resend", json!({})),
        (&api, "/v1/webhooks/{id}/secret/rotate", json!({})),
        (&api, "/v1/webhooks/{id}/tests", json!({})),
        (&api, "/v1/webhooks/{id}/pause", json!({})),
        (&api, "/v1/webhooks/{id}/resume", json!({})),
        (&api, "/v1/webhooks/{id}/recover", json!({})),
        (&api, "/v1/webhooks/{id}/replay", json!({})),
        (
            &service,
            "/v1/accounts/{account}/events",
            json!({"event": "a", "data": {}}),
        ),
    ];
    let document = api.get("/v1/openapi.json").await.json(200);
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(
        paths
            .values()
            .filter(|item| item.get("post").is_some())
            .count(),
        posts.len()
    );
    let all = async || {
        let mut answers = Vec::new();
        for (client, route, body) in &posts {
            let id = if route.contains("deliveries") {
                delivery
            } else {
                webhook
            };
            let path = route
                .replace("{id}", &id.to_string())
                .replace("{account}", ACCOUNT);
            let reply = post(client, route, &path, body).await;
            assert!(reply.status < 300, "{route}: {}", reply.text);
            answers.push((reply.status, reply.text));
        }
        answers
    };

    let first = all().await;
    site.run("select hookpost.rotate_secret(id) from hookpost.webhooks")
        .await;
    let before = site.dump(&["--data-only"]).await;

    assert_eq!(all().await, first);
    assert!(
        site.dump(&["--data-only"]).await == before,
        "something was changed"
    );
}

#[tokio::test]
async fn requests_at_once_act_once() {
    let site = Site::without_worker().await;
    let (api, body) = (site.key().await, new_webhook());

    let replies = join_all((0..6).map(|_| post(&api, "k", "/v1/webhooks", &body))).await;

    assert!(
        replies
            .iter()
            .all(|reply| (reply.status, &reply.text) == (201, &replies[0].text))
    );
    assert_eq!(site.count("hookpost.webhooks").await, 1);
}

#[tokio::test]
async fn another_body_or_path_is_refused_and_a_refused_request_uses_up_no_key() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    post(&api, "k", "/v1/webhooks", &json!({"url": "ftp://a"}))
        .await
        .expect(422);
    post(&api, "k", "/v1/webhooks", &new_webhook())
        .await
        .expect(201);

    for (path, body) in [
        ("/v1/webhooks", json!({"url": "https://other.example"})),
        ("/v1/api-keys", json!({})),
    ] {
        let problem = post(&api, "k", path, &body).await.json(422);
        assert_eq!(
            (&problem["code"], &problem["field"]),
            (&json!("invalid_value"), &json!("Idempotency-Key"))
        );
    }
    for key in [String::new(), "k".repeat(256)] {
        post(&api, &key, "/v1/webhooks", &new_webhook())
            .await
            .expect(400)
            .shows("Idempotency-Key: must be 1 to 255 bytes");
    }

    assert_eq!(site.count("hookpost.webhooks").await, 1);
    assert_eq!(site.count("hookpost.api_keys").await, 1);
}

#[tokio::test]
async fn it_counts_for_one_api_key_and_for_24_hours_whatever_forms_are_sent() {
    let site = Site::without_worker().await;
    let (api, other, body) = (site.key().await, site.key().await, new_webhook());
    let create =
        async |client| post(client, "k", "/v1/webhooks", &body).await.json(201)["id"].clone();
    let first = create(&api).await;
    assert_ne!(create(&other).await, first);
    let link = site.link().await;
    let pause = format!("/webhooks/{}/pause", first.as_str().unwrap());
    for once in 0..201 {
        link.submit(&pause, &[("once", &once.to_string())])
            .await
            .expect(303);
    }

    site.pass_time("23 hours 59 minutes").await;
    site.manual_worker().await.clean_up().await;
    assert_eq!(create(&api).await, first);

    site.pass_time("2 minutes").await;
    assert_ne!(create(&api).await, first);
    site.manual_worker().await.clean_up().await;
    assert_eq!(site.count("hookpost_private.kept_answers").await, 1);
}

#[tokio::test]
async fn a_revoked_key_gets_no_kept_answer_and_a_deleted_account_leaves_none() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    post(&api, "k", "/v1/webhooks", &new_webhook())
        .await
        .expect(201);

    site.run("select hookpost.revoke_api_key(id) from hookpost.api_keys")
        .await;
    post(&api, "k", "/v1/webhooks", &new_webhook())
        .await
        .expect(401);

    site.run("select hookpost.delete_account('acme')").await;
    assert_eq!(site.count("hookpost_private.kept_answers").await, 0);
}

#[tokio::test]
async fn a_kept_answer_has_no_secret_even_for_one_who_has_seen_its_statement() {
    let site = Site::with_keys(App::without_worker().await, KEY.text).await;
    // What a statement log would give away: each answer, as the database has it before encrypting.
    site.run(
        "create table public.seen (answer text);
         alter function hookpost_private.portal_remember rename to remember;
         create function hookpost_private.portal_remember(once bytea, answer json) returns json language sql security definer
           as 'insert into public.seen values (answer); select hookpost_private.remember(once, answer)'",
    )
    .await;
    let api = site.key().await;

    let created = post(&api, "1", "/v1/webhooks", &new_webhook())
        .await
        .json(201);
    let rotate = format!(
        "/v1/webhooks/{}/secret/rotate",
        created["id"].as_str().unwrap()
    );
    let rotated = post(&api, "2", &rotate, &json!({})).await.json(200);
    let made = post(&api, "3", "/v1/api-keys", &json!({})).await.json(201);

    let seen: Vec<String> = site.all("select answer from public.seen", &[]).await;
    assert_eq!(seen.len(), 3);
    let secrets = [
        &created["secret"],
        &rotated["secret"],
        &json!("topsecret"),
        &made["key"],
    ]
    .map(|json| json.as_str().unwrap().to_owned());
    for secret in &secrets[..3] {
        assert!(!seen.concat().contains(secret));
    }
    for secret in &secrets {
        let hex: String = site
            .one("select encode(convert_to($1, 'UTF8'), 'hex')", &[secret])
            .await;
        assert_eq!(
            [
                site.tables_holding(secret).await,
                site.tables_holding(&hex).await
            ]
            .concat(),
            [""; 0]
        );
    }
}

#[tokio::test]
async fn past_the_accounts_limit_a_new_key_is_refused_and_a_repeat_still_answered() {
    for filling in [
        "select sha256(n::text::bytea), a.key, '\\x00', '\\x00' from generate_series(1, 9998) n",
        "select sha256(n::text::bytea), a.key, '\\x00', repeat('x', 1048576)::bytea from generate_series(1, 64) n",
    ] {
        let site = Site::without_worker().await;
        let (api, other) = (
            site.key().await,
            site.key_with("globex", "name => 'a'").await,
        );
        let create = async |client, key| post(client, key, "/v1/api-keys", &json!({})).await;
        create(&api, "1").await.expect(201);
        create(&api, "2").await.expect(201);
        site.run(&format!(
            "insert into hookpost_private.kept_answers (hash, account_key, request, answer) {filling}, hookpost_private.accounts a where a.id = 'acme'"
        ))
        .await;

        create(&api, "3")
            .await
            .expect(429)
            .shows("10,000 answers or 64 MiB");
        create(&api, "1").await.expect(201);
        create(&other, "3").await.expect(201);
        api.post("/v1/api-keys", json!({})).await.expect(201);
    }
}
