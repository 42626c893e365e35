//! `migrate --outbox`: what it installs, and where it refuses to.

use hookpost::schema::{Release, Schema, SqlFile};

use super::by_hand;
use crate::support::{Database, Finished, Role, assert_contains, emit_named, finish, hookpost};

async fn migrate(db: &Database, flags: &[&str]) -> Finished {
    finish(db.hookpost(Role::Owner, &[&["migrate"], flags].concat())).await
}

#[tokio::test]
async fn it_installs_emit_and_no_queue_log_extension_or_trigger() {
    let db = Database::empty().await;

    assert_contains(
        &migrate(&db, &["--outbox"]).await.success(),
        "Installed the outbox",
    );
    assert_contains(&migrate(&db, &["--outbox"]).await.success(), "up to date");

    let public = "select proname::text from pg_proc where pronamespace = 'hookpost'::regnamespace
                  union all select relname from pg_class where relnamespace = 'hookpost'::regnamespace order by 1";
    assert_eq!(
        db.all::<String>(public, &[]).await,
        [
            "emit",
            "grant_access",
            "refused_events",
            "settings",
            "strip_copy"
        ]
    );
    assert_eq!(
        db.count("pg_namespace where nspname = 'hookpost_private'")
            .await,
        0
    );
    assert_eq!(db.count("pg_extension where extname <> 'plpgsql'").await, 0);
    assert_eq!(db.count("pg_trigger").await, 0);
}

#[tokio::test]
async fn the_printed_sql_installs_the_same_and_can_run_twice() {
    let (printed, migrated) = tokio::join!(Database::empty(), Database::outbox());
    let script = finish(hookpost(&["migrate", "--outbox", "--print"]))
        .await
        .success();

    printed.run(&script).await;
    printed.run(&script).await;
    printed.grant_access().await;

    assert_eq!(
        printed.dump(&["--schema-only"]).await,
        migrated.dump(&["--schema-only"]).await
    );
}

#[tokio::test]
async fn neither_kind_is_installed_over_the_other() {
    let (full, outbox) = tokio::join!(Database::migrated(), Database::outbox());

    for (db, flags, schema, cause) in [
        (
            &full,
            &["--outbox"][..],
            Schema::outbox(),
            "has a full installation, not an outbox",
        ),
        (
            &outbox,
            &[],
            Schema::embedded(),
            "has an outbox, not a full installation",
        ),
    ] {
        let before = db.dump(&["--schema-only"]).await;

        assert_contains(&migrate(db, flags).await.failure(), cause);
        assert_contains(&db.refused(&schema.script(), &[]).await, cause);
        assert_eq!(db.dump(&["--schema-only"]).await, before);
    }
    for command in ["worker", "portal", "dev"] {
        let url = outbox.url(Role::Owner);
        let mut process = hookpost(&[command, "--database-url", &url]);
        process.env("HOOKPOST_LISTEN", "0");
        let refusal = finish(process).await;
        assert_contains(&refusal.failure(), "has an outbox, not a full installation");
    }
}

#[tokio::test]
async fn an_upgrade_and_a_repair_keep_what_is_waiting_and_the_rights() {
    let (app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    mover.take(None).await;
    emit_named(&outbox, &["a2"]).await;

    outbox
        .run("drop procedure hookpost_outbox.take; drop schema hookpost cascade")
        .await;
    assert_contains(
        &migrate(&outbox, &["--outbox"]).await.success(),
        "Repaired the outbox",
    );
    let mut next = Schema::outbox().clone();
    next.release = Release([99, 0, 0]);
    let migration = SqlFile::new(
        "V99__notes.sql",
        "alter table hookpost_outbox.events add note text;",
    );
    next.migrations.push(migration);
    outbox.run(&next.script()).await;

    emit_named(&outbox.connect(Role::App).await, &["a3"]).await;
    outbox.age_batch().await;
    mover.move_all().await;
    assert_eq!(app.event_ids().await, ["a1", "a2", "a3"]);
    assert_contains(
        &migrate(&outbox, &["--outbox"]).await.success(),
        "The outbox (99.0.0) is newer",
    );
}

#[tokio::test]
async fn each_role_has_only_its_own_part() {
    let outbox = Database::outbox().await;
    outbox
        .run("select hookpost.grant_access('test_reader', 'reader')")
        .await;

    for (statement, allowed) in [
        ("select hookpost.emit('acme', 'a', '{}')", &[Role::App][..]),
        (
            "select * from hookpost.refused_events",
            &[Role::App, Role::Reader],
        ),
        (
            "call hookpost_outbox.take(null, null, false, null, null)",
            &[Role::Worker],
        ),
        (
            "select * from hookpost_outbox.read_batch(null)",
            &[Role::Worker],
        ),
        ("select * from hookpost_outbox.events", &[]),
        ("delete from hookpost.refused_events", &[]),
        ("update hookpost.settings set environment = 'a'", &[]),
        ("select hookpost.strip_copy('a')", &[]),
    ] {
        for role in [Role::App, Role::Worker, Role::Portal, Role::Reader] {
            let result = outbox.connect(role).await.batch_execute(statement).await;
            let code = result
                .as_ref()
                .err()
                .map(|error| error.code().unwrap().code());
            assert_eq!(
                code,
                (!allowed.contains(&role)).then_some("42501"),
                "{role:?}: {statement}"
            );
        }
    }
    let loose = "pg_proc where pronamespace::regnamespace::text ~ '^hookpost' and (has_function_privilege('public', oid, 'execute')
                 or prosecdef and not coalesce(proconfig @> '{\"search_path=pg_catalog, pg_temp\"}', false))";
    assert_eq!(outbox.count(loose).await, 0);
}

#[tokio::test]
async fn it_works_under_a_publication_of_all_tables() {
    let (app, outbox, mover) = by_hand().await;
    let superuser = outbox.connect(Role::Superuser).await;
    superuser
        .run("create publication everything for all tables")
        .await;
    emit_named(&outbox, &["a1"]).await;

    mover.move_all().await;
    mover.report("shop").await;

    assert_eq!(app.event_ids().await, ["a1"]);
}

#[tokio::test]
async fn a_copy_is_stripped_of_productions_events_and_the_original_is_not() {
    let (_app, outbox, mover) = by_hand().await;
    mover.report("shop").await;
    emit_named(&outbox, &["a1"]).await;
    mover.take(None).await;
    emit_named(&outbox, &["a2"]).await;
    outbox
        .run("update hookpost.settings set environment = 'Production'")
        .await;
    let (copy, directory) = (Database::empty().await, crate::support::Scratch::default());
    let file = directory.join("dump.sql");
    std::fs::write(&file, outbox.dump(&[]).await).unwrap();
    finish(copy.psql(&["-f", file.to_str().unwrap()]))
        .await
        .success();
    let strip = "select hookpost.strip_copy($1)";

    assert_contains(
        &outbox.refused(strip, &[&"staging"]).await,
        "55000 a worker has used this database",
    );
    assert_contains(
        &copy.refused(strip, &[&"production"]).await,
        "already for \"production\"",
    );
    assert_eq!(copy.outbox_backlog().await, 2);
    copy.rows(strip, &[&"Staging"]).await;

    assert_eq!(copy.outbox_backlog().await, 0);
    let environment = "select environment from hookpost.settings";
    assert_eq!(copy.one::<String>(environment, &[]).await, "staging");
}
