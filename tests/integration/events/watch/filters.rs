//! Watches of only some of a table's rows.

use serde_json::{Value, json};

use super::Watching;

const POSTS: &str =
    "create table posts (id integer primary key, tenant text, status text, title text)";
const WATCH: &str = r#"select hookpost.watch('posts', 'post', 'tenant', '{id, status, title}',
    rename => '{"status": "state"}', filter => $1)"#;

#[tokio::test]
async fn a_row_is_created_when_it_starts_to_match_and_deleted_when_it_stops() {
    for filter in [json!({"state": "live"}), json!({"state": {"$ne": "draft"}})] {
        let db = Watching::start(POSTS).await;
        db.row(WATCH, &[&filter]).await;
        let record = |id, title| json!({"id": id, "state": "live", "title": title});

        let events = db
            .events_of(
                "insert into posts values (1, 'a', 'draft', 'Secret'), (2, 'a', 'live', 'Two'), (3, 'a', 'draft', '');
                 update posts set title = title || '!';
                 update posts set status = 'live', title = 'One' where id = 1;
                 update posts set status = 'draft', title = 'Secret', tenant = 'b' where id = 2;
                 delete from posts",
            )
            .await;

        let expected = json!([
            ["a", "post.created", {"record": record(2, "Two")}],
            ["a", "post.updated", {"record": record(2, "Two!"), "previous": {"title": "Two"}}],
            ["a", "post.created", {"record": record(1, "One")}],
            ["a", "post.deleted", {"record": record(2, "Two!")}],
            ["a", "post.deleted", {"record": record(1, "One")}],
        ]);
        assert_eq!(events, expected, "{filter}");
    }
}

#[tokio::test]
async fn it_holds_for_rows_that_move_between_partitions_and_for_oversized_ones() {
    let db = Watching::start(
        "create table posts (id integer primary key, tenant text, status text, title text) partition by range (id);
         create table low partition of posts for values from (0) to (10);
         create table high partition of posts default",
    )
    .await;
    db.row(WATCH, &[&json!({"state": {"$in": ["live"]}})]).await;

    let events = db
        .events_of(
            "insert into posts values (1, 'a', 'draft', ''), (2, 'a', 'draft', ''), (3, 'a', 'live', repeat('x', 1100000));
             merge into posts p using (values (1, 'live'), (2, 'draft')) v (id, status) on v.id = p.id
             when matched then update set id = p.id + 10, status = v.status",
        )
        .await;

    let expected = json!([
        ["a", "post.created", {"thin": true, "record": {"id": 3}}],
        ["a", "post.created", {"record": {"id": 11, "state": "live", "title": ""}}],
    ]);
    assert_eq!(events, expected);
}

#[tokio::test]
async fn the_filter_is_checked_listed_and_replaced() {
    let db = Watching::start(POSTS).await;
    let listed = async || {
        db.one::<Option<Value>>("select filter from hookpost.watches", &[])
            .await
    };

    for (filter, cause) in [
        (
            json!({"record": {"state": "live"}}),
            r#""record" is not a key of the record"#,
        ),
        (
            json!({"$not": {"$or": [{"id": 1}, {"status": 1}]}}),
            r#""status" is not a key of the record"#,
        ),
        (
            json!({"state": {"$regex": "x"}}),
            r#""$regex" is not an operator"#,
        ),
    ] {
        assert_eq!(
            db.refused(WATCH, &[&filter]).await,
            format!("22023 filter: {cause}")
        );
    }

    let filter = Some(json!({"$or": [{"id": {"$gt": 1}}, {"title": {"it's": "\\"}}]}));
    for (given, is_change, stored) in [
        (&filter, true, &filter),
        (&filter, false, &filter),
        (&Some(json!({})), true, &None),
        (&None, false, &None),
    ] {
        assert_eq!(db.one::<bool>(WATCH, &[given]).await, is_change);
        assert_eq!(&listed().await, stored);
    }
}
