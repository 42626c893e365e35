//! Programs that verify a webhook's requests, for its own scheme and brand.

use askama::Template;
use askama::filters::Safe;
use uuid::Uuid;

use super::text::Text;
use crate::error::{Error, Result};
use crate::model::{AwsService, Signing, Webhook};

/// What the programs differ by. It holds no text of a customer's.
pub struct Scheme {
    signing: Signing,
    webhook: Uuid,
    /// Whether a body is a batch of items.
    pub is_batched: bool,
    /// Whether it comes as a message of SQS. Its attributes are the headers in lower case, without Svix's.
    pub is_queued: bool,
    /// The header with the signatures.
    signature: String,
    /// What the names of the Standard Webhooks headers start with.
    family: &'static str,
    /// The environment variable with the secret or the public key.
    pub variable: &'static str,
}

pub struct Program {
    pub language: &'static str,
    pub id: &'static str,
    pub command: &'static str,
    pub code: String,
}

#[derive(Template)]
#[template(path = "receivers/node.txt")]
struct Node<'a> {
    s: &'a Scheme,
}

#[derive(Template)]
#[template(path = "receivers/python.txt")]
struct Python<'a> {
    s: &'a Scheme,
}

#[derive(Template)]
#[template(path = "receivers/go.txt")]
struct Go<'a> {
    s: &'a Scheme,
}

impl Scheme {
    pub fn of(webhook: &Webhook, brand: &str) -> Self {
        let signing = webhook.signing;
        let is_queued = webhook.service() == Some(AwsService::Sqs);
        let family = if signing == Signing::Svix && !is_queued {
            "Svix"
        } else {
            "Webhook"
        };
        Self {
            signing,
            webhook: webhook.id,
            is_batched: webhook.batch_size > 1,
            is_queued,
            signature: match signing {
                Signing::Hmac => format!("X-{brand}-Signature"),
                _ => format!("{family}-Signature"),
            },
            family,
            variable: match signing {
                Signing::Ed25519 => "WEBHOOK_PUBLIC_KEY",
                _ => "WEBHOOK_SECRET",
            },
        }
    }

    pub fn is_hmac(&self) -> bool {
        self.signing == Signing::Hmac
    }

    pub fn is_ed25519(&self) -> bool {
        self.signing == Signing::Ed25519
    }

    /// Checking the time, and the signature.
    pub fn steps(&self, t: &Text) -> [Safe<String>; 2] {
        let texts = t.receiving;
        let (read_header, read_time, spelled): (_, _, fn(&str) -> String) = match self.is_queued {
            true => (
                t.destinations.step_attribute,
                t.destinations.step_message_time,
                str::to_ascii_lowercase,
            ),
            false => (texts.step_hmac_header, texts.step_time, str::to_owned),
        };
        let header = &spelled(&self.signature);
        let time = spelled(&format!("{}-Timestamp", self.family));
        let signed = spelled(&format!("<{}-Id>.<{time}>.<body>", self.family));
        let check_time = t.fill_code(read_time, &[&time]);
        match self.signing {
            Signing::Hmac => [
                t.fill_code(read_header, &[header, "t=…,v1=…", "t"]),
                t.fill_code(texts.step_hmac, &["<t>.<body>", "whsec_", "v1"]),
            ],
            Signing::Standard | Signing::Svix => [
                check_time,
                t.fill_code(texts.step_standard, &[&signed, "whsec_", "v1,", header]),
            ],
            Signing::Ed25519 => {
                let signed = format!("{}.{signed}", self.webhook);
                [
                    check_time,
                    t.fill_code(texts.step_ed25519, &[&signed, "v2a,", header, "whpk_"]),
                ]
            }
        }
    }

    pub fn programs(&self) -> Result<[Program; 3]> {
        let program = |language, id, command, code: askama::Result<String>| {
            let code = code.map_err(Error::internal)? + "\n";
            Ok::<_, Error>(Program {
                language,
                id,
                command,
                code,
            })
        };
        Ok([
            program(
                "Node.js",
                "node",
                "node receiver.mjs",
                Node { s: self }.render(),
            )?,
            program(
                "Python",
                "python",
                "python3 receiver.py",
                Python { s: self }.render(),
            )?,
            program("Go", "go", "go run receiver.go", Go { s: self }.render())?,
        ])
    }
}
