//! Dumps, restores and schema-only copies, and removing Hookpost again.

use std::fs;
use std::process::Command;

use super::definitions::damage;
use crate::docs::guides::blocks;
use crate::support::{ACCOUNT, Answer, App, Cluster, Database, Role, Scratch, finish};

async fn load(db: &Database, dump: &str) {
    let directory = Scratch::default();
    let file = directory.join("dump.sql");
    fs::write(&file, dump).unwrap();
    finish(db.psql(&["--single-transaction", "-f", file.to_str().unwrap()]))
        .await
        .success();
}

#[tokio::test]
async fn a_schema_only_copy_works_with_default_settings() {
    let original = App::without_worker().await;
    original.set("brand = 'Acme'").await;
    let copy = Database::empty().await;

    // The flags with which Rails writes structure.sql.
    load(
        &copy,
        &original
            .dump(&["--schema-only", "--no-privileges", "--no-owner"])
            .await,
    )
    .await;

    assert_eq!(
        copy.one::<String>("select brand from hookpost.settings", &[])
            .await,
        "BeepClock"
    );
    assert!(
        finish(copy.hookpost(Role::Owner, &["migrate"]))
            .await
            .success()
            .contains("up to date")
    );
    copy.grant_access().await;
    assert_eq!(damage(&copy).await, [""; 0]);
    let app = App::on(copy).await;
    app.webhook_answering(200).await;
    let _worker = app.start_worker(&[]).await;
    assert_eq!(
        app.emit_and_settle("invoice.paid").await.status,
        "succeeded"
    );
}

#[tokio::test]
async fn the_guides_restores_emit_nothing_for_a_watched_table_and_the_copy_can_be_stripped_at_once()
{
    let app = App::start().await;
    app.webhook_answering(200).await;
    app.run(
        "create table invoices (id integer primary key, account text);
         select hookpost.watch('invoices', 'invoice', 'account', '{id}');
         insert into invoices values (1, 'acme')",
    )
    .await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    let (copy, directory) = (Database::empty().await, Scratch::default());
    let run = async |word: &str, role: Role| {
        let steps = blocks("guides/production.md", "sh");
        let steps = steps.iter().find(|block| block.contains(word)).unwrap();
        let path = format!("{}:/bin", Cluster::shared().programs().directory.display());
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", steps])
            .current_dir(&*directory)
            .env("PATH", path);
        shell
            .env("DATABASE_URL", app.url(Role::Owner))
            .env("TARGET_URL", copy.url(role));
        finish(shell).await.success();
        assert_eq!(
            [
                copy.count("invoices").await,
                copy.count("hookpost.events").await
            ],
            [1, 1]
        );
    };

    run("pg_dump --format custom", Role::Owner).await;
    copy.run("truncate invoices").await;
    run("--data-only", Role::Superuser).await;

    let strip = "select hookpost.strip_copy('staging')";
    assert!(copy.one::<bool>(strip, &[]).await);
    app.worker.as_ref().unwrap().stop().await;
    assert_eq!(app.refusal(strip, &[]).await.code().code(), "55000");
}

/// The new cluster's transaction ids are far below those that the dump remembers.
#[tokio::test]
async fn after_a_restore_into_a_new_cluster_the_log_and_the_queue_go_on() {
    let old = App::start().await;
    old.run(
        "do $$ begin for i in 1..3000 loop perform pg_current_xact_id(); commit; end loop; end $$",
    )
    .await;
    let webhook = old.webhook_answering(200).await;
    let sent = old.emit_and_settle("sent").await;
    // Open during the dump, so that its place in the order of events is never filled.
    let open = old.connect(Role::App).await;
    open.run("begin; select hookpost.emit('acme', 'uncommitted', '{}')")
        .await;
    old.set("retry_schedule = '{1 hour}'").await;
    webhook.answer(Answer::status(500).body("down"));
    let waiting = old.emit_and_settle("waiting").await;
    old.worker.as_ref().unwrap().stop().await;
    old.emit("unseen").await;
    let log = "select jsonb_build_array(
                 (select jsonb_agg(d order by id) from hookpost.deliveries d),
                 (select jsonb_agg(a order by started_at) from hookpost.attempts a))";

    let cluster = Cluster::start(&[]);
    cluster.psql("postgres", "create database restored owner test_owner");
    let restored = Database::open(&cluster, "restored").await;
    load(&restored, &old.dump(&[]).await).await;

    assert_eq!(damage(&restored).await, [""; 0]);
    let new = App::on(restored).await;
    assert_eq!(
        new.one::<serde_json::Value>(log, &[]).await,
        old.one::<serde_json::Value>(log, &[]).await
    );
    webhook.answer(200);
    let _worker = new.start_worker(&[]).await;
    new.emit_many(ACCOUNT, "later", 3).await;
    new.row("select hookpost.recover($1, '-infinity')", &[&webhook.id])
        .await;
    new.drain().await;

    let mut events: Vec<_> = webhook
        .requests()
        .iter()
        .map(|r| r.header("x-beepclock-event").to_owned())
        .collect();
    events.sort();
    assert_eq!(
        events,
        [
            "later", "later", "later", "sent", "unseen", "waiting", "waiting"
        ]
    );
    assert_eq!(new.delivery(sent.id).await.attempts, 1);
    let retried = new.delivery(waiting.id).await;
    assert_eq!((retried.attempts, retried.body), (2, waiting.body));
}

#[tokio::test]
async fn uninstalling_leaves_the_database_as_it_was() {
    let db = Database::empty().await;
    db.run(
        "create extension pgcrypto; create table invoices (id integer primary key, account text)",
    )
    .await;
    let before = db.dump(&[]).await;
    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();
    db.grant_access().await;
    db.run("select hookpost.create_webhook('acme', 'https://hooks.example.com'), hookpost.emit('acme', 'a', '{}')").await;
    db.run("select hookpost.watch('invoices', 'invoice', 'account', '{id}')")
        .await;

    db.run(blocks("guides/production.md", "sql").last().unwrap())
        .await;

    assert_eq!(db.dump(&[]).await, before);
    let again = finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();
    assert!(again.starts_with("Installed"), "{again}");
}
