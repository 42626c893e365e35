//! `hookpost migrate`: installing, upgrading and printing the schema.

use std::fs;
use std::time::Duration;

use hookpost::schema::{Release, Schema, SqlFile, Standing};
use tokio_util::sync::CancellationToken;

use super::definitions::{assert_like_a_fresh_install, definitions};
use crate::support::{App, Database, Finished, PATIENCE, Process, Role, Scratch, finish, hookpost};

async fn migrate(db: &Database, role: Role) -> Finished {
    finish(db.hookpost(role, &["migrate"])).await
}

/// A later release that changes the busiest tables, and gives the portal a new function.
fn next_release() -> Schema {
    let mut schema = Schema::embedded().clone();
    schema.release = Release([99, 0, 0]);
    schema.migrations.push(SqlFile::new(
        "V99__notes.sql",
        "alter table hookpost_private.events add note text;
         alter table hookpost_private.deliveries add note text;",
    ));
    schema.files.push(SqlFile::new(
        "99_notes.sql",
        "-- grant: portal
         create or replace function hookpost_private.portal_note() returns text language sql return 'new';",
    ));
    schema
}

async fn install(db: &Database, schema: &Schema, patience: Duration) -> anyhow::Result<Standing> {
    schema
        .install(&mut *db.connect(Role::Owner).await, patience)
        .await
}

#[tokio::test]
async fn of_several_migrations_at_once_one_installs_and_all_succeed() {
    let db = Database::empty().await;

    let runs = futures_util::future::join_all((0..4).map(|_| migrate(&db, Role::Owner))).await;

    let mut outputs: Vec<_> = runs.into_iter().map(Finished::success).collect();
    outputs.sort();
    assert!(outputs[0].starts_with("Installed Hookpost"), "{outputs:?}");
    assert!(
        outputs[1..]
            .iter()
            .all(|output| output.contains("up to date")),
        "{outputs:?}"
    );
}

#[tokio::test]
async fn an_upgrade_under_load_fails_no_emit_and_loses_no_event() {
    let app = App::start().await;
    let _more_workers = [app.start_worker(&[]).await, app.start_worker(&[]).await];
    let webhook = app.webhook_answering(200).await;
    let upgraded = CancellationToken::new();
    let emit = async || {
        let application = app.connect(Role::App).await;
        let mut count = 0;
        while !upgraded.is_cancelled() {
            application
                .run("select hookpost.emit('acme', 'invoice.paid', '{}')")
                .await;
            tokio::time::sleep(Duration::from_millis(10)).await;
            count += 1;
        }
        count
    };
    let read = async {
        let application = app.connect(Role::App).await;
        while !upgraded.is_cancelled() {
            application
                .run("select from hookpost.deliveries limit 1")
                .await;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let upgrade = async {
        webhook.wait_for_requests(20).await;
        // Slow enough that, on every try, workers and the reader come while it holds their tables.
        let mut next = next_release();
        next.migrations
            .push(SqlFile::new("V100__slow.sql", "select pg_sleep(0.5);"));
        install(&app, &next, PATIENCE).await.unwrap();
        webhook
            .wait_for_requests(webhook.request_count() + 20)
            .await;
        upgraded.cancel();
    };

    let (first, second, (), ()) = tokio::join!(emit(), emit(), read, upgrade);

    app.drain().await;
    assert_eq!(webhook.request_count(), first + second);
}

#[tokio::test]
async fn an_upgrade_gives_way_to_an_open_transaction_and_then_goes_through() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    let open = app.connect(Role::App).await;
    open.run("begin; select hookpost.emit('acme', 'invoice.paid', '{}')")
        .await;
    let (next, before) = (next_release(), definitions(&app).await);

    let error = install(&app, &next, Duration::ZERO).await.unwrap_err();
    assert!(error.to_string().contains("nothing was changed"), "{error}");
    assert_eq!(definitions(&app).await, before);

    let application = async {
        let waiting = "select exists (select from pg_locks where not granted and relation = 'hookpost_private.stored_settings'::regclass
                         and database = (select oid from pg_database where datname = current_database()))";
        app.wait_for(waiting, &[]).await;
        app.emit("invoice.created").await;
        open.run("commit").await;
    };
    let (upgrade, ()) = tokio::join!(install(&app, &next, PATIENCE), application);
    assert!(matches!(upgrade.unwrap(), Standing::Older { .. }));
    assert_eq!(app.count("hookpost.events").await, 2);
}

#[tokio::test]
async fn an_upgrade_keeps_the_users_views_and_extends_the_granted_rights() {
    let db = Database::migrated().await;
    db.run("create view failed as select id from hookpost.deliveries where status = 'failed'")
        .await;

    install(&db, &next_release(), PATIENCE).await.unwrap();

    assert_eq!(db.count("failed").await, 0);
    let sql = "select hookpost_private.portal_note()";
    assert_eq!(
        db.connect(Role::Portal).await.one::<String>(sql, &[]).await,
        "new"
    );
    let refusal = db.connect(Role::Worker).await.refusal(sql, &[]).await;
    assert_eq!(refusal.code().code(), "42501");
}

#[tokio::test]
async fn a_failed_upgrade_changes_nothing_and_names_the_file() {
    let db = Database::migrated().await;
    let mut broken = next_release();
    broken
        .files
        .push(SqlFile::new("99_typo.sql", "select 1;\nselect missing;"));

    let error = install(&db, &broken, PATIENCE).await.unwrap_err();

    assert!(
        format!("{error:#}").starts_with("99_typo.sql, line 2"),
        "{error:#}"
    );
    assert_like_a_fresh_install(&db).await;
}

#[tokio::test]
async fn an_older_binary_works_on_a_newer_schema_until_that_says_otherwise() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    let mut next = next_release();
    install(&app, &next, PATIENCE).await.unwrap();

    assert!(
        migrate(&app, Role::Owner)
            .await
            .success()
            .contains("newer than this binary")
    );
    let _worker = app.start_worker(&[]).await;
    assert_eq!(
        app.emit_and_settle("invoice.paid").await.status,
        "succeeded"
    );

    next.release = Release([100, 0, 0]);
    next.oldest_binary = Release([99, 0, 0]);
    next.files.push(SqlFile::new("99_break.sql", "select 1;"));
    install(&app, &next, PATIENCE).await.unwrap();
    for command in [
        app.hookpost(Role::Owner, &["migrate"]),
        app.worker_command(&[]),
    ] {
        assert!(
            finish(command)
                .await
                .failure()
                .contains("Upgrade hookpost to 99.0.0")
        );
    }
}

#[tokio::test]
async fn a_worker_waits_for_the_schema() {
    let db = Database::empty().await;
    let worker = Process::spawn(db.hookpost(Role::Owner, &["worker"]));
    worker.wait_for_log("Run `hookpost migrate`").await;

    migrate(&db, Role::Owner).await.success();

    worker.wait_for_log("worker started").await;
}

#[tokio::test]
async fn the_printed_sql_can_run_again_and_gives_what_migrate_gives() {
    let script = finish(hookpost(&["migrate", "--print"])).await.success();
    let db = Database::empty().await;

    // One statement: so no psql command, and no BEGIN to upset a tool's own transaction.
    db.execute(&script, &[]).await.unwrap();
    db.run(&format!("begin; {script} commit")).await;
    let directory = Scratch::default();
    let file = directory.join("hookpost.sql");
    fs::write(&file, &script).unwrap();
    finish(db.psql(&["-f", file.to_str().unwrap()]))
        .await
        .success();

    assert!(
        migrate(&db, Role::Owner)
            .await
            .success()
            .contains("up to date")
    );
    db.grant_access().await;
    assert_like_a_fresh_install(&db).await;
}

#[tokio::test]
async fn printed_sql_and_migrate_can_take_turns_and_never_downgrade() {
    let (printed, migrated) = (Database::empty().await, Database::migrated().await);
    let (current, next) = (Schema::embedded(), next_release());
    printed.run(&current.script()).await;
    printed.grant_access().await;

    install(&printed, &next, PATIENCE).await.unwrap();
    migrated.run(&next.script()).await;
    migrated.run(&current.script()).await;

    assert_eq!(
        install(&migrated, &next, PATIENCE).await.unwrap(),
        Standing::Current
    );
    assert_eq!(definitions(&printed).await, definitions(&migrated).await);
}

#[tokio::test]
async fn an_upgrade_by_a_superuser_stays_the_owners_and_a_stranger_is_told_whom_to_use() {
    let db = Database::migrated().await;
    let next = next_release();

    let error = next
        .install(&mut *db.connect(Role::App).await, PATIENCE)
        .await
        .unwrap_err();
    assert!(
        error.to_string().contains("Connect as test_owner"),
        "{error}"
    );

    next.install(&mut *db.connect(Role::Superuser).await, PATIENCE)
        .await
        .unwrap();
    let sql = "select distinct proowner::regrole::text from pg_proc
               where pronamespace = 'hookpost_private'::regnamespace";
    assert_eq!(db.all::<String>(sql, &[]).await, ["test_owner"]);
}

#[tokio::test]
async fn pgcrypto_is_used_where_it_already_is() {
    let db = Database::empty().await;
    db.run("create schema \"Extensions\"; create extension pgcrypto schema \"Extensions\"")
        .await;

    migrate(&db, Role::Owner).await.success();

    db.grant_access().await;
    let application = db.connect(Role::App).await;
    application
        .run("select hookpost.create_webhook('acme', 'https://hooks.example.com'), hookpost.emit('acme', 'a', '{}')")
        .await;
    assert_eq!(
        application
            .rows("select id from hookpost.deliveries", &[])
            .await
            .len(),
        1
    );
}

#[tokio::test]
async fn a_database_that_is_not_utf8_is_refused() {
    let db = Database::created_with("template template0 encoding 'LATIN1'").await;

    let error = migrate(&db, Role::Owner).await.failure();

    assert!(error.contains("needs a UTF8 database"), "{error}");
}
