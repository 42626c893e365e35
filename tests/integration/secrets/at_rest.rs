//! What a dump and the server's log hold when there is a key.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::moving::stand_in::{StandIn, TOKEN};
use crate::portal::site::Site;
use crate::support::{
    ACCOUNT, Answer, App, Cluster, Database, Endpoint, KEY, Role, assert_contains, finish,
    warnings_of,
};

/// As text, and as the hex or base64 in which PostgreSQL would write its bytes.
#[track_caller]
fn assert_nowhere_in(haystack: &str, secret: &str) {
    let key = secret.trim_start_matches("whsec_").trim_end_matches('=');
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let decoded = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_"));
    let spellings = [
        key.to_owned(),
        hex(key.as_bytes()),
        BASE64_STANDARD.encode(secret),
    ];
    for spelling in spellings
        .into_iter()
        .chain(decoded.map(|bytes| hex(&bytes)))
    {
        let line = haystack.lines().find(|line| line.contains(&spelling));
        assert_eq!(line, None, "{secret}");
    }
}

/// A webhook, with what its requests must have.
struct Made {
    endpoint: Endpoint,
    secrets: Vec<String>,
    header: String,
    client_secret: Option<String>,
}

impl Made {
    fn new(app: &App, way: &str) -> Self {
        Self {
            endpoint: app.receiver.endpoint(200),
            secrets: Vec::new(),
            header: format!("header-by-{way}"),
            client_secret: Some(format!("client-by-{way}")),
        }
    }

    fn values(&self) -> impl Iterator<Item = &String> {
        self.secrets
            .iter()
            .chain([&self.header])
            .chain(&self.client_secret)
    }
}

fn secret_on(page: &str) -> String {
    let start = page.find("whsec_").unwrap();
    let secret = &page[start..start + page[start..].find('<').unwrap()];
    secret.replace("&#43;", "+").replace("&#47;", "/")
}

#[tokio::test]
async fn no_way_in_leaves_a_secret_in_a_dump_and_only_sql_leaves_one_in_the_statement_log() {
    let cluster = Cluster::start(&["log_statement=all"]);
    let site = Site::with_keys(
        App::on(Database::migrated_on(&cluster).await).await,
        KEY.text,
    )
    .await;
    let tokens = site
        .receiver
        .endpoint(Answer::status(200).body(r#"{"access_token": "t0ken"}"#));
    let (api, link) = (site.key().await, site.link().await);

    let mut by_api = Made::new(&site, "api");
    let oauth = |secret| json!({"tokenUrl": tokens.url, "clientId": "a", "clientSecret": secret, "auth": "post"});
    let fields = json!({
        "url": by_api.endpoint.url, "signing": "ed25519", "headers": {"X-Token": "replaced-header"}, "oauth": oauth("replaced-client"),
    });
    let created = api.post("/v1/webhooks", fields).await.json(201);
    let path = format!("/v1/webhooks/{}", created["id"].as_str().unwrap());
    let changes = json!({"headers": {" x-token ": by_api.header}, "oauth": oauth("client-by-api")});
    api.patch(&path, changes).await.expect(200);
    let rotated = api
        .post(&format!("{path}/secret/rotate"), json!({}))
        .await
        .json(200);
    by_api
        .secrets
        .extend([created, rotated].map(|answer| answer["secret"].as_str().unwrap().to_owned()));

    let mut by_form = Made::new(&site, "form");
    let header = format!("X-Token: {}", by_form.header);
    let form = [
        ("once", "1"),
        ("url", &by_form.endpoint.url),
        ("headers", &header),
        ("token_url", &tokens.url),
        ("client_id", "a"),
        ("client_secret", "client-by-form"),
        ("client_auth", "post"),
    ];
    let first = link.submit("/webhooks/new", &form).await;
    let again = link.submit("/webhooks/new", &form).await;
    assert_eq!(first.header("location"), again.header("location"));
    let signing = format!(
        "/webhooks/{}/signing",
        first.header("location").rsplit('/').nth(1).unwrap()
    );
    by_form.secrets.push(secret_on(&again.follow().await.text));
    link.submit(&signing, &[("once", "2")]).await.expect(303);
    let again = link.submit(&signing, &[("once", "2")]).await;
    by_form.secrets.push(secret_on(&again.follow().await.text));

    let (mut imported, svix) = (Made::new(&site, "import"), StandIn::start().await);
    svix.add_app("app_1", json!({"uid": ACCOUNT}));
    let headers = json!({"headers": {"X-Token": imported.header}, "sensitive": []});
    svix.add_endpoint(
        "app_1",
        "ep_1",
        json!({"url": imported.endpoint.url, "headers": headers}),
    );
    let refused = json!({"secret": {"key": "whsk_not-importable"}, "transformation": {"enabled": true, "code": "token-in-code"}});
    svix.add_endpoint("app_1", "ep_2", refused);
    let flags = [
        "import",
        "svix",
        "--url",
        &svix.url,
        "--token",
        TOKEN,
        "--encryption-key",
        KEY.text,
    ];
    let report = finish(site.hookpost(Role::App, &flags)).await.success();
    assert_contains(
        &report,
        "webhooks: 1 added, 0 added paused, 0 here already, 1 skipped",
    );
    (imported.secrets, imported.client_secret) = (vec![StandIn::secret_of("ep_1")], None);
    assert_eq!(site.keys_in_use().await, [Some(KEY.id.to_owned())]);

    let mut by_sql = Made::new(&site, "sql");
    let arguments = format!(
        r#"secret => 'the-secret-given-in-sql', signing => 'ed25519', headers => '{{"X-Token": "header-by-sql"}}',
           oauth => '{{"token_url": "{}", "client_id": "a", "client_secret": "client-by-sql", "auth": "post"}}'"#,
        tokens.url
    );
    let (id, given) = site
        .create_webhook(ACCOUNT, &by_sql.endpoint.url, &arguments)
        .await;
    let first_private_key = site.private_key(id).await;
    by_sql.secrets = vec![
        given,
        site.one("select hookpost.rotate_secret($1)", &[&id]).await,
    ];
    let private_keys = [first_private_key, site.private_key(id).await];
    let public_key = site.public_key(id).await;
    site.run("analyze").await;

    let worker = site.start_worker_with(&[KEY]).await;
    site.wait_until_encrypted_with(KEY).await;
    site.emit("invoice.paid").await;

    for made in [&by_api, &by_form, &imported, &by_sql] {
        let request = made.endpoint.first_request().await;
        assert_eq!(request.header("x-token"), made.header);
        made.secrets
            .iter()
            .for_each(|secret| request.assert_signed(secret));
        if let Some(secret) = &made.client_secret {
            assert!(
                tokens
                    .requests()
                    .iter()
                    .any(|request| request.text().ends_with(secret))
            );
        }
    }
    by_sql.endpoint.requests()[0].assert_signed(&public_key);
    let derived = api.get(&path).await.json(200)["publicKey"].clone();
    by_api.endpoint.requests()[0].assert_signed(derived.as_str().unwrap());
    worker.stop().await;
    let sql = "select distinct c.key from hookpost.webhook_changes, jsonb_each(changes) c where c.value ? 'names'";
    assert_eq!(site.all::<String>(sql, &[]).await, ["headers"]);
    let statistics: String = site
        .one("select string_agg(s::text, '') from pg_stats s", &[])
        .await;
    let stored = site.dump(&[]).await + &statistics;
    let log = fs::read_to_string(cluster.log_path()).unwrap();
    assert!(
        stored.contains(&by_api.endpoint.url)
            && log.contains(&by_api.endpoint.url)
            && log.contains("header-by-sql")
    );
    let others = [
        KEY.text,
        "replaced-header",
        "replaced-client",
        "whsk_not-importable",
        "token-in-code",
    ];
    let values = [&by_api, &by_form, &imported]
        .into_iter()
        .flat_map(Made::values);
    // The last three were generated in SQL, and never stood in a statement.
    let generated = private_keys.iter().chain(&by_sql.secrets[1..]);
    for secret in values.chain(generated).map(String::as_str).chain(others) {
        for place in [&stored, &log, &worker.log()] {
            assert_nowhere_in(place, secret);
        }
    }
    by_sql
        .values()
        .for_each(|secret| assert_nowhere_in(&stored, secret));
}

#[tokio::test]
async fn the_api_takes_and_refuses_the_same_values_with_a_key_as_without() {
    let encrypting = Site::with_keys(App::without_worker().await, KEY.text).await;
    let plain = Site::without_worker().await;
    let keys = [encrypting.key().await, plain.key().await];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut statuses = Vec::new();

    for _ in 0..60 {
        let mut value = |lengths: [usize; 4]| {
            let edges = [
                "", "", "", "", " ", "\r\n", "\u{a0}", "\u{feff}", "\u{2003}", "ü", "\u{7f}",
            ];
            let [start, end] = [0; 2].map(|_| rng.choice(edges).unwrap());
            format!("{start}{}{end}", "x".repeat(rng.choice(lengths).unwrap()))
        };
        let fields = json!({
            "url": "https://hooks.example.com/", "headers": {"X-A": value([0, 9, 8189, 8190])},
            "oauth": {"tokenUrl": "https://login.example.com/", "clientId": "a", "clientSecret": value([0, 9, 2048, 2049])},
        });

        let with = keys[0].post("/v1/webhooks", fields.clone()).await;
        let without = keys[1].post("/v1/webhooks", fields.clone()).await;

        assert_eq!(with.status, without.status, "{fields}");
        assert!(
            with.status == 201 || with.text == without.text,
            "{} {}",
            with.text,
            without.text
        );
        statuses.push(with.status);
    }
    assert!(statuses.contains(&201) && statuses.contains(&422));
}

#[tokio::test]
async fn the_checks_of_sql_hold_for_what_a_worker_has_encrypted() {
    let site = Site::with_keys(App::without_worker().await, KEY.text).await;
    let headers = format!(
        r#"secret => 'short', headers => '{{"X-A": "{}"}}'"#,
        "x".repeat(8000)
    );
    let weak = site.webhook_with(ACCOUNT, 200, &headers).await.id;
    let strong = site.webhook_answering(200).await.id;
    let _worker = site.start_worker_with(&[KEY]).await;
    site.wait_until_encrypted_with(KEY).await;

    let (key, path) = (site.key().await, format!("/v1/webhooks/{weak}"));
    let more = json!({"headers": {"X-B": "x".repeat(200)}});
    key.patch(&path, more)
        .await
        .expect(422)
        .shows("limit of 8 KiB");
    let standard = json!({"signing": "standard"});
    key.patch(&path, standard.clone())
        .await
        .expect(422)
        .shows("must be whsec_ and base64");
    assert!(site.update_webhook(strong, standard).await);
    let report = finish(site.hookpost(Role::App, &["doctor"])).await.stdout;
    assert_contains(&report, &format!("which can be guessed: 1 ({weak})"));
}

#[tokio::test]
async fn a_secret_that_is_set_again_is_known_to_be_the_encrypted_one() {
    let site = Site::with_keys(App::without_worker().await, KEY.text).await;
    let by_sql = site
        .webhook_with(ACCOUNT, 200, "signing => 'ed25519'")
        .await;
    let by_api = site
        .key()
        .await
        .post("/v1/webhooks", json!({"url": by_sql.url}))
        .await
        .json(201);
    let _worker = site.start_worker_with(&[KEY]).await;
    site.wait_until_encrypted_with(KEY).await;
    let by_api: (Uuid, &Value) = (
        by_api["id"].as_str().unwrap().parse().unwrap(),
        &by_api["secret"],
    );

    for (id, secret) in [(by_sql.id, &json!(by_sql.secret)), by_api] {
        assert!(!site.update_webhook(id, json!({"secret": secret})).await);
        assert!(
            site.update_webhook(id, json!({"secret": "another one of enough bytes"}))
                .await
        );
    }
    let sql = r#"select hookpost.update_webhook($1, '{"secret": "weak"}')"#;
    assert_eq!(warnings_of(&site, sql, &[&by_sql.id]).await.len(), 1);
}

#[tokio::test]
async fn no_object_passes_for_an_encrypted_value_in_sql() {
    let app = App::without_worker().await;
    let webhook = app.webhook_answering(200).await;
    let forged = json!({"key": "00000000", "data": "", "length": 1});
    let oauth = json!({"token_url": webhook.url, "client_id": "a", "client_secret": forged});

    for (field, value) in [
        ("secret", &forged),
        ("headers", &json!({"X-A": forged})),
        ("oauth", &oauth),
    ] {
        let changes = json!({field: value});
        let refusal = app
            .refusal(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, &changes],
            )
            .await;
        assert_contains(refusal.message(), " a string");
        if field != "secret" {
            let sql = format!("select hookpost.create_webhook('acme', $1, {field} => $2)");
            assert_contains(
                app.refusal(&sql, &[&webhook.url, value]).await.message(),
                " a string",
            );
        }
    }
}

#[tokio::test]
async fn a_secret_that_was_moved_to_another_webhook_sends_nothing_there_until_it_is_set_again() {
    let app = App::without_worker().await;
    let victim = app
        .webhook_with("victim", 200, r#"headers => '{"X-Token": "hush"}'"#)
        .await;
    let thief = app.webhook_answering(200).await;
    let _worker = app.start_worker_with(&[KEY]).await;
    app.wait_until_encrypted_with(KEY).await;
    app.copy_stored_headers(victim.id, thief.id).await;

    let delivery = app.emit_and_settle("a").await;

    let error = "invalid webhook: its header x-token cannot be decrypted, and must be set again";
    assert_eq!(
        (delivery.error.as_deref(), thief.request_count()),
        (Some(error), 0)
    );
    app.update_webhook(thief.id, json!({"headers": {"X-Token": "own"}}))
        .await;
    app.row("select hookpost.recover($1)", &[&thief.id]).await;
    assert_eq!(thief.first_request().await.header("x-token"), "own");
}
