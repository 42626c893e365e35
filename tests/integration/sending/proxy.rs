//! `worker --proxy`.

use ipnet::IpNet;
use nix::sys::signal::Signal;
use tokio::net::TcpListener;
use uuid::Uuid;

use crate::support::{
    ACCOUNT, Answer, App, Gate, Peer, Process, Role, Squid, Webhook, Wire, assert_contains, finish,
    free_port, until,
};

/// One failed attempt would pause the webhook.
async fn unforgiving() -> (App, Webhook) {
    let app = App::without_worker().await;
    app.set("retry_schedule = '{}', pause_after = 1").await;
    let webhook = app.webhook_answering(200).await;
    (app, webhook)
}

async fn assert_arrives_at_its_first_attempt(app: &App, delivery: Uuid) {
    assert_eq!(app.wait_for_end(delivery).await.state(), ("succeeded", 1));
    assert_eq!(app.history(delivery).await, ["1: 200"]);
}

#[tokio::test]
async fn deliveries_and_tests_go_through_the_proxy_which_is_asked_for_the_host_by_name() {
    let app = App::without_worker().await;
    let squid = Squid::start().await;
    let worker = app.start_worker(&["--proxy", &squid.url()]).await;
    let endpoint = app.receiver.endpoint(200);
    let by_name = endpoint.url.replace("127.0.0.1", "localhost");
    let plain = Wire::start(|peer| peer.always(Peer::OK)).await;
    let (tested, _) = app.create_webhook(ACCOUNT, &plain.url(), "").await;

    let attempt = app.attempt_at(&by_name).await;
    let test: Uuid = app.one("select hookpost.send_test($1)", &[&tested]).await;
    app.wait_for(
        "select status_code = 200 from hookpost.test_result($1)",
        &[&test],
    )
    .await;
    worker.stop().await;

    assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
    let request = endpoint.first_request().await;
    assert_contains(request.header("host"), "localhost:");
    assert!(!request.headers.contains_key("proxy-authorization"));
    let mut expected = [
        format!("CONNECT 127.0.0.1:{}", squid.port),
        format!("CONNECT localhost:{}", app.receiver.address.port()),
        format!("POST {}", plain.url()),
    ];
    expected.sort();
    until("all three in the log", async || squid.granted().len() >= 3).await;
    let mut granted = squid.granted();
    granted.sort();
    assert_eq!(granted, expected);
}

/// Only 127.0.0.2 is allowed, and so the proxy has to refuse 127.0.0.1.
#[tokio::test]
async fn nothing_goes_through_a_proxy_that_reaches_its_own_loopback_until_it_is_mended() {
    let app = App::without_worker().await;
    app.set("allowed_networks = '{127.0.0.2}', retry_schedule = '{}'")
        .await;
    let listener = TcpListener::bind("127.0.0.2:0").await.unwrap();
    let receiver = Wire::on(listener, |peer| peer.always(Peer::OK));
    app.create_webhook(ACCOUNT, &receiver.url(), "").await;
    let open = Squid::start().await;
    let worker = app.start_worker(&["--proxy", &open.url()]).await;

    let delivery = app.emit_one().await;
    let warning = worker.wait_for_log("no attempt is used up").await;
    worker.stop().await;

    assert_contains(&warning, "proxy does not refuse private addresses");
    assert_eq!(receiver.connections(), 0);
    let doctor = finish(app.hookpost(Role::Worker, &["doctor", "--proxy", &open.url()])).await;
    assert_contains(&doctor.stdout, "proxy does not refuse private addresses");
    let strict = Squid::documented_configuration().replace("127.0.0.0/8", "127.0.0.1/32");
    let strict = Squid::with(&strict, free_port()).await;
    let _worker = app.start_worker(&["--proxy", &strict.url()]).await;
    assert_arrives_at_its_first_attempt(&app, delivery).await;
}

/// The stand-ins dial nothing. They answer for their own port and for 443 as a proxy would.
#[tokio::test]
async fn a_proxy_that_refuses_only_the_port_or_fails_to_connect_has_not_refused_loopback() {
    let app = App::without_worker().await;
    app.set("allowed_networks = '{}'").await;
    for (own_port, https_port, finding) in [
        (403, 403, "ok       The proxy answers"),
        (403, 200, "does not refuse private addresses"),
        (405, 200, "does not refuse private addresses"),
        (403, 503, "does not refuse private addresses"),
        (503, 403, "does not refuse private addresses"),
    ] {
        let proxy = Wire::start(move |mut peer: Peer| async move {
            let is_https = peer.head().await?.starts_with("CONNECT 127.0.0.1:443 ");
            let status = if is_https { https_port } else { own_port };
            let answer = format!("HTTP/1.1 {status} So\r\nContent-Length: 0\r\n\r\n");
            peer.send(answer.as_bytes()).await
        })
        .await;
        let flags = ["doctor", "--proxy", &proxy.address.to_string()];

        let doctor = finish(app.hookpost(Role::Worker, &flags)).await;

        assert_contains(&doctor.stdout, finding);
    }
}

#[tokio::test]
async fn a_login_that_is_refused_only_for_receivers_uses_up_no_attempt() {
    let (app, _webhook) = unforgiving().await;
    let proxy = Wire::start(async |mut peer: Peer| {
        let own_port = peer.stream.get_ref().local_addr().unwrap().port();
        let head = peer.head().await?;
        let is_check = head.contains(&format!(":{own_port} ")) || head.contains(":443 ");
        let status = if is_check { 403 } else { 407 };
        let answer = format!("HTTP/1.1 {status} No\r\nContent-Length: 0\r\n\r\n");
        peer.send(answer.as_bytes()).await
    })
    .await;
    let worker = app
        .start_worker(&["--proxy", &proxy.address.to_string()])
        .await;

    let delivery = app.emit_one().await;
    worker.wait_for_log("proxy refuses the login").await;
    worker.stop().await;

    let _worker = app.start_worker(&[]).await;
    assert_arrives_at_its_first_attempt(&app, delivery).await;
}

#[tokio::test]
async fn a_host_that_the_guard_refuses_is_not_asked_of_the_proxy() {
    let (app, webhook) = unforgiving().await;
    app.set("allowed_networks = '{}'").await;
    let proxy = Wire::start(async |_| {}).await;
    let _worker = app
        .start_worker(&["--proxy", &proxy.address.to_string()])
        .await;

    let delivery = app.emit_and_settle("a").await;

    assert_contains(&delivery.error.unwrap(), "address refused");
    assert_eq!((proxy.connections(), webhook.request_count()), (0, 0));
}

#[tokio::test]
async fn the_documented_proxy_refuses_a_private_address() {
    let app = App::without_worker().await;
    let squid = Squid::with(&Squid::documented_configuration(), free_port()).await;
    let _worker = app.start_worker(&["--proxy", &squid.url()]).await;
    let listener = Wire::start(|peer| peer.always(Peer::OK)).await;

    let tunnelled = app
        .attempt_at(&format!("https://{}/", listener.address))
        .await;
    let forwarded = app.attempt_at(&listener.url()).await;

    tunnelled.assert_failed_with("proxy does not allow this host and port");
    assert_eq!(forwarded.status_code, Some(403));
    assert_eq!(listener.connections(), 0);
    // Squid warns so when it does not run as root.
    let log = squid.process.log().replace("WARNING: no_suid", "");
    assert!(!log.contains("WARNING"), "{log}");
}

#[tokio::test]
async fn the_documented_proxy_lists_the_networks_that_hookpost_refuses() {
    let app = App::without_worker().await;
    let configuration = Squid::documented_configuration();
    let listed = configuration
        .split_whitespace()
        .filter_map(|word| word.parse().ok());
    let listed: Vec<IpNet> = listed.collect();

    // Squid keeps IPv4 addresses inside ::/3, so it cannot be told to refuse that.
    let sql = "select network::text from hookpost_private.refused_networks()
               where family(network) = 4 or masklen(network) > 3";
    for network in app.all::<String>(sql, &[]).await {
        assert!(listed.contains(&network.parse().unwrap()), "{network}");
    }
}

#[tokio::test]
async fn a_proxy_that_is_down_uses_up_no_attempt() {
    let (app, _webhook) = unforgiving().await;
    let port = free_port();
    let worker = app.start_worker(&["--proxy", &Squid::url_at(port)]).await;

    let delivery = app.emit_one().await;
    assert_contains(
        &worker.wait_for_log("no attempt is used up").await,
        "proxy is down",
    );
    let _squid = Squid::on(port).await;

    assert_arrives_at_its_first_attempt(&app, delivery).await;
}

#[tokio::test]
async fn a_proxy_that_hangs_with_a_tunnel_open_uses_up_no_attempt() {
    let (app, _webhook) = unforgiving().await;
    let squid = Squid::start().await;
    let worker = app.start_worker(&["--proxy", &squid.url()]).await;
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    app.set("request_timeout = '1 second'").await;

    squid.process.signal(Signal::SIGSTOP);
    let delivery = app.emit_one().await;
    worker.wait_for_log("proxy is down (timeout").await;
    app.set("request_timeout = null").await;
    squid.process.signal(Signal::SIGCONT);

    assert_arrives_at_its_first_attempt(&app, delivery).await;
}

#[tokio::test]
async fn a_refused_login_uses_up_no_attempt_and_is_not_shown() {
    let (app, webhook) = unforgiving().await;
    let squid = Squid::start().await;
    let delivery = app.emit_one().await;

    for (login, cause) in [
        ("hookpost:mistaken@", "refuses the login"),
        ("", "asks for a login"),
    ] {
        let url = format!("http://{login}127.0.0.1:{}", squid.port);
        let worker = app
            .start_worker(&["--proxy", &url, "--log-level", "debug"])
            .await;
        worker.wait_for_log(cause).await;
        worker.stop().await;
        assert!(!worker.log().contains("mistaken"));
    }
    assert_eq!(webhook.request_count(), 0);
    let _worker = app.start_worker(&["--proxy", &squid.url()]).await;

    assert_arrives_at_its_first_attempt(&app, delivery).await;
}

#[tokio::test]
async fn a_receivers_own_faults_still_count_behind_the_proxy() {
    let app = App::without_worker().await;
    let squid = Squid::start().await;
    let _worker = app.start_worker(&["--proxy", &squid.url()]).await;
    let hangs_up = Wire::start(async |_| {}).await;
    let closed = TcpListener::bind(("127.0.0.1", free_port()))
        .await
        .unwrap()
        .local_addr();
    let silent = app
        .receiver
        .endpoint(Answer::status(200).after(&Gate::default()));

    app.attempt_at(&format!("https://{}/", hangs_up.address))
        .await
        .assert_failed_with("closed or reset");
    app.attempt_at(&format!("https://{}/", closed.unwrap()))
        .await
        .assert_failed_with("this host and port, or cannot reach it");
    app.set("request_timeout = '500 milliseconds'").await;
    app.attempt_at(&silent.url)
        .await
        .assert_failed_with("timeout");
}

#[tokio::test]
async fn a_bad_proxy_url_is_refused_at_the_start_without_showing_its_password() {
    let app = App::without_worker().await;
    for (url, cause) in [
        ("socks5://me:hunter2@127.0.0.1:1", "must start with http://"),
        ("https://me:hunter2@127.0.0.1:1", "must start with http://"),
        ("http://me:hunter2/x@127.0.0.1:1", "percent-encoded"),
        ("http://me:12#hunter2@127.0.0.1:1", "percent-encoded"),
        ("http://me:hunter2@127.0.0.1:99999", "invalid port"),
        ("http://me:hunter2@", "empty host"),
    ] {
        let error = finish(app.worker_command(&["--proxy", url]))
            .await
            .failure();

        assert_contains(&error, "--proxy");
        assert_contains(&error, cause);
        assert!(!error.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn doctor_says_whether_the_proxy_answers() {
    let app = App::start().await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    let squid = Squid::with(&Squid::documented_configuration(), free_port()).await;
    let no_proxy = Wire::start(async |mut peer| peer.send(b"SSH-2.0\r\n").await).await;
    let mistaken = squid.url().replace(Squid::ENCODED_PASSWORD, "mistaken");

    for (url, is_sound, finding) in [
        (squid.url(), true, "ok       The proxy answers"),
        (mistaken, false, "proxy refuses the login"),
        (
            Squid::url_at(no_proxy.address.port()),
            false,
            "proxy is down",
        ),
    ] {
        let mut command = app.hookpost(Role::Worker, &["doctor"]);
        command.env("HOOKPOST_PROXY", url);
        let doctor = Process::spawn(command);

        assert_eq!(doctor.exit().await.success(), is_sound);
        assert_contains(&doctor.log(), finding);
    }
}
