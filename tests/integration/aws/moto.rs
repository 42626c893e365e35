//! A stand-in for AWS that checks signatures and policies: moto, as `moto_server.py` sets it up.
//! All tests share one, and each makes users and queues of its own in it.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tokio::sync::OnceCell;
use uuid::Uuid;

use crate::support::{Process, http_client};

pub const REGION: &str = "eu-west-1";
pub const AWS_ACCOUNT: &str = "123456789012";

pub struct Moto {
    pub url: String,
    _process: Process,
}

#[derive(Clone)]
pub struct User {
    pub arn: String,
    pub id: String,
    pub secret: String,
}

impl User {
    /// A webhook's `aws`.
    pub fn at(&self, service: &str) -> Value {
        json!({"service": service, "region": REGION, "access_key_id": self.id, "secret_access_key": self.secret})
    }
}

pub fn unique(start: &str) -> String {
    format!("{start}-{}", Uuid::new_v4().simple())
}

fn policy(statement: Value) -> String {
    json!({"Version": "2012-10-17", "Statement": [statement]}).to_string()
}

/// IAM lets `sqs:SendMessage` cover batches, whereas moto goes by the operation's name.
fn allowing(actions: &[&str]) -> String {
    let actions = actions
        .iter()
        .map(|action| action.replace("SendMessage", "SendMessageBatch"));
    policy(json!({"Effect": "Allow", "Action": Vec::from_iter(actions), "Resource": "*"}))
}

impl Moto {
    pub async fn shared() -> &'static Self {
        static MOTO: OnceCell<Moto> = OnceCell::const_new();
        MOTO.get_or_init(Self::start).await
    }

    async fn start() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let python = root.join(".tools/moto/bin/python");
        assert!(python.exists(), "run scripts/install-tools");
        let mut command = Command::new(python);
        command
            .arg("-I")
            .arg(root.join("tests/integration/aws/moto_server.py"))
            .env_clear()
            .env("HOME", "/nonexistent")
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("INITIAL_NO_AUTH_ACTION_COUNT", "3");
        let process = Process::spawn(command);
        let line = process.wait_for_log("listening at ").await;
        Self {
            url: line.replace("listening at ", ""),
            _process: process,
        }
    }

    /// Makes a call with boto3.
    pub async fn call(&self, service: &str, operation: &str, parameters: Value) -> Value {
        self.client(json!({"service": service, "operation": operation, "parameters": parameters}))
            .await
    }

    pub async fn client(&self, call: Value) -> Value {
        let request = http_client().post(format!("{}/client", self.url));
        let response = request.json(&call).send().await.unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{call}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// The forms that STS has been sent for this role, oldest first.
    pub async fn sts_calls(&self, role_arn: &str) -> Vec<Value> {
        let response = http_client().get(format!("{}/sts-calls", self.url)).send();
        let mut calls: Vec<Value> = response.await.unwrap().json().await.unwrap();
        calls.retain(|form| form["RoleArn"] == role_arn);
        calls
    }

    /// One who may do only this.
    pub async fn user(&self, actions: &[&str]) -> User {
        let name = unique("user");
        let user = self
            .call("iam", "create_user", json!({"UserName": name}))
            .await;
        let rights =
            json!({"UserName": name, "PolicyName": "own", "PolicyDocument": allowing(actions)});
        self.call("iam", "put_user_policy", rights).await;
        let key = self
            .call("iam", "create_access_key", json!({"UserName": name}))
            .await;
        User {
            arn: text(&user["User"]["Arn"]),
            id: text(&key["AccessKey"]["AccessKeyId"]),
            secret: text(&key["AccessKey"]["SecretAccessKey"]),
        }
    }

    /// The ARN of a role that may do only this, and trusts the principal on that condition.
    pub async fn role(&self, actions: &[&str], principal: &str, condition: Value) -> String {
        let name = unique("role");
        let mut trust =
            json!({"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": principal}});
        if !condition.is_null() {
            trust["Condition"] = condition;
        }
        let role = json!({"RoleName": name, "AssumeRolePolicyDocument": policy(trust)});
        let role = self.call("iam", "create_role", role).await;
        let rights =
            json!({"RoleName": name, "PolicyName": "own", "PolicyDocument": allowing(actions)});
        self.call("iam", "put_role_policy", rights).await;
        text(&role["Role"]["Arn"])
    }

    /// The URL of a new queue, whose name has this ending.
    pub async fn queue(&self, ending: &str) -> String {
        let mut queue = json!({"QueueName": unique("queue") + ending});
        if ending == ".fifo" {
            queue["Attributes"] = json!({"FifoQueue": "true"});
        }
        text(&self.call("sqs", "create_queue", queue).await["QueueUrl"])
    }

    /// Takes all messages out of a queue.
    pub async fn messages(&self, queue: &str) -> Vec<Value> {
        let mut all = Vec::new();
        loop {
            let wanted = json!({
                "QueueUrl": queue, "MaxNumberOfMessages": 10,
                "MessageAttributeNames": ["All"], "MessageSystemAttributeNames": ["All"],
            });
            let received = self.call("sqs", "receive_message", wanted).await;
            let Some(messages) = received["Messages"]
                .as_array()
                .filter(|found| !found.is_empty())
            else {
                return all;
            };
            let handles = messages
                .iter()
                .map(|one| json!({"Id": one["MessageId"], "ReceiptHandle": one["ReceiptHandle"]}));
            let done = json!({"QueueUrl": queue, "Entries": Vec::from_iter(handles)});
            self.call("sqs", "delete_message_batch", done).await;
            all.extend_from_slice(messages);
        }
    }

    /// The name of a new bus, and the queue into which a rule puts its events of this source.
    pub async fn bus(&self, source: &str) -> (String, String) {
        let (bus, queue) = (unique("bus"), self.queue("").await);
        self.call("events", "create_event_bus", json!({"Name": bus}))
            .await;
        let pattern = json!({"source": [source]}).to_string();
        let rule = json!({"Name": "all", "EventBusName": bus, "EventPattern": pattern});
        self.call("events", "put_rule", rule).await;
        let arn = format!(
            "arn:aws:sqs:{REGION}:{AWS_ACCOUNT}:{}",
            queue.rsplit('/').next().unwrap()
        );
        let targets =
            json!({"Rule": "all", "EventBusName": bus, "Targets": [{"Id": "queue", "Arn": arn}]});
        self.call("events", "put_targets", targets).await;
        (bus, queue)
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}
