//! Making, trusting and reusing connections.

use std::time::{Duration, SystemTime};

use hookpost::devkit::receiver::{accept, acceptor, server_params};
use rcgen::{BasicConstraints, IsCa, KeyPair};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

use crate::support::{ACCOUNT, App, Peer, Process, Receiver, Wire, test_ca};

#[tokio::test]
async fn a_bad_certificate_fails_the_attempt_and_the_error_says_why() {
    let app = App::start().await;
    let good = server_params(&["127.0.0.1"]).unwrap();
    let mut expired = good.clone();
    expired.not_after = (SystemTime::now() - Duration::from_secs(3600)).into();
    let mut authority = good.clone();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let self_signed = |params: &rcgen::CertificateParams| {
        let key = KeyPair::generate().unwrap();
        (params.self_signed(&key).unwrap(), key)
    };

    for ((certificate, key), cause) in [
        (test_ca().issue(&expired).unwrap(), "has expired"),
        (
            test_ca()
                .issue(&server_params(&["example.com"]).unwrap())
                .unwrap(),
            "another host",
        ),
        (self_signed(&good), "self-signed"),
        (self_signed(&authority), "self-signed"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let receiver = Receiver::on(listener, acceptor(&certificate, &key).unwrap());
        let endpoint = receiver.endpoint(200);

        app.attempt_at(&endpoint.url)
            .await
            .assert_failed_with(cause);
        assert_eq!(endpoint.request_count(), 0);
    }
}

#[tokio::test]
async fn a_closed_port_and_a_server_without_tls_fail_with_their_causes() {
    let app = App::start().await;
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let plain = Wire::start(async |mut peer: Peer| {
        peer.send(b"HTTP/1.1 400 Bad Request\r\n\r\n").await;
        std::future::pending::<()>().await;
    })
    .await;

    for (address, cause) in [
        (closed.local_addr().unwrap(), "refused"),
        (plain.address, "TLS: the server does not speak TLS"),
    ] {
        app.attempt_at(&format!("https://{address}/"))
            .await
            .assert_failed_with(cause);
    }
}

#[tokio::test]
async fn the_time_limit_covers_the_handshake() {
    let app = App::start().await;
    app.set("request_timeout = '200 ms'").await;
    let silent = Wire::start(async |_peer| std::future::pending::<()>().await).await;

    let attempt = app
        .attempt_at(&format!("https://{}/", silent.address))
        .await;

    attempt.assert_failed_with("timeout");
}

#[tokio::test]
async fn proxy_variables_are_ignored() {
    let app = App::without_worker().await;
    let proxy = Wire::start(async |_| {}).await;
    let plain = Wire::start(|peer: Peer| peer.always(Peer::OK)).await;
    let mut command = app.worker_command(&[]);
    for name in ["HTTPS_PROXY", "https_proxy", "http_proxy", "ALL_PROXY"] {
        command.env(name, format!("http://{}", proxy.address));
    }
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    let _worker = Process::spawn(command);

    for url in [app.receiver.endpoint(200).url, plain.url()] {
        assert_eq!(app.attempt_at(&url).await.status_code, Some(200));
    }
    assert_eq!(proxy.connections(), 0);
}

#[tokio::test]
async fn a_connection_is_reused() {
    let app = App::start().await;
    let response = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    let wire = Wire::start(|peer: Peer| peer.always(response)).await;
    app.create_webhook(ACCOUNT, &wire.url(), "max_in_flight => 1")
        .await;

    app.emit_many(ACCOUNT, "a", 20).await;
    app.drain().await;

    assert!(wire.connections() < 5, "{} connections", wire.connections());
}

#[tokio::test]
async fn a_connection_closed_or_reset_just_as_it_is_reused_does_not_cost_the_attempt() {
    let app = App::start().await;
    for resets in [false, true] {
        let wire = Wire::start(move |mut peer: Peer| async move {
            peer.request().await?;
            peer.send(Peer::OK).await?;
            peer.request().await?;
            resets.then(|| peer.stream.get_ref().set_zero_linger().unwrap())
        })
        .await;

        for _ in 0..4 {
            assert_eq!(app.attempt_at(&wire.url()).await.status_code, Some(200));
        }
    }
}

#[tokio::test]
async fn a_connection_closed_without_ending_its_tls_does_not_cost_the_attempt() {
    let app = App::start().await;
    let wire = Wire::start(async |peer: Peer| {
        let mut stream = accept(&test_ca().localhost()?, peer.stream).await?;
        let mut request = [0; 8192];
        let _ = stream.read(&mut request).await?;
        stream.write_all(Peer::OK).await?;
        anyhow::Ok(stream.read(&mut request).await?)
    })
    .await;

    for _ in 0..3 {
        let attempt = app.attempt_at(&format!("https://{}/", wire.address)).await;
        assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
    }
}

#[tokio::test]
async fn a_receiver_that_always_hangs_up_is_tried_twice_for_one_attempt() {
    let app = App::start().await;
    let wire = Wire::start(async |mut peer: Peer| peer.request().await).await;

    let attempt = app.attempt_at(&wire.url()).await;

    attempt.assert_failed_with("closed or reset");
    assert_eq!(wire.connections(), 2);
}

#[tokio::test]
async fn the_request_has_its_host_and_accepts_anything_unless_a_custom_header_says_otherwise() {
    let app = App::start().await;
    let custom = r#"headers => '{"accept": "text/plain"}'"#;
    for (arguments, accept) in [("", "*/*"), (custom, "text/plain")] {
        let webhook = app.webhook_with(ACCOUNT, 200, arguments).await;
        app.emit("a").await;

        let request = webhook.first_request().await;

        assert_eq!(request.header("accept"), accept);
        assert_eq!(request.header("host"), app.receiver.address.to_string());
    }
}
