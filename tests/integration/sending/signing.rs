//! Signatures and the rotation of secrets. pgcrypto computes the expected HMACs.

use hookpost_verifier::Verifier;
use jiff::Timestamp;

use crate::support::{ACCOUNT, App, Request, Webhook};

/// Asserts that exactly these secrets signed, in this order, and returns the signed time.
pub async fn assert_signed_by(app: &App, request: &Request, secrets: &[impl AsRef<str>]) -> i64 {
    let (time, signatures) = request
        .header("x-beepclock-signature")
        .split_once(',')
        .unwrap();
    let time = time.strip_prefix("t=").unwrap();
    let secrets: Vec<&str> = secrets.iter().map(AsRef::as_ref).collect();
    let sql = "select string_agg('v1=' || encode(hmac($1::text, secret, 'sha256'), 'hex'), ',')
               from unnest($2::text[]) secret";
    let expected: String = app
        .one(sql, &[&format!("{time}.{}", request.text()), &secrets])
        .await;
    assert_eq!(signatures, expected);
    time.parse().unwrap()
}

async fn next_request(app: &App, webhook: &Webhook) -> Request {
    app.emit_and_settle("a").await;
    webhook.requests().pop().unwrap()
}

async fn rotate(app: &App, webhook: &Webhook, arguments: &str) -> String {
    app.one(
        &format!("select hookpost.rotate_secret($1{arguments})"),
        &[&webhook.id],
    )
    .await
}

#[tokio::test]
async fn the_secrets_whole_text_signs_the_body_and_the_time_of_sending() {
    let app = App::without_worker().await;
    let webhook = app.webhook_answering(200).await;
    app.emit("a").await;
    app.pass_time("1 hour").await;

    let before = Timestamp::now().as_second();
    let _worker = app.start_worker(&[]).await;

    let time = assert_signed_by(&app, &webhook.first_request().await, &[&webhook.secret]).await;
    assert!((before..=Timestamp::now().as_second()).contains(&time));
    let key = webhook.secret.strip_prefix("whsec_").unwrap();
    assert_eq!(
        app.one::<i32>("select length(decode($1, 'base64'))", &[&key])
            .await,
        32
    );
    assert_ne!(app.webhook_answering(200).await.secret, webhook.secret);
}

#[tokio::test]
async fn each_older_secret_signs_until_its_own_overlap_ends() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let first = &webhook.secret;
    let second = &rotate(&app, &webhook, "").await;
    let third = &rotate(&app, &webhook, ", '1 hour'").await;

    for (time, secrets) in [
        ("0", &[third, second, first][..]),
        ("23 hours", &[third, first]),
        ("1 hour", &[third]),
    ] {
        app.pass_time(time).await;
        assert_signed_by(&app, &next_request(&app, &webhook).await, secrets).await;
    }
}

#[tokio::test]
async fn at_most_five_secrets_sign_and_no_overlap_ends_all_older_ones() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let mut secrets = Vec::new();
    for _ in 0..7 {
        secrets.insert(0, rotate(&app, &webhook, "").await);
    }
    assert_signed_by(&app, &next_request(&app, &webhook).await, &secrets[..5]).await;

    let last = rotate(&app, &webhook, ", '0'").await;

    assert_signed_by(&app, &next_request(&app, &webhook).await, &[last]).await;
    assert_eq!(app.tables_holding(&secrets[0]).await, [""; 0]);
}

#[tokio::test]
async fn standard_signing_adds_its_headers_keyed_with_the_decoded_secret() {
    let app = App::start().await;
    let webhook = app
        .webhook_with(ACCOUNT, 200, "signing => 'standard'")
        .await;
    let secrets = vec![rotate(&app, &webhook, "").await, webhook.secret.clone()];

    let request = next_request(&app, &webhook).await;

    let time = assert_signed_by(&app, &request, &secrets).await;
    let id = request.header("x-beepclock-delivery");
    assert_eq!(request.header("webhook-id"), id);
    assert_eq!(request.header("webhook-timestamp"), time.to_string());
    let sql = "select string_agg('v1,' || encode(hmac($1, decode(substr(secret, 7), 'base64'), 'sha256'), 'base64'), ' ')
               from unnest($2::text[]) secret";
    let signed = format!("{id}.{time}.{}", request.text()).into_bytes();
    let expected: String = app.one(sql, &[&signed, &secrets]).await;
    assert_eq!(request.header("webhook-signature"), expected);
}

#[tokio::test]
async fn an_ed25519_key_is_independent_of_the_secret_and_rotates_with_it() {
    let app = App::start().await;
    let arguments = "signing => 'ed25519', secret => 'shared'";
    let webhook = app.webhook_with(ACCOUNT, 200, arguments).await;
    let twin = app.webhook_with("other", 200, arguments).await;
    let mut keys = vec![
        app.public_key(twin.id).await,
        app.public_key(webhook.id).await,
    ];
    let verdicts = async |keys: &[String]| -> Vec<bool> {
        let request = next_request(&app, &webhook).await;
        assert!(request.header("webhook-signature").starts_with("v2a,"));
        let now = Timestamp::now().as_second().cast_unsigned();
        let verify = |key| {
            Verifier::new(&[key])
                .unwrap()
                .verify(&request.body, &request.headers, now)
        };
        keys.iter().map(|key| verify(key).is_ok()).collect()
    };
    assert_eq!(verdicts(&keys).await, [false, true]);

    rotate(&app, &webhook, "").await;
    keys.push(app.public_key(webhook.id).await);
    assert_eq!(verdicts(&keys).await, [false, true, true]);

    app.pass_time("24 hours").await;
    assert_eq!(verdicts(&keys).await, [false, false, true]);
}
