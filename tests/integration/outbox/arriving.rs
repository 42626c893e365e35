//! An event from an outbox is stored as one that was emitted on the spot, in bulk or one by one.

use proptest::prelude::*;
use proptest::{collection, option, sample};
use serde_json::{Value, json};

use super::by_hand;
use crate::support::{App, Database, ManualMover, Sql, emit_named, samples};

const WEBHOOKS: &str = r#"
    select hookpost.create_webhook('a', 'https://example.com/all');
    select hookpost.create_webhook('a', 'https://example.com/some', '{x.*}', ordered => true);
    select hookpost.create_webhook('a', 'https://example.com/filtered', filter => '{"n": 1}', version => '2');
    select hookpost.pause_webhook(id) from hookpost.create_webhook('a', 'https://example.com/paused', '{y}');
    select hookpost.create_webhook('b', 'https://example.com/other', '{y}', ordered => true);
    select hookpost.delete_webhook(id) from hookpost.create_webhook('gone', 'https://example.com/deleted');"#;

/// All that is stored of each event, less its key and the time of storing.
const STORED: &str = "
    select to_jsonb(e) - '{seq, created_at}'::text[] || jsonb_build_object(
      'is_new', exists (select from hookpost_private.new_events n where n.event = e.seq),
      'queue', array(
        select to_jsonb(q) - '{event, created_at, due_at}'::text[]
          || jsonb_build_object('is_timely', q.created_at = e.created_at and q.due_at = hookpost_private.time_of_key(e.seq))
        from hookpost_private.queue q where q.event = e.seq order by q.webhook),
      'skips', array(select (s.webhook, s.type, s.created_at = e.created_at)::text from hookpost_private.skips s where s.event = e.seq order by 1))
    from hookpost_private.events e order by e.seq";

#[derive(Clone, Debug)]
struct Event {
    account: &'static str,
    kind: &'static str,
    data: Value,
    id: u8,
    url: Option<&'static str>,
    other_versions: Option<Value>,
    key: Option<&'static str>,
    trace: Option<&'static str>,
}

fn event() -> impl Strategy<Value = Event> {
    let data = || {
        let text = sample::select(&["", ": null", "a\"b\\", "ü 😀", "-0e0", "{\"a\": 1}"]);
        (0..3, option::of(text)).prop_map(|(n, text)| json!({"n": n, "text": text, "list": [text]}))
    };
    let maybe = |values: &'static [&'static str]| option::of(sample::select(values));
    let trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    (
        sample::select(&["a", "a", "b", "gone", "unknown"]),
        sample::select(&["x.made", "y", "z"]),
        data(),
        any::<u8>(),
        maybe(&[" https://example.com/\"1\" ", ""]),
        option::of(data().prop_map(|data| json!({"2": data}))),
        maybe(&["k", "ü", " "]),
        option::of(sample::select(vec![trace, "nonsense"])),
    )
        .prop_map(
            |(account, kind, data, id, url, other_versions, key, trace)| Event {
                account,
                kind,
                data,
                id,
                url,
                other_versions,
                key,
                trace,
            },
        )
}

/// Returns the refusal, if there is one.
async fn emit(sql: &Sql, e: &Event, id: &str) -> Option<String> {
    let call =
        "select hookpost.emit($1, $2, $3, $4, '2026-01-02 03:04:05.678901Z', '1', $5, $6, $7, $8)";
    let emitted = sql
        .execute(
            call,
            &[
                &e.account,
                &e.kind,
                &e.data,
                &id,
                &e.url,
                &e.other_versions,
                &e.key,
                &e.trace,
            ],
        )
        .await;
    Some(emitted.err()?.as_db_error().unwrap().message().to_owned())
}

#[tokio::test]
async fn any_batch_leaves_what_emitting_its_events_on_the_spot_leaves() {
    let (home, direct, outbox) = tokio::join!(
        Database::migrated(),
        Database::migrated(),
        Database::outbox()
    );
    tokio::join!(home.run(WEBHOOKS), direct.run(WEBHOOKS));
    let mover = ManualMover::between(&outbox, &home).await;
    let mut refusals = Vec::new();

    for (round, events) in samples(collection::vec(event(), 1..40), 30)
        .iter()
        .enumerate()
    {
        // Two rounds in three have nothing that keeps them from being stored in bulk.
        let is_usual = round % 3 > 0;
        for (place, event) in events.iter().enumerate() {
            let (mut event, mut id) = (event.clone(), (event.id % 64).to_string());
            if is_usual {
                (event.other_versions, id) = (None, format!("{round} {place}"));
            }
            assert_eq!(emit(&outbox, &event, &id).await, None);
            refusals.extend(emit(&direct, &event, &id).await);
        }
        assert_eq!(mover.move_all().await, [events.len()]);
    }

    let expected: Vec<Value> = direct.all(STORED, &[]).await;
    assert!(expected.len() > 200 && refusals.len() > 5);
    let stored: Vec<Value> = home.all(STORED, &[]).await;
    assert_eq!(stored.iter().zip(&expected).find(|(a, b)| a != b), None);
    assert_eq!(stored.len(), expected.len());
    let reasons = "select reason from hookpost.refused_events order by emitted_at";
    assert_eq!(outbox.all::<String>(reasons, &[]).await, refusals);
}

#[tokio::test]
async fn usual_events_are_stored_in_one_statement_and_in_the_order_of_their_times() {
    let (app, outbox, mover) = by_hand().await;
    outbox
        .run("select hookpost.emit('acme', 'a', to_jsonb(n), lpad(n::text, 3, '0')) from generate_series(1, 500) n")
        .await;

    mover.move_all().await;

    let statements = "(select distinct xmin::text, cmin::text from hookpost_private.events) s";
    assert_eq!(app.count(statements).await, 1);
    let expected = Vec::from_iter((1..=500).map(|n| format!("{n:03}")));
    assert_eq!(app.event_ids().await, expected);
    let by_time = "select id from hookpost.events order by created_at, id desc";
    assert_eq!(app.all::<String>(by_time, &[]).await, expected);
}

#[tokio::test]
async fn subscriptions_are_those_of_the_arrival() {
    let (app, outbox) = tokio::join!(App::without_worker(), Database::outbox());
    let mover = ManualMover::between(&outbox, &app).await;
    let earlier = app.webhook_answering(200).await;

    emit_named(&outbox, &["a1"]).await;
    app.call("delete_webhook", earlier.id).await;
    let later = app.webhook_answering(200).await;
    mover.move_all().await;

    assert_eq!(app.delivery_of("a1").await.webhook_id, later.id);
}

#[tokio::test]
async fn an_id_that_two_outboxes_repeat_is_stored_once() {
    let (app, first, mover) = by_hand().await;
    let second = Database::outbox().await;
    emit_named(&first, &["a1", "a2"]).await;
    emit_named(&second, &["a2", "a3"]).await;

    mover.move_all().await;
    ManualMover::between(&second, &app).await.move_all().await;

    assert_eq!(app.event_ids().await, ["a1", "a2", "a3"]);
    assert_eq!(second.count("hookpost.refused_events").await, 0);
}
