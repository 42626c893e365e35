//! Taking an installation out of the application's database, as the guide prints it.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use super::start_worker;
use crate::docs::guides::blocks;
use crate::support::{
    ACCOUNT, App, Cluster, Database, Finished, KEY, Role, Scratch, assert_contains, emit_named,
    finish, hookpost, until,
};

async fn move_out(db: &Database) -> Finished {
    finish(db.hookpost(Role::Owner, &["migrate", "--outbox", "--move-out"])).await
}

/// Runs the guide's one block of commands that has these words.
pub async fn follow_guide(words: &str, app_url: &str, hookpost_url: &str) {
    let mut matching = blocks("guides/outbox.md", "sh");
    matching.retain(|block| block.contains(words));
    let [block] = &matching[..] else {
        panic!("{words}: {matching:?}");
    };
    let (directory, binary) = (Scratch::default(), hookpost(&[]));
    let folders = [
        Path::new(binary.get_program()).parent().unwrap(),
        &Cluster::shared().programs().directory,
    ];
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-ec", block])
        .current_dir(&*directory)
        .env_clear()
        .env("PATH", std::env::join_paths(folders).unwrap())
        .envs([("APP_URL", app_url), ("HOOKPOST_URL", hookpost_url)]);
    finish(shell).await.success();
}

#[tokio::test]
async fn the_guide_loses_nothing_while_the_application_goes_on_emitting() {
    let server = Cluster::start(&[]);
    let old = App::on(Database::migrated_on(&server).await).await;
    old.set("environment = 'production', strict_event_types = true, brand = 'Acme'")
        .await;
    old.run("select hookpost.declare_event_type('a'), hookpost.create_api_key('acme');
             create function greet() returns text begin atomic select hookpost.emit('acme', 'a', '\"z\"', 'z'); end")
        .await;
    let webhook = old.webhook_with(ACCOUNT, 200, "ordered => true").await;
    let flags = ["--environment", "production", "--encryption-key", KEY.text];
    let old_worker = old.start_worker(&flags).await;
    emit_named(&old, &["sent"]).await;
    old.drain().await;
    old.wait_until_encrypted_with(KEY).await;
    let (_, cursor) = old.caught_up(webhook.id, None).await;
    let home = Database::empty().await;
    let (app_url, home_url) = (old.url(Role::Owner), home.url(Role::Owner));

    let (application, is_done) = (old.connect(Role::App).await, AtomicBool::new(false));
    let emit = async {
        let mut names = Vec::new();
        while !is_done.load(Ordering::Relaxed) {
            names.push(format!("a{}", names.len()));
            emit_named(&application, &[names.last().unwrap()]).await;
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        names
    };
    let steps = async {
        follow_guide(
            "migrate --database-url \"$HOOKPOST_URL\"",
            &app_url,
            &home_url,
        )
        .await;
        home.grant_access().await;
        old_worker.stop().await;
        follow_guide("--move-out", &app_url, &home_url).await;
        follow_guide("pg_dump", &app_url, &home_url).await;
        old.run("select greet()").await;
        is_done.store(true, Ordering::Relaxed);
    };
    let (names, ()) = tokio::join!(emit, steps);
    let new = App {
        worker: None,
        receiver: crate::support::Receiver::start().await,
        db: home.into(),
    };
    let _worker = start_worker(&new, &[&old], &flags).await;
    let drop_old = blocks("guides/outbox.md", "sql")
        .into_iter()
        .find(|sql| sql.contains("drop schema"));
    old.run(&drop_old.unwrap()).await;
    old.run("select greet()").await;

    let requests = webhook.wait_for_requests(names.len() + 2).await;
    let data = requests
        .iter()
        .map(|request| request.json()["data"].as_str().unwrap().to_owned());
    assert_eq!(
        Vec::from_iter(data.filter(|name| name.starts_with('a'))),
        names
    );
    assert_contains(requests.last().unwrap().header("x-acme-signature"), "v1=");
    assert_eq!(new.delivery_of("sent").await.state(), ("succeeded", 1));
    until("all in catch-up", async || {
        new.caught_up(webhook.id, Some(&cursor)).await.0.len() > names.len()
    })
    .await;
    assert_eq!(new.count("hookpost.api_keys").await, 1);
    new.create_webhook("globex", "https://example.com/", "")
        .await;
    finish(new.hookpost(
        Role::Worker,
        &[
            "doctor",
            "--encryption-key",
            KEY.text,
            "--outbox-url",
            &old.url(Role::Worker),
        ],
    ))
    .await
    .success();
    assert_eq!(
        old.count("pg_namespace where nspname ~ '^hookpost'").await,
        2
    );
}

#[tokio::test]
async fn it_is_refused_while_a_watch_exists_or_a_worker_sends() {
    let app = App::start().await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    app.run("create table orders (id integer primary key, shop text); select hookpost.watch('orders', 'order', 'shop', '{id}')")
        .await;

    assert_contains(
        &move_out(&app).await.failure(),
        "An outbox has no watches, and these tables have one: public.orders",
    );
    app.run("select hookpost.unwatch('orders')").await;
    assert_contains(
        &move_out(&app).await.failure(),
        "A worker is sending from this database",
    );
    assert_contains(
        &move_out(&Database::empty().await).await.failure(),
        "no installation to move out",
    );

    app.assert_served(ACCOUNT, &app.webhook_answering(200).await)
        .await;
}

#[tokio::test]
async fn an_open_transaction_ends_in_the_old_tables_and_a_waiting_emit_in_the_outbox() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    app.run("select hookpost.declare_event_type('a'); update hookpost.settings set strict_event_types = true").await;
    let (open, waiting) = (app.connect(Role::App).await, app.connect(Role::App).await);
    emit_named(&waiting, &["a1"]).await;
    open.run("begin").await;
    emit_named(&open, &["a2"]).await;
    // It stops the move just before its commit, with its locks in hand.
    let superuser = app.connect(Role::Superuser).await;
    superuser
        .run("create function stall() returns event_trigger language plpgsql as $$ begin
                if exists (select from pg_event_trigger_ddl_commands() where object_identity like 'hookpost_private.store_event%') then
                  perform set_config('lock_timeout', '0', true), pg_advisory_xact_lock(7);
                end if;
              end $$;
              create event trigger stall on ddl_command_end execute function public.stall();
              select pg_advisory_lock(7)")
        .await;

    let meanwhile = async {
        app.wait_for_blocked_session().await;
        open.run("commit").await;
        let is_stalled =
            "select exists (select from pg_locks l join pg_database d on d.oid = l.database
                          where l.objid = 7 and not l.granted and d.datname = current_database())";
        app.wait_for(is_stalled, &[]).await;
        let emit = app
            .start_on(
                waiting,
                "select hookpost.emit('acme', 'a', '{}', 'a3', ordering_key => 'a')",
            )
            .await;
        superuser.run("select pg_advisory_unlock(7)").await;
        emit.end().await.1.unwrap();
    };
    let (moved, ()) = tokio::join!(move_out(&app), meanwhile);

    assert_contains(&moved.success(), "now writes to an outbox");
    assert_eq!(app.event_ids().await, ["a1", "a2"]);
    let waiting = "select event_id || ordering_key from hookpost_outbox.events";
    assert_eq!(app.all::<String>(waiting, &[]).await, ["a3a"]);
    assert_eq!(
        app.refused("delete from hookpost_private.webhooks", &[])
            .await,
        "55000 Hookpost has been moved out of this database"
    );
    assert_contains(&move_out(&app).await.success(), "The outbox is up to date");
}

#[tokio::test]
async fn a_worker_that_starts_before_the_rows_are_copied_leaves_the_events_waiting() {
    let (old, new) = tokio::join!(App::without_worker(), App::without_worker());
    old.webhook_answering(200).await;
    move_out(&old).await.success();
    emit_named(&old, &["a1"]).await;

    let _worker = start_worker(&new, &[&old], &[]).await;

    new.wait_for(
        "select error like '%copy its rows first.' from hookpost.outboxes",
        &[],
    )
    .await;
    let report = finish(new.hookpost(
        Role::Worker,
        &["doctor", "--outbox-url", &old.url(Role::Worker)],
    ))
    .await;
    assert_contains(
        &report.stdout,
        "The tables of the installation that was moved out are still here",
    );
    assert_contains(&report.failure(), "problems found");
    assert_eq!(old.outbox_backlog().await, 1);
}

#[tokio::test]
async fn stripping_a_copy_from_the_middle_of_a_move_empties_the_old_tables_too() {
    let copy = App::without_worker().await;
    let webhook = copy.webhook_answering(200).await;
    move_out(&copy).await.success();
    assert_eq!(
        copy.tables_holding(&webhook.secret).await,
        ["hookpost_private.webhooks"]
    );

    copy.run("select hookpost.strip_copy('staging')").await;

    assert_eq!(copy.tables_holding("").await, [""; 0]);
}
