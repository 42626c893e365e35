//! Receivers with unusual certificates, curves and ciphers.

use std::fs;
use std::time::{Duration, SystemTime};

use hookpost::devkit::receiver::{acceptor, server_params};
use rcgen::KeyPair;
use tokio::net::TcpListener;

use crate::support::{
    App, Attempt, Identity, OpensslServer, Process, Receiver, Scratch, Wire, assert_contains,
    finish,
};

async fn attempt(app: &App, identity: &Identity, flags: &str) -> Attempt {
    let server = OpensslServer::start(identity, flags).await;
    app.attempt_at(&server.url).await
}

fn key_on(curve: &str) -> String {
    format!("-newkey ec -pkeyopt ec_paramgen_curve:{curve}")
}

#[tokio::test]
async fn p521_works_in_the_certificate_in_its_authority_and_for_the_key_exchange() {
    let app = App::without_worker().await;
    let authority = Identity::make(&format!("{} -subj /CN=authority", key_on("P-521"))).await;
    let _worker = app
        .start_worker(&["--ca-file", &authority.certificate])
        .await;

    for (curve, hash, flags) in [
        ("P-521", "-sha256", "-tls1_3"),
        ("P-521", "-sha384", "-tls1_2"),
        (
            "P-521",
            "-sha512",
            "-tls1_2 -sigalgs ECDSA+SHA512 -groups P-521",
        ),
        ("P-256", "-sha256", "-tls1_3 -groups P-521"),
        ("P-256", "-sha256", "-tls1_2 -sigalgs ECDSA+SHA512"),
        ("P-384", "-sha256", "-tls1_2 -sigalgs ECDSA+SHA512"),
    ] {
        let identity = authority.issue(&format!("{} {hash}", key_on(curve))).await;

        let attempt = attempt(&app, &identity, flags).await;

        assert_eq!(
            attempt.status_code,
            Some(200),
            "{curve} {flags}: {attempt:?}"
        );
    }

    let namesake = Identity::make(&format!("{} -subj /CN=authority", key_on("P-521"))).await;
    attempt(&app, &namesake.issue(Identity::P256).await, "")
        .await
        .assert_failed_with("does not lead to a trusted root");
    let weak = authority.issue("-newkey rsa:768").await;
    attempt(&app, &weak, "-cipher DEFAULT@SECLEVEL=0")
        .await
        .assert_failed_with("key too weak");
}

#[tokio::test]
async fn a_receiver_with_only_cbc_ciphers_or_no_ecdhe_is_reached() {
    let app = App::without_worker().await;
    let identity = Identity::make(&format!("-newkey rsa:2048 {}", Identity::LOOPBACK)).await;
    let _worker = app
        .start_worker(&["--ca-file", &identity.certificate])
        .await;

    for cipher in [
        "ECDHE-RSA-AES128-SHA256",
        "ECDHE-RSA-AES256-SHA",
        "AES128-GCM-SHA256",
    ] {
        let attempt = attempt(&app, &identity, &format!("-tls1_2 -cipher {cipher}")).await;

        assert_eq!(attempt.status_code, Some(200), "{cipher}: {attempt:?}");
    }
}

#[tokio::test]
async fn a_file_of_authorities_is_read_whole_or_refused_with_the_cause() {
    let app = App::without_worker().await;
    let make = async |name| Identity::make(&format!("{} -subj /CN={name}", Identity::P256)).await;
    let authorities = [make("first").await, make("second").await];
    let [first, second] = authorities.each_ref().map(Identity::pem);
    let directory = Scratch::default();
    let path = directory.join("ca.pem").to_str().unwrap().to_owned();

    for bytes in [
        format!("{}{second}", first.trim_end()).into_bytes(),
        format!("\u{feff}{first}\u{feff}{second}").into_bytes(),
        [
            b"# M\xfcller\n",
            first.as_bytes(),
            b"# Caf\xe9\n",
            second.as_bytes(),
        ]
        .concat(),
    ] {
        fs::write(&path, bytes).unwrap();
        let worker = app.start_worker(&["--ca-file", &path]).await;
        for authority in &authorities {
            let made = attempt(&app, &authority.issue(Identity::P256).await, "").await;
            assert_eq!(made.status_code, Some(200), "{made:?}");
        }
        worker.stop().await;
    }
    for (rest, cause) in [
        (
            second.replace("CERTIFICATE", "TRUSTED CERTIFICATE"),
            "has a TRUSTED CERTIFICATE",
        ),
        (format!("# second{second}"), "has a damaged certificate"),
    ] {
        fs::write(&path, first.clone() + &rest).unwrap();
        assert_contains(
            &finish(app.worker_command(&["--ca-file", &path]))
                .await
                .failure(),
            cause,
        );
    }
}

#[tokio::test]
async fn the_systems_authorities_are_trusted_also_beside_a_webhooks_own() {
    let app = App::without_worker().await;
    let authority = Identity::make(&format!("{} -subj /CN=authority", Identity::P256)).await;
    let mut command = app.worker_command(&[]);
    command.env("SSL_CERT_FILE", &authority.certificate);
    let _worker = Process::spawn(command);
    let identity = authority.issue(Identity::P256).await;
    let server = OpensslServer::start(&identity, "").await;
    let own = format!(
        "ca_certificate => '{}'",
        Identity::self_signed().await.pem()
    );
    app.create_webhook("acme", &server.url, &own).await;

    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
    assert_eq!(attempt(&app, &identity, "").await.status_code, Some(200));
}

/// In TLS 1.3 a server refuses a client after the handshake, and its reset can overtake its alert.
pub async fn past_resets(attempt: impl AsyncFn() -> Attempt) -> Attempt {
    for _ in 0..20 {
        let made = attempt().await;
        if made.error.as_deref() != Some("connection: closed or reset before a response") {
            return made;
        }
    }
    attempt().await
}

#[tokio::test]
async fn a_failed_handshake_says_what_the_receiver_must_offer() {
    const NEEDS: &str = "must offer TLS 1.2 or later";
    let app = App::without_worker().await;
    let identity = Identity::make(&format!("-newkey rsa:2048 {}", Identity::LOOPBACK)).await;
    let _worker = app
        .start_worker(&["--ca-file", &identity.certificate])
        .await;

    for (flags, cause) in [
        ("-tls1_2 -cipher NULL-SHA256@SECLEVEL=0", NEEDS),
        ("-tls1_1 -cipher DEFAULT@SECLEVEL=0", NEEDS),
        ("-tls1 -cipher DEFAULT@SECLEVEL=0", NEEDS),
        ("-tls1_3 -Verify 1", "asks for a client certificate"),
        ("-tls1_2 -Verify 1", "a client certificate"),
        ("-alpn h2", "must offer HTTP/1.1"),
    ] {
        past_resets(async || attempt(&app, &identity, flags).await)
            .await
            .assert_failed_with(cause);
    }

    let silent = Wire::start(async |_| {}).await;
    app.attempt_at(&format!("https://{}/", silent.address))
        .await
        .assert_failed_with(NEEDS);
}

#[tokio::test]
async fn a_self_signed_certificate_in_the_ca_file_is_trusted_for_its_own_host() {
    let app = App::without_worker().await;
    for (host, names, error) in [
        ("127.0.0.1", Identity::LOOPBACK, None),
        ("localhost", "-subj /CN=localhost", None),
        (
            "localhost",
            "-subj /CN=localhost -addext subjectAltName=email:it@example.com",
            None,
        ),
        // Without its configuration, OpenSSL adds no extension. Before 3.2, that makes version 1.
        ("localhost", "-subj /CN=localhost -config /dev/null", None),
        (
            "localhost",
            "-subj /CN=example.com",
            Some("is for another host"),
        ),
        (
            "localhost",
            "-subj /CN=localhost -addext subjectAltName=DNS:example.com",
            Some("is for another host"),
        ),
        (
            "127.0.0.1",
            "-subj /CN=127.0.0.1",
            Some("its subjectAltName lacks this address"),
        ),
    ] {
        let identity = Identity::make(&format!("{} {names}", Identity::P256)).await;
        let worker = app
            .start_worker(&["--ca-file", &identity.certificate])
            .await;

        let server = OpensslServer::start(&identity, "").await;
        let own = app.attempt_at(&server.url.replace("127.0.0.1", host)).await;
        let stranger = attempt(&app, &Identity::self_signed().await, "").await;

        match error {
            Some(cause) => own.assert_failed_with(cause),
            None => assert_eq!(own.status_code, Some(200), "{names}: {own:?}"),
        }
        stranger.assert_failed_with("self-signed");
        worker.stop().await;
    }
}

#[tokio::test]
async fn a_certificate_that_is_marked_as_no_authority_vouches_only_for_itself() {
    let app = App::without_worker().await;
    let mark = "-config /dev/null -addext basicConstraints=CA:FALSE";
    let identity = Identity::make(
        &format!("{} {mark} {}", Identity::P256, Identity::LOOPBACK).replace("=server", "=pinned"),
    )
    .await;
    let _worker = app
        .start_worker(&["--ca-file", &identity.certificate])
        .await;

    let own = attempt(&app, &identity, "").await;
    let vouched_for = attempt(&app, &identity.issue(Identity::P256).await, "").await;

    assert_eq!(own.status_code, Some(200), "{own:?}");
    vouched_for.assert_failed_with("TLS: the certificate is not trusted (invalid CA certificate)");
}

#[tokio::test]
async fn a_self_signed_certificate_in_the_ca_file_still_expires() {
    let app = App::without_worker().await;
    let mut params = server_params(&["127.0.0.1"]).unwrap();
    params.not_after = (SystemTime::now() - Duration::from_secs(3600)).into();
    let key = KeyPair::generate().unwrap();
    let certificate = params.self_signed(&key).unwrap();
    let directory = Scratch::default();
    let file = directory.join("receiver.pem");
    fs::write(&file, certificate.pem()).unwrap();
    let _worker = app
        .start_worker(&["--ca-file", file.to_str().unwrap()])
        .await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let receiver = Receiver::on(listener, acceptor(&certificate, &key).unwrap());

    let attempt = app.attempt_at(&receiver.endpoint(200).url).await;

    attempt.assert_failed_with("has expired");
}
