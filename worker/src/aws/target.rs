//! A webhook's `aws`: the service that it delivers into, and with which rights.

use anyhow::{Result, bail};
use hookpost_secrets::{Stored, Unreadable};
use serde::Deserialize;

use super::key::Key;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    Sqs,
    EventBridge,
    S3,
}

impl Service {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sqs => "SQS",
            Self::EventBridge => "EventBridge",
            Self::S3 => "S3",
        }
    }

    /// What signatures and host names call it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Sqs => "sqs",
            Self::EventBridge => "events",
            Self::S3 => "s3",
        }
    }
}

pub struct Target {
    pub service: Service,
    pub region: String,
    /// Only for EventBridge.
    pub event_bus: String,
    pub access: Access,
}

pub enum Access {
    Key(Key),
    Role(Role),
}

#[derive(Clone, PartialEq)]
pub struct Role {
    pub arn: String,
    /// That of the webhook's account.
    pub external_id: String,
}

/// As the database hands it out.
#[derive(Deserialize)]
pub struct Saved {
    service: Service,
    region: String,
    #[serde(default)]
    event_bus: String,
    access_key_id: Option<String>,
    secret_access_key: Option<Stored>,
    role_arn: Option<String>,
    external_id: Option<String>,
}

impl Saved {
    pub fn decrypted(
        self,
        decrypt: impl FnOnce(Stored) -> Result<String, Unreadable>,
    ) -> Result<Target> {
        let key = self.access_key_id.zip(self.secret_access_key);
        let access = match (key, self.role_arn.zip(self.external_id)) {
            (Some((id, secret)), None) => Access::Key(Key::new(id, decrypt(secret)?, None)),
            (None, Some((arn, external_id))) => Access::Role(Role { arn, external_id }),
            _ => bail!("it needs either an AWS access key or a role"),
        };
        Ok(Target {
            service: self.service,
            region: self.region,
            event_bus: self.event_bus,
            access,
        })
    }
}
