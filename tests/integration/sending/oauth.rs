//! A webhook's `oauth`.

use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::{
    ACCOUNT, Answer, App, Endpoint, Gate, Identity, Nginx, OauthServer, Peer, Squid, Webhook, Wire,
    assert_contains, by_hand, until,
};

const SECRET: &str = "s3cret-of-the-client";

fn client_of(token_url: &str) -> Value {
    json!({"token_url": token_url, "client_id": "hooks", "client_secret": SECRET})
}

async fn webhook_with_client(app: &App, account: &str, client: Value) -> Webhook {
    app.webhook_with(account, 200, &format!("oauth => '{client}'"))
        .await
}

/// Gives the tokens `token-number-1` and up, each with these further fields.
fn counting_token_url(app: &App, fields: Value) -> Endpoint {
    let (endpoint, mut count) = (app.receiver.endpoint(200), 0);
    endpoint.answer_with(move |_| {
        count += 1;
        let mut answer = fields.clone();
        answer["access_token"] = json!(format!("token-number-{count}"));
        Answer::status(200).body(answer.to_string())
    });
    endpoint
}

fn tokens_at(webhook: &Webhook) -> Vec<String> {
    let requests = webhook.requests();
    requests
        .iter()
        .map(|request| request.header("authorization").to_owned())
        .collect()
}

#[tokio::test]
async fn a_real_server_gives_each_webhook_a_token_of_its_own_by_either_login() {
    let (app, server) = tokio::join!(App::start(), OauthServer::start());
    let mut webhooks = Vec::new();
    for auth in ["basic", "basic", "post"] {
        webhooks.push(webhook_with_client(&app, ACCOUNT, server.client(auth)).await);
    }

    app.emit("a").await;
    app.drain().await;

    let (mut sent, mut issued) = (
        Vec::from_iter(webhooks.iter().flat_map(tokens_at)),
        server.tokens(3).await,
    );
    sent.sort();
    issued.sort();
    assert_eq!(sent, issued);
}

#[tokio::test]
async fn ten_thousand_deliveries_fetch_one_token() {
    let app = App::without_worker().await;
    let token_url = counting_token_url(&app, json!({"token_type": "BEARER", "expires_in": "3600"}));
    let receiver = Wire::start(|peer| peer.always(Peer::OK)).await;
    let client = format!(
        "max_in_flight => 200, oauth => '{}'",
        client_of(&token_url.url)
    );
    app.create_webhook(ACCOUNT, &receiver.url(), &client).await;
    app.emit_many(ACCOUNT, "a", 10_000).await;

    let _worker = app.start_worker(&[]).await;
    app.drain().await;

    assert_eq!(token_url.request_count(), 1);
}

#[tokio::test]
async fn an_expired_token_is_not_used() {
    let app = App::start().await;
    let token_url = counting_token_url(&app, json!({"expires_in": 0.001}));
    let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;

    app.emit_and_settle("a").await;
    app.emit_and_settle("a").await;

    assert_eq!(
        tokens_at(&webhook),
        ["Bearer token-number-1", "Bearer token-number-2"]
    );
}

#[tokio::test]
async fn after_a_401_the_attempt_is_made_once_more_with_a_new_token() {
    let app = App::start().await;
    let token_url = counting_token_url(&app, json!({}));
    let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;
    webhook.answer_in_turn([401, 200, 401]);

    let (mended, refused) = (
        app.emit_and_settle("a").await,
        app.emit_and_settle("a").await,
    );

    assert_eq!(app.history(mended.id).await, ["1: 200"]);
    assert_eq!(app.history(refused.id).await, ["1: 401"]);
    assert_eq!(
        tokens_at(&webhook),
        [1, 2, 2, 3].map(|n| format!("Bearer token-number-{n}"))
    );
}

#[tokio::test]
async fn a_token_that_goes_stale_with_a_403_is_replaced_each_time() {
    let app = App::start().await;
    let token_url = counting_token_url(&app, json!({}));
    let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;
    webhook.answer_in_turn([200, 403, 200, 403, 200]);

    for _ in 0..3 {
        assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    }

    assert_eq!(
        tokens_at(&webhook),
        [1, 1, 2, 2, 3].map(|n| format!("Bearer token-number-{n}"))
    );
}

#[tokio::test]
async fn while_new_tokens_fail_too_only_a_test_fetches_another() {
    for (status, takes_some) in [(401, false), (403, false), (403, true)] {
        let app = App::start().await;
        let token_url = counting_token_url(&app, json!({"expires_in": 86400}));
        let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;
        webhook.answer_with(move |request| {
            let is_taken = takes_some && request.header("x-beepclock-event") == "good";
            Answer::status(if is_taken { 200 } else { status })
        });

        for event in ["bad", "good"].repeat(5) {
            app.emit_and_settle(event).await;
        }
        assert_eq!(token_url.request_count(), 2, "{status}");

        let test: Uuid = app
            .one("select hookpost.send_test($1)", &[&webhook.id])
            .await;
        app.wait_for("select true from hookpost.test_result($1)", &[&test])
            .await;
        assert_eq!(tokens_at(&webhook).last().unwrap(), "Bearer token-number-3");
    }
}

#[tokio::test]
async fn a_byte_order_mark_an_unusual_token_type_and_a_resource_all_work() {
    let app = App::start().await;
    let answer = "\u{feff}{\"access_token\": \"t0ken\", \"token_type\": \"JWT\"}";
    let token_url = app.receiver.endpoint(Answer::status(200).body(answer));
    let mut client = client_of(&token_url.url);
    client["resource"] = json!("https://api.example.com/");
    let webhook = webhook_with_client(&app, ACCOUNT, client).await;

    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");

    assert_eq!(tokens_at(&webhook), ["Bearer t0ken"]);
    assert_contains(
        token_url.requests()[0].text(),
        "&resource=https%3A%2F%2Fapi.example.com%2F",
    );
}

#[tokio::test]
async fn a_bad_answer_of_the_token_url_is_a_failure_that_says_so() {
    let app = App::start().await;
    let token_url = app.receiver.endpoint(200);
    let elsewhere = counting_token_url(&app, json!({}));
    let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;
    let refusal = json!({"error": "invalid_client", "error_description": SECRET});

    for (answer, cause) in [
        (
            Answer::status(401).body(refusal.to_string()),
            "HTTP 401, invalid_client",
        ),
        (
            Answer::status(307).header("Location", &elsewhere.url),
            "a redirect is not followed",
        ),
        (Answer::status(200).body("<html>"), "not a JSON object"),
        (
            Answer::status(200).body(vec![b' '; 1_000_000]),
            "over 64 KiB",
        ),
        (
            Answer::status(200).body(r#"{"access_token": "a\r\nX: 1"}"#),
            "not printable",
        ),
        (
            Answer::status(200).body(r#"{"access_token": "a", "token_type": "DPoP"}"#),
            "token_type is dpop",
        ),
        (Answer::status(200).after(&Gate::default()), "timeout"),
    ] {
        token_url.answer(answer);
        if cause == "timeout" {
            app.set("request_timeout = '500 milliseconds'").await;
        }

        let error = app.emit_and_settle("a").await.error.unwrap();

        assert!(
            error.starts_with("OAuth token URL: ")
                && error.contains(cause)
                && !error.contains(SECRET),
            "{error}"
        );
    }
    assert_eq!((webhook.request_count(), elsewhere.request_count()), (0, 0));
}

#[tokio::test]
async fn the_address_guard_holds_for_the_token_url() {
    let app = App::start().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.2:0").await.unwrap();
    let private = Wire::on(listener, async |_| {});
    let client = client_of(&format!("https://{}/token", private.address));
    let sql = "select hookpost.create_webhook('acme', 'https://hooks.example.com', oauth => $1)";
    assert_contains(
        app.refusal(sql, &[&client]).await.message(),
        "oauth.token_url: ",
    );

    app.set("allowed_networks = '{127.0.0.0/8}'").await;
    webhook_with_client(&app, ACCOUNT, client).await;
    app.set("allowed_networks = '{127.0.0.1}'").await;

    assert_contains(
        &app.emit_and_settle("a").await.error.unwrap(),
        "OAuth token URL: address refused",
    );
    assert_eq!(private.connections(), 0);
}

#[tokio::test]
async fn the_secret_is_kept_for_the_same_token_url_alone() {
    let (app, webhook, _) = by_hand().await;
    let url = "https://login.example.com/token";
    app.update_webhook(webhook.id, json!({"oauth": client_of(url)}))
        .await;
    let without_secret = |url| json!({"oauth": {"token_url": url, "client_id": "other"}});

    assert!(app.update_webhook(webhook.id, without_secret(url)).await);

    let changes = without_secret("https://login.example.com/elsewhere");
    let refusal = app
        .refusal(
            "select hookpost.update_webhook($1, $2)",
            &[&webhook.id, &changes],
        )
        .await;
    assert_contains(
        refusal.message(),
        "must be given again when the token URL changes",
    );
}

#[tokio::test]
async fn neither_secret_nor_token_is_in_a_view_a_log_or_a_stripped_copy() {
    let app = App::without_worker().await;
    let worker = app.start_worker(&["--log-level", "debug"]).await;
    app.run("select hookpost.create_webhook('ops', 'https://127.0.0.1:1', '{none}')")
        .await;
    app.set("operator_account = 'ops'").await;
    let token_url = counting_token_url(&app, json!({}));
    let webhook = webhook_with_client(&app, ACCOUNT, client_of(&token_url.url)).await;
    webhook.answer_with(|request| {
        Answer::status(403).body(request.header("authorization").to_owned())
    });

    let delivery = app.emit_and_settle("a").await;
    worker.stop().await;

    assert_eq!(
        app.attempts(delivery.id).await[0].response.as_deref(),
        Some("Bearer [hidden]")
    );
    assert_eq!(
        app.tables_holding(SECRET).await,
        ["hookpost_private.webhooks"]
    );
    assert_eq!(app.tables_holding("token-number").await, [""; 0]);
    let shown: String = app
        .one(
            "select w::text from hookpost.webhooks w where account = 'acme'",
            &[],
        )
        .await;
    for text in [shown, worker.log()] {
        assert!(
            !text.contains(SECRET) && !text.contains("token-number"),
            "{text}"
        );
    }
    app.pass_time("1 minute").await;
    app.run("select hookpost.strip_copy('staging')").await;
    assert_eq!(app.tables_holding(SECRET).await, [""; 0]);
}

#[tokio::test]
async fn a_test_and_a_delivery_arrive_through_proxy_oauth_and_mutual_tls_at_once() {
    let (app, server, squid) =
        tokio::join!(App::without_worker(), OauthServer::start(), Squid::start());
    let authority = Identity::make(&format!("{} -subj /CN=authority", Identity::P256)).await;
    let (own, client) = (
        authority.issue(Identity::P256).await,
        authority.issue_client("sender", Identity::P256).await,
    );
    let endpoint = app.receiver.endpoint(200);
    let nginx = Nginx::before(&endpoint.url, &own, &authority).await;
    let proxy = squid.url();
    let worker = app
        .start_worker(&[&client.flags()[..], &["--proxy", &proxy]].concat())
        .await;
    let (webhook, _) = app.create_webhook(ACCOUNT, &nginx.url, "").await;
    app.update_webhook(
        webhook,
        json!({"oauth": server.client("basic"), "ca_certificate": authority.pem()}),
    )
    .await;

    let test: Uuid = app.one("select hookpost.send_test($1)", &[&webhook]).await;
    app.wait_for(
        "select status_code = 200 from hookpost.test_result($1)",
        &[&test],
    )
    .await;
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    worker.stop().await;

    let token = &server.tokens(1).await[0];
    let seen = endpoint.requests();
    let seen = seen.iter().map(|request| {
        ["x-beepclock-event", "x-client", "authorization"].map(|name| request.header(name))
    });
    assert_eq!(
        Vec::from_iter(seen),
        [
            ["webhook.test", "CN=sender", token],
            ["a", "CN=sender", token]
        ]
    );
    until("the token URL and the receiver in the log", async || {
        let granted = squid.granted();
        granted.contains(&format!("CONNECT {}", nginx.address))
            && granted.contains(&format!("POST {}", server.token_url))
    })
    .await;
}
