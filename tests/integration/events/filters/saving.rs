//! Which filters can be saved.

use serde_json::{Value, json};

use crate::support::{App, Database, warnings_of};

const CREATE: &str = "select hookpost.create_webhook('acme', 'https://example.com/', filter => $1)";

#[tokio::test]
async fn a_filter_that_cannot_be_meant_or_is_too_costly_is_refused_with_the_cause() {
    let app = App::without_worker().await;
    let of_size = |bytes: usize| json!({"a": "x".repeat(bytes - r#"{"a":""}"#.len())});
    let containing = |times| json!({"a": {"$or": vec![json!({"$contains": 1}); times]}});

    app.row(CREATE, &[&of_size(1024)]).await;
    app.row(CREATE, &[&containing(4)]).await;

    for (filter, cause) in [
        (of_size(1025), "is over its limit of 1 KiB"),
        (containing(5), "has $contains more than 4 times"),
        (Value::from("a"), "must be a JSON object"),
        (json!({"a": {"b": []}}), "has a list that is not the value"),
        (
            json!({"$or": [{"a": [1]}]}),
            "has a list that is not the value",
        ),
        (json!({"$and": [{"a": 1}]}), r#""$and" is not an operator"#),
        (
            json!({"$not": {"a": {"$regex": "x"}}}),
            r#""$regex" is not"#,
        ),
        (json!({"a": {"$GTE": 1}}), r#""$GTE" is not an operator"#),
        (json!({"$": 1}), r#""$" is not an operator"#),
        (json!({"$gte": 1}), "$gte needs a key around it"),
        (json!({"$or": [{"$gte": 1}]}), "$gte needs a key around it"),
        (
            json!({"a": {"$eq": {"b": 1}}}),
            "$eq takes a string, a number,",
        ),
        (
            json!({"a": {"$contains": [1]}}),
            "$contains takes a string,",
        ),
        (
            json!({"a": {"$lt": null}}),
            "$lt takes a number or a string",
        ),
        (
            json!({"a": {"$in": "x"}}),
            "$in takes a list of one or more",
        ),
        (json!({"a": {"$in": []}}), "$in takes a list of one or more"),
        (
            json!({"a": {"$nin": [[1]]}}),
            "$nin takes a list of one or more",
        ),
        (
            json!({"a": {"$startsWith": 1}}),
            "$startsWith takes a string",
        ),
        (json!({"a": {"$exists": 1}}), "$exists takes true or false"),
        (json!({"$or": {"a": 1}}), "$or takes a list of one or more"),
        (json!({"$or": [1]}), "$or takes a list of one or more"),
        (
            json!({"$or": [{"a": 1}, {}]}),
            "$or takes a list of one or more",
        ),
        (json!({"$not": 1}), "$not takes a condition"),
        (json!({"a": {"$not": {}}}), "$not takes a condition"),
    ] {
        let refusal = app.refused(CREATE, &[&filter]).await;
        let expected = format!("22023 filter: {cause}");
        assert!(refusal.starts_with(&expected), "{filter}: {refusal}");
    }
}

#[tokio::test]
async fn a_likely_mistake_is_saved_with_a_warning() {
    let db = Database::migrated().await;

    for (filter, mistake) in [
        (json!({"record": {"amount": {" >= ": 100}}}), " >= "),
        (json!({"$or": [{"amount": {"LTE": 100}}]}), "LTE"),
        (json!({"amount__gt": 100}), "amount__gt"),
        (json!({"amount": {" $gt": 100}}), " $gt"),
        (json!({"amount": {"$gt": "99.50"}}), "99.50"),
        (json!({"day": {"$lte": "31/01/2030"}}), "31/01/2030"),
    ] {
        let [warning] = &warnings_of(&db, CREATE, &[&filter]).await[..] else {
            panic!("{filter}");
        };
        assert_eq!(warning.column(), Some("filter"));
        let start = format!("filter: \"{mistake}\" is ");
        assert!(warning.message().starts_with(&start), "{warning}");
    }
    for filter in [
        json!({"price": "$gte", "result": 1, "us$": 1, "$$": 1}),
        json!({"$$type": "post", "amount": {"$gte": 7}}),
        json!({"day": {"$gte": "2030-01-31", "$ne": "7"}}),
    ] {
        assert_eq!(warnings_of(&db, CREATE, &[&filter]).await, []);
    }
    let saved = db.count("hookpost.webhooks where filter is not null").await;
    assert_eq!(saved, 9);
}

#[tokio::test]
async fn more_conditions_and_tighter_ones_are_narrower() {
    let db = Database::migrated().await;
    let both_ways = "select array[hookpost_private.is_narrower_filter($1, $2), hookpost_private.is_narrower_filter($2, $1)]";

    for (narrow, wide) in [
        (json!(1), None),
        (json!({"b": 1}), Some(json!({}))),
        (json!({"$gt": 1, "$ne": 5}), Some(json!({"$gt": 1}))),
        (json!({"$gte": 2}), Some(json!({"$gte": 1}))),
        (json!({"$lt": "B"}), Some(json!({"$lt": "a"}))),
        (json!({"$in": [1]}), Some(json!({"$in": [1, 2]}))),
        (json!({"$nin": [1, 2]}), Some(json!({"$nin": [1]}))),
        (
            json!({"$startsWith": "ab"}),
            Some(json!({"$startsWith": "a"})),
        ),
        (json!({"$or": [1]}), Some(json!({"$or": [2, 1]}))),
        (
            json!({"$not": {"b": 1}}),
            Some(json!({"$not": {"b": 1, "c": 1}})),
        ),
    ] {
        let (narrow, wide) = (json!({"a": narrow}), wide.map(|wide| json!({"a": wide})));
        let found: Vec<bool> = db.one(both_ways, &[&narrow, &wide]).await;
        assert_eq!(found, [true, false], "{narrow}");
    }
}
