//! A transaction that stays open after a public call holds up only what it touched.

use serde_json::json;

use crate::support::{Answer, App, CANCELLED, DISABLED, Database, Gate, Role, Webhook, until};

/// What becomes of an account's deliveries: one that had failed, two under way and three waiting.
#[derive(Clone, Copy, PartialEq)]
enum Then {
    /// The five succeed.
    Sent,
    /// So does a sixth, which the call made.
    OneMoreSent,
    /// The five succeed, and so does the failed one.
    Resent,
    /// Those that went out before the commit succeed, and the others fail.
    CutOff,
    /// Likewise, with another error.
    Cancelled,
    Removed,
}

/// Makes a test of each call, and lists the calls.
macro_rules! left_open {
    ($($name:ident: $call:literal => $then:ident,)*) => {
        const CALLS: &[&str] = &[$($call),*];
        $(
            #[tokio::test]
            async fn $name() {
                holds_up_no_other_account($call, Then::$then).await;
            }
        )*
    };
}

left_open! {
    emit: "select hookpost.emit(:account, 'more', '{}')" => OneMoreSent,
    a_write_to_a_watched_table: "insert into invoices (account) values (:account)" => OneMoreSent,
    discard_events: "select hookpost.discard_events(account => :account)" => Removed,
    resend: "select hookpost.resend(:failed)" => Resent,
    recover: "select hookpost.recover(:webhook, '-infinity')" => Resent,
    replay: "select hookpost.replay(:webhook, events => '{failing}')" => Resent,
    cancel_deliveries: "select hookpost.cancel_deliveries(account => :account)" => Cancelled,
    cancel_delivery:
        "select hookpost.cancel_delivery(id) from hookpost.deliveries where account = :account and status = 'pending'" => Cancelled,
    put_webhook:
        r#"select hookpost.update_webhook(:webhook, '{"key": "a"}'); select hookpost.put_webhook(:account, 'a', '{"max_in_flight": 3}')"# => Sent,
    set_header: "select hookpost.set_header(:webhook, 'X-Tenant', '7')" => Sent,
    set_account: "select hookpost.set_account(:account, 'Renamed')" => Sent,
    delete_account: "select hookpost.delete_account(:account)" => Removed,
    create_webhook: "select hookpost.create_webhook(:account, :url)" => Sent,
    update_webhook: r#"select hookpost.update_webhook(:webhook, '{"max_in_flight": 3}')"# => Sent,
    rotate_secret: "select hookpost.rotate_secret(:webhook)" => Sent,
    pause_webhook: "select hookpost.pause_webhook(:webhook)" => CutOff,
    resume_webhook: "select hookpost.pause_webhook(:webhook); select hookpost.resume_webhook(:webhook)" => CutOff,
    pause_resume_and_recover:
        "select hookpost.pause_webhook(:webhook); select hookpost.resume_webhook(:webhook);
         select hookpost.recover(:webhook, '-infinity')" => Resent,
    resume_with_recover:
        "select hookpost.pause_webhook(:webhook); select hookpost.resume_webhook(:webhook, recover => true)" => Resent,
    delete_webhook: "select hookpost.delete_webhook(:webhook)" => CutOff,
    send_test: "select hookpost.send_test(:webhook)" => Sent,
    portal_link: "select hookpost.portal_link(:account, webhook => :webhook)" => Sent,
    revoke_portal_links: "select hookpost.portal_link(:account); select hookpost.revoke_portal_links(:account)" => Sent,
    app_keys: "select hookpost.create_app_key('a'); select hookpost.revoke_app_key(id) from hookpost.app_keys" => Sent,
    ordering: r#"select hookpost.update_webhook(:webhook, '{"ordered": true}')"# => Sent,
    operator_link: "select hookpost.operator_link()" => Sent,
    create_api_key: "select hookpost.create_api_key(:account, webhook => :webhook)" => Sent,
    revoke_api_key: "select hookpost.revoke_api_key(id) from hookpost.api_keys where account = :account" => Sent,
    declare_event_type: "select hookpost.declare_event_type('invoice.paid', 'Changed')" => Sent,
    delete_event_type: "select hookpost.delete_event_type('invoice.paid')" => Sent,
    watch: "select hookpost.watch('invoices', 'bill', 'account', '{id}')" => Sent,
    unwatch: "select hookpost.unwatch('invoices')" => Sent,
    forget_outbox: "select hookpost_private.note_outbox(null, 'a', null, null); select hookpost.forget_outbox('a')" => Sent,
    grant_access: "select hookpost.grant_access('test_app', 'worker')" => Sent,
    a_change_of_settings: "update hookpost.settings set pause_after = 21" => Sent,
}

#[tokio::test]
async fn every_public_function_that_writes_is_left_open_here() {
    let db = Database::migrated().await;
    let sql = "select proname::text from pg_proc where pronamespace = 'hookpost'::regnamespace order by 1";

    let mut others: Vec<String> = db.all(sql, &[]).await;
    others.retain(|name| !CALLS.concat().contains(&format!("hookpost.{name}(")));

    // `forget_key`, `strip_copy` and `reset_for_tests` touch every account, and the rest only read.
    assert_eq!(
        others,
        [
            "catch_up",
            "explain_event",
            "forget_key",
            "missed",
            "openapi",
            "reset_for_tests",
            "strip_copy",
            "test_result"
        ]
    );
}

async fn holds_up_no_other_account(call: &str, after_commit: Then) {
    let app = App::start().await;
    app.set("retry_schedule = '{}', request_timeout = '30 seconds'")
        .await;
    app.run(
        "create table invoices (id serial primary key, account text);
         select hookpost.watch('invoices', 'invoice', 'account', '{id}');
         select hookpost.declare_event_type('invoice.paid')",
    )
    .await;
    let other = app.webhook_with("other", 200, "").await;

    for (ending, then) in [("rollback", Then::Sent), ("commit", after_commit)] {
        let account = format!("before {ending}");
        let gate = Gate::default();
        let webhook = busy_webhook(&app, &account, &gate).await;
        let failed = webhook.deliveries().await[0].id;
        let call = call
            .replace(":account", &format!("'{account}'"))
            .replace(":webhook", &format!("'{}'", webhook.id))
            .replace(":url", &format!("'{}'", webhook.url))
            .replace(":failed", &format!("'{failed}'"));
        let open = app.connect(Role::Owner).await;
        // The fifth event comes so shortly before the call that the worker has not seen it yet.
        let emit = format!("begin; select hookpost.emit('{account}', 'busy', '{{}}'); commit");
        open.run(&format!("{emit}; begin; {call}")).await;

        app.assert_served("other", &other).await;
        // Now the worker has results for rows that the transaction may hold.
        gate.open();
        until("the answers", async || webhook.open() == 0).await;
        for _ in 0..3 {
            app.assert_served("other", &other).await;
        }
        open.run(ending).await;

        app.drain().await;
        app.assert_served("other", &other).await;
        assert_ended(&webhook, then).await;
    }
}

/// It has a failed delivery, two requests that wait for the gate, and two deliveries behind them.
async fn busy_webhook(app: &App, account: &str, gate: &Gate) -> Webhook {
    let webhook = app.webhook_with(account, 500, "max_in_flight => 2").await;
    app.row("select hookpost.create_api_key($1)", &[&account])
        .await;
    app.emit_in(account, "failing", json!({})).await;
    app.drain().await;
    webhook.answer(Answer::status(200).after(gate));
    app.emit_many(account, "busy", 4).await;
    webhook.wait_for_requests(3).await;
    webhook
}

async fn assert_ended(webhook: &Webhook, then: Then) {
    let deliveries = webhook.deliveries().await;
    if then == Then::Removed {
        assert!(deliveries.is_empty(), "{deliveries:?}");
        assert!(webhook.request_count() <= 6, "{:?}", webhook.requests());
        return;
    }
    let (failed, later) = deliveries.split_first().unwrap();
    let (state, sent) = match then {
        Then::Resent => (("succeeded", 2), &[1, 2][..]),
        _ => (("failed", 1), &[1][..]),
    };
    assert_eq!(failed.state(), state);
    assert_eq!(webhook.attempts_at(failed.id), sent);
    assert_eq!(later.len(), 5 + usize::from(then == Then::OneMoreSent));
    let error = match then {
        Then::CutOff => Some(DISABLED),
        Then::Cancelled => Some(CANCELLED),
        _ => None,
    };
    for delivery in later {
        let sent = webhook.attempts_at(delivery.id);
        if error.is_some() && sent.is_empty() {
            assert_eq!(delivery.state(), ("failed", 0));
            assert_eq!(delivery.error.as_deref(), error);
        } else {
            assert_eq!((delivery.state(), sent), (("succeeded", 1), vec![1]));
        }
    }
}
