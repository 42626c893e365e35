//! `hookpost listen`, fed by a real worker.

use std::process::Command;

use serde_json::json;

use crate::support::{
    ACCOUNT, Answer, App, Process, Receiver, Scratch, finish, free_port, hookpost, test_ca,
};

const SECRET: &str = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

struct Listening {
    process: Process,
    url: String,
}

fn command(directory: &Scratch, flags: &[&str]) -> Command {
    let mut command = hookpost(&["listen"]);
    command
        .args(flags)
        .env("HOOKPOST_LISTEN_PORT", "0")
        .current_dir(&**directory);
    command
}

async fn listen(directory: &Scratch, flags: &[&str]) -> Listening {
    let mut command = command(directory, flags);
    // What it forwards to is the tests' HTTPS receiver.
    command.env("SSL_CERT_FILE", test_ca().path());
    let process = Process::spawn(command);
    let line = process.wait_for_log("Receiving at").await;
    let url = line.split(' ').nth(2).unwrap().trim_end_matches('.');
    let url = url.to_owned();
    Listening { process, url }
}

impl Listening {
    /// An application whose worker was started as `listen` says.
    async fn sender(&self) -> App {
        let mut app = App::without_worker().await;
        let line = self.process.wait_for_log("--ca-file").await;
        let (flag, path) = line.trim().split_once(' ').unwrap();
        app.worker = Some(app.start_worker(&[flag, path]).await);
        app
    }

    /// The same, with a webhook that signs with [`SECRET`].
    async fn subscribed_sender(&self) -> App {
        let app = self.sender().await;
        let arguments = format!(r#"secret => '{SECRET}', headers => '{{"Token": "hush"}}'"#);
        app.create_webhook(ACCOUNT, &self.url, &arguments).await;
        app
    }
}

async fn answer(app: &App) -> (i32, String) {
    let sql = "select status_code::integer, coalesce(response, '') from hookpost.attempts
               order by started_at desc limit 1";
    let row = app.row(sql, &[]).await;
    (row.get(0), row.get(1))
}

#[tokio::test]
async fn the_printed_calls_make_a_webhook_whose_exact_bodies_are_printed() {
    let directory = Scratch::default();
    let listening = listen(&directory, &[]).await;
    let app = listening.sender().await;
    app.set("allowed_networks = '{}'").await;
    for call in ["update hookpost.settings", "create_webhook"] {
        app.run(&listening.process.wait_for_log(call).await).await;
    }

    let data = json!({"note": "Grüße 😀\n", "padding": "x".repeat(1_000_000)});
    let event = app.emit_in(ACCOUNT, "timeEntry.created", data).await;
    let delivery = app.wait_for_end(app.delivery_of(&event).await.id).await;

    assert_eq!(delivery.status, "succeeded");
    let line = format!(
        "✓ timeEntry.created {}, attempt 1: answered 204",
        delivery.id
    );
    listening.process.wait_for_log(&line).await;
    let log = listening.process.log();
    assert!(log.lines().any(|line| line == delivery.body));
    listening.process.stop().await;
}

#[tokio::test]
async fn the_generated_secret_lasts_across_starts() {
    let secret_in = async |directory| {
        let process = listen(directory, &[]).await.process;
        let call = process.wait_for_log("secret =>").await;
        call.split_once("whsec_").unwrap().1.to_owned()
    };
    let (directory, elsewhere) = (Scratch::default(), Scratch::default());
    let first = secret_in(&directory).await;

    assert_eq!(secret_in(&directory).await, first);
    assert_ne!(secret_in(&elsewhere).await, first);
}

#[tokio::test]
async fn a_chosen_status_rehearses_retries_under_another_brand() {
    let directory = Scratch::default();
    let flags = ["--secret", SECRET, "--status", "503", "--brand", "acme"];
    let listening = listen(&directory, &flags).await;
    let app = listening.subscribed_sender().await;
    app.set("brand = 'Acme', retry_schedule = '{1 second}'")
        .await;

    app.emit("timeEntry.created").await;

    listening
        .process
        .wait_for_log("attempt 2: answered 503")
        .await;
    assert_eq!(answer(&app).await.0, 503);
    let log = listening.process.log();
    assert!(!log.contains(SECRET) && !log.contains("hush"), "{log}");
}

#[tokio::test]
async fn only_verified_requests_are_forwarded_and_the_answer_is_relayed() {
    let receiver = Receiver::start().await;
    let endpoint = receiver.endpoint(Answer::status(422).body("no such project"));
    let directory = Scratch::default();
    let listening = listen(
        &directory,
        &["--secret", SECRET, "--forward", &endpoint.url],
    )
    .await;
    let app = listening.subscribed_sender().await;

    let delivery = app.emit_and_settle("timeEntry.created").await;

    assert_eq!(answer(&app).await, (422, "no such project".to_owned()));
    let request = endpoint.first_request().await;
    assert_eq!(request.text(), delivery.body);
    assert_eq!(request.header("token"), "hush");
    assert_eq!(request.header("host"), receiver.address.to_string());

    app.run("select hookpost.rotate_secret(id, '0') from hookpost.webhooks")
        .await;
    app.emit_and_settle("timeEntry.forged").await;

    let (status, cause) = answer(&app).await;
    assert_eq!(status, 401);
    assert!(cause.contains("No signature matches"), "{cause}");
    listening.process.wait_for_log("signature_mismatch").await;
    assert!(!listening.process.log().contains("timeEntry.forged"));
    assert_eq!(endpoint.request_count(), 1);
}

#[tokio::test]
async fn a_batch_is_printed_item_by_item_and_forwarded_whole() {
    let receiver = Receiver::start().await;
    let endpoint = receiver.endpoint(202);
    let directory = Scratch::default();
    let flags = ["--secret", SECRET, "--forward", &endpoint.url];
    let listening = listen(&directory, &flags).await;
    let app = listening.subscribed_sender().await;
    app.run(r#"select hookpost.update_webhook(id, '{"batch_size": 3, "batch_wait": 300}') from hookpost.webhooks"#)
        .await;

    app.emit_many(ACCOUNT, "timeEntry.created", 3).await;
    app.drain().await;

    assert_eq!(answer(&app).await.0, 202);
    let sql = "select id::text, body from hookpost.deliveries order by body::jsonb #> '{data,n}'";
    let rows = app.rows(sql, &[]).await;
    let [ids, bodies] =
        [0, 1].map(|column| Vec::from_iter(rows.iter().map(|row| row.get::<_, &str>(column))));
    let request = endpoint.first_request().await;
    assert_eq!(
        request.text(),
        format!(r#"{{"data":[{}]}}"#, bodies.join(","))
    );
    assert_eq!(request.header("x-beepclock-event"), "hookpost.batch");
    listening.process.stop().await;
    let log = listening.process.log();
    assert!(
        log.contains("✓ a batch of 3, attempt 1: answered 202"),
        "{log}"
    );
    let listed = log
        .lines()
        .filter_map(|line| line.strip_prefix("  timeEntry.created "));
    assert_eq!(Vec::from_iter(listed), ids);
    let printed = log.lines().filter(|line| line.starts_with('{'));
    assert_eq!(Vec::from_iter(printed), bodies);
}

#[tokio::test]
async fn a_receiver_that_hangs_up_gives_502_and_the_cause() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let directory = Scratch::default();
    let listening = listen(&directory, &["--secret", SECRET, "--forward", &address]).await;
    let app = listening.subscribed_sender().await;

    app.emit_and_settle("timeEntry.created").await;

    let (status, cause) = answer(&app).await;
    assert_eq!(status, 502);
    assert!(cause.starts_with("cannot forward: "), "{cause}");
}

#[tokio::test]
async fn a_bad_flag_is_named_with_its_cause() {
    let port = free_port();
    let _taken = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
    let directory = Scratch::default();
    for (flag, value, cause) in [
        ("--status", "100", "200 to 599"),
        ("--forward", "70000", "a port or a URL"),
        ("--brand", "Beep Clock", "X-<brand>-Signature"),
        ("--secret", " ", "empty"),
        ("--port", &port.to_string(), "in use"),
    ] {
        let error = finish(command(&directory, &[flag, value])).await.failure();
        assert!(error.contains(flag) && error.contains(cause), "{error}");
    }
}
