//! Calls and settings with which a slip would delete, and what deleting an account leaves.

use serde_json::json;

use crate::schema::formats::FORMATS;
use crate::support::{ACCOUNT, App, Database, Role, assert_contains, by_hand, finish};

#[tokio::test]
async fn a_discard_that_a_missing_value_would_widen_is_refused() {
    let (app, _webhook, _worker) = by_hand().await;
    app.emit_in(ACCOUNT, "a", json!({"user": {"id": 7}, "tags": ["a"]}))
        .await;
    let as_app = app.connect(Role::App).await;
    let nulls = [
        "since",
        "until",
        "events",
        "containing",
        "event_ids",
        "dry_run",
        "batch_size",
    ]
    .map(|name| {
        (
            format!("account => 'acme', {name} => null"),
            format!("{name}: must not be null"),
        )
    });
    let empties = [
        r#"{"user": {}}"#,
        r#"{"tags": []}"#,
        r#"{"a": [1, {"b": {}}]}"#,
        "{}",
        "[[]]",
    ]
    .map(|json| {
        (
            format!("account => 'acme', containing => '{json}'"),
            "containing: has an empty".into(),
        )
    });
    let others = [
        (
            r#"account => null, containing => '{"user": {"id": 7}}'"#,
            "account: must not be null",
        ),
        (
            "account => '', events => '{*}'",
            "account: must not be null or empty",
        ),
        (
            "account => 'acme', events => '{}'",
            "events: must be a list of at least one",
        ),
        (
            "account => 'acme', containing => 'null'",
            "containing: must be a JSON object",
        ),
        (
            "event_ids => '{a, NULL}'",
            "event_ids: must not contain a null",
        ),
        ("batch_size => 5", "since: no condition is given"),
    ];
    let others = others.map(|(arguments, cause)| (arguments.to_owned(), cause.to_owned()));

    for (arguments, cause) in nulls.into_iter().chain(empties).chain(others) {
        let refusal = as_app
            .refusal(&format!("select hookpost.discard_events({arguments})"), &[])
            .await;

        assert_eq!(refusal.code().code(), "22023");
        assert_contains(refusal.message(), &cause);
    }
    assert_eq!(app.count("hookpost.events").await, 1);
}

#[tokio::test]
async fn a_discard_by_ids_takes_those_alone_and_none_for_an_empty_list() {
    let (app, _webhook, _worker) = by_hand().await;
    app.webhook_with("other", 200, "").await;
    app.run("select hookpost.emit(account, 'a', '{}', id) from unnest('{acme, other}'::text[]) account, unnest('{1,2,3}'::text[]) id").await;
    let sql = "select hookpost.discard_events(account => 'acme', event_ids => $1)";

    assert_eq!(app.one::<i64>(sql, &[&Vec::<&str>::new()]).await, 0);
    assert_eq!(app.one::<i64>(sql, &[&vec!["1", "3", "4"]]).await, 2);

    let sql = "select account || id from hookpost.events order by 1";
    assert_eq!(
        app.all::<String>(sql, &[]).await,
        ["acme2", "other1", "other2", "other3"]
    );
}

#[tokio::test]
async fn a_retention_under_two_hours_is_only_for_tests_and_development() {
    let db = Database::migrated().await;
    let refusal = async |change: &str| {
        let refusal = db
            .refusal(&format!("update hookpost.settings set {change}"), &[])
            .await;
        assert_eq!(refusal.code().code(), "22023");
        refusal.message().to_owned()
    };

    assert_contains(
        &refusal("retention = '90'").await,
        "retention: is 90 seconds",
    );
    assert_contains(
        &refusal("retention = '6m', environment = 'staging'").await,
        "is 360 seconds",
    );
    db.run("update hookpost.settings set retention = '2 hours'")
        .await;
    for environment in ["Test", "development"] {
        db.run(&format!(
            "update hookpost.settings set retention = '0', environment = '{environment}'"
        ))
        .await;
    }
    assert_contains(&refusal("environment = 'production'").await, "is 0 seconds");
    assert_contains(&refusal("environment = null").await, "is 0 seconds");
}

#[tokio::test]
async fn the_upgrade_sets_such_a_retention_to_30_days_and_says_so() {
    for (environment, kept) in [("production", "30 days"), ("test", "00:06:00")] {
        let db = FORMATS[1].restored().await;
        db.run(&format!(
            "update hookpost.settings set retention = '6m', environment = '{environment}'"
        ))
        .await;

        let finished = finish(db.hookpost(Role::Owner, &["migrate"])).await;

        let has_said = finished
            .stderr
            .contains("retention was 360 seconds, and is now 30 days");
        assert_eq!(has_said, environment == "production", "{}", finished.stderr);
        assert_eq!(
            db.one::<String>("select retention::text from hookpost.settings", &[])
                .await,
            kept
        );
    }
}

#[tokio::test]
async fn deleting_an_account_takes_the_operators_events_about_it_along() {
    let app = App::without_worker().await;
    app.set("operator_account = 'ops', retry_schedule = '{}'")
        .await;
    app.webhook_with("ops", 200, "").await;
    app.run("set hookpost.actor = 'jo@gone.example'").await;
    app.webhook_with("gone", 200, "").await;
    app.emit_in("gone", "a", json!({})).await;
    let worker = app.manual_worker().await;
    worker.answer_all(500).await;
    app.run("reset hookpost.actor").await;
    app.webhook_with("stays", 200, "").await;
    // One has failed, and one is pending.
    assert_eq!(
        app.count("hookpost.events where data ->> 'accountId' = 'gone'")
            .await,
        2
    );

    app.run("select hookpost.delete_account('gone')").await;
    worker.take_in().await;
    worker.clean_up().await;

    assert_eq!(app.tables_holding("gone").await, [""; 0]);
    let claims = worker.claim().await;
    assert!(
        claims.len() == 1 && claims[0].body.contains("stays"),
        "{claims:?}"
    );
}
