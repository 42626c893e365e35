//! A row's events reach an ordered webhook in the order of its changes.

use serde_json::{Value, json};

use super::{ENTRIES, Watching};
use crate::support::{ManualWorker, Role};

const FILL: &str = "
    create function fill() returns trigger language plpgsql as $$
    begin update entries set note = 'filled' where id = new.id; return null; end $$;
    create trigger zz_fill after insert on entries for each row execute function fill()";

async fn ordered(setup: &str) -> (Watching, ManualWorker) {
    let watching = Watching::start(setup).await;
    watching
        .run(r#"select hookpost.update_webhook(id, '{"ordered": true}') from hookpost.webhooks"#)
        .await;
    let worker = watching.app.manual_worker().await;
    (watching, worker)
}

/// What is open at once, round by round, as `type id`.
async fn rounds(worker: &ManualWorker) -> Value {
    let mut rounds = Vec::new();
    loop {
        let claims = worker.answer_all(200).await;
        let bodies = claims
            .iter()
            .map(|claim| serde_json::from_str::<Value>(&claim.body).unwrap());
        let mut round = Vec::from_iter(bodies.map(|body| {
            format!(
                "{} {}",
                &body["event"].as_str().unwrap()[6..],
                body["data"]["record"]["id"]
            )
        }));
        if round.is_empty() {
            return json!(rounds);
        }
        round.sort();
        rounds.push(round);
    }
}

#[tokio::test]
async fn a_new_primary_key_waits_for_the_old_key_and_for_whatever_had_the_new_one() {
    let (watching, worker) = ordered(ENTRIES).await;

    watching
        .run(
            "insert into entries values (1, 'a'), (9, 'a');
              update entries set minutes = 1 where id = 1;
              update entries set id = 2 where id = 1;
              update entries set minutes = 2 where id = 2;
              delete from entries where id = 9;
              update entries set id = 9",
        )
        .await;

    let expected = json!([
        ["created 1", "created 9"],
        ["deleted 9", "updated 1"],
        ["updated 2"],
        ["updated 2"],
        ["updated 9"]
    ]);
    assert_eq!(rounds(&worker).await, expected);
}

#[tokio::test]
async fn the_old_key_waits_for_the_open_request_of_a_change_that_was_cancelled_or_discarded() {
    for function in ["cancel_deliveries", "discard_events"] {
        let (watching, worker) = ordered(ENTRIES).await;
        watching.run("insert into entries values (1, 'a')").await;
        worker.answer_all(200).await;
        watching.run("update entries set id = 2").await;
        let open = worker.claim().await.remove(0);

        watching.run(&format!("select hookpost.{function}(events => '{{entry.updated}}'); insert into entries values (1, 'a')")).await;

        assert_eq!(rounds(&worker).await, json!([]), "{function}");
        worker.report(&[(open, 500)]).await;
        assert_eq!(rounds(&worker).await, json!([["created 1"]]), "{function}");
    }
}

#[tokio::test]
async fn it_waits_through_the_old_keys_retry_and_the_log_says_for_what() {
    let (watching, worker) = ordered(ENTRIES).await;
    watching
        .run("insert into entries values (1, 'a'); update entries set id = 2")
        .await;

    let failed = worker.answer_all(500).await;

    assert_eq!((failed.len(), worker.claim().await.len()), (1, 0));
    let waits_for = "select waits_for = $1 from hookpost.deliveries where event = 'entry.updated'";
    assert!(
        watching
            .one::<bool>(waits_for, &[&failed[0].delivery])
            .await
    );
    assert_eq!(
        watching
            .one::<i64>("select blocked from hookpost.health", &[])
            .await,
        1
    );
    watching.app.pass_time("2 minutes").await;
    assert_eq!(rounds(&worker).await, json!([["created 1"], ["updated 2"]]));
}

#[tokio::test]
async fn a_renamed_table_keeps_its_keys_also_when_it_is_watched_again() {
    let (watching, worker) = ordered(ENTRIES).await;

    watching
        .run(
            "insert into entries values (1, 'a');
              alter table entries rename to times;
              update times set minutes = 1;
              select hookpost.watch('times', 'entry', 'tenant', '{id, minutes}');
              delete from times",
        )
        .await;

    assert_eq!(
        rounds(&worker).await,
        json!([["created 1"], ["updated 1"], ["deleted 1"]])
    );
}

#[tokio::test]
async fn what_a_later_trigger_does_to_a_row_follows_the_statements_own_event() {
    let partitioned = ENTRIES.replace(
        "salary integer);",
        "salary integer) partition by hash (id);
        create table part partition of entries for values with (modulus 1, remainder 0);",
    );

    for table in [ENTRIES, &partitioned] {
        let (watching, worker) = ordered(&format!("{table}; {FILL}")).await;
        watching
            .run("insert into entries values (1, 'a'), (2, 'a');
                  insert into entries values (1, 'a'), (3, 'a') on conflict (id) do update set minutes = 5")
            .await;

        let expected = json!([
            ["created 1", "created 2", "created 3"],
            ["updated 1", "updated 2", "updated 3"],
            ["updated 1"]
        ]);
        assert_eq!(rounds(&worker).await, expected);
        let changes = "select data -> 'previous' from hookpost.events where data #> '{record, id}' = '1' order by occurred_at";
        let changes: Vec<Option<Value>> = watching.all(changes, &[]).await;
        assert_eq!(
            json!(changes),
            json!([null, {"note": null}, {"minutes": null}])
        );
    }
}

#[tokio::test]
async fn what_an_earlier_trigger_does_stays_first_and_a_pause_keeps_the_order() {
    let replace = "
        create function replace_row() returns trigger language plpgsql as $$
        begin delete from entries where id = new.id; return new; end $$;
        create trigger replace_row before insert on entries for each row execute function replace_row()";
    let (watching, worker) = ordered(&format!("{ENTRIES}; {FILL}; {replace}")).await;

    watching
        .run(
            "select hookpost.pause_webhook(id) from hookpost.webhooks;
              insert into entries values (1, 'a'); insert into entries values (1, 'a');
              select hookpost.resume_webhook(id, recover => true) from hookpost.webhooks",
        )
        .await;

    let expected = json!([
        ["created 1"],
        ["updated 1"],
        ["deleted 1"],
        ["created 1"],
        ["updated 1"]
    ]);
    assert_eq!(rounds(&worker).await, expected);
}

#[tokio::test]
async fn a_row_that_takes_a_freed_key_waits_for_the_change_that_freed_it() {
    let (watching, worker) = ordered(ENTRIES).await;

    watching.run("insert into entries values (1, 'a'); update entries set id = 2; insert into entries values (1, 'a')").await;

    assert_eq!(
        rounds(&worker).await,
        json!([["created 1"], ["updated 2"], ["created 1"]])
    );
}

#[tokio::test]
async fn the_events_that_those_triggers_emit_by_hand_keep_their_own_order() {
    let emitting = "
        create function tell() returns trigger language plpgsql as $$
        begin perform hookpost.emit('a', 'entry.' || tg_argv[0], '{}', ordering_key => 'own'); return null; end $$;
        create trigger first after update on entries for each row execute function tell('first');
        create trigger zzz_second after insert on entries for each row execute function tell('second')";
    let (watching, worker) = ordered(&format!("{ENTRIES}; {FILL}; {emitting}")).await;

    watching.run("insert into entries values (1, 'a')").await;

    assert_eq!(
        rounds(&worker).await,
        json!([["created 1", "first null"], ["second null", "updated 1"]])
    );
}

#[tokio::test]
async fn serializable_writers_do_not_conflict_over_a_watch() {
    let (watching, _) = ordered(ENTRIES).await;
    let other = watching.app.connect(Role::App).await;

    for (writer, id) in [(&watching.owner, 1), (&other, 2)] {
        writer
            .run(&format!(
                "begin isolation level serializable; insert into entries values ({id}, 'a')"
            ))
            .await;
    }
    for (writer, id) in [(&watching.owner, 3), (&other, 4)] {
        writer
            .run(&format!("insert into entries values ({id}, 'a'); commit"))
            .await;
    }

    assert_eq!(watching.count("hookpost.events").await, 4);
}
