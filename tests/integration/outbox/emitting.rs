//! `emit` into an outbox: the same call, with the same refusals.

use super::by_hand;
use crate::support::{Database, Role, emit_named};

#[tokio::test]
async fn it_has_the_arguments_and_the_result_of_a_full_installations() {
    let (full, outbox) = tokio::join!(Database::migrated(), Database::outbox());
    let sql = "select pg_get_function_arguments(f) || pg_get_function_result(f) from to_regproc('hookpost.emit') f";

    assert_eq!(
        outbox.one::<String>(sql, &[]).await,
        full.one::<String>(sql, &[]).await
    );
}

#[tokio::test]
async fn it_refuses_at_once_what_a_full_installation_refuses_in_the_same_words() {
    let (full, outbox) = tokio::join!(Database::migrated(), Database::outbox());

    for arguments in [
        "null, 'a', '{}'",
        "' ', 'a', '{}'",
        "repeat('ü', 128), 'a', '{}'",
        "'acme', null, '{}'",
        "'acme', 'a b', '{}'",
        "'acme', 'a\"', '{}'",
        "'acme', 'hookpost.webhook.paused', '{}'",
        "'acme', 'webhook.test', '{}'",
        "'acme', 'a', null",
        "'acme', 'a', to_jsonb(repeat('x', 1048575))",
        "'acme', 'a', (select jsonb_agg(1e100000) from generate_series(1, 11))",
        "'acme', 'a', (select jsonb_agg(1e100000) from generate_series(1, 20000))",
        "'acme', 'a', '{}', event_id => ''",
        "'acme', 'a', '{}', event_id => repeat('x', 256)",
        "'acme', 'a', '{}', occurred_at => 'infinity'",
        "'acme', 'a', '{}', occurred_at => '0001-01-01 BC'",
        "'acme', 'a', '{}', version => ''",
        "'acme', 'a', '{}', resource_url => E'a\\nb'",
        "'acme', 'a', '{}', resource_url => repeat('x', 2049)",
        "'acme', 'a', '{}', other_versions => '[1]'",
        "'acme', 'a', '{}', other_versions => '{\"1\": {}}'",
        "'acme', 'a', '{}', other_versions => '{\"\": {}}'",
        "'acme', 'a', '{}', other_versions => jsonb_build_object('2', repeat('x', 1048573))",
        "'acme', 'a', '{}', ordering_key => repeat('x', 256)",
    ] {
        let sql = format!("select hookpost.emit({arguments})");
        let expected = full.refused(&sql, &[]).await;

        assert!(expected.starts_with("22023"), "{expected}");
        assert_eq!(outbox.refused(&sql, &[]).await, expected);
    }
    assert_eq!(outbox.outbox_backlog().await, 0);
}

#[tokio::test]
async fn data_of_one_mebibyte_as_sent_arrives_though_it_prints_longer() {
    let (app, outbox, mover) = by_hand().await;
    let zeros = "(select jsonb_agg(0) from generate_series(1, 524287))";

    outbox
        .run(&format!("select hookpost.emit('acme', 'a', {zeros})"))
        .await;
    mover.move_all().await;

    let sql = "select octet_length(data) from hookpost_private.events";
    assert_eq!(app.one::<i32>(sql, &[]).await, 1_048_575);
}

#[tokio::test]
async fn only_what_commits_arrives_with_the_id_and_the_time_of_its_emit() {
    let (app, outbox, mover) = by_hand().await;
    let application = outbox.connect(Role::App).await;

    application.run("begin").await;
    emit_named(&application, &["rolled back"]).await;
    application.run("rollback; begin; savepoint s").await;
    emit_named(&application, &["undone"]).await;
    application.run("rollback to s").await;
    let id: String = application
        .one(
            "select hookpost.emit('acme', 'a', '{}', null, null, null)",
            &[],
        )
        .await;
    assert_eq!(mover.move_all().await, [0; 0]);
    application.run("commit").await;
    let committed: jiff::Timestamp = outbox.one("select clock_timestamp()", &[]).await;
    mover.move_all().await;

    assert_eq!(app.event_ids().await, [id]);
    let sql = "select occurred_at < $1 and created_at > $1 and version = '1' from hookpost.events";
    assert!(app.one::<bool>(sql, &[&committed]).await);
}

#[tokio::test]
async fn it_waits_for_nobody_and_can_be_prepared_or_serializable() {
    let (app, outbox, mover) = by_hand().await;
    let [first, second] = [
        outbox.connect(Role::App).await,
        outbox.connect(Role::App).await,
    ];
    emit_named(&outbox, &["a0"]).await;
    mover.outbox.run("begin").await;
    let batch = mover.take(None).await.unwrap();

    for application in [&first, &second] {
        application
            .run("begin isolation level serializable; set local lock_timeout = '1ms'")
            .await;
        emit_named(application, &["a1"]).await;
    }
    let name = &outbox.name;
    first.run(&format!("prepare transaction '{name}'")).await;
    second.run("commit").await;
    first.run(&format!("commit prepared '{name}'")).await;
    mover.outbox.run("commit").await;

    let receipt = mover.store(&batch).await;
    mover
        .store(&mover.take(Some(&receipt)).await.unwrap())
        .await;
    assert_eq!(app.event_ids().await, ["a0", "a1"]);
}
