//! The application's own key and metadata of a webhook, and the calls that a settings page repeats.

use serde_json::{Value, json};
use uuid::Uuid;

use crate::portal::site::Site;
use crate::support::{ACCOUNT, App, KEY, Role, Sql};

const PUT: &str = "select * from hookpost.put_webhook($1, $2, $3)";
const URL: &str = "https://hooks.example.com/in";

async fn put(sql: &Sql, account: &str, key: &str, fields: Value) -> (Uuid, bool, Option<String>) {
    let row = sql.row(PUT, &[&account, &key, &fields]).await;
    (row.get("id"), row.get("created"), row.get("secret"))
}

async fn actions(app: &App) -> Vec<String> {
    app.all(
        "select action from hookpost.webhook_changes order by at",
        &[],
    )
    .await
}

#[tokio::test]
async fn putting_creates_once_and_then_changes_only_what_it_names() {
    let app = App::without_worker().await;
    let sql = app.connect(Role::App).await;
    let fields = json!({"url": URL, "events": ["invoice.*"], "metadata": {"project": 7}});

    let (id, created, secret) = put(&sql, ACCOUNT, "billing", fields.clone()).await;
    assert!(created && secret.unwrap().starts_with("whsec_"));
    assert_eq!(
        put(&sql, ACCOUNT, "billing", fields.clone()).await,
        (id, false, None)
    );
    assert_eq!(actions(&app).await, ["created"]);
    assert_eq!(
        put(&sql, ACCOUNT, "billing", json!({"description": "Books"})).await,
        (id, false, None)
    );

    let shown =
        "select jsonb_build_array(key, metadata, events, description) from hookpost.webhooks";
    assert_eq!(
        sql.one::<Value>(shown, &[]).await,
        json!(["billing", {"project": 7}, ["invoice.*"], "Books"])
    );
    // A key is exact, and counts within its account.
    assert!(put(&sql, ACCOUNT, "Billing", fields.clone()).await.1);
    assert!(put(&sql, "globex", "billing", fields).await.1);
}

#[tokio::test]
async fn a_repeated_put_does_not_undo_a_rotation() {
    let app = App::start().await;
    let endpoint = app.receiver.endpoint(200);
    let fields = json!({"url": endpoint.url, "secret": "the first secret of all"});
    let (id, _, secret) = put(&app, ACCOUNT, "a", fields.clone()).await;
    assert_eq!(secret.as_deref(), Some("the first secret of all"));
    let rotated: String = app
        .one("select hookpost.rotate_secret($1, '0')", &[&id])
        .await;

    assert_eq!(put(&app, ACCOUNT, "a", fields).await, (id, false, None));

    app.emit_and_settle("a").await;
    endpoint.requests()[0].assert_signed(&rotated);
}

#[tokio::test]
async fn two_puts_at_once_make_one_webhook() {
    let app = App::without_worker().await;
    let (first, second) = (app.connect(Role::App).await, app.connect(Role::App).await);
    let call = |description| {
        format!(
            r#"select hookpost.put_webhook('new', 'a', '{{"url": "{URL}", "description": "{description}"}}')"#
        )
    };

    first.run(&format!("begin; {}", call("first"))).await;
    let waiting = app.start_on(second, &call("second")).await;
    first.run("commit").await;
    waiting.end().await.1.unwrap();

    assert_eq!(
        app.all::<String>("select description from hookpost.webhooks", &[])
            .await,
        ["second"]
    );
}

#[tokio::test]
async fn a_key_is_taken_until_its_webhook_gives_it_up() {
    let app = App::without_worker().await;
    let (first, _) = app
        .create_webhook(
            ACCOUNT,
            URL,
            "key => 'a', metadata => '{\"note\": \"erase me\"}'",
        )
        .await;
    let (second, _) = app.create_webhook(ACCOUNT, URL, "").await;
    let taken = "55000 key: the account already has a webhook with the key \"a\"";

    let create = "select hookpost.create_webhook('acme', $1, key => 'a')";
    assert_eq!(app.refused(create, &[&URL]).await, taken);
    let update = r#"select hookpost.update_webhook($1, '{"key": "a"}')"#;
    assert_eq!(app.refused(update, &[&second]).await, taken);

    app.call("delete_webhook", first).await;
    assert!(app.update_webhook(second, json!({"key": "a"})).await);
    assert!(app.update_webhook(second, json!({"key": null})).await);
    app.row(create, &[&URL]).await;
    assert_eq!(
        app.tables_holding("erase me").await,
        ["hookpost_private.history"]
    );
}

#[tokio::test]
async fn bad_keys_and_metadata_are_refused_with_their_cause() {
    let app = App::without_worker().await;
    let padded = |bytes: usize| json!({"url": URL, "metadata": {"a": "x".repeat(bytes - r#"{"a":""}"#.len())}});
    put(&app, ACCOUNT, &"k".repeat(255), padded(4096)).await;

    for (key, fields, refusal) in [
        (
            Some("a"),
            padded(4097),
            "metadata: is over its limit of 4 KiB",
        ),
        (
            Some("a"),
            json!({"url": URL, "metadata": "{}"}),
            "metadata: must be a JSON object, not a JSON string",
        ),
        (
            Some("a"),
            json!({"url": URL, "key": "b"}),
            "fields: has another key than the argument key",
        ),
        (
            Some("a"),
            json!({"urll": URL}),
            "fields: \"urll\" is not a field of a webhook",
        ),
        (Some("a"), json!("{}"), "fields: must be a JSON object"),
        (
            Some("a"),
            json!({"url": URL, "headers": {"A": {"key": "k"}}}),
            "headers: \"A\" must have a string as its value",
        ),
        (
            Some(" "),
            json!({"url": URL}),
            "key: must not be null or empty",
        ),
        (None, json!({"url": URL}), "key: must not be null or empty"),
        (
            Some(&*"k".repeat(256)),
            json!({"url": URL}),
            "key: is 256 bytes long; the limit is 255",
        ),
    ] {
        assert_eq!(
            app.refused(PUT, &[&ACCOUNT, &key, &fields]).await,
            format!("22023 {refusal}")
        );
    }
    assert!(
        app.refused(PUT, &[&ACCOUNT, &"a", &json!({})])
            .await
            .starts_with("22023 url")
    );
}

#[tokio::test]
async fn customers_neither_see_nor_change_the_key_and_the_metadata() {
    let site = Site::without_worker().await;
    let (id, _) = site
        .create_webhook(ACCOUNT, URL, r#"key => 'hush', metadata => '{"hush": 1}'"#)
        .await;
    site.update_webhook(id, json!({"metadata": {"hush": 2}}))
        .await;
    site.update_webhook(id, json!({"key": "hush2", "description": "shown"}))
        .await;
    let (link, api) = (site.link().await, site.key().await);

    let path = format!("/v1/webhooks/{id}");
    api.patch(&path, json!({"metadata": {}})).await.expect(400);
    api.patch(&path, json!({"rateLimit": 5}))
        .await
        .expect(200)
        .hides("hush");
    let changes = api
        .get(&format!("{path}/changes"))
        .await
        .hides("hush")
        .json(200);
    assert_eq!(changes["data"].as_array().unwrap().len(), 3);
    for page in ["", "/settings", "/history"] {
        link.get(&format!("/webhooks/{id}{page}"))
            .await
            .expect(200)
            .hides("hush");
    }

    assert_eq!(
        site.count("hookpost.webhooks where key = 'hush2' and metadata = '{\"hush\": 2}'")
            .await,
        1
    );
    assert_eq!(
        site.count("hookpost.webhook_changes where changes ? 'metadata'")
            .await,
        2
    );
}

#[tokio::test]
async fn one_header_is_set_and_removed_while_the_others_stay_encrypted() {
    let app = App::without_worker().await;
    let webhook = app
        .webhook_with(
            ACCOUNT,
            200,
            r#"headers => '{"X-Kept": "1", "X-Old": "2", "X-Gone": "3"}'"#,
        )
        .await;
    let _worker = app.start_worker_with(&[KEY]).await;
    app.wait_until_encrypted_with(KEY).await;
    let sql = app.connect(Role::App).await;
    let call = "select hookpost.set_header($1, $2, $3)";
    let set = async |name: &str, value: Option<&str>| {
        sql.one::<bool>(call, &[&webhook.id, &name, &value]).await
    };

    assert!(set("x-old", Some("new")).await);
    assert!(set(" X-GONE ", None).await);
    assert!(!set("X-Never", None).await);
    for (name, value, cause) in [
        (
            Some("Host"),
            "a",
            "headers: \"Host\" is reserved for the request itself",
        ),
        (
            Some("X-A"),
            "a\r\nX-B: b",
            "headers: \"X-A\" must have a value of printable ASCII on one line",
        ),
        (None, "a", "name: must not be null"),
    ] {
        assert_eq!(
            sql.refused(call, &[&webhook.id, &name, &value]).await,
            format!("22023 {cause}")
        );
    }

    app.emit_and_settle("a").await;
    let request = &webhook.requests()[0];
    assert_eq!(
        (request.header("x-kept"), request.header("x-old")),
        ("1", "new")
    );
    let names: Vec<String> = sql
        .one("select header_names from hookpost.webhooks", &[])
        .await;
    assert_eq!(names.len(), 2, "{names:?}");
}

#[tokio::test]
async fn the_view_shows_the_public_key_once_a_worker_has_derived_it() {
    let app = App::without_worker().await;
    let (id, _) = app
        .create_webhook(ACCOUNT, URL, "signing => 'ed25519'")
        .await;
    let sql = app.connect(Role::App).await;
    assert_eq!(
        sql.one::<Option<String>>("select public_key from hookpost.webhooks", &[])
            .await,
        None
    );

    let _worker = app.start_worker(&[]).await;

    for _ in 0..2 {
        sql.wait_for(
            "select public_key = $1 from hookpost.webhooks",
            &[&app.public_key(id).await],
        )
        .await;
        sql.row("select hookpost.rotate_secret($1)", &[&id]).await;
    }
}
