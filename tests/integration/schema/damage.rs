//! What is dropped or disabled from outside: `doctor` names it, and `migrate` repairs it.

use std::collections::BTreeMap;

use hookpost::schema::{Schema, SqlFile};

use super::definitions::{damage, definitions, fresh_definitions};
use crate::support::{App, Database, PATIENCE, Role, assert_contains, finish};

const RESET: &str = "drop schema public cascade; create schema public";

async fn doctor(db: &Database) -> String {
    finish(db.hookpost(Role::Worker, &["doctor"])).await.stdout
}

async fn migrate(db: &Database) -> String {
    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success()
}

/// How often each line comes, since rights come back in another order.
fn contents(definitions: &str) -> BTreeMap<&str, usize> {
    // A schema `public` that was made anew has another owner, comment and rights.
    let is_ours = |line: &&str| {
        !line.is_empty() && !line.starts_with("--") && !line.contains("SCHEMA public")
    };
    let mut counts = BTreeMap::new();
    for line in definitions.lines().filter(is_ours) {
        *counts.entry(line).or_default() += 1;
    }
    counts
}

/// Each harm is named, and both ways to migrate bring back what was there before, rights included.
async fn assert_named_and_repaired(harms: &[(&str, &str)]) {
    let db = Database::migrated().await;
    let before = contents(fresh_definitions().await);
    let harm: String = harms.iter().map(|(harm, _)| format!("{harm};")).collect();
    for is_printed in [false, true] {
        db.run(&harm).await;

        let report = doctor(&db).await;
        let found = damage(&db.connect(Role::Worker).await).await;
        assert!(
            report.contains(&format!("PROBLEM  {}", found[0])),
            "{report}"
        );
        assert!(
            report.contains("`hookpost migrate`, which repairs"),
            "{report}"
        );
        for (_, name) in harms {
            assert!(found.iter().any(|f| f.contains(name)), "{name}: {found:#?}");
        }

        if is_printed {
            db.run(&Schema::embedded().script()).await;
        } else {
            assert!(migrate(&db).await.starts_with("Repaired"));
        }
        let after = definitions(&db).await;
        let after = contents(&after);
        assert_eq!(before.iter().zip(&after).find(|(a, b)| a != b), None);
        assert_eq!(before.len(), after.len());
        assert!(migrate(&db).await.contains("up to date"));
    }
}

#[tokio::test]
async fn after_an_orms_reset_the_application_goes_on_and_migrate_brings_sending_back() {
    let app = App::without_worker().await;
    app.run("create schema reports; create view reports.log as select * from hookpost.deliveries")
        .await;

    app.run(RESET).await;

    let webhook = app.webhook_answering(200).await;
    app.emit("invoice.paid").await;
    assert_eq!(
        damage(&app.connect(Role::App).await).await,
        ["The function hookpost_private.pgcrypto_sha1 is missing."]
    );
    let _worker = app.start_worker(&[]).await;
    migrate(&app).await;
    webhook.wait_for_requests(1).await;
    assert_eq!(app.count("reports.log").await, 1);
}

#[tokio::test]
async fn pgcrypto_functions_views_and_triggers_come_back_with_their_rights() {
    assert_named_and_repaired(&[
        (RESET, "pgcrypto_sha1 is missing"),
        (
            "drop function hookpost.emit cascade",
            "function hookpost.emit is missing",
        ),
        (
            "drop function hookpost_private.findings",
            "findings is missing",
        ),
        (
            "drop function hookpost_private.is_worker",
            "is_worker is missing",
        ),
        (
            "drop function hookpost_private.parts cascade",
            "parts is missing",
        ),
        (
            "drop view hookpost.attempts cascade",
            "view hookpost.attempts is missing",
        ),
        (
            "drop trigger save_settings on hookpost.settings",
            "trigger save_settings is missing",
        ),
    ])
    .await;
}

#[tokio::test]
async fn the_whole_public_schema_comes_back_with_its_types_and_rights() {
    let harm = "drop schema hookpost cascade";
    assert_named_and_repaired(&[(harm, "function hookpost.emit is missing")]).await;
}

#[tokio::test]
async fn the_record_of_what_is_installed_comes_back() {
    assert_named_and_repaired(&[(
        "drop function hookpost_private.installed",
        "installed is missing",
    )])
    .await;
}

#[tokio::test]
async fn a_disabled_trigger_is_enabled_again() {
    assert_named_and_repaired(&[(
        "alter table hookpost_private.webhooks disable trigger user",
        "trigger note_new_secrets is missing or disabled",
    )])
    .await;
}

#[tokio::test]
async fn on_a_sound_installation_migrate_waits_for_no_table_and_no_worker() {
    let db = Database::migrated().await;
    let tables = "select string_agg(oid::regclass::text, ', ') from pg_class
                  where relnamespace = 'hookpost_private'::regnamespace and relkind = 'r'";
    let tables: String = db.one(tables, &[]).await;
    db.run(&format!(
        "begin; lock table {tables}; select hookpost_private.wait_for_upgrade()"
    ))
    .await;

    assert_contains(&migrate(&db).await, "up to date");
}

#[tokio::test]
async fn every_function_view_and_trigger_is_looked_for() {
    let db = Database::migrated().await;
    let sql = "
        select p.pronamespace::regnamespace || '.' || p.proname from pg_proc p where p.pronamespace::regnamespace::text ~ '^hookpost'
        union select c.oid::regclass::text from pg_class c where c.relnamespace::regnamespace::text ~ '^hookpost' and c.relkind = 'v'
        union select t.tgname from pg_trigger t where not t.tgisinternal";
    let present = db.all::<String>(sql, &[]).await;

    db.run("drop schema hookpost, hookpost_private cascade")
        .await;

    let missing = damage(&db).await.join("\n");
    assert!(present.len() > 100);
    for name in present {
        assert_contains(&missing, &format!(" {name} is missing"));
    }
    assert_contains(&migrate(&db).await, "Installed");
}

#[tokio::test]
async fn a_dropped_table_is_named_and_not_made_anew() {
    let db = Database::migrated().await;
    db.run("drop table hookpost_private.tokens cascade").await;

    let migrate = finish(db.hookpost(Role::Owner, &["migrate"])).await;
    let printed = db.refusal(&Schema::embedded().script(), &[]).await;

    for text in [migrate.failure(), printed.to_string()] {
        assert_contains(&text, "hookpost_private.tokens\" does not exist");
    }
}

#[tokio::test]
async fn settings_and_users_own_additions_are_no_damage() {
    let db = Database::migrated().await;
    db.run(
        "create index my_own_index on hookpost_private.mails (tries);
         alter table hookpost_private.mails add constraint few_tries check (tries < 99);
         create view hookpost.failures as select 1;
         create table hookpost.log (id integer primary key);
         create function hookpost.emit(account integer, event_type text, data jsonb) returns integer return 1;
         drop view hookpost.attempts cascade",
    )
    .await;
    migrate(&db).await;

    db.run(
        "drop index hookpost_private.my_own_index; alter table hookpost_private.mails drop constraint few_tries;
         drop view hookpost.failures; drop table hookpost.log; drop function hookpost.emit(integer, text, jsonb);
         update hookpost.settings set strict_event_types = true",
    )
    .await;
    db.run("reindex schema concurrently hookpost_private").await;

    assert_eq!(damage(&db.connect(Role::App).await).await, [""; 0]);
}

#[tokio::test]
async fn what_a_later_release_adds_is_covered_without_being_listed() {
    let db = Database::empty().await;
    let mut owner = db.connect(Role::Owner).await;
    let mut next = Schema::embedded().clone();
    next.files.push(SqlFile::new(
        "hints.sql",
        "create or replace procedure hookpost_private.hint(inout id integer) language sql as 'select 1';",
    ));
    next.install(&mut owner, PATIENCE).await.unwrap();

    db.run("drop procedure hookpost_private.hint").await;

    assert_eq!(
        next.damage(&*owner).await.unwrap(),
        ["The procedure hookpost_private.hint is missing."]
    );
    next.install(&mut owner, PATIENCE).await.unwrap();
    assert_eq!(db.one::<i32>("call hookpost_private.hint(0)", &[]).await, 1);
}
