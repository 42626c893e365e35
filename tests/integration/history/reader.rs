//! The part `reader`, for support staff.

use crate::support::{App, Role, Sql};

async fn reader(app: &App) -> Sql {
    app.run("select hookpost.grant_access('test_reader', 'reader')")
        .await;
    app.connect(Role::Reader).await
}

#[tokio::test]
async fn a_reader_reads_every_view_explains_and_counts_and_sees_no_secret() {
    let app = App::without_worker().await;
    let arguments = r#"secret => 'swordfish-swordfish', headers => '{"A": "swordfish"}'"#;
    let webhook = app.webhook_with("acme", 200, arguments).await;
    app.emit_one().await;
    app.manual_worker().await.answer_all(500).await;
    let event = app.emit("unattempted").await;
    let reader = reader(&app).await;

    reader.run("set default_transaction_read_only = on").await;
    let views = "select viewname::text from pg_views where schemaname = 'hookpost'";
    for view in app.all::<String>(views, &[]).await {
        let sql = format!("select v::text from hookpost.{view} v");
        let rows: Vec<String> = reader.all(&sql, &[]).await;
        assert!(!rows.concat().contains("swordfish"), "{view}");
    }
    let explain = "select outcome from hookpost.explain_event('acme', $1)";
    assert_eq!(reader.one::<String>(explain, &[&event]).await, "pending");
    let missed = "select waiting from hookpost.missed($1)";
    assert_eq!(reader.one::<i32>(missed, &[&webhook.id]).await, 1);
}

#[tokio::test]
async fn a_reader_can_change_nothing() {
    let app = App::without_worker().await;
    let reader = reader(&app).await;

    // All else that it may call runs with its own rights, which reach no table.
    let with_owners_rights = "select oid::regproc::text from pg_proc
                              where prosecdef and has_function_privilege(oid, 'execute')
                                and pronamespace::regnamespace::text like 'hookpost%' order by 1";
    assert_eq!(
        reader.all::<String>(with_owners_rights, &[]).await,
        [
            "hookpost.explain_event",
            "hookpost.missed",
            "hookpost_private.health_figures",
            "hookpost_private.replayed_version",
            "hookpost_private.steady_lead"
        ]
    );
    for sql in [
        "update hookpost.settings set hold_sending = true",
        "select from hookpost_private.webhooks",
        "select hookpost.portal_link('acme')",
    ] {
        assert_eq!(
            reader.refusal(sql, &[]).await.code().code(),
            "42501",
            "{sql}"
        );
    }
}
