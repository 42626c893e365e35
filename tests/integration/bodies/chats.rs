//! The chat templates, against stand-ins that refuse what Slack, Discord and Teams say they refuse.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{ACCOUNT, Answer, App, Request, Webhook, samples, until};

/// In UTF-16, the less favourable way to count.
fn length(text: &Value) -> usize {
    text.as_str().map_or(0, |text| text.encode_utf16().count())
}

fn slack_takes(request: &Request) -> bool {
    let message = request.json();
    let blocks = message["blocks"].as_array().unwrap();
    blocks.len() <= 50
        && blocks
            .iter()
            .all(|block| (1..=3000).contains(&length(&block["text"]["text"])))
}

fn discord_takes(request: &Request) -> bool {
    let embed = &request.json()["embeds"][0];
    let parts = [
        (&embed["author"]["name"], 256),
        (&embed["description"], 4096),
        (&embed["footer"]["text"], 2048),
    ];
    parts.iter().all(|(text, most)| length(text) <= *most)
        && parts.iter().map(|(text, _)| length(text)).sum::<usize>() <= 6000
}

fn teams_takes(request: &Request) -> bool {
    2 * request.text().encode_utf16().count() <= 28_000
}

async fn webhook_for(app: &App, chat: &str) -> Webhook {
    let template =
        format!("template => (select template from hookpost.templates where name = '{chat}')");
    app.webhook_with(ACCOUNT, 200, &template).await
}

#[tokio::test]
async fn each_service_takes_any_payload() {
    let app = App::start().await;
    let services = [
        ("slack", slack_takes as fn(&Request) -> bool),
        ("discord", discord_takes),
        ("teams", teams_takes),
    ];
    for (chat, takes) in services {
        let webhook = webhook_for(&app, chat).await;
        webhook.answer_with(move |request| Answer::status(if takes(request) { 200 } else { 400 }));
        app.update_webhook(webhook.id, json!({"rate_limit": null}))
            .await;
    }
    app.set("retry_schedule = '{}'").await;
    let mixed = samples(("[a😀\"\\\\\n\u{1}é<]{1,4}", 0..4000_usize).boxed(), 20);
    let mixed = mixed.into_iter().map(|(piece, count)| piece.repeat(count));
    let worst = [
        "x".repeat(3500),
        "😀".repeat(100_000),
        "\u{1}".repeat(100_000),
        String::new(),
    ];

    for text in mixed.chain(worst) {
        app.emit_in(ACCOUNT, &"t".repeat(255), json!({"text": text}))
            .await;
        app.emit_in(ACCOUNT, "a", json!(text)).await;
    }
    app.drain().await;

    assert_eq!(
        app.count("hookpost.deliveries where status = 'succeeded'")
            .await,
        3 * 48
    );
}

#[tokio::test]
async fn a_chat_template_brings_its_rate_limit_unless_the_webhook_has_one() {
    let app = App::without_worker().await;
    let (slack, other) = (
        webhook_for(&app, "slack").await,
        webhook_for(&app, "thin").await,
    );
    let limits = async || {
        app.all::<Option<i32>>(
            "select rate_limit from hookpost.webhooks order by created_at",
            &[],
        )
        .await
    };
    assert_eq!(limits().await, [Some(1), None]);
    let teams: Value = app
        .one(
            "select template from hookpost.templates where name = 'teams' and rate_limit = 1",
            &[],
        )
        .await;

    app.update_webhook(slack.id, json!({"rate_limit": 3, "template": teams}))
        .await;
    app.update_webhook(other.id, json!({"template": teams}))
        .await;

    assert_eq!(limits().await, [Some(3), Some(1)]);
}

/// Sends to a stand-in that takes `most` messages in each `window`, and gives how many it refused.
async fn refusals_of_discord(events: i32, most: usize, window: Duration) -> usize {
    let app = App::start().await;
    app.set(&format!(
        "retry_schedule = array_fill(interval '{} seconds', '{{6}}')",
        window.as_secs()
    ))
    .await;
    let webhook = webhook_for(&app, "discord").await;
    let (taken, mut start, mut count) = (Arc::new(AtomicUsize::new(0)), Instant::now(), 0);
    let noted = taken.clone();
    webhook.answer_with(move |_| {
        if count == 0 || start.elapsed() >= window {
            (start, count) = (Instant::now(), 0);
        }
        count += 1;
        if count <= most {
            noted.fetch_add(1, Relaxed);
            return Answer::status(204);
        }
        let left = window.saturating_sub(start.elapsed());
        Answer::status(429)
            .header("Retry-After", &left.as_millis().to_string())
            .header(
                "X-RateLimit-Reset-After",
                &format!("{:.3}", left.as_secs_f64()),
            )
    });

    app.emit_many(ACCOUNT, "a", events).await;
    for count in 1..=usize::try_from(events).unwrap() {
        until("the next message", async || taken.load(Relaxed) >= count).await;
    }
    app.drain().await;

    assert_eq!(
        app.count("hookpost.deliveries where status = 'succeeded'")
            .await,
        i64::from(events)
    );
    webhook.request_count() - taken.load(Relaxed)
}

#[tokio::test]
async fn a_burst_arrives_whole_at_the_services_pace() {
    assert!(refusals_of_discord(7, 3, Duration::from_secs(6)).await <= 4);
}

#[tokio::test]
#[ignore = "full: takes over three minutes at Discord's real pace"]
async fn a_hundred_events_arrive_at_thirty_a_minute() {
    assert!(refusals_of_discord(100, 30, Duration::from_mins(1)).await <= 8);
}

#[tokio::test]
async fn only_a_chat_message_is_filled_from_a_tests_example_itself() {
    let app = App::start().await;
    app.run(r#"select hookpost.declare_event_type('paid', example => '{"title": "Roof"}')"#)
        .await;
    let text = "{{event}}: {{data.title}}";
    let chat =
        json!({"blocks": [{"type": "section", "text": {"type": "plain_text", "text": text}}]});

    for (template, pointer, sent) in [
        (chat, "/blocks/0/text/text", "webhook.test: Roof"),
        (json!({"text": text}), "/text", "webhook.test: "),
    ] {
        let webhook = app
            .webhook_with(ACCOUNT, 200, &format!("template => '{template}'"))
            .await;
        app.row("select hookpost.send_test($1, 'paid')", &[&webhook.id])
            .await;

        assert_eq!(
            webhook
                .first_request()
                .await
                .json()
                .pointer(pointer)
                .unwrap(),
            sent
        );
    }
}
