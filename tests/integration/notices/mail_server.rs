//! Encryption, logins, addresses and refusals, with a real mail server.

use super::pause_mail::{app_with_contacts, wait_for_empty_outbox};
use crate::support::{
    App, Identity, MailServer, Peer, Process, Role, Wire, assert_contains, finish,
};
use tokio::io::AsyncBufReadExt;

const FROM: &str = "hooks@example.com";

/// Pauses a webhook, and starts a worker to send the mail.
async fn mail_through(app: &App, smtp_url: &str, from: &str, flags: &[&str]) -> Process {
    app.webhook_answering(410).await;
    app.emit("a").await;
    app.manual_worker().await.answer_all(410).await;
    let mail = ["--smtp-url", smtp_url, "--mail-from", from];
    app.start_worker(&[&mail, flags].concat()).await
}

async fn doctor(app: &App) -> String {
    finish(app.hookpost(Role::Owner, &["doctor"])).await.stdout
}

async fn server_with_tls(identity: &Identity, flags: &[&str]) -> MailServer {
    let mut smtp = MailServer::down();
    let tls = ["--identity", &identity.certificate, &identity.key];
    smtp.up(&[&tls, flags].concat()).await;
    smtp
}

#[tokio::test]
async fn mail_goes_with_a_login_over_starttls_and_over_tls_from_the_start() {
    let authority = Identity::make(&format!("{} -subj /CN=authority", Identity::P256)).await;
    let issued = authority.issue(Identity::P256).await;
    let self_signed = Identity::self_signed().await;

    for (scheme, mode) in [
        ("smtp", "--tls=required"),
        ("smtps", "--tls=from-the-start"),
    ] {
        for (identity, trusted) in [(&issued, &authority), (&self_signed, &self_signed)] {
            let flags = [mode, "--login=me@example.com:p@ss/w"];
            let smtp = server_with_tls(identity, &flags).await;
            let app = app_with_contacts("{ops@example.com}").await;
            let port = smtp.smtp_port();
            let url = format!("{scheme}://me%40example.com:p%40ss%2Fw@127.0.0.1:{port}");

            let _worker =
                mail_through(&app, &url, FROM, &["--ca-file", &trusted.certificate]).await;

            assert_eq!(smtp.wait_for_mails(1).await[0].to, ["ops@example.com"]);
        }
    }
}

#[tokio::test]
async fn a_server_that_is_not_trusted_gets_no_mail_and_the_error_names_the_cures() {
    let own = Identity::self_signed().await;
    let other = Identity::make(&format!("{} -subj /CN=example.com", Identity::P256)).await;

    for (scheme, flags, identity, cause) in [
        ("smtp", &[][..], &own, "self-signed"),
        ("smtps", &["--tls=from-the-start"], &own, "self-signed"),
        ("smtp", &[], &other, "for another host"),
        ("smtps", &[], &own, "does not speak TLS"),
    ] {
        let smtp = server_with_tls(identity, flags).await;
        let app = app_with_contacts("{ops@example.com}").await;
        let url = format!("{scheme}://127.0.0.1:{}", smtp.smtp_port());

        let worker = mail_through(&app, &url, FROM, &["--ca-file", &other.certificate]).await;

        let line = worker.wait_for_log("a mail will be tried again").await;
        for part in [cause, "--ca-file", "tls=none"] {
            assert_contains(&line, part);
        }
        assert!(smtp.mails().is_empty());
    }
}

#[tokio::test]
async fn a_reset_in_the_handshake_is_not_blamed_on_the_certificate() {
    // Closing with bytes unread resets the connection.
    let server = Wire::start(async |peer: Peer| peer.stream.get_ref().peek(&mut [0]).await).await;
    let app = app_with_contacts("{ops@example.com}").await;

    let worker = mail_through(&app, &format!("smtps://{}", server.address), FROM, &[]).await;

    let line = worker.wait_for_log("a mail will be tried again").await;
    assert_contains(&line, "TLS: Connection reset by peer");
}

#[tokio::test]
async fn tls_none_passes_over_starttls_and_a_password_is_never_sent_in_the_clear_unasked() {
    let smtp = server_with_tls(&Identity::self_signed().await, &[]).await;
    let app = app_with_contacts("{ops@example.com}").await;
    let _worker = mail_through(&app, &format!("{}?tls=none", smtp.smtp_url()), FROM, &[]).await;
    smtp.wait_for_mails(1).await;

    let mut plain = MailServer::down();
    plain.up(&["--login=me:secret"]).await;
    let app = app_with_contacts("{ops@example.com}").await;
    let url = plain.smtp_url().replace("//", "//me:secret@");
    let worker = mail_through(&app, &url, FROM, &[]).await;

    worker.wait_for_log("STARTTLS is not supported").await;
    assert!(plain.mails().is_empty());
}

#[tokio::test]
async fn a_mail_is_mime_in_ascii_with_its_domains_in_punycode() {
    let smtp = MailServer::start().await;
    let app = app_with_contacts("{Ops@BÜCHER.example}").await;

    let from = "Grüße <hooks@müller.example>";
    let _worker = mail_through(&app, &smtp.smtp_url(), from, &[]).await;

    let mail = &smtp.wait_for_mails(1).await[0];
    assert_eq!(mail.to, ["Ops@xn--bcher-kva.example"]);
    assert_eq!(mail.from, "hooks@xn--mller-kva.example");
    assert_contains(&mail.raw, "\r\nMIME-Version: 1.0\r\n");
    assert_contains(&mail.text, "Müller & Söhne");
    assert!(mail.raw.is_ascii(), "{}", mail.raw);
}

#[tokio::test]
async fn a_refused_contact_is_given_up_and_named_until_it_is_removed_or_takes_a_mail() {
    let mut smtp = MailServer::down();
    smtp.up(&["--recipients", "^ops@"]).await;
    let contacts = "{left@example.com, back@example.com, ops@example.com, odd@a\u{2488}b.example}";
    let app = app_with_contacts(contacts).await;
    let worker = mail_through(&app, &smtp.smtp_url(), FROM, &[]).await;

    wait_for_empty_outbox(&app).await;

    assert_eq!(smtp.mails().len(), 1);
    let report = doctor(&app).await;
    for part in [
        "left@example.com",
        "back@example.com",
        "550",
        "odd@a",
        "not valid",
    ] {
        assert_contains(&report, part);
    }

    worker.stop().await;
    app.run("select hookpost.set_account('acme', contacts => '{back@example.com}')")
        .await;
    let willing = MailServer::start().await;
    let _worker = mail_through(&app, &willing.smtp_url(), FROM, &[]).await;
    wait_for_empty_outbox(&app).await;
    let report = doctor(&app).await;
    assert!(!report.contains("given up"), "{report}");
    let tables = app.tables_holding("").await;
    assert!(!tables.contains(&"hookpost_private.refused_contacts".to_owned()));
}

/// Takes everything but the line that starts with `refused`.
async fn refusing(mut peer: Peer, refused: &str, reply: &str) -> Option<()> {
    peer.send(b"220 mail.example.com\r\n").await?;
    let mut is_in_message = false;
    loop {
        let mut line = String::new();
        peer.stream
            .read_line(&mut line)
            .await
            .ok()
            .filter(|&n| n > 0)?;
        let answer = match line.as_str() {
            line if line.starts_with(refused) => reply,
            _ if is_in_message => continue,
            "DATA\r\n" => "354 Go on",
            _ => "250 OK",
        };
        is_in_message = answer.starts_with("354");
        peer.send(format!("{answer}\r\n").as_bytes()).await?;
    }
}

#[tokio::test]
async fn only_a_lasting_refusal_of_the_contact_or_the_message_gives_a_mail_up() {
    for (refused, reply, is_given_up) in [
        ("RCPT", "550 No such user", true),
        ("RCPT", "552 5.2.2 Mailbox full", true),
        (".\r\n", "554 5.7.1 Spam", true),
        ("RCPT", "450 4.2.0 Greylisted", false),
        ("RCPT", "554 5.7.1 Relay access denied", false),
        ("RCPT", "530 Log in first", false),
        ("RCPT", "550 5.1.8 Sender address rejected", false),
        ("MAIL", "550 Unknown sender", false),
    ] {
        let server = Wire::start(move |peer| refusing(peer, refused, reply)).await;
        let app = app_with_contacts("{ops@example.com}").await;
        let worker = mail_through(&app, &format!("smtp://{}", server.address), FROM, &[]).await;

        worker.wait_for_log(&reply[4..]).await;
        let sql = "select not exists (select from hookpost_private.mails where error is null)";
        app.wait_for(sql, &[]).await;

        assert_eq!(app.unsent_mails().await == 0, is_given_up, "{reply}");
        assert_contains(&doctor(&app).await, &reply[4..]);
    }
}
