//! No setting of the caller changes a result.

use hookpost::schema::Schema;
use serde_json::json;

use super::definitions::assert_like_a_fresh_install;
use crate::support::{ACCOUNT, App, Cluster, Database, Role, finish};

const ODD: [&str; 13] = [
    "standard_conforming_strings = off",
    "backslash_quote = off",
    "array_nulls = off",
    "transform_null_equals = on",
    "search_path = ''",
    "check_function_bodies = off",
    "quote_all_identifiers = on",
    "DateStyle = 'German, DMY'",
    "IntervalStyle = sql_standard",
    "TimeZone = 'Asia/Kathmandu'",
    "bytea_output = escape",
    "extra_float_digits = -15",
    "default_transaction_isolation = serializable",
];

/// For every connection that is made from now on.
async fn make_odd(db: &Database) {
    for setting in ODD {
        db.run(&format!("alter database {} set {setting}", db.name))
            .await;
    }
}

/// The literals whose meaning depends on `standard_conforming_strings`, `backslash_quote` or
/// `array_nulls`. PL/pgSQL parses a body in each session that calls it, under that session's settings.
fn unsafe_literals(sql: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = sql;
    while let Some(start) = rest.find(['\'', '-']) {
        let (before, from) = rest.split_at(start);
        let Some(inside) = from.strip_prefix('\'') else {
            rest = match from.strip_prefix("--") {
                Some(comment) => comment.split_once('\n').unwrap_or_default().1,
                None => &from[1..],
            };
            continue;
        };
        let mut end = inside.find('\'').expect("a closing quote");
        while inside[end + 1..].starts_with('\'') {
            end += 2 + inside[end + 2..].find('\'').expect("a closing quote");
        }
        let literal = &inside[..end];
        let word_before = before.rsplit(|c: char| !c.is_alphanumeric()).next();
        let has_unsafe_backslash = match word_before {
            Some("E" | "e") => literal.replace(r"\\", "").ends_with('\\'),
            _ => literal.contains('\\'),
        };
        let mut elements = literal.split(['{', '}', ',']);
        let has_null = literal.starts_with('{')
            && elements.any(|element| element.trim().eq_ignore_ascii_case("null"));
        if has_unsafe_backslash || has_null {
            found.push(literal);
        }
        rest = &inside[end + 1..];
    }
    found
}

#[test]
fn no_literal_depends_on_a_setting() {
    let sample = r#"a - 1, '\d', E'\\d', 'it''s', -- '\x
        '{a, NULL}', '{"a": null}', like'\_', E'\'"#;
    assert_eq!(unsafe_literals(sample), [r"\d", "{a, NULL}", r"\_", r"\"]);

    let files = Schema::embedded().files.iter();
    let found: Vec<_> = files
        .map(|file| (&file.name, unsafe_literals(file.text())))
        .filter(|(_, literals)| !literals.is_empty())
        .collect();
    assert!(found.is_empty(), "write E'…' or array[…]: {found:#?}");
}

#[tokio::test]
async fn migrate_installs_the_same_under_any_settings() {
    let db = Database::empty().await;
    make_odd(&db).await;

    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();

    let again = finish(db.hookpost(Role::Owner, &["migrate"])).await;
    assert!(again.success().contains("up to date"));
    db.run(&format!("alter database {} reset all", db.name))
        .await;
    db.grant_access().await;
    assert_like_a_fresh_install(&db).await;
}

#[tokio::test]
async fn the_printed_sql_installs_the_same_and_leaves_the_settings_as_they_were() {
    let db = Database::empty().await;
    let tool = db.connect(Role::Owner).await;
    tool.run(&ODD.map(|setting| format!("set {setting};")).concat())
        .await;
    let settings = "select name || '=' || setting from pg_catalog.pg_settings where name !~ '[.]'";
    tool.run("begin").await;
    let before = tool.all::<String>(settings, &[]).await;

    tool.run(&Schema::embedded().script()).await;

    assert_eq!(tool.all::<String>(settings, &[]).await, before);
    tool.run("commit").await;
    db.grant_access().await;
    assert_like_a_fresh_install(&db).await;
}

#[tokio::test]
async fn the_printed_sql_refuses_to_be_read_in_another_encoding() {
    let db = Database::empty().await;
    db.run("set client_encoding = 'LATIN1'").await;

    let refusal = db.refusal(&Schema::embedded().script(), &[]).await;

    assert_eq!(
        refusal.message(),
        "This SQL is UTF-8, and was read as LATIN1"
    );
}

#[tokio::test]
async fn the_application_and_the_worker_work_under_any_settings() {
    let db = Database::migrated().await;
    make_odd(&db).await;
    let app = App::on(db).await;
    let owner = app.connect(Role::Owner).await;
    owner
        .run("update hookpost.settings set retry_jitter = 0.125, retention = '1 day -1 hour'")
        .await;
    let webhook = app
        .webhook_with(ACCOUNT, 200, "events => '{time_entry.*}'")
        .await;
    let _worker = app.start_worker(&[]).await;

    let application = app.connect(Role::App).await;
    let data = json!({"text": "a\\b 'c'", "none": null, "share": 0.123456789});
    application
        .run("select hookpost.set_account('acme', 'Acme 1', contacts => '{ops1@example.com}')")
        .await;
    let sql = "select hookpost.emit('acme', 'time_entry.created', $1, occurred_at => '2026-01-02 03:04:05Z')";
    application.row(sql, &[&data]).await;

    webhook.wait_for_requests(1).await;
    let body: serde_json::Value = serde_json::from_slice(&webhook.requests()[0].body).unwrap();
    assert_eq!(body["data"], data);
    assert_eq!(body["occurredAt"], "2026-01-02T03:04:05.000000Z");
    let kept = "select retry_jitter = 0.125 and retention = '23 hours' from hookpost.settings";
    assert!(app.one::<bool>(kept, &[]).await);
    let sql = "select hookpost.create_webhook('acme', 'https://127.0.0.2.example.com:8443/a1')";
    application.run(sql).await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    finish(app.hookpost(Role::Worker, &["doctor"]))
        .await
        .success();
}

#[tokio::test]
async fn pgcrypto_goes_to_the_roles_default_schema_but_never_to_hookposts() {
    let cluster = Cluster::shared();
    let password = cluster.password();
    cluster.psql(
        "postgres",
        &format!("create role hookpost login password '{password}' in role test_owner"),
    );
    for (name, setup, home) in [
        (
            "plain",
            "create schema hookpost authorization hookpost",
            "public",
        ),
        (
            "own",
            "create schema app authorization hookpost; alter database own set search_path = hookpost, app, public",
            "app",
        ),
        ("bare", "drop schema public", "pgcrypto"),
    ] {
        cluster.psql(
            "postgres",
            &format!("create database {name} owner hookpost"),
        );
        cluster.psql(name, setup);
        let db = Database::open(cluster, name).await;
        let mut migrate = db.hookpost(Role::Owner, &["migrate"]);
        migrate.env("DATABASE_URL", cluster.url("hookpost", name));

        finish(migrate).await.success();

        let sql =
            "select extnamespace::regnamespace::text from pg_extension where extname = 'pgcrypto'";
        assert_eq!(db.one::<String>(sql, &[]).await, home);
    }
}
