//! Events from a table's inserts, updates and deletes.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde_json::{Value, json};

use crate::support::{App, Database, Role, Scratch, Sql, finish, samples};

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

#[tokio::test]
async fn a_row_that_cannot_be_sent_goes_as_its_key() {
    let db = Watching::start(
        "create table docs (id integer primary key, tenant text, body text, more text, extra json, tree jsonb);
         select hookpost.watch('docs', 'doc', 'tenant', '{id, body, more, extra, tree}', '{\"id\": \"docId\"}')",
    )
    .await;
    let thin = |event, id| json!([["a", event, {"record": {"docId": id}, "thin": true}]]);

    for (sql, events) in [
        (
            "insert into docs values (1, 'a', repeat('x', 600000), repeat('y', 600000))",
            thin("doc.created", 1),
        ),
        (
            "insert into docs values (2, 'a', repeat('x', 5000000))",
            thin("doc.created", 2),
        ),
        (
            "update docs set body = body || 'y' where id = 2",
            thin("doc.updated", 2),
        ),
        (
            r#"insert into docs (id, tenant, extra) values (3, 'a', '"\u0000"')"#,
            thin("doc.created", 3),
        ),
        (
            "insert into docs (id, tenant, extra) values (4, 'a', '1e9999999')",
            thin("doc.created", 4),
        ),
        (
            "insert into docs (id, tenant, tree) values (5, 'a', (repeat('[', 11000) || repeat(']', 11000))::jsonb)",
            thin("doc.created", 5),
        ),
        (
            "update docs set extra = tree::json where id = 5",
            thin("doc.updated", 5),
        ),
        ("update docs set body = body || ''", json!([])),
    ] {
        assert_eq!(db.events_of(sql).await, events, "{sql}");
    }
}

#[tokio::test]
async fn values_depend_neither_on_the_session_nor_on_the_owners_casts() {
    let db = Watching::start(
        "create type mood as enum ('fine', 'so so');
         create function who(mood) returns json language sql return to_json(current_user::text);
         create cast (mood as json) with function who(mood);
         create domain amount as numeric;
         create table things (id integer primary key, tenant char(3), at timestamptz, took interval,
           raw bytea, price amount, mood mood, moods mood[], extra json);
         select hookpost.watch('things', 'thing', 'tenant', '{id, at, took, raw, price, mood, moods, extra}');
         set timezone = 'Asia/Tokyo'; set intervalstyle = 'sql_standard'; set bytea_output = 'escape'",
    )
    .await;

    let events = db
        .events_of(
            r#"insert into things values (1, 'a', '2030-01-01 09:00', '90 minutes', 'hi', 1.5, 'fine', '{"so so"}', '{"a": [1]}')"#,
        )
        .await;

    assert_eq!(
        events[0][2]["record"],
        json!({"id": 1, "at": "2030-01-01T00:00:00+00:00", "took": "PT1H30M", "raw": "\\x6869", "price": 1.5,
               "mood": "fine", "moods": ["so so"], "extra": {"a": [1]}})
    );
}

#[tokio::test]
async fn a_table_of_many_columns_is_sent_whole() {
    let names: Vec<_> = (0..120).map(|n| format!("c{n}")).collect();
    let db = Watching::start(&format!(
        "create table wide (tenant text, {} integer, primary key (c0));
         select hookpost.watch('wide', 'wide', 'tenant', '{{{}}}')",
        names.join(" integer, "),
        names.join(",")
    ))
    .await;

    let events = db.events_of("insert into wide values ('a', 1)").await;

    assert_eq!(events[0][2]["record"].as_object().unwrap().len(), 120);
}

const PARTITIONED: &str = "
    create table jobs (id integer, tenant text, state integer, n integer, primary key (id, state)) partition by list (state);
    create table open_jobs partition of jobs for values in (0);
    create table done_jobs (n integer, state integer not null, tenant text, id integer not null);
    alter table jobs attach partition done_jobs for values in (1);
    select hookpost.watch('jobs', 'job', 'tenant', '{id, state, n}')";

#[tokio::test]
async fn partitions_emit_once_however_they_are_written() {
    let db = Watching::start(PARTITIONED).await;
    let record = |id, state| json!({"id": id, "state": state, "n": null});

    for (sql, events) in [
        (
            "insert into jobs values (1, 'a', 0)",
            json!([["a", "job.created", {"record": record(1, 0)}]]),
        ),
        (
            "update jobs set state = 1",
            json!([["a", "job.updated", {"record": record(1, 1), "previous": {"state": 0}}]]),
        ),
        (
            "delete from done_jobs",
            json!([["a", "job.deleted", {"record": record(1, 1)}]]),
        ),
        (
            "create table late_jobs partition of jobs for values in (2); insert into jobs values (2, 'a', 2)",
            json!([["a", "job.created", {"record": record(2, 2)}]]),
        ),
        (
            "alter table jobs detach partition open_jobs; insert into open_jobs values (3, 'a', 0)",
            json!([]),
        ),
    ] {
        assert_eq!(db.events_of(sql).await, events, "{sql}");
    }

    assert!(db.problem().await.contains("late_jobs"));
    db.run("select hookpost.watch('jobs', 'job', 'tenant', '{id, state, n}')")
        .await;
    assert_eq!(db.problem().await, "");
    assert_eq!(
        db.events_of("delete from late_jobs").await[0][1],
        "job.deleted"
    );
}

#[tokio::test]
async fn a_row_dropped_between_partitions_does_not_shift_the_others() {
    let db = Watching::start(PARTITIONED).await;
    db.run(
        "insert into jobs values (1, 'a', 0, 10), (2, 'a', 0, 20);
         create function drop_row() returns trigger language plpgsql as 'begin return null; end';
         create trigger drop_row before insert on done_jobs for each row execute function drop_row()",
    )
    .await;

    assert_eq!(
        db.events_of("update jobs set n = n + 1, state = (id = 1)::integer")
            .await,
        json!([
            ["a", "job.deleted", {"record": {"id": 1, "state": 0, "n": 10}}],
            ["a", "job.updated", {"record": {"id": 2, "state": 0, "n": 21}, "previous": {"n": 20}}],
        ])
    );
}

#[tokio::test]
async fn replaying_the_events_of_random_writes_rebuilds_the_table() {
    let db = Watching::start(PARTITIONED).await;
    let mut copy = BTreeMap::new();

    for (step, (kind, every, tenant)) in samples((0..7, 2..5, 0..3_usize), 80)
        .into_iter()
        .enumerate()
    {
        let tenant = ["'a'", "'b'", "null"][tenant];
        let some = format!("where (id + {step}) % {every} = 0");
        let sql = match kind {
            0 | 1 => format!(
                "insert into jobs select {step} * 10 + n, {tenant}, n % 2, n from generate_series(1, 9) n"
            ),
            2 => format!("update jobs set n = n + id % 2, state = id / {every} % 2"),
            3 => format!("update jobs set tenant = {tenant}, state = 1 - state {some}"),
            4 => format!("update done_jobs set id = id + 1000 {some}"),
            5 => format!(
                "with gone as (delete from jobs {some} returning id) update jobs set n = -n where id not in (table gone)"
            ),
            _ => format!("delete from open_jobs {some}"),
        };
        for event in db.events_of(&sql).await.as_array().unwrap() {
            let (account, record) = (event[0].as_str().unwrap().to_owned(), &event[2]["record"]);
            if event[1] != "job.created" {
                let mut before = record.as_object().unwrap().clone();
                before.extend(
                    event[2]["previous"]
                        .as_object()
                        .cloned()
                        .unwrap_or_default(),
                );
                let known = copy.remove(&(account.clone(), before["id"].as_i64().unwrap()));
                assert_eq!(known, Some(Value::Object(before)), "{sql}");
            }
            if event[1] != "job.deleted" {
                let known = copy.insert((account, record["id"].as_i64().unwrap()), record.clone());
                assert_eq!(known, None, "{sql}");
            }
        }
    }

    let rows =
        "select to_jsonb(j) - 'tenant' from jobs j where tenant is not null order by tenant, id";
    assert!(db.count("hookpost.events").await > 200);
    assert_eq!(
        copy.into_values().collect::<Vec<_>>(),
        db.all::<Value>(rows, &[]).await
    );
}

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
async fn a_resource_url_is_the_same_for_a_writer_with_legacy_strings() {
    let db = Watching::start(
        "create table files (name text primary key, tenant text);
         select hookpost.watch('files', 'file', 'tenant', '{name}', resource_url => '/{name}')",
    )
    .await;
    db.run("set standard_conforming_strings = off").await;

    db.run("insert into files values ('a b', 'a')").await;

    let url = "select resource_url from hookpost.events";
    assert_eq!(db.one::<String>(url, &[]).await, "/a%20b");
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
    source.run(ENTRIES).await;
    let directory = Scratch::default();
    let file = directory.join("schema.sql");
    std::fs::write(&file, source.dump(&["--schema-only"]).await).unwrap();
    let copy = Database::empty().await;

    finish(copy.psql(&["-f", file.to_str().unwrap()]))
        .await
        .success();

    copy.run("select hookpost.create_webhook('a', 'https://example.com/'); insert into entries values (1, 'a')").await;
    assert_eq!(copy.count("hookpost.events").await, 1);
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
