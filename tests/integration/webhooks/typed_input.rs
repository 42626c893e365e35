//! Configuration as people type and paste it, and what the calls that change it return.

use serde_json::{Value, json};

use crate::support::{App, by_hand};

async fn shown(app: &App, columns: &str, view: &str) -> Value {
    let sql = format!("select jsonb_build_array({columns}) from hookpost.{view}");
    app.one(&sql, &[]).await
}

#[tokio::test]
async fn a_webhooks_fields_lose_stray_spaces_and_repeats() {
    let (app, webhook, _) = by_hand().await;
    let changes = json!({
        "events": [" invoice.paid\r\n", "timeEntry.*\u{a0}", "invoice.paid"],
        "headers": {" X-Key ": " 1\n"},
        "signing": " Ed25519 ",
        "max_in_flight": " 8",
        "rate_limit": 5.0,
        "description": "  ",
    });
    let columns = "events, header_names, signing, max_in_flight, rate_limit, description";

    assert!(app.update_webhook(webhook.id, changes.clone()).await);

    assert_eq!(
        shown(&app, columns, "webhooks").await,
        json!([
            ["invoice.paid", "timeEntry.*"],
            ["X-Key"],
            "ed25519",
            8,
            5,
            null
        ])
    );
    assert!(!app.update_webhook(webhook.id, changes).await);
}

#[tokio::test]
async fn a_json_null_restores_a_fields_default() {
    let app = App::without_worker().await;
    let arguments =
        r#"events => '{a}', headers => '{"A": "1"}', max_in_flight => 1, rate_limit => 1"#;
    let webhook = app.webhook_with("acme", 200, arguments).await;

    let changes =
        json!({"events": null, "headers": null, "max_in_flight": null, "rate_limit": null});
    app.update_webhook(webhook.id, changes).await;

    assert_eq!(
        shown(
            &app,
            "events, header_names, max_in_flight, rate_limit",
            "webhooks"
        )
        .await,
        json!([["*"], [], 32, null])
    );
}

#[tokio::test]
async fn an_account_keeps_what_a_call_leaves_null() {
    let app = App::without_worker().await;
    let set = async |arguments: &str| {
        let sql = format!("select hookpost.set_account('acme', {arguments})");
        (
            app.one::<bool>(&sql, &[]).await,
            shown(&app, "name, contacts, language", "accounts").await,
        )
    };
    let contacts = ["Ops@example.com", "o'neil+hooks@bücher.example"];
    let typed = "array[E' Ops@example.com\r\n', 'ops@EXAMPLE.com', 'o''neil+hooks@bücher.example']";

    assert_eq!(
        set(&format!("' Acme ', {typed}")).await,
        (true, json!(["Acme", contacts, "en"]))
    );
    assert_eq!(
        set("language => ' DE_at.UTF-8'").await,
        (true, json!(["Acme", contacts, "de"]))
    );
    assert_eq!(
        set("name => 'Acme'").await,
        (false, json!(["Acme", contacts, "de"]))
    );
    assert_eq!(
        set("contacts => '{}'").await,
        (true, json!(["Acme", [], "de"]))
    );
}

#[tokio::test]
async fn settings_are_trimmed_and_null_restores_the_default() {
    let app = App::without_worker().await;
    let columns = "brand, portal_url, retry_schedule[1], pause_after";

    app.set("brand = E' Acme\n', portal_url = ' https://hooks.example.com/ '")
        .await;
    app.set("retry_schedule = '[0:1]={90 sec, 1h}', pause_after = 3")
        .await;
    assert_eq!(
        shown(&app, columns, "settings").await,
        json!(["Acme", "https://hooks.example.com", "00:01:30", 3])
    );

    app.set("brand = null, retry_schedule = null").await;
    assert_eq!(
        shown(&app, columns, "settings").await,
        json!(["BeepClock", "https://hooks.example.com", "00:01:00", 3])
    );
}

#[tokio::test]
async fn invisible_marks_round_a_url_go_and_one_inside_it_is_named() {
    let (app, webhook, _) = by_hand().await;

    for mark in [
        '\u{200e}', '\u{200f}', '\u{202a}', '\u{202c}', '\u{2060}', '\u{2069}', '\u{ad}',
    ] {
        app.update_webhook(
            webhook.id,
            json!({"url": format!("{mark}https://example.com/ü{mark} ")}),
        )
        .await;
        assert_eq!(
            shown(&app, "url", "webhooks").await[0],
            "https://example.com/ü"
        );

        let inside = json!({"url": format!("https://example.com/a{mark}b")});
        let refusal = app
            .refusal(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, &inside],
            )
            .await;
        assert_eq!(
            refusal.message(),
            format!("url: has the invisible character U+{:04X}", u32::from(mark))
        );
    }
}

#[tokio::test]
async fn sql_trims_the_same_characters_as_whoever_encrypts_a_value() {
    let app = App::without_worker().await;
    let sql = "select chr(n) from generate_series(1, 65535) n
               where case when n not between 55296 and 57343 then hookpost_private.trimmed(chr(n)) = '' end";

    let in_rust = ('\u{1}'..='\u{ffff}').filter(|c| hookpost_secrets::is_blank(*c));

    assert_eq!(
        app.all::<String>(sql, &[]).await.concat(),
        String::from_iter(in_rust)
    );
}
