//! Roles, which a worker assumes with its own credentials and the account's external id.

use std::fs;

use serde_json::{Value, json};
use tokio::net::TcpListener;
use uuid::Uuid;

use super::moto::{Moto, REGION, User};
use super::steps::SECRET;
use crate::support::{
    Answer, App, Endpoint, Process, Receiver, Request, Scratch, Squid, assert_contains, test_ca,
    until,
};

const SEND: &[&str] = &["sqs:SendMessage"];
const SOME_ROLE: &str = "arn:aws:iam::123456789012:role/webhooks";
const DENIED: &str = "AWS role: it does not exist, or does not trust the sender with this account's external id (AccessDenied)";
const OPEN: &str = "AWS role: it is refused, since it can be assumed without this account's external id. Demand the id in its trust policy";

fn role_at(service: &str, arn: &str) -> Value {
    json!({"service": service, "region": REGION, "role_arn": arn})
}

fn demanding(external_id: &str) -> Value {
    json!({"StringEquals": {"sts:ExternalId": external_id}})
}

impl App {
    /// `endpoint` is always named, so that no worker of a test calls AWS.
    async fn start_aws_worker(&self, endpoint: &str, variables: &[(&str, &str)]) -> Process {
        let mut command = self.worker_command(&[]);
        command
            .env("AWS_ENDPOINT_URL", endpoint)
            .envs(variables.iter().copied());
        let worker = Process::spawn(command);
        worker.wait_for_log("worker started").await;
        worker
    }

    async fn start_worker_as(&self, endpoint: &str, id: &str, secret: &str) -> Process {
        self.start_aws_worker(
            endpoint,
            &[("AWS_ACCESS_KEY_ID", id), ("AWS_SECRET_ACCESS_KEY", secret)],
        )
        .await
    }

    async fn external_id(&self, account: &str) -> String {
        self.row("select hookpost.set_account($1)", &[&account])
            .await;
        self.one(
            "select aws_external_id::text from hookpost.accounts where id = $1",
            &[&account],
        )
        .await
    }
}

/// An operator, and a customer with a queue and a role that is as it should be.
struct Scene {
    app: App,
    moto: &'static Moto,
    operator: User,
    queue: String,
    role: String,
}

impl Scene {
    async fn new() -> Self {
        let (app, moto) = tokio::join!(App::without_worker(), Moto::shared());
        let (operator, queue) = (moto.user(&["sts:AssumeRole"]).await, moto.queue("").await);
        let role = moto
            .role(
                SEND,
                &operator.arn,
                demanding(&app.external_id("acme").await),
            )
            .await;
        Self {
            app,
            moto,
            operator,
            queue,
            role,
        }
    }

    async fn start_worker(&self) -> Process {
        self.app
            .start_worker_as(&self.moto.url, &self.operator.id, &self.operator.secret)
            .await
    }

    async fn webhook(&self, role: &str) -> Uuid {
        self.app
            .aws_webhook(&self.queue, &role_at("sqs", role), "")
            .await
            .0
    }
}

#[tokio::test]
async fn requests_that_wait_for_a_role_share_one_session() {
    let scene = Scene::new().await;
    let Scene { app, moto, .. } = &scene;
    scene.webhook(&scene.role).await;
    app.emit_many("acme", "a", 8).await;

    let _worker = scene.start_worker().await;
    app.drain().await;
    app.assert_arrives_at_once(app.emit_one().await).await;

    assert_eq!(moto.messages(&scene.queue).await.len(), 9);
    let [own, none, other] = &moto.sts_calls(&scene.role).await[..] else {
        panic!("not three calls")
    };
    assert_eq!(own["ExternalId"], app.external_id("acme").await);
    assert!(
        none["ExternalId"].is_null()
            && other["ExternalId"].is_string()
            && other["ExternalId"] != own["ExternalId"]
    );
}

#[tokio::test]
async fn a_role_is_used_only_if_it_demands_this_accounts_id() {
    let scene = Scene::new().await;
    let Scene {
        app,
        moto,
        operator,
        ..
    } = &scene;
    let _worker = scene.start_worker().await;
    let (own, others) = (
        app.external_id("acme").await,
        app.external_id("other").await,
    );

    for (condition, error) in [
        (Value::Null, OPEN),
        (json!({"StringLike": {"sts:ExternalId": "*"}}), OPEN),
        (
            json!({"StringEqualsIfExists": {"sts:ExternalId": own}}),
            OPEN,
        ),
        (demanding(&others), DENIED),
    ] {
        let webhook = scene
            .webhook(&moto.role(SEND, &operator.arn, condition).await)
            .await;

        let attempt = app.assert_fails(webhook, None, error).await;

        // STS's own text names the operator's user.
        assert_eq!(attempt.response, None);
    }
    assert_eq!(moto.messages(&scene.queue).await.len(), 0);
}

#[tokio::test]
async fn a_refused_role_is_not_tried_again_for_each_delivery() {
    let scene = Scene::new().await;
    let Scene { app, moto, .. } = &scene;
    let role = moto
        .role(SEND, &scene.operator.arn, demanding("another"))
        .await;
    let webhook = scene.webhook(&role).await;
    app.update_webhook(webhook, json!({"max_in_flight": 1, "retry_schedule": []}))
        .await;
    app.emit_many("acme", "a", 15).await;

    let _worker = scene.start_worker().await;
    app.drain().await;

    assert_eq!(
        app.count("hookpost.attempts where error like 'AWS role:%'")
            .await,
        15
    );
    assert!(moto.sts_calls(&role).await.len() < 15);
}

#[tokio::test]
async fn a_test_assumes_the_role_as_it_is_now() {
    let scene = Scene::new().await;
    let (webhook, _worker) = (scene.webhook(&scene.role).await, scene.start_worker().await);
    scene.app.test_of(webhook).await.assert_passed();

    let trust = json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": scene.operator.arn}}]});
    let change =
        json!({"RoleName": scene.role.rsplit('/').next(), "PolicyDocument": trust.to_string()});
    scene
        .moto
        .call("iam", "update_assume_role_policy", change)
        .await;

    scene.app.assert_fails(webhook, None, OPEN).await;
}

#[tokio::test]
async fn a_roles_session_goes_to_no_other_host() {
    let scene = Scene::new().await;
    let _worker = scene.start_worker().await;
    let elsewhere = scene.app.receiver.endpoint_at("/", 200);
    let queue = format!("{}123456789012/orders", elsewhere.url);
    let (webhook, _) = scene
        .app
        .aws_webhook(&queue, &role_at("sqs", &scene.role), "")
        .await;

    let error = "AWS role: with a role, the URL must be at AWS's own endpoint, such as sqs.eu-west-1.amazonaws.com";
    scene.app.assert_fails(webhook, None, error).await;

    assert_eq!(
        (
            elsewhere.request_count(),
            scene.moto.sts_calls(&scene.role).await.len()
        ),
        (0, 0)
    );
}

#[tokio::test]
async fn a_web_identity_is_read_anew_for_each_session() {
    let (app, moto) = tokio::join!(App::without_worker(), Moto::shared());
    let own_role = moto.role(&["sts:AssumeRole"], "*", Value::Null).await;
    let role = moto
        .role(SEND, "*", demanding(&app.external_id("acme").await))
        .await;
    let (webhook, _) = app
        .aws_webhook(&moto.queue("").await, &role_at("sqs", &role), "")
        .await;
    let directory = Scratch::default();
    let file = directory.join("token");
    let variables = [
        ("AWS_WEB_IDENTITY_TOKEN_FILE", file.to_str().unwrap()),
        ("AWS_ROLE_ARN", &own_role),
    ];
    let _worker = app.start_aws_worker(&moto.url, &variables).await;

    assert_contains(
        &app.test_of(webhook).await.error.unwrap(),
        "it cannot read AWS_WEB_IDENTITY_TOKEN_FILE",
    );
    for token in ["first.token\n", "second.token"] {
        fs::write(&file, token).unwrap();
        app.test_of(webhook).await.assert_passed();
    }

    let tokens = Vec::from_iter(
        moto.sts_calls(&own_role)
            .await
            .iter()
            .map(|form| form["WebIdentityToken"].clone()),
    );
    assert_eq!(tokens, ["first.token", "second.token"]);
}

#[tokio::test]
async fn a_worker_without_credentials_fails_the_attempt_and_says_why() {
    let scene = Scene::new().await;
    let error = "AWS role: the sender has no AWS credentials of its own to assume one with. Use an access key";

    let worker = scene
        .app
        .start_aws_worker(
            &scene.moto.url,
            &[("AWS_ACCESS_KEY_ID", &scene.operator.id)],
        )
        .await;

    assert_contains(
        &worker.log(),
        "AWS_ACCESS_KEY_ID is set, but not AWS_SECRET_ACCESS_KEY",
    );
    scene
        .app
        .assert_fails(scene.webhook(&scene.role).await, None, error)
        .await;
}

#[tokio::test]
async fn a_workers_wrong_credentials_are_its_own_fault_and_use_up_no_attempt() {
    let scene = Scene::new().await;
    let app = &scene.app;
    let (webhook, delivery) = (scene.webhook(&scene.role).await, app.emit_one().await);
    let fault = "the worker could not send: AWS refuses the worker's credentials: HTTP 403, SignatureDoesNotMatch";

    let wrong = app
        .start_worker_as(&scene.moto.url, &scene.operator.id, SECRET)
        .await;

    assert_contains(&wrong.wait_for_log("no attempt is used up").await, fault);
    assert_eq!(app.test_of(webhook).await.error.unwrap(), fault);
    wrong.stop().await;
    assert!(!wrong.log().contains(SECRET));
    let _worker = scene.start_worker().await;
    app.assert_arrives_at_once(delivery).await;
}

#[tokio::test]
async fn sts_is_behind_the_guard() {
    let app = App::without_worker().await;
    let listener = TcpListener::bind("127.0.0.2:0").await.unwrap();
    let receiver = Receiver::on(listener, test_ca().localhost().unwrap());
    let sts = receiver.endpoint_at("/", 200);
    app.set("allowed_networks = '{127.0.0.2/32}'").await;
    let (webhook, _) = app
        .aws_webhook(&sts.url, &role_at("eventbridge", SOME_ROLE), "")
        .await;
    app.set("allowed_networks = '{}'").await;
    let _worker = app.start_worker_as(&sts.url, "AKIAOPERATOR", SECRET).await;

    let tested = app.test_of(webhook).await;

    assert_contains(
        &tested.error.unwrap(),
        "it cannot reach AWS's STS: address refused",
    );
    assert_eq!(sts.request_count(), 0);
}

#[tokio::test]
async fn sts_and_the_service_are_called_through_the_proxy() {
    let (scene, squid) = tokio::join!(Scene::new(), Squid::start());
    let (operator, proxy) = (&scene.operator, squid.url());
    let variables = [
        ("AWS_ACCESS_KEY_ID", &*operator.id),
        ("AWS_SECRET_ACCESS_KEY", &operator.secret),
        ("HOOKPOST_PROXY", &proxy),
    ];
    let _worker = scene
        .app
        .start_aws_worker(&scene.moto.url, &variables)
        .await;

    scene
        .app
        .test_of(scene.webhook(&scene.role).await)
        .await
        .assert_passed();

    let call = format!("POST {}/", scene.moto.url);
    let calls = || squid.granted().iter().filter(|line| **line == call).count();
    until("the proxy's log", async || calls() == 2).await;
}

const TOKEN: &str = "IQoJb3JpZ2luX2VjEHcaCWV1LXdlc3QtMSJH/MEUCIQD+x7Lw9Zt2Kq8Rr5Vb1Nm4Ys6Pd0Fg3Hj";

fn sts_error(status: u16, code: &str) -> Answer {
    let message = "User: arn:aws:iam::999999999999:user/operator";
    Answer::status(status).body(format!("<ErrorResponse><Error><Code>{code}</Code><Message>{message}</Message></Error></ErrorResponse>"))
}

/// A webhook with a role at a listener that is STS too. That gives the right id a numbered session, and others `to_others`.
async fn scripted(
    to_others: Answer,
    mut service: impl FnMut(&Request) -> Answer + Send + 'static,
) -> (App, Uuid, Endpoint) {
    let mut app = App::without_worker().await;
    let (endpoint, id) = (
        app.receiver.endpoint_at("/", 500),
        app.external_id("acme").await,
    );
    let mut sessions = 0;
    endpoint.answer_with(move |request| match request.text() {
        form if form.contains(&id) => {
            sessions += 1;
            Answer::status(200).body(format!(
                "<Credentials><AccessKeyId>ASIAQ7ZX3MW9PL2RV5TN</AccessKeyId><SecretAccessKey>{SECRET}</SecretAccessKey>
                 <SessionToken>{TOKEN}{sessions}</SessionToken></Credentials>"
            ))
        }
        form if form.starts_with("Action=") => to_others.clone(),
        _ => service(request),
    });
    app.worker = Some(
        app.start_worker_as(&endpoint.url, "AKIAOPERATOR", "operator")
            .await,
    );
    let arguments = r#"headers => '{"X-Key": "h3ader-s3cret"}'"#;
    let (webhook, _) = app
        .aws_webhook(&endpoint.url, &role_at("eventbridge", SOME_ROLE), arguments)
        .await;
    (app, webhook, endpoint)
}

#[tokio::test]
async fn only_a_denial_proves_that_a_role_demands_the_id() {
    for (status, code) in [
        (400, "Throttling"),
        (500, "AccessDenied"),
        (403, "Forbidden"),
    ] {
        let (app, webhook, endpoint) = scripted(sts_error(status, code), |_| 200.into()).await;

        let error = format!(
            "AWS role: it is not sure that it demands the external id, since STS answered HTTP {status}, {code}"
        );
        app.assert_fails(webhook, None, &error).await;

        assert!(
            endpoint
                .requests()
                .iter()
                .all(|request| request.text().starts_with("Action="))
        );
    }
}

#[tokio::test]
async fn a_session_that_has_stopped_working_is_replaced_within_the_attempt() {
    let service = |request: &Request| match request.header("x-amz-security-token").ends_with('1') {
        true => Answer::status(400).body(r#"{"__type":"ExpiredTokenException"}"#),
        false => Answer::status(200).body(r#"{"Entries":[{"EventId":"e"}]}"#),
    };
    let (app, ..) = scripted(sts_error(403, "AccessDenied"), service).await;

    app.assert_arrives_at_once(app.emit_one().await).await;
}

#[tokio::test]
async fn an_error_that_repeats_the_request_shows_no_credential() {
    // S3 gives the request that it expected as text, and again in hexadecimal.
    let repeating = |request: &Request| {
        let [token, header, authorization] =
            ["x-amz-security-token", "x-key", "authorization"].map(|name| request.header(name));
        let in_hex =
            |text: &str| Vec::from_iter(text.bytes().map(|byte| format!("{byte:02x}"))).join(" ");
        let parts = [
            token,
            header,
            &in_hex(token),
            &in_hex(header),
            SECRET,
            authorization,
        ];
        Answer::status(403).body(format!(
            "<Error><Code>SignatureDoesNotMatch</Code>{}</Error>",
            parts.join("<br/>")
        ))
    };
    let (app, webhook, _) = scripted(sts_error(403, "AccessDenied"), repeating).await;

    let tested = app.test_of(webhook).await;
    let (_, attempt) = app.first_attempt(app.emit_one().await).await;

    for response in [tested.response, attempt.response].map(Option::unwrap) {
        let start = format!(
            "<Error><Code>SignatureDoesNotMatch</Code>{}AWS4-HMAC-SHA256 Credential=[hidden]/",
            "[hidden]<br/>".repeat(5)
        );
        assert!(
            response.starts_with(&start) && response.ends_with("Signature=[hidden]</Error>"),
            "{response}"
        );
    }
}
