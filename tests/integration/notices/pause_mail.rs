//! The mail about an automatic pause, through a real mail server.

use serde_json::json;
use tokio::io::copy_bidirectional;
use tokio::net::TcpStream;

use crate::support::{
    ACCOUNT, App, Gate, MailServer, Peer, Process, Role, Wire, assert_contains, until,
};

pub async fn app_with_contacts(contacts: &str) -> App {
    let app = App::without_worker().await;
    app.run(&format!(
        "select hookpost.set_account('acme', 'Müller & Söhne', '{contacts}')"
    ))
    .await;
    app
}

async fn start_workers(app: &App, count: usize, smtp_url: &str) -> Vec<Process> {
    let from = "BeepClock <hooks@example.com>";
    app.start_workers(count, &["--smtp-url", smtp_url, "--mail-from", from])
        .await
}

/// Waits until no mail is left to send.
pub async fn wait_for_empty_outbox(app: &App) {
    until("the mail to go out", async || app.unsent_mails().await == 0).await;
}

#[tokio::test]
async fn a_dead_receiver_under_three_workers_gives_one_pause_and_each_contact_one_mail() {
    let smtp = MailServer::start().await;
    let app = app_with_contacts("{a@example.com, b@example.com}").await;
    app.set("retry_schedule = '{0, 0, 0, 0, 0, 0}', portal_url = 'https://hooks.example.com'")
        .await;
    let dead = Wire::start(async |_| {}).await;
    app.create_webhook(ACCOUNT, &format!("{}?token=swordfish", dead.url()), "")
        .await;
    let _workers = start_workers(&app, 3, &smtp.smtp_url()).await;

    app.emit_many(ACCOUNT, "a", 100).await;
    app.wait_for(
        "select pause_reason = 'failures' from hookpost.webhooks",
        &[],
    )
    .await;
    app.drain().await;
    wait_for_empty_outbox(&app).await;

    assert_eq!(
        app.count("hookpost.deliveries where status = 'failed'")
            .await,
        100
    );
    assert_eq!(
        app.count("hookpost.webhooks where consecutive_failures = 20")
            .await,
        1
    );
    let mut mails = smtp.mails();
    mails.sort_by_key(|mail| mail.to.clone());
    assert_eq!(
        mails.iter().map(|mail| &mail.to[..]).collect::<Vec<_>>(),
        [["a@example.com"], ["b@example.com"]]
    );
    for mail in mails {
        assert_eq!(
            (&*mail.from, &*mail.subject),
            ("hooks@example.com", "BeepClock: your webhook was paused")
        );
        for part in [
            "Müller & Söhne",
            &dead.url(),
            "20 deliveries in a row",
            "https://hooks.example.com/p/",
        ] {
            assert_contains(&mail.text, part);
        }
        assert!(!mail.text.contains("swordfish"));
    }
}

#[tokio::test]
async fn the_mail_is_in_the_accounts_language_with_the_brand_and_the_applications_page() {
    let smtp = MailServer::start().await;
    let app = App::without_worker().await;
    app.set("brand = 'Acme', retry_schedule = '{}', pause_after = 2")
        .await;
    app.set("webhook_page_url = 'https://app.example.com/{account}/hooks/{webhook}'")
        .await;
    let _workers = start_workers(&app, 1, &smtp.smtp_url()).await;

    for (index, (language, status, subject, reason)) in [
        (
            "de",
            410,
            "Acme: Ihr Webhook wurde pausiert",
            "Der Empfänger hat mit 410 Gone geantwortet",
        ),
        (
            "de",
            500,
            "Acme: Ihr Webhook wurde pausiert",
            "2 Zustellungen in Folge",
        ),
        (
            "en",
            410,
            "Acme: your webhook was paused",
            "the receiver answered 410 Gone",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let account = format!("büro/{{webhook}} %s{index}");
        let sql =
            "select hookpost.set_account($1, contacts => '{ops@example.com}', language => $2)";
        app.row(sql, &[&account, &language]).await;
        let webhook = app.webhook_with(&account, status, "").await;
        app.emit_many(&account, "a", 2).await;

        let mail = &smtp.wait_for_mails(index + 1).await[index];
        assert_eq!(mail.subject, subject);
        let page = format!(
            "https://app.example.com/b%C3%BCro%2F%7Bwebhook%7D%20%25s{index}/hooks/{}",
            webhook.id
        );
        for part in [reason, &account, &page] {
            assert_contains(&mail.text, part);
        }
    }
}

#[tokio::test]
async fn a_mail_server_that_is_down_delays_the_mail_and_nothing_else() {
    let mut smtp = MailServer::down();
    let app = app_with_contacts("{ops@example.com}").await;
    let workers = start_workers(&app, 1, &smtp.smtp_url()).await;
    app.webhook_answering(410).await;
    app.emit("a").await;
    workers[0].wait_for_log("a mail will be tried again").await;

    assert_eq!(
        app.attempt_at(&app.receiver.endpoint(200).url)
            .await
            .status_code,
        Some(200)
    );
    smtp.up(&[]).await;
    app.pass_time("2 days").await;

    wait_for_empty_outbox(&app).await;
    assert_eq!(smtp.mails().len(), 1);
}

#[tokio::test]
async fn a_mail_server_that_hangs_delays_no_delivery() {
    let silent = Wire::start(async |_peer: Peer| std::future::pending::<()>().await).await;
    let app = app_with_contacts("{ops@example.com}").await;
    let workers = start_workers(&app, 1, &format!("smtp://{}", silent.address)).await;
    app.webhook_answering(410).await;
    app.emit("a").await;
    until("the mail's connection", async || silent.connections() == 1).await;

    assert_eq!(
        app.attempt_at(&app.receiver.endpoint(200).url)
            .await
            .status_code,
        Some(200)
    );

    assert!(!workers[0].log().contains("tried again"));
}

/// A worker that loses the race for a mail still holds its row until it commits.
#[tokio::test]
async fn a_mail_that_another_transaction_holds_is_sent_once_and_keeps_no_other_back() {
    let (smtp, gate) = (MailServer::start().await, Gate::default());
    let (port, relay_gate) = (smtp.smtp_port(), gate.clone());
    let relay = Wire::start(move |mut peer: Peer| {
        let gate = relay_gate.clone();
        async move {
            gate.opened().await;
            let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
            copy_bidirectional(&mut peer.stream, &mut server).await
        }
    })
    .await;
    let app = app_with_contacts("{ops@example.com}").await;
    let workers = start_workers(&app, 1, &format!("smtp://{}", relay.address)).await;
    let other = app.webhook_with("other", 200, "").await;
    app.webhook_answering(410).await;
    app.emit("a").await;
    until("the mail's connection", async || relay.connections() == 1).await;

    let rival = app.connect(Role::Owner).await;
    rival
        .run("begin; select from hookpost_private.mails for no key update")
        .await;
    gate.open();
    other.answer(410);
    app.run("select hookpost.set_account('other', contacts => '{other@example.com}')")
        .await;
    app.emit_in("other", "a", json!({})).await;
    smtp.wait_for_mails(2).await;
    rival.run("commit").await;

    wait_for_empty_outbox(&app).await;
    assert_eq!(smtp.mails().len(), 2);
    assert!(!workers[0].log().contains("could not record"));
}

#[tokio::test]
async fn a_contact_that_the_server_refuses_does_not_keep_the_others_mail_back() {
    let mut smtp = MailServer::down();
    smtp.up(&["--recipients", "^ops@"]).await;
    let app = app_with_contacts("{left@example.com, ops@example.com, retired@example.com}").await;
    let _workers = start_workers(&app, 1, &smtp.smtp_url()).await;
    app.webhook_answering(410).await;

    app.emit("a").await;

    assert_eq!(smtp.wait_for_mails(1).await[0].to, ["ops@example.com"]);
}

#[tokio::test]
async fn a_contact_that_is_removed_while_its_mail_waits_is_not_mailed() {
    let smtp = MailServer::start().await;
    let app = app_with_contacts("{left@example.com, ops@example.com, retired@example.com}").await;
    app.webhook_answering(410).await;
    app.emit("a").await;
    app.manual_worker().await.answer_all(410).await;
    assert_eq!(app.unsent_mails().await, 3);

    app.run(
        "select hookpost.set_account('acme', contacts => '{OPS@example.com, new@example.com}')",
    )
    .await;
    let _workers = start_workers(&app, 1, &smtp.smtp_url()).await;

    wait_for_empty_outbox(&app).await;
    let mails = smtp.mails();
    let recipients: Vec<_> = mails.iter().map(|mail| &mail.to[..]).collect();
    assert_eq!(recipients, [["ops@example.com"]]);
}

#[tokio::test]
async fn the_mail_of_a_second_pause_gives_the_start_of_the_second_outage() {
    for (status, recovers) in [(410, false), (500, false), (410, true), (500, true)] {
        let smtp = MailServer::start().await;
        let app = app_with_contacts("{ops@example.com}").await;
        app.set("retry_schedule = '{}', pause_after = 1").await;
        let _workers = start_workers(&app, 1, &smtp.smtp_url()).await;
        let webhook = app.webhook_answering(status).await;
        app.emit("a").await;
        smtp.wait_for_mails(1).await;
        wait_for_empty_outbox(&app).await;
        app.pass_time("3 hours").await;

        app.call("resume_webhook", webhook.id).await;
        if recovers {
            let sql = "select from hookpost.recover($1, now() - interval '1 day')";
            app.row(sql, &[&webhook.id]).await;
        } else {
            app.emit("a").await;
        }

        let mail = &smtp.wait_for_mails(2).await[1];
        let sql = r#"select to_char(max(started_at) at time zone 'UTC', 'YYYY-MM-DD "at" HH24:MI')
                     from hookpost.attempts"#;
        let began: String = app.one(sql, &[]).await;
        assert_contains(&mail.text, &format!("The failures began on {began} UTC"));
    }
}

#[tokio::test]
async fn a_pause_by_hand_sends_no_mail() {
    let app = app_with_contacts("{ops@example.com}").await;
    let webhook = app.webhook_answering(200).await;

    app.call("pause_webhook", webhook.id).await;
    app.manual_worker().await.maintain().await;

    assert_eq!(app.unsent_mails().await, 0);
}
