//! The templates that the second format could store, after the upgrade.

use hookpost::schema::Schema;
use serde_json::{Value, json};
use uuid::Uuid;

use super::formats::FORMATS;
use crate::support::App;

/// The body that a webhook's own parts make of this data, and the one that its template makes.
const BODIES: &str = "
    select hookpost_private.filled(parts, hookpost_private.envelope(w.id, 'a', '1', 'epoch', 'x', null, $2))
    from hookpost_private.webhooks w, lateral (values (w.template_parts), (hookpost_private.template_parts(w.template))) p (parts)
    where w.id = $1";

#[tokio::test]
async fn they_keep_their_meaning_and_stop_no_other_change() {
    let db = FORMATS[1].restored().await;
    let webhook = FORMATS[1].id_of("template");
    let template = json!({
        "{{data.a/b}}": ["{{ data.a/b }}", "{{{data.url}}}", "x {{data.name or \"you\"}} {{data.$.\"q\"}}", "{{event.type}}", "{{ a { b }}", "{{data.c\\d}}", "{{data.größe}}"],
    });
    let data = r#"{"a/b":1,"url":"u","name or \"you\"":2,"$":{"\"q\"":3},"c\\d":4,"größe":5}"#;
    db.row(
        "select hookpost.update_webhook($1, jsonb_build_object('template', $2::jsonb))",
        &[&webhook, &template],
    )
    .await;
    db.execute(
        "update hookpost.settings set webhook_defaults = jsonb_build_object('template', $1::jsonb)",
        &[&template],
    )
    .await
    .unwrap();
    let before: Vec<String> = db.all(BODIES, &[&webhook, &data]).await;
    assert_eq!(
        before[0],
        r#"{"{{data.a/b}}":[1,"{u}","x 2 3",null,"{{ a { b }}",4,5]}"#
    );

    db.run(&Schema::embedded().script()).await;

    let app = App::on(db).await;
    let stored: Value = app
        .one(
            "select template from hookpost.webhooks where id = $1",
            &[&webhook],
        )
        .await;
    app.update_webhook(webhook, json!({"template": stored, "description": "New"}))
        .await;
    let (by_default, _) = app
        .create_webhook("new", "https://hooks.example.com", "")
        .await;
    for id in [webhook, by_default] {
        assert_eq!(app.all::<String>(BODIES, &[&id, &data]).await, before);
    }
}

#[tokio::test]
async fn a_ready_chat_template_is_mended_and_the_log_keeps_what_was_sent() {
    let db = FORMATS[1].restored().await;
    let chats = ["discord", "slack", "teams"];
    let create = "select (hookpost.create_webhook('chat', 'https://hooks.example.com', template => template, description => name)).id
                  from hookpost.templates where name = any ($1) order by name";
    let webhooks: Vec<Uuid> = db.all(create, &[&&chats[..]]).await;
    db.run("update hookpost.settings set webhook_defaults = (select jsonb_build_object('template', template) from hookpost.templates where name = 'slack')").await;
    let logged = "select hookpost_private.filled(hookpost_private.template_parts(r.template), '{\"id\":1,\"data\":\"' || repeat('x', 5000) || '\"}')
                  from hookpost_private.revisions r join hookpost_private.webhooks w on w.key = r.webhook
                  where w.account = 'chat' and r.revision = 1 order by w.key";
    let sent: Vec<String> = db.all(logged, &[]).await;

    db.run(&Schema::embedded().script()).await;

    assert_eq!((sent.len(), db.all::<String>(logged, &[]).await), (3, sent));
    db.run("select hookpost.create_webhook('chat', 'https://hooks.example.com', description => 'slack')").await;
    let mended = "hookpost.webhooks w join hookpost.templates t on (t.name, t.template, t.rate_limit) = (w.description, w.template, w.rate_limit)";
    assert_eq!(db.count(mended).await, 4);
    for webhook in webhooks {
        let bodies: Vec<String> = db
            .all(BODIES, &[&webhook, &json!("x".repeat(5000)).to_string()])
            .await;
        assert!(
            bodies[0] == bodies[1] && bodies[0].contains("x…"),
            "{bodies:?}"
        );
    }
}
