//! Batches and receipts, step by step: each event arrives once and in order, wherever a worker stops.

use super::by_hand;
use crate::support::{App, Cluster, Database, ManualMover, Role, Sql, emit_named};

#[tokio::test]
async fn a_batch_without_a_receipt_comes_again_unchanged_and_holds_the_next_back() {
    let (app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    let batch = mover.take(None).await.unwrap();
    emit_named(&outbox, &["a2"]).await;

    outbox.age_batch().await;
    assert_eq!(mover.take(None).await, Some(batch));
    assert_eq!(outbox.outbox_backlog().await, 2);

    outbox.age_batch().await;
    assert_eq!(mover.move_all().await, [1, 1]);
    assert_eq!(app.event_ids().await, ["a1", "a2"]);
    assert_eq!(outbox.outbox_backlog().await, 0);
}

#[tokio::test]
async fn an_event_that_is_discarded_before_its_receipt_gets_back_stays_discarded() {
    let (app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1", "a2"]).await;
    mover.store(&mover.take(None).await.unwrap()).await;

    app.run("select hookpost.discard_events(event_ids => '{a1}')")
        .await;
    app.pass_time("29 days").await;
    app.manual_worker().await.clean_up().await;
    outbox.age_batch().await;

    assert_eq!(mover.move_all().await, [2]);
    assert_eq!(app.event_ids().await, ["a2"]);
}

#[tokio::test]
async fn a_worker_that_wakes_with_an_old_batch_and_receipt_changes_nothing() {
    let (app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    let old = mover.take(None).await.unwrap();
    outbox.age_batch().await;
    mover.move_all().await;
    app.run("select hookpost.discard_events(account => 'acme')")
        .await;
    emit_named(&outbox, &["a2"]).await;
    let next = mover.take(None).await.unwrap();
    outbox.age_batch().await;

    let old_receipt = mover.store(&old).await;

    assert_eq!(app.event_ids().await, [""; 0]);
    assert_eq!(mover.take(Some(&old_receipt)).await, Some(next));
}

#[tokio::test]
async fn of_two_workers_with_one_batch_the_second_waits_and_gets_the_same_receipt() {
    let (app, outbox, first) = by_hand().await;
    let second = ManualMover::between(&outbox, &app).await;
    emit_named(&outbox, &["a1"]).await;
    let batch = first.take(None).await.unwrap();
    first.home.run("begin").await;
    let receipt = first.store(&batch).await;

    let (again, ()) = tokio::join!(second.store(&batch), async {
        app.wait_for_blocked_session().await;
        first.home.run("commit").await;
    });

    assert_eq!(again, receipt);
    assert_eq!(app.event_ids().await, ["a1"]);
}

#[tokio::test]
async fn a_receipt_goes_an_hour_after_its_outbox_has_moved_on() {
    let (app, outbox, mover) = by_hand().await;
    let worker = app.manual_worker().await;
    for name in ["a1", "a2", "a3"] {
        emit_named(&outbox, &[name]).await;
        mover.move_all().await;
    }

    for (time, left) in [("59 minutes", 3), ("2 minutes", 1)] {
        app.pass_time(time).await;
        worker.clean_up().await;
        assert_eq!(app.count("hookpost_private.receipts").await, left);
    }
}

#[tokio::test]
async fn both_sides_commit_for_good_where_the_default_is_not_to() {
    let (_app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    let begin = "set synchronous_commit = off; begin";
    tokio::join!(mover.outbox.run(begin), mover.home.run(begin));

    mover.store(&mover.take(None).await.unwrap()).await;

    for side in [&mover.outbox, &mover.home] {
        assert_eq!(
            side.one::<String>("show synchronous_commit", &[]).await,
            "on"
        );
    }
}

#[tokio::test]
async fn a_repeated_call_waits_for_the_standby_too() {
    let server = Cluster::start(&[]);
    let home = Database::migrated_on(&server).await;
    let outbox = Database::outbox_named(&server, "shop").await;
    let mover = ManualMover::between(&outbox, &home).await;
    emit_named(&outbox, &["a1"]).await;
    let batch = mover.take(None).await.unwrap();
    mover.store(&batch).await;
    outbox.age_batch().await;
    let set_standby = async |name: &str| {
        server.psql(
            "postgres",
            &format!("alter system set synchronous_standby_names = '{name}'"),
        );
        server.psql("postgres", "select pg_reload_conf()");
    };
    let superuser = home.connect(Role::Superuser).await;
    let are_waiting = "select count(*) = $1 from pg_stat_activity where wait_event = 'SyncRep'";
    set_standby("absent").await;
    // The setting takes effect some time after the reload.
    let prober = home.connect(Role::Owner).await;
    let probe = async {
        let has_standby = "select current_setting('synchronous_standby_names') <> ''";
        while prober.one(has_standby, &[]).await {
            prober
                .run("select pg_logical_emit_message(true, 'probe', '')")
                .await;
        }
    };

    prober
        .wait_for(
            "select current_setting('synchronous_standby_names') = 'absent'",
            &[],
        )
        .await;
    let repeat = async {
        superuser.wait_for(are_waiting, &[&1i64]).await;
        tokio::join!(mover.take(None), mover.store(&batch), async {
            superuser.wait_for(are_waiting, &[&3i64]).await;
            set_standby("").await;
        })
    };
    let ((), (again, _, ())) = tokio::join!(probe, repeat);

    assert_eq!(again, Some(batch));
}

#[tokio::test]
async fn a_batch_has_three_thousand_events_or_about_a_mebibyte() {
    let (_app, outbox, mover) = by_hand().await;
    let emit =
        "select hookpost.emit('acme', 'a', to_jsonb(repeat('x', $1))) from generate_series(1, $2)";

    for (bytes, count, batches) in [(1, 3001, &[3000, 1][..]), (400_000, 7, &[3, 3, 1])] {
        outbox.rows(emit, &[&bytes, &count]).await;

        assert_eq!(mover.move_all().await, batches);
    }
}

#[tokio::test]
async fn a_batch_for_many_webhooks_is_stored_in_slices_that_any_worker_goes_on_with() {
    let (app, outbox, first) = by_hand().await;
    let second = ManualMover::between(&outbox, &app).await;
    app.create_webhooks("https://example.com/", 1, 100).await;
    outbox
        .run("select hookpost.emit('1', case n when 150 then 'other' else 'a' end, '{}', lpad((n % 149)::text, 3, '0'))
              from generate_series(1, 150) n")
        .await;
    let batch = first.take(None).await.unwrap();

    assert!(first.store_slice(&batch).await.is_null());
    assert_eq!(app.count("hookpost_private.queue").await, 10_000);
    app.run("select hookpost.discard_events(event_ids => '{002}')")
        .await;
    let receipt = second.store_slice(&batch).await;

    assert_eq!(first.store_slice(&batch).await, receipt);
    let expected = (1..150)
        .filter(|&n| n != 2)
        .map(|n| format!("{:03}", n % 149));
    assert_eq!(app.event_ids().await, Vec::from_iter(expected));
    second.take(Some(&receipt)).await;
    let refused = "select event || event_id from hookpost.refused_events";
    assert_eq!(outbox.all::<String>(refused, &[]).await, ["other001"]);
}

#[tokio::test]
async fn looking_into_an_empty_outbox_writes_nothing() {
    let (_app, outbox, mover) = by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    let receipt = mover.store(&mover.take(None).await.unwrap()).await;
    mover.take(Some(&receipt)).await;

    mover.outbox.run("begin").await;
    assert_eq!(mover.take(Some(&receipt)).await, None);

    let has_written = "select pg_current_xact_id_if_assigned() is not null";
    assert!(!mover.outbox.one::<bool>(has_written, &[]).await);
}

/// On the shared server, other tests' open transactions would hold the floor.
async fn on_a_server_of_its_own() -> (Cluster, App, Database, ManualMover) {
    let cluster = Cluster::start(&["autovacuum=off"]);
    let (app, outbox) = tokio::join!(App::without_worker(), Database::outbox_on(&cluster));
    app.webhook_answering(200).await;
    let mover = ManualMover::between(&outbox, &app).await;
    (cluster, app, outbox, mover)
}

async fn move_each(outbox: &Sql, mover: &ManualMover, names: &[&str]) {
    for name in names {
        emit_named(outbox, &[name]).await;
        mover.move_all().await;
    }
}

#[tokio::test]
async fn a_late_commit_is_found_and_comes_before_what_was_emitted_after_it() {
    let (_cluster, app, outbox, mover) = on_a_server_of_its_own().await;
    let slow = outbox.connect(Role::App).await;
    move_each(&outbox, &mover, &["b1", "b2"]).await;
    slow.run("begin").await;
    emit_named(&slow, &["a1"]).await;
    move_each(&outbox, &mover, &["b3", "b4", "b5"]).await;

    slow.run("commit").await;
    move_each(&outbox, &mover, &["a2"]).await;

    assert_eq!(app.event_ids().await[5..], ["a1", "a2"]);
}

#[tokio::test]
async fn the_rows_that_an_old_snapshot_keeps_are_not_walked() {
    let (_cluster, _app, outbox, mover) = on_a_server_of_its_own().await;
    let holder = outbox.connect(Role::App).await;
    holder
        .run("begin isolation level repeatable read; select 1")
        .await;
    outbox.run("analyze").await;
    let names = Vec::from_iter((0..100).map(|n| format!("a{n}")));
    move_each(
        &outbox,
        &mover,
        &Vec::from_iter(names.iter().map(String::as_str)),
    )
    .await;
    outbox
        .run("select hookpost.emit('acme', 'a', '{}') from generate_series(1, 6000)")
        .await;
    assert_eq!(mover.move_all().await, [3000; 2]);
    emit_named(&outbox, &["b"]).await;

    let work = async {
        assert_eq!(mover.outbox.outbox_backlog().await, 1);
        assert_eq!(mover.move_all().await, [1]);
    };
    let rows = mover.outbox.rows_read_by(work).await;

    assert!((1..40).contains(&rows), "{rows}");
}

#[tokio::test]
async fn a_copy_of_the_rows_alone_goes_on_although_its_numbers_start_anew() {
    let (_cluster, app, outbox, mover) = on_a_server_of_its_own().await;
    move_each(&outbox, &mover, &["a1", "a2", "a3"]).await;
    let copy = Database::outbox().await;
    let floor: String = outbox
        .one(
            "select b::text from hookpost_outbox.batches b where (b.floor).seq = 3",
            &[],
        )
        .await;
    let restore =
        "insert into hookpost_outbox.batches select ($1::text::hookpost_outbox.batches).*";
    copy.rows(restore, &[&floor]).await;

    move_each(
        &copy,
        &ManualMover::between(&copy, &app).await,
        &["a4", "a5"],
    )
    .await;

    assert_eq!(app.event_ids().await[3..], ["a4", "a5"]);
}

#[tokio::test]
async fn events_are_found_after_the_sequence_was_set_back() {
    let (_cluster, app, outbox, mover) = on_a_server_of_its_own().await;
    move_each(&outbox, &mover, &["a1", "a2", "a3", "a4"]).await;

    outbox
        .run("select setval('hookpost_outbox.event_seq', 1)")
        .await;
    emit_named(&outbox, &["a5"]).await;

    assert_eq!(outbox.outbox_backlog().await, 1);
    move_each(&outbox, &mover, &["a6", "a7"]).await;
    assert_eq!(app.event_ids().await[4..], ["a5", "a6", "a7"]);
}
