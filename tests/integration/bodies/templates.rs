//! A webhook's `template`.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{ACCOUNT, App, assert_contains, by_hand, node, samples};

#[tokio::test]
async fn a_placeholder_keeps_its_type_alone_and_is_text_inside_a_string() {
    let (app, webhook, worker) = by_hand().await;
    let data = r#"{"n": 12345678901234567890.123456789012345678900, "none": null, "lines": [{"sku": "a\"b\nc"}],
                   "again": "{{data.n}}", "größe": true}"#;

    for (template, body) in [
        (
            r#""{{data.n}}""#,
            "12345678901234567890.123456789012345678900",
        ),
        (r#""{{ data.lines }}""#, r#"[{"sku":"a\"b\nc"}]"#),
        (
            r#"["{{data.lines.0.sku}}", "{{data.größe}}"]"#,
            r#"["a\"b\nc",true]"#,
        ),
        (
            r#""<{{data.lines.0.sku}}> {{data.größe}}""#,
            r#""<a\"b\nc> true""#,
        ),
        (r#""{{event}}{{accountId}}""#, r#""aacme""#),
        (r#""\"{{event}}\"""#, r#""\"a\"""#),
        (r#""={{data.lines.0}}""#, r#""={\"sku\":\"a\\\"b\\nc\"}""#),
        (
            r#"["{{data.gone.x}}", "{{resourceUrl}}", "({{data.gone}}{{data.none}})"]"#,
            r#"[null,null,"()"]"#,
        ),
        (
            r#"["{{data.again}}", "x{{data.again}}"]"#,
            r#"["{{data.n}}","x{{data.n}}"]"#,
        ),
        (
            r#"{"{{event}}": "{event}", "n": 1.0}"#,
            r#"{"n":1.0,"{{event}}":"{event}"}"#,
        ),
    ] {
        let change =
            "select hookpost.update_webhook($1, jsonb_build_object('template', $2::text::jsonb))";
        app.row(change, &[&webhook.id, &template]).await;
        app.row(
            "select hookpost.emit('acme', 'a', $1::text::jsonb)",
            &[&data],
        )
        .await;

        assert_eq!(worker.answer_all(200).await[0].body, body, "{template}");
    }
}

#[tokio::test]
async fn any_text_in_a_payload_or_around_a_placeholder_stays_text() {
    let (app, webhook, worker) = by_hand().await;
    let texts = (
        r#"["\\:,\n é<a]{0,8}"#,
        r#"(["\\:,\n\t{}😀]|\{\{event\}\}|@everyone){0,8}"#,
    );

    for (around, text) in samples(texts.boxed(), 60) {
        let template = json!({&around: [format!("{around}{{{{data}}}}{around}."), "{{data}}"]});
        app.update_webhook(webhook.id, json!({"template": template}))
            .await;
        app.emit_in(ACCOUNT, "a", json!(text)).await;

        let body: Value = serde_json::from_str(&worker.answer_all(200).await[0].body).unwrap();

        assert_eq!(
            body,
            json!({&around: [format!("{around}{text}{around}."), text]})
        );
    }
}

#[tokio::test]
async fn filters_apply_from_left_to_right_and_quotes_reach_any_key() {
    let (app, webhook, worker) = by_hand().await;
    let data = json!({
        "text": "héllo 😀 world", "n": 12345, "none": null, "empty": "", "loud": "<!channel> & <http://a|b>",
        "app.example/name": "shop", "a\"}}|b": 1, "two words": {"x-y_z": 2},
    });

    for (template, body) in [
        ("{{data.text | max 8}}", json!("héllo 😀…")),
        ("{{data.text|max 13}}", json!("héllo 😀 world")),
        ("{{data.n | max 3}}", json!("12…")),
        ("{{data.gone | max 3}}", json!(null)),
        (r#"{{data.n | default "x"}}"#, json!(12345)),
        (
            r#"{{data.none | default "a \"b\" | }}"}}"#,
            json!("a \"b\" | }}"),
        ),
        (
            r#"Hi {{ data.empty | default "you all" | max 4 }}!"#,
            json!("Hi you…!"),
        ),
        (
            "{{data.loud | slack}}",
            json!("&lt;!channel&gt; &amp; &lt;http://a|b&gt;"),
        ),
        ("{{data.loud | slack | max 15}}", json!("&lt;!channel…")),
        ("{{data.loud | max 3 | slack}}", json!("&lt;!…")),
        (r#"{{data."app.example/name"}}"#, json!("shop")),
        (r#"{{data."a\"}}|b"}}"#, json!(1)),
        ("{{data.two words.x-y_z}}", json!(2)),
        (r#"{"n":{{data.n}}}"#, json!(r#"{"n":12345}"#)),
    ] {
        app.update_webhook(webhook.id, json!({"template": [template]}))
            .await;
        app.emit_in(ACCOUNT, "a", data.clone()).await;

        let sent: Value = serde_json::from_str(&worker.answer_all(200).await[0].body).unwrap();

        assert_eq!(sent[0], body, "{template}");
    }
}

#[tokio::test]
async fn any_key_can_be_quoted_and_max_is_never_passed() {
    let (app, webhook, worker) = by_hand().await;
    let cases = (r#"[a."\\{}| \n😀]{0,6}"#, "[a<&😀\n]{0,12}", 1..12_usize);

    for (key, text, most) in samples(cases.boxed(), 60) {
        let path = format!("data.\"{}\"", key.replace('\\', r"\\").replace('"', "\\\""));
        let template = json!([
            format!("{{{{{path}}}}}"),
            format!("{{{{{path} | slack | max {most}}}}}")
        ]);
        app.update_webhook(webhook.id, json!({"template": template}))
            .await;
        app.emit_in(ACCOUNT, "a", json!({&key: text})).await;

        let [whole, cut]: [String; 2] =
            serde_json::from_str(&worker.answer_all(200).await[0].body).unwrap();

        assert_eq!(whole, text, "{template}");
        let unescaped = cut.replace("&lt;", "<").replace("&amp;", "&");
        assert!(
            cut.chars().count() <= most && text.starts_with(unescaped.trim_end_matches('…')),
            "{text:?}: {cut:?}"
        );
    }
}

#[tokio::test]
async fn a_template_that_cannot_work_is_refused_with_the_cause() {
    let (app, webhook, _) = by_hand().await;

    for (template, cause) in [
        (
            json!({"a": "{{payload.id}}"}),
            "starts with no field of the envelope",
        ),
        (json!("x {{}}"), "is not a path"),
        (json!("{{data.lines[0]}}"), "is not a path"),
        (json!("{{data..a}}"), "is not a path"),
        (json!("{{{data.url}}}"), r#""{{{data.url}}" is not a path"#),
        (json!("Hi {{data.name or \"you\"}}!"), "is not a path"),
        (json!("{{data.name or “you”}}"), "is not a path"),
        (json!("{{#if data.a}}x{{/if}}"), "is not a path"),
        (json!("{{data.a/b}}"), "is not a path"),
        (json!(["{{event}} and {{data.a}"]), "is not a path"),
        (json!("{{data | max 0}}"), "is not a path"),
        (json!("{{data|slack|slack|max 9}}"), "the same filter twice"),
        (json!("{{data | upper}}"), "is not a path"),
        (json!("{{data | default you}}"), "is not a path"),
        (json!("{{event.type}}"), "can never have a value"),
        (json!("{{id.0 | max 3}}"), "can never have a value"),
        (json!("x".repeat(8191)), "over its limit of 8 KiB"),
    ] {
        let changes = json!({"template": template});
        let refusal = app
            .refusal(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, &changes],
            )
            .await;

        assert_contains(refusal.message(), cause);
    }
}

#[tokio::test]
async fn a_mended_template_is_used_for_the_resend_and_each_attempt_shows_what_was_signed() {
    let app = App::start().await;
    app.set("retry_schedule = '{}'").await;
    let webhook = app
        .webhook_with(ACCOUNT, 400, r#"template => '{"m": "{{data.minuts}}"}'"#)
        .await;
    let delivery = app.emit_and_settle("a").await;

    app.update_webhook(webhook.id, json!({"template": {"m": "{{data.minutes}}"}}))
        .await;
    webhook.answer(200);
    app.call("resend", delivery.id).await;
    app.wait_for_attempt(delivery.id, 2).await;
    app.update_webhook(webhook.id, json!({"template": null}))
        .await;

    let sent = [r#"{"m":null}"#, r#"{"m":90}"#];
    let logged: Vec<String> = app
        .all("select body from hookpost.attempts order by number", &[])
        .await;
    assert_eq!(logged, sent);
    for (request, body) in webhook.requests().iter().zip(sent) {
        assert_eq!(request.text(), body);
        let header = request.header("x-beepclock-signature");
        let time = header[2..].split_once(',').unwrap().0;
        let signed = [time, ".", body].concat();
        let script = "console.log(require('crypto').createHmac('sha256', process.argv[1]).update(process.argv[2]).digest('hex'))";
        let expected = node(script, &[&webhook.secret, &signed]).await;
        assert_eq!(header, format!("t={time},v1={expected}"));
    }
    let caught_up: Vec<String> = app
        .one("select events from hookpost.catch_up($1)", &[&webhook.id])
        .await;
    assert_eq!(caught_up, [delivery.body]);
}

#[tokio::test]
async fn a_body_over_two_mebibytes_fails_for_good_and_holds_up_no_other() {
    let app = App::start().await;
    let template = json!(vec!["{{data}}"; 700]);
    let webhook = app
        .webhook_with(ACCOUNT, 200, &format!("template => '{template}'"))
        .await;

    let large = app
        .emit_in(ACCOUNT, "a", json!("x".repeat(1_000_000)))
        .await;
    let small = app.emit_and_settle("a").await;

    let large = app.wait_for_end(app.delivery_of(&large).await.id).await;
    assert_eq!(
        (large.state(), small.state()),
        (("failed", 1), ("succeeded", 1))
    );
    assert_contains(&large.error.unwrap(), "over 2 MiB");
    assert_eq!(webhook.request_count(), 1);
}

#[tokio::test]
async fn cutting_a_large_value_again_and_again_fails_like_a_body_that_is_too_large() {
    let app = App::start().await;

    for (times, status) in [(4, "succeeded"), (400, "failed")] {
        let template = json!("{{data.a|max 1}}".repeat(times));
        app.webhook_with(status, 200, &format!("template => '{template}'"))
            .await;
        let event = app
            .emit_in(status, "a", json!({"a": ["x".repeat(1_000_000)]}))
            .await;

        assert_eq!(
            app.wait_for_end(app.delivery_of(&event).await.id)
                .await
                .state(),
            (status, 1)
        );
    }
}

#[tokio::test]
async fn new_webhooks_take_the_defaults_that_they_do_not_override() {
    let app = App::without_worker().await;
    app.set(r#"webhook_defaults = '{"signing": " Svix", "template": "{{data}}", "version": 2, "ordered": true, "max_in_flight": 4, "rate_limit": 9}'"#).await;

    app.create_webhook("a", "https://hooks.example.com", "")
        .await;
    app.create_webhook(
        "b",
        "https://hooks.example.com",
        "signing => 'hmac', template => 'null', ordered => false",
    )
    .await;

    let sql = "select jsonb_build_array(signing, template, version, ordered, max_in_flight, rate_limit) from hookpost.webhooks order by account";
    let expected = [
        json!(["svix", "{{data}}", "2", true, 4, 9]),
        json!(["hmac", null, "2", false, 4, 9]),
    ];
    assert_eq!(app.all::<Value>(sql, &[]).await, expected);
    let refusal = app
        .refusal(
            r#"update hookpost.settings set webhook_defaults = '{"url": "x"}'"#,
            &[],
        )
        .await;
    assert_contains(refusal.message(), "no other keys than");
}
