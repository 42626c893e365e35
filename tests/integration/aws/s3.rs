//! Objects in S3, as AWS's own client reads them from moto and from SeaweedFS.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use hookpost::database::{Target, pool};
use hookpost::devkit::receiver::{acceptor, server_params};
use hookpost_worker::send::Network;
use hookpost_worker::{Options, Resolver};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::moto::{Moto, REGION, User, text, unique};
use super::seaweed::Seaweed;
use super::steps::with;
use crate::support::{App, Role, test_ca};

const DOMAIN: &str = "s3.example.com";

/// A new bucket in some store.
struct Bucket {
    name: String,
    endpoint: String,
    /// Who reads it. None for moto's administrator.
    key: Option<[String; 2]>,
    writer: User,
}

impl Bucket {
    async fn in_moto() -> Self {
        let moto = Moto::shared().await;
        Self::create(&moto.url, None, moto.user(&["s3:PutObject"]).await).await
    }

    async fn in_seaweed(seaweed: &Seaweed) -> Self {
        let user = seaweed.user.clone();
        Self::create(
            &seaweed.url,
            Some([user.id.clone(), user.secret.clone()]),
            user,
        )
        .await
    }

    async fn create(endpoint: &str, key: Option<[String; 2]>, writer: User) -> Self {
        let bucket = Self {
            name: unique("bucket"),
            endpoint: endpoint.to_owned(),
            key,
            writer,
        };
        let place = json!({"CreateBucketConfiguration": {"LocationConstraint": REGION}});
        bucket.call("create_bucket", place).await;
        bucket
    }

    fn url(&self, prefix: &str) -> String {
        format!("{}/{}{prefix}", self.endpoint, self.name)
    }

    async fn call(&self, operation: &str, parameters: Value) -> Value {
        let parameters = with(parameters, "Bucket", &*self.name);
        let call = json!({"service": "s3", "operation": operation, "parameters": parameters, "endpoint": self.endpoint, "key": self.key});
        Moto::shared().await.client(call).await
    }

    async fn names(&self) -> Vec<String> {
        let listed = self.call("list_objects_v2", json!({})).await;
        let objects = listed["Contents"].as_array().into_iter().flatten();
        objects.map(|object| text(&object["Key"])).collect()
    }

    async fn object(&self, name: &str) -> Value {
        self.call("get_object", json!({"Key": name})).await
    }
}

async fn assert_each_delivery_is_one_object_under_its_prefix(bucket: &Bucket) {
    let app = App::start().await;
    let arguments = r#"headers => '{"X-Amz-Meta-Team": "red"}'"#;
    let (webhook, _) = app
        .aws_webhook(&bucket.url(""), &bucket.writer.at("s3"), arguments)
        .await;
    let mut names = Vec::new();

    for (written, prefix) in [
        ("", ""),
        ("/hooks/in/", "hooks/in/"),
        (
            "/my%20events/year=1+2/(größe)&~*'%25",
            "my events/year=1+2/(größe)&~*'%/",
        ),
    ] {
        app.update_webhook(webhook, json!({"url": bucket.url(written)}))
            .await;
        let delivery = app.emit_one().await;
        app.assert_arrives_at_once(delivery).await;
        app.row("select hookpost.resend($1)", &[&delivery]).await;
        let resent = app.wait_for_attempt(delivery, 2).await;

        assert_eq!(resent.state(), ("succeeded", 2));
        let name = format!("{prefix}{}/{delivery}.json", app.day_of(delivery).await);
        let object = bucket.object(&name).await;
        assert_eq!(object["Body"], resent.body);
        assert_eq!(object["ContentType"], "application/json; charset=utf-8");
        assert_eq!(object["Metadata"], json!({"team": "red"}));
        names.push(name);
    }
    assert_eq!(bucket.names().await, names);
}

async fn assert_a_batch_is_one_object_with_a_body_on_each_line(bucket: &Bucket) {
    let app = App::start().await;
    let arguments =
        r#"batch_size => 100, template => '{"id": "{{id}}", "text": "a\nb", "data": "{{data}}"}'"#;
    let (webhook, _) = app
        .aws_webhook(&bucket.url("/batches"), &bucket.writer.at("s3"), arguments)
        .await;

    let deliveries = app
        .emit_together(&[("a", "{\n\"line\": \"one\\ntwo\"\n}"); 12])
        .await;
    app.drain().await;

    let batch: Uuid = app
        .one("select distinct batch_id from hookpost.attempts", &[])
        .await;
    let object = bucket
        .object(&format!(
            "batches/{}/{batch}.jsonl",
            app.day_of(deliveries[0]).await
        ))
        .await;
    let line = |id| format!(r#"{{"id":"{id}","data":{{"line":"one\ntwo"}},"text":"a\nb"}}"#) + "\n";
    assert_eq!(
        object["Body"],
        String::from_iter(deliveries.iter().map(line))
    );
    assert_eq!(object["ContentType"], "application/x-ndjson");
    app.test_of(webhook).await.assert_passed();
}

async fn assert_a_wrong_key_is_named(bucket: &Bucket) {
    let app = App::start().await;
    for (field, error) in [
        (
            "secret_access_key",
            "S3: the secret access key or the region is wrong (SignatureDoesNotMatch)",
        ),
        (
            "access_key_id",
            "S3: the access key is unknown or inactive (InvalidAccessKeyId)",
        ),
    ] {
        let (webhook, _) = app
            .aws_webhook(
                &bucket.url(""),
                &with(bucket.writer.at("s3"), field, "wrong"),
                "",
            )
            .await;

        app.assert_fails(webhook, Some(403), error).await;
    }
    assert_eq!(bucket.names().await, [""; 0]);
}

#[tokio::test]
async fn each_delivery_is_one_object_under_its_prefix_however_often_it_is_sent() {
    assert_each_delivery_is_one_object_under_its_prefix(&Bucket::in_moto().await).await;
}

#[tokio::test]
async fn a_batch_is_one_object_with_a_body_on_each_line() {
    assert_a_batch_is_one_object_with_a_body_on_each_line(&Bucket::in_moto().await).await;
}

#[tokio::test]
async fn a_wrong_key_and_a_missing_bucket_are_named() {
    let (app, bucket) = tokio::join!(App::start(), Bucket::in_moto());
    let (webhook, _) = app
        .aws_webhook(&bucket.url("-2/in"), &bucket.writer.at("s3"), "")
        .await;

    app.assert_fails(
        webhook,
        Some(404),
        "S3: the bucket does not exist (NoSuchBucket)",
    )
    .await;
    assert_a_wrong_key_is_named(&bucket).await;
}

#[tokio::test]
#[ignore = "full: needs SeaweedFS from conda-forge"]
async fn seaweedfs_takes_the_same_objects_and_refuses_a_wrong_key() {
    let seaweed = Seaweed::start(DOMAIN).await;

    assert_each_delivery_is_one_object_under_its_prefix(&Bucket::in_seaweed(&seaweed).await).await;
    assert_a_batch_is_one_object_with_a_body_on_each_line(&Bucket::in_seaweed(&seaweed).await)
        .await;
    assert_a_wrong_key_is_named(&Bucket::in_seaweed(&seaweed).await).await;
}

/// Serves TLS for a name on a port of its own, and passes the bytes on to a plain server.
async fn tls_before(url: &str, name: &str) -> (u16, AbortOnDropHandle<()>) {
    let (certificate, key) = test_ca().issue(&server_params(&[name]).unwrap()).unwrap();
    let tls = acceptor(&certificate, &key).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, server) = (
        listener.local_addr().unwrap().port(),
        url.replace("http://", ""),
    );
    let relay = async move {
        while let Ok((client, _)) = listener.accept().await {
            let ssl = openssl::ssl::Ssl::new(tls.context()).unwrap();
            let mut client = Box::pin(tokio_openssl::SslStream::new(ssl, client).unwrap());
            client.as_mut().accept().await.unwrap();
            let mut server = TcpStream::connect(&server).await.unwrap();
            let _ = tokio::io::copy_bidirectional(&mut client, &mut server).await;
        }
    };
    (port, AbortOnDropHandle::new(tokio::spawn(relay)))
}

#[tokio::test]
#[ignore = "full: needs SeaweedFS from conda-forge"]
async fn a_bucket_of_seaweedfs_can_be_named_by_the_host() {
    let (app, seaweed) = tokio::join!(App::without_worker(), Seaweed::start(DOMAIN));
    let bucket = Bucket::in_seaweed(&seaweed).await;
    let host = format!("{}.{DOMAIN}", bucket.name);
    let (port, _relay) = tls_before(&seaweed.url, &host).await;
    let network = Network {
        authorities: vec![test_ca().certificate().clone()],
        resolver: Resolver::standing_in(Arc::new(|_| {
            io::Result::Ok(vec![Ipv4Addr::LOCALHOST.into()])
        })),
        ..Network::default()
    };
    let options = Options {
        network,
        ..Options::default()
    };
    let pool = pool(&Target::exactly(&app.url(Role::Worker)).unwrap(), 4).unwrap();
    let worker = hookpost_worker::run(pool, Arc::default(), options, CancellationToken::new());
    let _worker = AbortOnDropHandle::new(tokio::spawn(worker));
    app.aws_webhook(
        &format!("https://{host}:{port}/my%20hooks"),
        &bucket.writer.at("s3"),
        "",
    )
    .await;

    let delivery = app.emit_one().await;

    app.assert_arrives_at_once(delivery).await;
    assert_eq!(
        bucket.names().await,
        [format!(
            "my hooks/{}/{delivery}.json",
            app.day_of(delivery).await
        )]
    );
}
