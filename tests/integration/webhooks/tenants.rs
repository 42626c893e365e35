//! The argument `account`, which keeps a call by id within one account.

use uuid::Uuid;

use crate::support::{App, Role, by_hand};

/// Each call, up to its argument `account`.
const CALLS: &[&str] = &[
    "cancel_delivery(:pending",
    "catch_up(:webhook",
    "delete_webhook(:webhook",
    "missed(:webhook",
    "pause_webhook(:webhook",
    "recover(:webhook",
    "replay(:webhook",
    "resend(:succeeded",
    "resume_webhook(:webhook",
    "revoke_api_key(:key",
    "rotate_secret(:webhook",
    "send_test(:webhook",
    "set_header(:webhook, 'X-A', 'b'",
    "test_result(:test",
    "update_webhook(:webhook, '{}'",
];

#[tokio::test]
async fn every_function_that_takes_an_accounts_id_is_among_the_calls() {
    let app = App::without_worker().await;
    let sql = "select proname::text from pg_proc
               where pronamespace = 'hookpost'::regnamespace and 'uuid'::regtype = any (proargtypes) and proargnames[1] <> 'account'
                 and proname <> 'revoke_app_key'
               order by 1";

    let names = CALLS.iter().map(|call| call.split_once('(').unwrap().0);

    assert_eq!(app.all::<String>(sql, &[]).await, Vec::from_iter(names));
}

#[tokio::test]
async fn another_account_gets_the_error_of_an_unknown_id_and_a_null_is_refused() {
    let (app, webhook, worker) = by_hand().await;
    app.webhook_with("globex", 200, "").await;
    let succeeded = app.emit_one().await;
    worker.answer_all(200).await;
    app.run("select hookpost.create_api_key('acme')").await;
    let ids: [(&str, Uuid); 5] = [
        (":webhook", webhook.id),
        (":succeeded", succeeded),
        (":pending", app.emit_one().await),
        (
            ":key",
            app.one("select id from hookpost.api_keys", &[]).await,
        ),
        (
            ":test",
            app.one("select hookpost.send_test($1)", &[&webhook.id])
                .await,
        ),
    ];
    let sql = app.connect(Role::App).await;

    for call in CALLS {
        let (place, id) = ids.iter().find(|(place, _)| call.contains(place)).unwrap();
        let call = format!(
            "select hookpost.{}, account => $2)",
            call.replace(place, "$1")
        );
        let unknown = sql.refused(&call, &[&Uuid::nil(), &"acme"]).await;
        assert!(unknown.starts_with("P0002"), "{call}: {unknown}");

        for other in ["globex", "nobody", "Acme", "acme ", ""] {
            let refused = sql.refused(&call, &[id, &other]).await;
            assert_eq!(
                refused.replace(&id.to_string(), &Uuid::nil().to_string()),
                unknown
            );
        }
        let refused = sql.refused(&call, &[id, &None::<&str>]).await;
        assert_eq!(
            refused, "22023 account: must not be null, which would reach every account",
            "{call}"
        );

        sql.run("begin").await;
        sql.rows(&call, &[id, &"acme"]).await;
        sql.run("rollback").await;
    }
}
