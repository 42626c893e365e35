//! The settings that dress the portal and the mails.

use super::pause_mail::app_with_contacts;
use crate::support::{App, MailServer, assert_contains};

#[tokio::test]
async fn settings_are_cleaned_as_people_type_them_or_refused_by_name() {
    let app = App::without_worker().await;
    app.set("brand = 'Acme'").await;
    let update = |name| format!("update hookpost.settings set {name} = $1 returning {name}");

    for (name, typed, stored) in [
        (
            "display_name",
            " Müller & Söhne\r\n",
            Some("Müller & Söhne"),
        ),
        ("display_name", " ", Some("Acme")),
        ("accent_color", " #1A73E8\n", Some("#1a73e8")),
        ("accent_color", "F0a", Some("#ff00aa")),
        ("accent_color", "", None),
        (
            "logo_url",
            " HTTPS://CDN.Example.com:8443/Logo.png?v=2 ",
            Some("https://cdn.example.com:8443/Logo.png?v=2"),
        ),
        ("logo_url", "", None),
    ] {
        let found: Option<String> = app.one(&update(name), &[&typed]).await;
        assert_eq!(found.as_deref(), stored, "{name} = {typed:?}");
    }
    for (name, typed) in [
        ("display_name", "two\nlines"),
        ("display_name", &"x".repeat(101)),
        ("accent_color", "red"),
        ("accent_color", "#12345"),
        ("accent_color", "#123456;x:y"),
        ("logo_url", "logo.png"),
        ("logo_url", "javascript:alert(1)"),
        ("logo_url", "https://user@example.com/logo.png"),
        ("logo_url", "https://example.com;x/logo.png"),
        ("logo_url", "https://example.com/a\"b.png"),
    ] {
        let refusal = app.refusal(&update(name), &[&typed]).await;
        assert_eq!(
            (refusal.code().code(), refusal.column()),
            ("22023", Some(name))
        );
    }
}

#[tokio::test]
async fn they_dress_the_mail_and_change_no_header() {
    let smtp = MailServer::start().await;
    let app = app_with_contacts("{a@example.com}").await;
    app.set("display_name = 'Zeit <b>& 100%s'").await;
    let webhook = app.webhook_answering(410).await;
    let _worker = app.start_mailing_worker(&smtp).await;
    app.emit_one().await;
    smtp.wait_for_mails(1).await;

    app.set("logo_url = 'https://example.com/logo.png?a&b', accent_color = '#f00'")
        .await;
    app.call("resume_webhook", webhook.id).await;
    app.emit_one().await;

    let mails = smtp.wait_for_mails(2).await;
    for mail in &mails {
        assert_eq!(mail.subject, "Zeit <b>& 100%s: your webhook was paused");
        assert_contains(
            &mail.text,
            "Zeit <b>& 100%s has paused this webhook of Müller & Söhne",
        );
    }
    assert_eq!(mails[0].html, "");
    for part in [
        r#"<img src="https://example.com/logo.png?a&amp;b""#,
        "solid #ff0000",
        "Zeit &lt;b&gt;&amp; 100%s has paused this webhook of Müller &amp; Söhne",
        r#"<a href="http://localhost:8080/p/"#,
    ] {
        assert_contains(&mails[1].html, part);
    }
    assert_contains(&mails[1].raw, "MIME-Version: 1.0");
    let request = &webhook.requests()[1];
    assert_eq!(request.header("user-agent"), "BeepClock-Webhooks/1.0");
    assert_eq!(request.header("x-beepclock-attempt"), "1");
}
