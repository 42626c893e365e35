//! Events from a table's inserts, updates and deletes.

mod filters;
mod order;
mod partitions;
mod values;

use std::ops::Deref;

use serde_json::{Value, json};

use crate::support::{App, Database, Role, Scratch, Sql, finish};

const ENTRIES: &str = "
    create table entries (id integer primary key, tenant text, minutes integer, note text, salary integer);
    select hookpost.watch('entries', 'entry', 'tenant', '{id, minutes, note}')";

/// Derefs to a connection of the application's role, which owns the tables.
struct Watching {
    app: App,
    owner: Sql,
}

impl Watching {
    /// The accounts `a` and `b` have a webhook. No worker runs.
    async fn start(setup: &str) -> Self {
        let app = App::without_worker().await;
        for account in ["a", "b"] {
            app.webhook_with(account, 200, "").await;
        }
        app.run("grant create on schema public to test_app").await;
        let owner = app.connect(Role::App).await;
        owner.run(setup).await;
        Self { app, owner }
    }

    /// The `[account, event, data]` of each event that these statements emit, in order.
    async fn events_of(&self, sql: &str) -> Value {
        let before = self.count("hookpost.events").await;
        self.run(sql).await;
        let events = "select jsonb_build_array(account, event, data) from hookpost.events
                      order by created_at offset $1";
        self.all::<Value>(events, &[&before]).await.into()
    }

    async fn problem(&self) -> String {
        self.one("select coalesce(problem, '') from hookpost.watches", &[])
            .await
    }
}

impl Deref for Watching {
    type Target = Sql;

    fn deref(&self) -> &Sql {
        &self.owner
    }
}

#[tokio::test]
async fn a_committed_insert_reaches_the_receiver() {
    let app = App::start().await;
    let webhook = app.webhook_with("7", 200, "").await;
    app.run(
        r#"create schema "My App";
           create table "My App"."Time ""Entries" ("Id" text primary key, "order" bigint, "100%s" integer);
           select hookpost.watch('"My App"."Time ""Entries"', ' timeEntry. ', 'ORDER', '{" id", 100%s}',
             rename => '{"Id": " it''s "}', resource_url => 'https://example.com/e/{it''s}?full', version => '2');
           commit; begin; insert into "My App"."Time ""Entries" values ('undone', 7, 1); rollback"#,
    )
    .await;

    app.run(r#"insert into "My App"."Time ""Entries" values ('a/ü', 7, 90)"#)
        .await;

    let body = webhook.first_request().await.json();
    assert_eq!(
        json!([
            body["event"],
            body["version"],
            body["accountId"],
            body["resourceUrl"],
            body["data"]
        ]),
        json!(["timeEntry.created", "2", "7", "https://example.com/e/a%2F%C3%BC?full", {"record": {"it's": "a/ü", "100%s": 90}}])
    );
    assert_eq!(app.count("hookpost.deliveries").await, 1);
}

#[tokio::test]
async fn each_change_gives_its_event_with_the_named_columns_alone() {
    let db = Watching::start(ENTRIES).await;
    db.run("alter table entries add secret text default 'hush'")
        .await;
    let record = |id, minutes| json!({"id": id, "minutes": minutes, "note": null});

    for (sql, events) in [
        (
            "insert into entries values (1, 'a', 5), (2, null, 5), (3, 'nobody', 5)",
            json!([["a", "entry.created", {"record": record(1, 5)}]]),
        ),
        (
            "update entries set minutes = 6",
            json!([["a", "entry.updated", {"record": record(1, 6), "previous": {"minutes": 5}}]]),
        ),
        (
            "update entries set salary = 1, minutes = minutes",
            json!([]),
        ),
        ("update entries set minutes = 0 where false", json!([])),
        (
            "update entries set id = 9 where id = 1",
            json!([["a", "entry.updated", {"record": record(9, 6), "previous": {"id": 1}}]]),
        ),
        (
            "update entries set tenant = 'b', minutes = 7 where id = 9",
            json!([["a", "entry.deleted", {"record": record(9, 6)}], ["b", "entry.created", {"record": record(9, 7)}]]),
        ),
        (
            "insert into entries values (9, 'b', 8), (4, 'b', 1) on conflict (id) do update set minutes = excluded.minutes",
            json!([["b", "entry.updated", {"record": record(9, 8), "previous": {"minutes": 7}}], ["b", "entry.created", {"record": record(4, 1)}]]),
        ),
        (
            "delete from entries where id < 9",
            json!([["b", "entry.deleted", {"record": record(4, 1)}]]),
        ),
    ] {
        assert_eq!(db.events_of(sql).await, events, "{sql}");
    }
}

#[tokio::test]
async fn merge_and_cascades_emit() {
    let db = Watching::start(
        "create table teams (id integer primary key);
         create table users (id integer primary key, tenant text, team integer references teams on delete cascade);
         insert into teams values (1), (2); insert into users values (1, 'a', 1);
         select hookpost.watch('users', 'user', 'tenant', '{id, team}')",
    )
    .await;

    let merged = db
        .events_of(
            "merge into users using teams on users.id = teams.id
             when matched then update set team = 2 when not matched then insert values (teams.id, 'b', 1)",
        )
        .await;

    assert_eq!(
        merged,
        json!([
            ["a", "user.updated", {"record": {"id": 1, "team": 2}, "previous": {"team": 1}}],
            ["b", "user.created", {"record": {"id": 2, "team": 1}}],
        ])
    );
    assert_eq!(
        db.events_of("delete from teams where id = 1").await,
        json!([["b", "user.deleted", {"record": {"id": 2, "team": 1}}]])
    );
}

#[tokio::test]
async fn filters_apply_and_the_strict_setting_fails_no_write() {
    let db = Watching::start(ENTRIES).await;
    let filter = r#"filter => '{"record": {"minutes": 5}}'"#;
    let webhook = db.app.webhook_with("c", 200, filter).await;
    db.app.set("strict_event_types = true").await;

    db.run("insert into entries values (1, 'c', 4), (2, 'c', 5)")
        .await;

    let deliveries = webhook.deliveries().await;
    assert_eq!(deliveries.len(), 1);
    assert!(deliveries[0].body.contains(r#""minutes":5"#));
}

#[tokio::test]
async fn a_generated_column_is_sent_if_it_is_stored() {
    let db = Watching::start(
        "create table sums (id integer primary key, tenant text, twice integer generated always as (id * 2) stored);
         select hookpost.watch('sums', 'sum', 'tenant', '{id, twice}')",
    )
    .await;
    let events = db.events_of("insert into sums values (1, 'a')").await;
    assert_eq!(events[0][2]["record"], json!({"id": 1, "twice": 2}));

    let has_virtual_columns = "select current_setting('server_version_num')::integer >= 180000";
    if db.one(has_virtual_columns, &[]).await {
        db.run(
            "alter table sums drop twice, add twice integer generated always as (id * 2) virtual",
        )
        .await;
        let events = db.events_of("insert into sums values (2, 'a')").await;
        assert_eq!(events[0][2]["record"], json!({"id": 2}));
        assert!(db.problem().await.contains("twice"));
        let again = "select hookpost.watch('sums', 'sum', 'tenant', '{id, twice}')";
        assert!(db.refusal(again, &[]).await.message().contains("virtual"));
    }
}

#[tokio::test]
async fn copy_by_a_role_without_access_to_hookpost_emits() {
    let db = Watching::start(ENTRIES).await;
    db.run("grant insert on entries to test_portal").await;
    let writer = db.app.connect(Role::Portal).await;

    let rows = writer
        .copy_in("copy entries (id, tenant) from stdin")
        .await
        .unwrap();
    let mut rows = std::pin::pin!(rows);
    futures_util::SinkExt::send(&mut rows, &b"1\ta\n2\tb\n"[..])
        .await
        .unwrap();
    rows.finish().await.unwrap();

    assert_eq!(
        db.count("hookpost.deliveries where event = 'entry.created'")
            .await,
        2
    );
}

const PARTITIONED: &str = "
    create table jobs (id integer, tenant text, state integer, n integer, primary key (id, state)) partition by list (state);
    create table open_jobs partition of jobs for values in (0);
    create table done_jobs (n integer, state integer not null, tenant text, id integer not null);
    alter table jobs attach partition done_jobs for values in (1);
    select hookpost.watch('jobs', 'job', 'tenant', '{id, state, n}')";

#[tokio::test]
async fn a_broken_watch_is_reported_and_never_fails_a_write() {
    let db = Watching::start(ENTRIES).await;
    let earlier = db.app.connect(Role::App).await;
    earlier
        .run("begin isolation level repeatable read; select 1")
        .await;

    db.run("alter table entries drop note; alter table entries rename minutes to hours")
        .await;

    earlier
        .run("insert into entries values (1, 'a'); commit")
        .await;
    assert_eq!(
        db.one::<Value>("select data from hookpost.events", &[])
            .await,
        json!({"record": {"id": 1}})
    );
    assert!(db.problem().await.starts_with("The column minutes is gone"));
    assert_eq!(
        db.count("hookpost.health where broken_watches = 1").await,
        1
    );

    let events = db
        .events_of("alter table entries rename tenant to org; insert into entries values (2, 'a')")
        .await;
    assert_eq!(events, json!([]));
    assert!(db.problem().await.contains("no events are emitted"));

    let repair = "select hookpost.watch('entries', 'entry', 'org', '{id, hours}')";
    db.run(&format!(
        "{repair}; alter table entries disable trigger user"
    ))
    .await;
    assert!(db.problem().await.contains("disabled"));
    db.run(repair).await;
    assert_eq!(db.problem().await, "");
    assert_eq!(
        db.events_of("delete from entries where id = 2").await[0][1],
        "entry.deleted"
    );
}

#[tokio::test]
async fn inheritance_that_comes_after_the_watch_is_reported() {
    let db = Watching::start(ENTRIES).await;

    for (begin, end) in [
        ("create table heir () inherits (entries)", "drop table heir"),
        (
            "create table base (id integer); alter table entries inherit base",
            "alter table entries no inherit base",
        ),
    ] {
        db.run(begin).await;
        assert!(db.problem().await.contains("inheritance"), "{begin}");
        db.run(end).await;
        assert_eq!(db.problem().await, "");
    }
}

#[tokio::test]
async fn watches_are_listed_and_undone() {
    let db = Watching::start(ENTRIES).await;
    let second = "select hookpost.watch('entries', 'pay', 'tenant', '{id, salary}')";
    let list = "select concat_ws(' ', source, event_prefix, account_column, columns) from hookpost.watches order by 1";

    assert!(db.one::<bool>(second, &[]).await);
    assert!(!db.one::<bool>(second, &[]).await);
    assert_eq!(
        db.all::<String>(list, &[]).await,
        [
            "public.entries entry tenant {id,minutes,note}",
            "public.entries pay tenant {id,salary}"
        ]
    );

    assert!(
        db.one::<bool>("select hookpost.unwatch('entries', 'entry')", &[])
            .await
    );
    assert_eq!(
        db.events_of("insert into entries values (1, 'a')").await,
        json!([["a", "pay.created", {"record": {"id": 1, "salary": null}}]])
    );
    assert!(
        db.one::<bool>("select hookpost.unwatch('entries')", &[])
            .await
    );
    assert!(
        !db.one::<bool>("select hookpost.unwatch('entries')", &[])
            .await
    );
    assert_eq!(db.events_of("delete from entries").await, json!([]));
}

#[tokio::test]
async fn a_watch_survives_a_dump_of_the_schema() {
    let source = App::without_worker().await;
    source.run(PARTITIONED).await;
    let directory = Scratch::default();
    let file = directory.join("schema.sql");
    std::fs::write(&file, source.dump(&["--schema-only"]).await).unwrap();
    let copy = Database::empty().await;

    finish(copy.psql(&["-f", file.to_str().unwrap()]))
        .await
        .success();

    copy.run("select hookpost.create_webhook('a', 'https://example.com/'); insert into jobs values (1, 'a', 0)").await;
    copy.run("merge into jobs using (select) s on true when matched then update set state = 1")
        .await;
    assert_eq!(copy.count("hookpost.events").await, 2);
    assert_eq!(
        copy.count("hookpost.watches where problem is null").await,
        1
    );
}

#[tokio::test]
async fn a_bad_watch_is_refused_with_its_cause() {
    let db = Watching::start(&format!(
        "{ENTRIES}; {PARTITIONED}; create view seen as table entries; create table loose (id integer, tenant text, \"ID\" integer);
         create table base (id integer primary key, tenant text); create table heir () inherits (base)"
    ))
    .await;
    db.app.run("create table theirs (id integer primary key, tenant text); grant all on theirs to test_app").await;
    db.app.set("strict_event_types = true").await;
    db.run("select hookpost.declare_event_type('e.' || t) from unnest('{created, updated, deleted}'::text[]) t").await;

    for (arguments, message) in [
        (
            "'theirs', 'e', 'tenant', '{id}'",
            "source: public.theirs belongs to",
        ),
        (
            "'seen', 'e', 'tenant', '{id}'",
            "source: public.seen is not a table",
        ),
        (
            "'open_jobs', 'e', 'tenant', '{id}'",
            "source: public.open_jobs is a partition",
        ),
        (
            "'base', 'e', 'tenant', '{id}'",
            "source: public.base uses table inheritance",
        ),
        (
            "'loose', 'e', 'tenant', '{id}'",
            "columns: has no column of a primary key",
        ),
        (
            "'loose', 'e', 'tenant', '{Id}'",
            "columns: \"Id\" could mean",
        ),
        (
            "'entries', 'e', 'tenant', '{note}'",
            "columns: has no column of a primary key",
        ),
        (
            "'entries', 'e', 'tenant', '{id, nope}'",
            "columns: public.entries has no column \"nope\"",
        ),
        (
            "'entries', 'e', null, '{id}'",
            "account_column: public.entries has no column",
        ),
        (
            "'entries', 'a b', 'tenant', '{id}'",
            "event_prefix: \"a b\" is not",
        ),
        (
            "'entries', 'hookpost', 'tenant', '{id}'",
            "event_prefix: hookpost.created is reserved",
        ),
        (
            "'entries', 'other', 'tenant', '{id}'",
            "event: other.created is not declared",
        ),
        (
            r#"'entries', 'e', 'tenant', '{id}', '{"note": "n"}'"#,
            "rename: \"note\" is not among",
        ),
        (
            r#"'entries', 'e', 'tenant', '{id, note}', '{"note": "id"}'"#,
            "rename: two columns",
        ),
        (
            "'entries', 'e', 'tenant', '{id}', resource_url => '/{salary}'",
            "resource_url: {salary} is not",
        ),
        (
            "'entries', 'e', 'tenant', '{id}', resource_url => '/{id'",
            "resource_url: has a brace",
        ),
    ] {
        let refusal = db
            .refusal(&format!("select hookpost.watch({arguments})"), &[])
            .await;
        assert_eq!(refusal.code().code(), "22023", "{refusal}");
        assert!(refusal.message().starts_with(message), "{refusal}");
    }
}
