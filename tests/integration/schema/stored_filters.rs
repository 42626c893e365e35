//! The filters that the second format could store, after the upgrade.

use hookpost::schema::Schema;
use serde_json::{Value, json};
use uuid::Uuid;

use super::formats::FORMATS;
use crate::support::{App, Database, Sql};

async fn create(db: &Database, filter: &Value) -> Uuid {
    let sql =
        "select id from hookpost.create_webhook('new', 'https://hooks.example.com', filter => $1)";
    db.one(sql, &[filter]).await
}

async fn emit(db: &Sql, id: &str, data: &Value) {
    db.row("select hookpost.emit('new', 'a', $2, $1)", &[&id, data])
        .await;
}

const DELIVERED: &str = "select event_id from hookpost.deliveries where webhook_id = $1 order by 1";

#[tokio::test]
async fn keys_with_a_dollar_keep_their_meaning_and_stop_no_other_change() {
    let db = FORMATS[1].restored().await;
    let mut old = json!({"n": {"$gte": 1, "$$x": {"$": "$v"}}, "a, \"$": "{\"$", "pad": ""});
    old["pad"] = "x".repeat(1024 - old.to_string().len()).into();
    let webhook = create(&db, &old).await;
    let mut number = old.clone();
    number["n"] = json!(5);

    db.run(&Schema::embedded().script()).await;

    let app = App::on(db).await;
    let stored: Value = app
        .one(
            "select filter from hookpost.webhooks where id = $1",
            &[&webhook],
        )
        .await;
    let expected =
        json!({"n": {"$$gte": 1, "$$$x": {"$$": "$v"}}, "a, \"$": "{\"$", "pad": old["pad"]});
    assert_eq!(stored, expected);
    emit(&app, "match", &old).await;
    emit(&app, "other", &number).await;
    assert_eq!(app.all::<String>(DELIVERED, &[&webhook]).await, ["match"]);
    app.update_webhook(webhook, json!({"filter": stored, "description": "New"}))
        .await;
}

#[tokio::test]
async fn the_history_still_explains_what_an_earlier_filter_excluded() {
    let db = FORMATS[1].restored().await;
    let webhook = create(&db, &json!({"n": {"$gte": 1}})).await;
    emit(&db, "five", &json!({"n": 5})).await;
    let change = r#"select hookpost.update_webhook($1, '{"filter": {"$type": 1}}')"#;
    db.row(change, &[&webhook]).await;

    db.run(&Schema::embedded().script()).await;

    let detail = "select detail from hookpost.explain_event('new', 'five')";
    assert_eq!(
        db.one::<String>(detail, &[]).await,
        r#"The data does not match the filter {"n": {"$$gte": 1}}."#
    );
    let changes = "select changes -> 'filter' from hookpost.webhook_changes where webhook_id = $1 and action = 'updated'";
    assert_eq!(
        db.one::<Value>(changes, &[&webhook]).await,
        json!({"old": {"n": {"$$gte": 1}}, "new": {"$$type": 1}})
    );
}

#[tokio::test]
async fn watch_keeps_a_right_that_was_granted_by_hand() {
    let db = FORMATS[1].restored().await;
    db.run("grant execute on function hookpost.watch to test_reader")
        .await;

    db.run(&Schema::embedded().script()).await;

    let may =
        "select has_function_privilege('test_reader', 'hookpost.watch'::regproc::oid, 'execute')";
    assert!(db.one::<bool>(may, &[]).await);
}
