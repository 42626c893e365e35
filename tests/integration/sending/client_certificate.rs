//! `worker --client-cert`.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{CertificateParams, KeyPair};

use super::tls::past_resets;
use crate::support::{
    App, Endpoint, Identity, Nginx, OpensslServer, Process, Role, Scratch, assert_contains, finish,
    tool,
};

struct Scene {
    app: App,
    authority: Identity,
    endpoint: Endpoint,
    nginx: Nginx,
}

impl Scene {
    async fn start() -> Self {
        let app = App::without_worker().await;
        let authority = Identity::make(&format!("{} -subj /CN=authority", Identity::P256)).await;
        let endpoint = app.receiver.endpoint(200);
        let own = authority.issue(Identity::P256).await;
        Self {
            nginx: Nginx::before(&endpoint.url, &own, &authority).await,
            app,
            authority,
            endpoint,
        }
    }

    async fn worker(&self, flags: &[&str]) -> Process {
        let trust = ["--ca-file", &self.authority.certificate];
        self.app.start_worker(&[&trust, flags].concat()).await
    }

    /// Sends an event, and returns who nginx says that it came from.
    async fn sender(&self) -> String {
        let attempt = self.app.attempt_at(&self.nginx.url).await;
        assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
        self.endpoint
            .requests()
            .pop()
            .unwrap()
            .header("x-client")
            .into()
    }
}

#[tokio::test]
async fn a_receiver_that_demands_a_certificate_gets_it_whatever_its_key() {
    let scene = Scene::start().await;
    let worker = scene.worker(&[]).await;
    let without = scene.app.attempt_at(&scene.nginx.url).await;
    assert_contains(&without.response.unwrap(), "No required SSL certificate");
    worker.stop().await;

    for key in [Identity::P256, "-newkey rsa:2048", "-newkey ed25519"] {
        let identity = scene.authority.issue_client("sender", key).await;
        let worker = scene.worker(&identity.flags()).await;

        assert_eq!(scene.sender().await, "CN=sender", "{key}");
        worker.stop().await;
    }
}

/// As IIS does: only once it has seen the request's path.
#[tokio::test]
async fn a_receiver_that_asks_by_renegotiation_gets_it() {
    let scene = Scene::start().await;
    let own = scene.authority.issue(Identity::P256).await;
    let script = "const [cert, key, ca] = process.argv.slice(1).map((file) => fs.readFileSync(file));
        const secureOptions = crypto.constants.SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION;
        const server = https.createServer({cert, key, ca, maxVersion: 'TLSv1.2', secureOptions}, (request, response) =>
          request.resume().on('end', () => request.socket.renegotiate({requestCert: true}, () => {
            response.writeHead(request.socket.getPeerCertificate().subject?.CN === 'sender' ? 200 : 403).end();
          })));
        server.listen(0, '127.0.0.1', () => console.log(`https://127.0.0.1:${server.address().port}/`));";
    let mut node = Command::new(tool("node"));
    node.args([
        "-e",
        script,
        &own.certificate,
        &own.key,
        &scene.authority.certificate,
    ]);
    let server = Process::spawn(node);
    let url = server.wait_for_log("https://").await;
    let identity = scene.authority.issue_client("sender", Identity::P256).await;
    let _worker = scene.worker(&identity.flags()).await;

    let attempt = scene.app.attempt_at(url.trim()).await;

    assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
}

#[tokio::test]
async fn a_new_certificate_is_used_once_its_key_is_there_too() {
    let scene = Scene::start().await;
    let old = scene.authority.issue_client("old", Identity::P256).await;
    let new = scene.authority.issue_client("new", Identity::P256).await;
    let worker = scene.worker(&old.flags()).await;
    assert_eq!(scene.sender().await, "CN=old");

    fs::copy(&new.certificate, &old.certificate).unwrap();
    worker
        .wait_for_log("--client-key is not the key of --client-cert")
        .await;
    assert_eq!(scene.sender().await, "CN=old");
    fs::copy(&new.key, &old.key).unwrap();
    worker.wait_for_log("using a new client certificate").await;

    assert_eq!(scene.sender().await, "CN=new");
}

#[tokio::test]
async fn one_file_may_hold_both_as_an_editor_saves_it() {
    let scene = Scene::start().await;
    let identity = scene.authority.issue_client("sender", Identity::P256).await;
    let key = fs::read_to_string(&identity.key).unwrap();
    let text = format!(
        "\u{feff}{key}Bag Attributes\n{}{}",
        identity.pem(),
        scene.authority.pem()
    );
    fs::write(&identity.key, text.replace('\n', " \r\n  ")).unwrap();

    let _worker = scene
        .worker(&[
            "--client-cert",
            &identity.key,
            "--client-key",
            &identity.key,
        ])
        .await;

    assert_eq!(scene.sender().await, "CN=sender");
}

#[tokio::test]
async fn a_receiver_that_refuses_the_certificate_is_said_to() {
    let scene = Scene::start().await;
    let stranger = Identity::self_signed().await;
    let _worker = scene.worker(&stranger.flags()).await;
    let own = scene.authority.issue(Identity::P256).await;

    for version in ["-tls1_2", "-tls1_3"] {
        let flags = format!("{version} -Verify 1 -verify_return_error");
        let server = OpensslServer::start(&own, &flags).await;

        let attempt = past_resets(async || scene.app.attempt_at(&server.url).await).await;

        attempt.assert_failed_with("refuses the sender's client certificate");
    }
}

#[tokio::test]
async fn a_bad_certificate_or_key_is_refused_at_the_start() {
    let app = App::without_worker().await;
    let (good, other) = (Identity::self_signed().await, Identity::self_signed().await);
    let for_servers = "-addext extendedKeyUsage=serverAuth";
    let server = good
        .issue(&format!("{} {for_servers}", Identity::P256))
        .await;
    let directory = Scratch::default();
    let expired = directory.join("expired.pem").to_str().unwrap().to_owned();
    let (mut params, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
    params.not_after = (SystemTime::now() - Duration::from_secs(60)).into();
    fs::write(
        &expired,
        params.self_signed(&key).unwrap().pem() + &key.serialize_pem(),
    )
    .unwrap();
    let contents = fs::read_to_string(&good.key).unwrap();
    let in_base64 = BASE64_STANDARD.encode(&contents);
    let one_line = directory.join("one-line.pem").to_str().unwrap().to_owned();
    let both = fs::read_to_string(&good.certificate).unwrap() + &contents;
    fs::write(&one_line, both.replace('\n', r"\n")).unwrap();

    for (certificate, key, cause) in [
        (
            &good.certificate,
            &other.key,
            "--client-key is not the key of --client-cert",
        ),
        (&good.key, &good.key, "has no certificate"),
        (
            &one_line,
            &one_line,
            r"one-line.pem has its line breaks written as \n",
        ),
        (&good.certificate, &in_base64, "expected the path of a file"),
        (
            &good.certificate,
            &good.certificate,
            "has no unencrypted PEM private key",
        ),
        (
            &good.certificate,
            &contents,
            "--client-key: expected the path of a file",
        ),
        (
            &format!("{expired}.gone"),
            &good.key,
            "--client-cert: cannot read",
        ),
        (&expired, &expired, "--client-cert: it expired at"),
        (&server.certificate, &server.key, "lacks clientAuth"),
    ] {
        let mut command = app.worker_command(&["--client-cert", certificate]);
        command.env("HOOKPOST_CLIENT_KEY", key);

        let error = finish(command).await.failure();

        assert_contains(&error, cause);
        assert!(!error.contains(contents.lines().nth(1).unwrap()), "{error}");
    }
}

#[tokio::test]
async fn doctor_warns_of_a_certificate_in_its_last_30_days() {
    let app = App::start().await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;

    for (days, label) in [(29, "warning"), (31, "ok")] {
        let flags = format!("{} -subj /CN=sender -days {days}", Identity::P256);
        let identity = Identity::make(&flags).await;
        let mut doctor = app.hookpost(Role::Worker, &["doctor"]);
        doctor.args(identity.flags());

        let report = finish(doctor).await.success();

        assert_contains(
            &report,
            &format!("{label:<9}The client certificate expires at"),
        );
    }
}
