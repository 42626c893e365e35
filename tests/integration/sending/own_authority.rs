//! A webhook's `ca_certificate`.

use std::time::{Duration, SystemTime};

use hookpost::devkit::receiver::{acceptor, server_params};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::json;
use tokio::net::TcpListener;

use crate::support::{
    ACCOUNT, App, Identity, Nginx, OpensslServer, Receiver, assert_contains, by_hand,
};

#[tokio::test]
async fn it_is_trusted_for_its_webhook_alone_even_while_a_connection_is_kept() {
    let app = App::without_worker().await;
    let authority = Identity::make(&format!("{} -subj /CN=authority", Identity::P256)).await;
    let (own, client) = (
        authority.issue(Identity::P256).await,
        authority.issue_client("sender", Identity::P256).await,
    );
    let nginx = Nginx::before(&app.receiver.endpoint(200).url, &own, &authority).await;
    let _worker = app.start_worker(&client.flags()).await;
    let (webhook, _) = app.create_webhook(ACCOUNT, &nginx.url, "").await;
    app.update_webhook(webhook, json!({"ca_certificate": authority.pem()}))
        .await;

    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");

    app.attempt_at(&nginx.url).await.assert_failed_with("TLS");
    app.update_webhook(
        webhook,
        json!({"ca_certificate": Identity::self_signed().await.pem()}),
    )
    .await;
    assert_contains(&app.emit_and_settle("a").await.error.unwrap(), "TLS");
}

#[tokio::test]
async fn an_intermediate_authority_needs_its_root_and_the_error_says_so() {
    let app = App::start().await;
    let root = Identity::make(&format!("{} -subj /CN=root", Identity::P256)).await;
    let by_root = format!("-CA {} -CAkey {}", root.certificate, root.key);
    let issuing = Identity::make(&format!("{} -subj /CN=issuing {by_root}", Identity::P256)).await;
    let server = OpensslServer::start(&issuing.issue(Identity::P256).await, "").await;
    let alone = format!("ca_certificate => '{}'", issuing.pem());
    let (webhook, _) = app.create_webhook(ACCOUNT, &server.url, &alone).await;

    let refused = app.emit_and_settle("a").await;
    app.update_webhook(
        webhook,
        json!({"ca_certificate": issuing.pem() + &root.pem()}),
    )
    .await;

    assert_contains(&refused.error.unwrap(), "a trusted root authority");
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
}

#[tokio::test]
async fn a_receivers_self_signed_certificate_is_trusted_however_it_was_pasted() {
    let app = App::start().await;
    let identity = Identity::self_signed().await;
    let server = OpensslServer::start(&identity, "").await;
    let (webhook, _) = app.create_webhook(ACCOUNT, &server.url, "").await;
    let pem = identity.pem();

    for pasted in [
        pem.replace('\n', "\r\n"),
        pem.replace('\n', " "),
        pem.replace('\n', "\\n"),
        format!("subject=x\n{pem}"),
    ] {
        app.update_webhook(webhook, json!({"ca_certificate": pasted}))
            .await;

        assert_eq!(
            app.one::<String>("select ca_certificate from hookpost.webhooks", &[])
                .await,
            pem
        );
    }
    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
}

#[tokio::test]
async fn one_that_sql_saved_damaged_or_expired_fails_at_its_first_use_with_the_reason() {
    let app = App::start().await;
    let identity = Identity::self_signed().await;
    let pem = identity.pem();
    let mut lines = Vec::from_iter(pem.lines());
    lines.remove(3);
    let (mut params, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.not_after = (SystemTime::now() - Duration::from_secs(60)).into();
    let expired = CertifiedIssuer::self_signed(params, key).unwrap();
    let key = KeyPair::generate().unwrap();
    let own = server_params(&["127.0.0.1"]).unwrap();
    let own = own.signed_by(&key, &expired).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let receiver = Receiver::on(listener, acceptor(&own, &key).unwrap());
    let endpoint = receiver.endpoint(200);
    let (webhook, _) = app.create_webhook(ACCOUNT, &endpoint.url, "").await;

    for (given, cause) in [
        (lines.join("\n"), "its CA certificate cannot be read"),
        (expired.pem(), "has expired"),
    ] {
        app.update_webhook(webhook, json!({"ca_certificate": given}))
            .await;

        assert_contains(&app.emit_and_settle("a").await.error.unwrap(), cause);
    }
    assert_eq!(endpoint.request_count(), 0);
}

#[tokio::test]
async fn what_is_no_certificate_is_refused_on_saving() {
    let (app, webhook, _) = by_hand().await;
    let identity = Identity::self_signed().await;
    let (pem, key) = (
        identity.pem(),
        std::fs::read_to_string(&identity.key).unwrap(),
    );

    for (given, cause) in [
        (format!("{pem}{key}"), "contains a private key"),
        (pem[..200].to_owned(), "cut off or damaged"),
        ("ca.pem".to_owned(), "must be PEM text"),
        (
            pem.clone() + &pem.replace("CERTIFICATE", "TRUSTED CERTIFICATE"),
            "has a TRUSTED CERTIFICATE",
        ),
        (pem.clone() + &pem[3..], "first line is cut off"),
    ] {
        let changes = json!({"ca_certificate": given});
        let refusal = app
            .refusal(
                "select hookpost.update_webhook($1, $2)",
                &[&webhook.id, &changes],
            )
            .await;

        assert_contains(refusal.message(), cause);
    }
}
