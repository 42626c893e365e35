//! Sending to AWS.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Where in AWS a webhook sends, and with which access key or role. A read-only key gets only `service` and `region`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Aws {
    pub service: AwsService,
    #[schema(example = "eu-central-1")]
    pub region: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access_key_id: Option<String>,
    /// It cannot be read back. It may be left out while the access key's id and the webhook's URL stay the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(write_only)]
    pub secret_access_key: Option<String>,
    /// In place of an access key. The role's trust policy must ask for the account's `awsExternalId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role_arn: Option<String>,
    /// For `eventbridge`, a bus's name or ARN. Without one it is `default`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event_bus: Option<String>,
}

/// The webhook's `url` is the queue's for `sqs`, the region's endpoint for `eventbridge`, and the bucket's with a prefix for `s3`.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum AwsService {
    Sqs,
    Eventbridge,
    S3,
}

impl AwsService {
    pub fn title(self) -> &'static str {
        match self {
            Self::Sqs => "Amazon SQS",
            Self::Eventbridge => "Amazon EventBridge",
            Self::S3 => "Amazon S3",
        }
    }
}

/// What the trust policy of a role in AWS needs. A read-only key gets nulls.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// The `sts:ExternalId` with which the account's roles are assumed. It cannot be chosen.
    #[schema(required)]
    pub aws_external_id: Option<String>,
    /// The ARN that assumes them. Null if the application has named none.
    #[schema(required)]
    pub aws_principal: Option<String>,
}
