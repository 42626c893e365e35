//! Upgrading the databases that earlier releases made. `tests/formats/story.ts` says what they hold.

use std::collections::BTreeMap;
use std::fs;

use axum::http::HeaderMap;
use hookpost::devkit::receiver::LocalCa;
use hookpost::schema::Schema;
use hookpost_verifier::Verifier;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_postgres::Error;
use uuid::Uuid;

use super::definitions::{assert_like_a_fresh_install, damage};
use super::formats::{FORMATS, Format, Sent};
use crate::portal::site::{Site, column};
use crate::support::{
    Answer, App, Database, Endpoint, KEY, Process, Receiver, Request, Role, Scratch,
    assert_contains, finish, free_port, http_client, until,
};

/// A format's database, whose URLs all lead to this test's receivers.
struct Reopened {
    app: App,
    /// By account, and the OAuth server as `token`.
    endpoints: BTreeMap<&'static str, Endpoint>,
    _with_own_authority: Receiver,
}

async fn reopen(format: &'static Format, db: Database) -> Reopened {
    format.renew_expiry(&db).await;
    let app = App::on(db).await;
    let directory = Scratch::default();
    fs::write(directory.join("ca.pem"), &format.authority.certificate).unwrap();
    fs::write(directory.join("ca-key.pem"), &format.authority.key).unwrap();
    let with_own_authority = Receiver::on(
        TcpListener::bind("127.0.0.1:0").await.unwrap(),
        LocalCa::open(&directory).unwrap().localhost().unwrap(),
    );

    let token = Answer::status(200).body(r#"{"access_token": "t0ken"}"#);
    let mut endpoints = BTreeMap::from([("token", app.receiver.endpoint(token))]);
    let redirect = "update hookpost_private.webhooks
                    set url = $2, oauth = jsonb_set(oauth, '{token_url}', to_jsonb($3::text))
                    where id = $1";
    let mut redirected = 0;
    for (account, webhook) in &format.webhooks {
        let endpoint = match account.as_str() {
            "authority" => with_own_authority.endpoint(200),
            _ => app.receiver.endpoint(200),
        };
        let (url, token_url) = (&endpoint.url, &endpoints["token"].url);
        let changed = app.execute(redirect, &[&webhook.id, url, token_url]).await;
        redirected += changed.unwrap().cast_signed();
        endpoints.insert(account, endpoint);
    }
    assert_eq!(app.count("hookpost_private.webhooks").await, redirected);
    Reopened {
        app,
        endpoints,
        _with_own_authority: with_own_authority,
    }
}

/// By the names of the columns, since a later release may add some.
async fn assert_shows_the_same(format: &Format, db: &Database) {
    db.run("set timezone = 'UTC'").await;
    // The ready templates are part of a release, and not of what it stores.
    let stored = format.shown.iter();
    for (view, before) in stored.filter(|(view, _)| *view != "hookpost.templates") {
        let columns = Vec::from_iter(before[0].keys().map(|name| format!("\"{name}\""))).join(", ");
        let sql = format!("select to_jsonb(v) from (select {columns} from {view}) v");
        let after: Vec<Value> = db.all(&sql, &[]).await;
        let before = Vec::from_iter(before.iter().map(|row| json!(row)));
        let lost: Vec<_> = before.iter().filter(|row| !after.contains(row)).collect();
        assert!(lost.is_empty(), "{view}\nlost: {lost:#?}\nnow: {after:#?}");
        assert_eq!(after.len(), before.len(), "{view}");
    }
}

#[tokio::test]
async fn both_ways_to_upgrade_keep_every_row_and_right_and_give_a_fresh_installs_definitions() {
    for format in &FORMATS {
        let printed = format.restored().await;
        printed.run(&Schema::embedded().script()).await;

        for db in [format.upgraded().await, printed] {
            assert_eq!(damage(&db).await, [""; 0]);
            assert_shows_the_same(format, &db).await;
            let granted_by_hand = db.connect(Role::Reader).await;
            granted_by_hand
                .run("select hookpost.emit('done', 'invoice.paid', '{}')")
                .await;

            // What the dump has beyond an installation.
            db.connect(Role::Superuser)
                .await
                .run("drop schema billing cascade; drop owned by test_reader")
                .await;
            assert_like_a_fresh_install(&db).await;
        }
    }
}

#[tokio::test]
async fn the_first_format_has_work_in_every_state_that_only_it_knows() {
    let db = FORMATS[0].restored().await;

    for (rows, count) in [
        ("untaken_events", 7),
        (
            "untaken_events where seq < (select taken_through from hookpost_private.dispatch_state)",
            1,
        ),
        ("open_requests where unwritten is null", 1),
        ("open_requests where unwritten is not null", 2),
        (
            "deliveries where position is not null and attempts = 0 and interruptions = 0",
            3,
        ),
        ("deliveries where interruptions = 1", 1),
        // One of the three that the pause of `paused` cuts off.
        (
            "deliveries where status = 'failed' and error ~ 'disabled'",
            1,
        ),
        ("purges", 1),
    ] {
        let found = db.count(&format!("hookpost_private.{rows}")).await;
        assert_eq!(found, count, "{rows}");
    }
}

#[tokio::test]
async fn the_log_has_the_bodies_that_were_sent_and_a_webhook_that_answers_is_still_known_to() {
    for format in &FORMATS {
        let db = format.upgraded().await;

        let sql = "select body from hookpost.attempts where delivery_id::text = $1";
        let unlogged = ["token", "erased", "leased"];
        let sent = format.sent_before.iter();
        for sent in sent.filter(|sent| !unlogged.contains(&sent.path.as_str())) {
            let delivery = &sent.headers["x-beepclock-delivery"];
            assert_eq!(db.one::<String>(sql, &[delivery]).await, sent.body);
        }
        let sql = "select w.id from hookpost_private.health h
                   join hookpost_private.webhooks w on w.key = h.webhook where not h.has_timed_out";
        let quick: Vec<Uuid> = db.all(sql, &[]).await;
        assert!(quick.contains(&format.id_of("late")) && !quick.contains(&format.id_of("untried")));
    }
}

#[tokio::test]
async fn workers_with_a_key_encrypt_all_and_send_what_the_release_would_have_sent_and_nothing_else()
{
    for format in &FORMATS {
        let reopened = reopen(format, format.upgraded().await).await;
        let Reopened { app, endpoints, .. } = &reopened;

        let key = app.public_key(format.id_of("ed25519")).await;

        let _workers = app.start_workers(2, &["--encryption-key", KEY.text]).await;
        app.drain().await;
        app.wait_until_encrypted_with(KEY).await;

        let dump = app.dump(&[]).await;
        let mut secrets = format
            .webhooks
            .values()
            .flat_map(|webhook| &webhook.secrets);
        assert_eq!(secrets.find(|secret| dump.contains(*secret)), None);
        for (&path, endpoint) in endpoints {
            let mut owed = Vec::from_iter(format.owed.iter().filter(|sent| sent.path == path));
            let mut requests = endpoint.requests();
            if path != "ordered" {
                owed.sort_by_key(|sent| &sent.body);
                requests.sort_by_key(|request| request.body.clone());
            }
            assert_eq!(requests.len(), owed.len(), "{path}");
            for (request, owed) in requests.iter().zip(owed) {
                assert_same_request(request, owed);
                let webhook = format.webhooks.get(path);
                for secret in webhook.iter().flat_map(|webhook| &webhook.secrets) {
                    request.assert_signed(secret);
                }
            }
        }

        // The key that verifies the release's request verifies today's.
        let earlier = format.owed.iter().find(|sent| sent.path == "ed25519");
        let Sent { headers, body, .. } = earlier.unwrap();
        let sent_at = headers["webhook-timestamp"].parse().unwrap();
        let headers = headers.iter();
        let headers: HeaderMap = HeaderMap::from_iter(
            headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())),
        );
        let verifier = Verifier::new(&[&key]).unwrap();
        verifier.verify(body.as_bytes(), &headers, sent_at).unwrap();
        endpoints["ed25519"].requests()[0].assert_signed(&key);

        // The two that its pause cut off, and the one that it skipped.
        let recover = "select hookpost.recover($1, '-infinity')";
        let recovered: i32 = app.one(recover, &[&format.id_of("resumed")]).await;
        assert_eq!(recovered, 3);
        app.run("insert into billing.invoices (account, total) values ('watching', 7)")
            .await;
        app.drain().await;
        let succeeded = "hookpost.deliveries where account = 'resumed' and status = 'succeeded'";
        assert_eq!(app.count(succeeded).await, 4);
        let watched = endpoints["watching"].requests()[0].json();
        assert_eq!(watched["data"]["record"], json!({"id": 2, "total": 7}));
    }
}

fn assert_same_request(request: &Request, owed: &Sent) {
    assert_eq!(request.text(), owed.body);
    for (name, value) in &owed.headers {
        let found = request.headers.get(name);
        if name.ends_with("-signature") || name.ends_with("-timestamp") {
            // As many keys sign, in the same way.
            let length = found.map(|found| found.len());
            assert_eq!(length, Some(value.len()), "{}: {name}", owed.path);
        } else if (owed.path.as_str(), name.as_str()) == ("svix", "content-type") {
            assert_eq!(request.header(name), "application/json");
        } else if !["host", "accept"].contains(&name.as_str()) {
            assert_eq!(request.header(name), value, "{}: {name}", owed.path);
        }
    }
}

#[tokio::test]
async fn what_was_skipped_is_missed_and_what_was_discarded_or_imported_is_remembered() {
    for format in &FORMATS {
        let app = App::on(format.upgraded().await).await;

        assert_eq!(app.missed(format.id_of("resumed")).await, [2, 0, 1]);
        assert_eq!(app.missed(format.id_of("recovered")).await, [0; 3]);
        assert_eq!(app.unsent_mails().await, 1);
        if format.number > 1 {
            let sql = "select outcome from hookpost.explain_event('discarded', 'withdrawn')";
            assert_eq!(app.one::<String>(sql, &[]).await, "discarded");
            let sql = "select hookpost_private.imported_ids()";
            assert_eq!(app.all::<String>(sql, &[]).await, ["app_1"]);
        }
    }
}

#[tokio::test]
async fn no_role_of_the_earlier_history_is_shown_and_no_sample_of_a_header_stays_in_the_statistics()
{
    let db = FORMATS[1].restored().await;
    let samples = "pg_stats where tablename = 'webhooks' and attname in ('secret', 'private_key', 'headers', 'oauth')";
    let webhook = FORMATS[1].id_of("done");
    let pause = "select hookpost_private.portal_pause_webhook(sha256(convert_to(split_part($1, '/p/', 2), 'UTF8')), $2)";
    let link: String = db.one("select hookpost.portal_link('done')", &[]).await;
    db.connect(Role::Portal)
        .await
        .row(pause, &[&link, &webhook])
        .await;
    db.run("analyze").await;
    assert_eq!(db.count(samples).await, 4);

    db.run(&Schema::embedded().script()).await;

    assert_eq!(db.count(samples).await, 0);
    let site = Site::of(App::on(db).await).await;
    let key = site.key_with("done", "read_only => true").await;
    let changes = key
        .get(&format!("/v1/webhooks/{webhook}/changes"))
        .await
        .json(200);
    assert_eq!(
        column(&changes["data"], "actor"),
        ["link or key", "application"]
    );
}

#[tokio::test]
async fn the_history_of_the_first_format_begins_with_the_upgrade() {
    let app = App::on(FORMATS[0].upgraded().await).await;
    let webhook = FORMATS[0].id_of("recovered");
    let sql = "select d.id, w.url from hookpost.deliveries d
               join hookpost.webhooks w on w.id = d.webhook_id where w.id = $1";
    let row = app.row(sql, &[&webhook]).await;
    let (delivery, url) = (row.get("id"), row.get("url"));
    assert_eq!(app.count("hookpost.webhook_changes").await, 0);

    app.call("resend", delivery).await;
    app.manual_worker().await.answer_all(200).await;
    app.update_webhook(webhook, json!({"url": "https://b.example.com/"}))
        .await;

    let attempts = app.attempts(delivery).await.into_iter();
    let urls = Vec::from_iter(attempts.map(|attempt| attempt.url));
    assert_eq!(urls, [None, Some(url)]);
}

#[tokio::test]
async fn a_cursor_goes_on_with_the_event_that_no_worker_had_seen() {
    for format in &FORMATS {
        let app = App::on(format.upgraded().await).await;
        let (webhook, cursor) = (format.reader.id, Some(format.reader.cursor.as_str()));

        app.emit_many("late", "invoice.paid", 1).await;
        app.manual_worker().await.take_in().await;

        let sql = "select body from hookpost.deliveries where account = 'late' order by created_at";
        let bodies: Vec<String> = app.all(sql, &[]).await;
        assert_eq!(bodies[1..2], format.caught_up);
        assert_eq!(app.caught_up(webhook, cursor).await.0, bodies[1..]);
        assert_eq!(app.caught_up(webhook, None).await.0, bodies);
    }
}

#[tokio::test]
async fn links_and_keys_still_work() {
    for format in &FORMATS {
        let db = format.upgraded().await;
        format.renew_expiry(&db).await;
        let address = format!("127.0.0.1:{}", free_port());
        let origin = format!("http://{address}");
        db.run(&format!(
            "update hookpost.settings set portal_url = '{origin}'"
        ))
        .await;
        let portal = Process::spawn(db.hookpost(Role::Portal, &["portal", "--listen", &address]));
        portal.wait_for_log("portal started").await;
        let client = http_client();

        let link = format.link.replace("https://hooks.example.com", &origin);
        let list = client.get(format!("{origin}/v1/webhooks"));
        for request in [client.get(link), list.bearer_auth(&format.api_key)] {
            let response = request.send().await.unwrap().error_for_status().unwrap();
            let page = response.text().await.unwrap();
            assert_contains(&page, &format.id_of("done").to_string());
        }
        if let Some(key) = &format.app_key {
            let emit = client.post(format!("{origin}/v1/accounts/done/events"));
            let emit = emit.json(&json!({"event": "invoice.paid", "data": {}}));
            assert_eq!(emit.bearer_auth(key).send().await.unwrap().status(), 202);
        }
    }
}

#[tokio::test]
async fn a_users_view_on_a_removed_function_stops_the_upgrade_and_nothing_changes() {
    for (format, function) in FORMATS.iter().zip([
        "hookpost.portal_link",
        "hookpost_private.portal_link_of_0_1",
    ]) {
        let db = format.restored().await;
        db.run(&format!(
            "create view billing.links as select {function}('done')"
        ))
        .await;
        let before = db.dump(&[]).await;

        let migrate = finish(db.hookpost(Role::Owner, &["migrate"])).await;
        let printed = db.refusal(&Schema::embedded().script(), &[]).await;

        assert_contains(&migrate.failure(), "view billing.links");
        assert_contains(printed.detail().unwrap(), "view billing.links");
        assert!(db.dump(&[]).await == before);
    }
}

/// An emit and a watched write, each with and without cached plans. They begin in the release's
/// function bodies and wait there for the upgrade. The results are of those four; two more go
/// through before the upgrade, and four after it.
async fn write_during_the_upgrade(db: &Database, emit: &str) -> Vec<Result<(), Error>> {
    let mut writers = Vec::new();
    for write in [
        emit,
        "insert into billing.invoices (account) values ('untried')",
    ] {
        let with_plans = db.connect(Role::Owner).await;
        with_plans.run(write).await;
        writers.extend([(with_plans, write), (db.connect(Role::Owner).await, write)]);
    }

    let migration = db.connect(Role::Owner).await;
    let script = Schema::embedded().script();
    migration.run(&format!("begin; {script}")).await;
    let mut writes = Vec::new();
    for (connection, write) in writers {
        writes.push((db.start_on(connection, write).await, write));
    }
    migration.run("commit").await;

    let mut results = Vec::new();
    for (started, write) in writes {
        let (connection, result) = started.end().await;
        connection.run(write).await;
        results.push(result);
    }
    results
}

/// Asserts that so many events were stored by [`write_during_the_upgrade`], and that each arrives once.
async fn assert_delivered(format: &'static Format, db: Database, count: usize) {
    let reopened = reopen(format, db).await;
    let Reopened { app, endpoints, .. } = &reopened;
    let _worker = app.start_worker(&[]).await;
    app.drain().await;

    let stored = app.count("hookpost.events where account = 'untried'").await;
    assert_eq!(stored, i64::try_from(count).unwrap());
    let sent_once =
        "hookpost.deliveries where account = 'untried' and status = 'succeeded' and attempts = 1";
    assert_eq!(app.count(sent_once).await, stored);
    assert_eq!(endpoints["untried"].request_count(), count);
    until("all in catch-up", async || {
        app.caught_up(format.id_of("untried"), None).await.0.len() == count
    })
    .await;
}

#[tokio::test]
async fn writes_of_the_first_format_that_waited_for_the_upgrade_fail_and_store_nothing() {
    let db = FORMATS[0].restored().await;

    let emit = "select hookpost.emit('untried', 'invoice.paid', '{}')";
    let results = write_during_the_upgrade(&db, emit).await;

    assert!(results.iter().all(Result::is_err), "{results:?}");
    assert_eq!(
        db.count("billing.invoices where account = 'untried'").await,
        3
    );
    assert_delivered(&FORMATS[0], db, 6).await;
}

#[tokio::test]
async fn emits_of_the_second_format_that_waited_for_the_upgrade_are_delivered_and_no_write_is_lost()
{
    let db = FORMATS[1].restored().await;

    let emit = r#"select hookpost.emit('untried', 'invoice.paid', '{}', ordering_key => 'k', other_versions => '{"2": {}}')"#;
    let results = write_during_the_upgrade(&db, emit).await;

    assert!(results[..2].iter().all(Result::is_ok), "{results:?}");
    let committed = results.iter().filter(|result| result.is_ok()).count();
    assert_delivered(&FORMATS[1], db, 6 + committed).await;
}

#[tokio::test]
async fn an_emit_whose_snapshot_is_older_than_the_upgrade_fails_and_can_be_retried() {
    let db = FORMATS[1].restored().await;
    let old = db.connect(Role::Owner).await;
    let (begin, emit) = (
        "begin isolation level repeatable read; select 1",
        "select hookpost.emit('untried', 'invoice.paid', '{}', 'late'), hookpost.emit('nobody', 'invoice.paid', '{}')",
    );
    old.run(begin).await;
    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();

    assert_eq!(old.refusal(emit, &[]).await.code().code(), "40001");

    old.run(&format!("rollback; {begin}; {emit}; commit")).await;
    assert_eq!(db.count("hookpost.events where id = 'late'").await, 1);
}
