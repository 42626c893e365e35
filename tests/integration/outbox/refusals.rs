//! Events that Hookpost's database refuses stay in their outbox, and block no other.

use serde_json::{Value, json};

use super::by_hand;
use crate::docs::guides::blocks;
use crate::support::{App, Database, ManualMover, Role, Sql};

async fn strict() -> (App, Database, ManualMover) {
    let (app, outbox, mover) = by_hand().await;
    app.run("select hookpost.declare_event_type('known')").await;
    app.set("strict_event_types = true").await;
    mover.report("shop").await;
    (app, outbox, mover)
}

async fn emit(outbox: &Sql, account: &str, event: &str, id: &str) {
    let sql = "select hookpost.emit($1, $2, '{}', $3)";
    outbox.rows(sql, &[&account, &event, &id]).await;
}

async fn refused(outbox: &Sql) -> Vec<String> {
    let sql = "select event_id from hookpost.refused_events order by emitted_at";
    outbox.all(sql, &[]).await
}

#[tokio::test]
async fn each_stays_with_its_arguments_and_reason_and_those_around_it_arrive() {
    let (app, outbox, mover) = strict().await;
    app.run("select hookpost.declare_event_type('other')").await;
    emit(&outbox, "acme", "known", "1").await;
    outbox
        .run(r#"select hookpost.emit('acme', 'known', '{"a": null}', '2', '2026-01-01Z', '1', 'https://a/2', '{"9": [1]}', 'k')"#)
        .await;
    emit(&outbox, "acme", "typo", "3").await;
    emit(&outbox, "acme", "other", "1").await;
    emit(&outbox, "acme", "known", "4").await;

    mover.move_all().await;

    assert_eq!(app.event_ids().await, ["1", "4"]);
    let explained = app
        .refusal("select hookpost.explain_event('acme', '3')", &[])
        .await;
    assert!(
        explained
            .hint()
            .unwrap()
            .ends_with("among its refused_events.")
    );
    let application = outbox.connect(Role::App).await;
    application.run("set timezone = 'UTC'").await;
    let sql = "select to_jsonb(r) - '{emitted_at, refused_at}'::text[] from hookpost.refused_events r order by emitted_at";
    let rows: Vec<Value> = application.all(sql, &[]).await;
    assert_eq!(
        rows[0],
        json!({
            "account": "acme", "event": "known", "data": {"a": null}, "event_id": "2", "occurred_at": "2026-01-01T00:00:00+00:00",
            "version": "1", "resource_url": "https://a/2", "other_versions": {"9": [1]}, "ordering_key": "k", "traceparent": null,
            "reason": "version: \"9\" is not a declared version of known",
        })
    );
    assert_eq!(
        Vec::from_iter(rows[1..].iter().map(|row| &row["reason"])),
        [
            "event: typo is not declared",
            "event_id: \"1\" already names an event of type known"
        ]
    );
}

#[tokio::test]
async fn a_row_that_was_damaged_in_the_outbox_is_refused_like_any_other() {
    let (app, outbox, mover) = by_hand().await;
    for (id, damage) in [
        ("1", "data = '{'"),
        ("2", "event = 'a\"'"),
        ("3", "data = to_json(repeat('x', 1048575))"),
    ] {
        emit(&outbox, "acme", "a", id).await;
        outbox
            .run(&format!("update hookpost_outbox.events set {damage}"))
            .await;
        emit(&outbox, "acme", "a", &format!("after {id}")).await;
        mover.move_all().await;
    }

    assert_eq!(app.event_ids().await, ["after 1", "after 2", "after 3"]);
    assert_eq!(refused(&outbox).await, ["1", "2", "3"]);
}

#[tokio::test]
async fn a_refusal_is_kept_once_although_its_receipt_is_lost_or_repeated() {
    let (app, outbox, mover) = strict().await;
    emit(&outbox, "acme", "late", "1").await;
    let batch = mover.take(None).await.unwrap();
    let receipt = mover.store(&batch).await;
    app.run("select hookpost.declare_event_type('late')").await;

    outbox.age_batch().await;
    mover.move_all().await;
    mover.take(Some(&receipt)).await;

    assert_eq!(refused(&outbox).await, ["1"]);
    assert_eq!(app.event_ids().await, [""; 0]);
}

#[tokio::test]
async fn the_guides_statement_sends_them_again_once_the_cause_is_mended() {
    let (app, outbox, mover) = strict().await;
    for id in ["1", "2", "3"] {
        emit(&outbox, "acme", "invoice.paid", id).await;
    }
    mover.move_all().await;
    app.run("select hookpost.declare_event_type('invoice.paid')")
        .await;

    let statements = blocks("guides/outbox.md", "sql");
    for statement in statements
        .iter()
        .filter(|sql| sql.contains("refused_events"))
    {
        outbox.run(statement).await;
    }
    mover.move_all().await;

    assert_eq!(app.event_ids().await, ["1", "2", "3"]);
    assert_eq!(refused(&outbox).await, [""; 0]);
}

#[tokio::test]
async fn they_go_with_the_retention() {
    let (app, outbox, mover) = strict().await;
    app.set("retention = '3 hours'").await;
    for id in ["old", "new"] {
        emit(&outbox, "acme", "typo", id).await;
        mover.move_all().await;
        outbox
            .run("update hookpost_outbox.refused set refused_at = refused_at - interval '2 hours'")
            .await;
    }

    mover.report("shop").await;

    assert_eq!(refused(&outbox).await, ["new"]);
}

#[tokio::test]
async fn they_go_with_their_account_also_if_they_were_still_waiting() {
    let (app, outbox, mover) = strict().await;
    emit(&outbox, "acme", "typo", "refused before").await;
    emit(&outbox, "globex", "typo", "another's").await;
    mover.move_all().await;
    emit(&outbox, "acme", "typo", "refused afterwards").await;

    app.run("select hookpost.delete_account('acme'), hookpost.set_account('acme')")
        .await;
    emit(&outbox, "acme", "typo", "of the new account").await;
    mover.move_all().await;
    mover.report("shop").await;

    assert_eq!(refused(&outbox).await, ["another's", "of the new account"]);

    let was_known: bool = app
        .one("select hookpost.delete_account('globex')", &[])
        .await;
    mover.report("shop").await;

    assert!(!was_known);
    assert_eq!(refused(&outbox).await, ["of the new account"]);
}

#[tokio::test]
async fn the_note_of_a_deleted_account_is_made_only_for_outboxes_and_goes_with_the_retention() {
    let (app, _outbox, mover) = by_hand().await;
    let notes = async || app.count("hookpost_private.deleted_accounts").await;
    let delete = "select hookpost.set_account('globex'); select hookpost.delete_account('globex')";

    app.run(delete).await;
    assert_eq!(notes().await, 0);

    mover.report("shop").await;
    app.run(delete).await;
    app.run(delete).await;
    assert_eq!(notes().await, 1);
    assert_eq!(app.tables_holding("globex").await, [""; 0]);

    app.pass_time("31 days").await;
    app.manual_worker().await.clean_up().await;
    assert_eq!(notes().await, 0);
}
