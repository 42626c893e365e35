//! An outbox that Citus distributes, and Hookpost in a database of its own.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use hookpost::schema::{Release, Schema, SqlFile};

use super::stage::{Citus, change};
use crate::docs::guides::blocks;
use crate::outbox::moving_out::follow_guide;
use crate::support::{App, Database, Process, Role, Sql, assert_contains, until};

async fn home() -> App {
    let app = App::without_worker().await;
    app.set("hold_sending = true").await;
    app.webhook_answering(200).await;
    app
}

async fn start_worker(app: &App, citus: &Citus) -> Process {
    app.start_worker(&["--outbox-url", &citus.url(0, Role::Worker)])
        .await
}

async fn drain(owner: &Sql) {
    until("the outbox to empty", async || {
        owner.outbox_backlog().await == 0
    })
    .await;
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn emit_works_on_every_node_and_commits_with_the_change_on_its_shard() {
    let (citus, app) = (Citus::fresh().await, home().await);
    let owner = citus.install(&["--outbox"]).await;

    for server in 0..3 {
        let (application, id) = (citus.connect(server, Role::App).await, server as i32 + 1);
        application
            .run(&format!("begin; {} rollback", change("acme", -id)))
            .await;
        application
            .run(&format!("begin; {} commit", change("acme", id)))
            .await;
        let rare = "select hookpost.emit('nobody', 'a', '{}', 'x', now(), '2', 'https://a', '{\"3\": 1}', 'k', 't')";
        application.run(rare).await;
        assert_contains(
            &application
                .refused("select hookpost.emit('acme', 'a b', '{}')", &[])
                .await,
            "is not an event type",
        );
        assert_contains(
            &application
                .refused("select * from hookpost_outbox.events", &[])
                .await,
            "42501",
        );
        let worker = citus.connect(server, Role::Worker).await;
        assert_contains(&worker.refused(rare, &[]).await, "42501");
    }
    owner
        .run("select hookpost.emit('acme', 'other', '{}', '1')")
        .await;
    let _worker = start_worker(&app, &citus).await;
    drain(&owner).await;

    let mut ids = app.event_ids().await;
    ids.sort();
    assert_eq!(ids, ["1", "2", "3"]);
    assert_eq!(
        owner
            .all::<String>("select event from hookpost.refused_events", &[])
            .await,
        ["other"]
    );
    let tables = "select concat_ws(' ', count(*), count(distinct colocation_id), min(distribution_column)) from citus_tables";
    assert_eq!(owner.one::<String>(tables, &[]).await, "2 1 account");

    owner
        .run(blocks("guides/outbox.md", "sql").last().unwrap())
        .await;
    drain(&owner).await;
    assert_eq!(app.count("hookpost.events").await, 6);
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn a_rebalance_under_load_loses_nothing_stores_nothing_twice_and_keeps_the_order() {
    const WRITERS: usize = 12;
    let (citus, app) = (Citus::fresh().await, home().await);
    app.create_webhooks("https://example.com/", WRITERS as i32, 1)
        .await;
    // A repeated id would hide an event that came twice.
    app.run("create function new_id() returns trigger language plpgsql as 'begin new.id := gen_random_uuid(); return new; end';
             create trigger new_id before insert on hookpost_private.events for each row execute function new_id()")
        .await;
    let owner = citus.install(&["--outbox"]).await;
    let workers = [
        start_worker(&app, &citus).await,
        start_worker(&app, &citus).await,
    ];
    let (admin, is_done) = (citus.connect(0, Role::Superuser).await, Cell::new(false));
    let failures = Cell::new(0);

    let write = async |writer: usize| {
        let application = citus.connect(writer % 3, Role::App).await;
        for id in 0.. {
            let end = if id % 10 == 9 { "rollback" } else { "commit" };
            let sql = format!("begin; {} {end}", change(&(writer + 1).to_string(), id));
            // Citus may end a transaction whose shard has just moved.
            if let Err(error) = application.batch_execute(&sql).await {
                assert_contains(error.as_db_error().unwrap().message(), "shard");
                failures.set(failures.get() + 1);
                application.run("rollback").await;
            }
            if is_done.get() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let rebalance = async {
        let on_node = format!(
            "citus_shards where table_name = 'hookpost_outbox.events'::regclass and (nodename, nodeport) = ({})",
            citus.place(2)
        );
        app.wait_for("select count(*) > 100 from hookpost.events", &[])
            .await;
        admin
            .run(&format!("select citus_drain_node({})", citus.place(2)))
            .await;
        assert_eq!(admin.count(&on_node).await, 0);
        admin
            .run(&format!(
                "select citus_set_node_property({}, 'shouldhaveshards', true)",
                citus.place(2)
            ))
            .await;
        admin
            .run("select rebalance_table_shards(rebalance_strategy => 'by_shard_count')")
            .await;
        assert!(admin.count(&on_node).await > 0);
        is_done.set(true);
    };
    tokio::join!(join_all((0..WRITERS).map(write)), rebalance);
    drain(&owner).await;

    let committed = "select account || ' ' || id from invoices order by account::integer, id";
    let committed: Vec<String> = owner.all(committed, &[]).await;
    let stored = "select a.id || ' ' || e.data from hookpost_private.events e
                  join hookpost_private.accounts a on a.key = e.account_key order by a.id::integer, e.seq";
    let stored: Vec<String> = app.all(stored, &[]).await;
    assert_eq!(stored.iter().zip(&committed).find(|(a, b)| a != b), None);
    assert_eq!(stored.len(), committed.len());
    assert_eq!(
        owner
            .count("(select distinct account from invoices) a")
            .await,
        WRITERS as i64
    );
    assert!(failures.get() * 20 < stored.len(), "{failures:?}");
    let errors = workers
        .iter()
        .map(|worker| worker.log().matches("ERROR").count());
    let longest =
        "select extract(epoch from max(created_at - occurred_at))::float8 from hookpost.events";
    println!(
        "{} events committed and arrived, and Citus ended {} transactions. The longest wait was {:.1} s, and workers logged {} errors.",
        stored.len(),
        failures.get(),
        app.one::<f64>(longest, &[]).await,
        errors.sum::<usize>()
    );
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn an_outbox_that_was_there_before_citus_keeps_its_events_and_an_upgrade_reaches_the_nodes() {
    let (citus, app) = (Citus::without_extension().await, home().await);
    let owner = citus.install(&["--outbox"]).await;
    owner
        .run("select hookpost.emit('acme', 'a', '{}', 'before')")
        .await;
    citus.add_extension().await;

    assert_contains(
        &citus.hookpost(0, Role::Worker, &["doctor"]).await.stdout,
        "Citus does not distribute",
    );
    assert_contains(
        &citus
            .hookpost(0, Role::Owner, &["migrate", "--outbox"])
            .await
            .success(),
        "Repaired",
    );
    let mut next = Schema::outbox().clone();
    next.release = Release([99, 0, 0]);
    let emit = next
        .files
        .iter_mut()
        .find(|file| file.name == "emit.sql")
        .unwrap();
    *emit = SqlFile::new(
        "emit.sql",
        &emit
            .text()
            .replace("return event_id;", "return 'upgraded';"),
    );
    owner.run(&next.script()).await;

    let node = citus.connect(2, Role::App).await;
    assert_eq!(
        node.one::<String>("select hookpost.emit('acme', 'a', '{}', 'after')", &[])
            .await,
        "upgraded"
    );
    let _worker = start_worker(&app, &citus).await;
    drain(&owner).await;
    assert_eq!(app.event_ids().await, ["before", "after"]);
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn an_installation_on_the_coordinator_is_moved_out() {
    let (citus, home) = (Citus::fresh().await, Database::empty().await);
    let owner = citus.install(&[]).await;
    owner.run("update hookpost.settings set hold_sending = true; select hookpost.create_webhook('acme', 'https://example.com/')").await;
    owner.run(&change("acme", 1)).await;

    for words in [
        "migrate --database-url \"$HOOKPOST_URL\"",
        "--move-out",
        "pg_dump",
    ] {
        follow_guide(words, &citus.url(0, Role::Owner), &home.url(Role::Owner)).await;
    }
    owner
        .run("drop schema hookpost_moved, hookpost_private cascade")
        .await;
    citus
        .connect(1, Role::App)
        .await
        .run(&change("acme", 2))
        .await;

    home.grant_access().await;
    let app = App::on(home).await;
    let _worker = start_worker(&app, &citus).await;
    drain(&owner).await;
    assert_eq!(app.event_ids().await, ["1", "2"]);
}
