//! The policies that a customer copies into AWS. What is not known yet stands in capitals.

use serde_json::json;

use super::aws_address::{self, Arn};
use crate::model::{Account, Aws, AwsService};

/// What an access key's user or a role must be allowed. `known` is the URL and the rest of what was typed for that service.
pub fn permission(service: AwsService, known: Option<(&str, &Aws)>) -> String {
    let (url, aws) = known.unzip();
    let region = aws
        .map(|aws| aws.region.as_str())
        .filter(|region| !region.is_empty())
        .unwrap_or("REGION");
    let (partition, _) = aws_address::partition(region);
    let (actions, resource) = match service {
        AwsService::Sqs => {
            let (account, name) = url
                .and_then(aws_address::queue)
                .unwrap_or(("ACCOUNT".into(), "QUEUE".into()));
            (
                json!("sqs:SendMessage"),
                format!("arn:{partition}:sqs:{region}:{account}:{name}"),
            )
        }
        AwsService::Eventbridge => {
            let bus = aws
                .and_then(|aws| aws.event_bus.as_deref())
                .unwrap_or("default");
            let role = aws.and_then(|aws| Arn::parse(aws.role_arn.as_deref()?));
            let account = role.map_or("*", |role| role.account);
            let resource = match Arn::parse(bus) {
                Some(_) => bus.to_owned(),
                None => format!("arn:{partition}:events:{region}:{account}:event-bus/{bus}"),
            };
            (
                json!(["events:PutEvents", "events:DescribeEventBus"]),
                resource,
            )
        }
        AwsService::S3 => {
            let folder = url.and_then(aws_address::folder).unwrap_or("BUCKET".into());
            (
                json!("s3:PutObject"),
                format!("arn:{partition}:s3:::{}/*", literal(&folder)),
            )
        }
    };
    policy(&format!(
        r#""Action":{actions},"Resource":{}"#,
        json!(resource)
    ))
}

/// Who may assume a role. None if the application has not said who its workers are.
pub fn trust(account: &Account) -> Option<String> {
    let principal = json!({"AWS": account.aws_principal.as_ref()?});
    let condition = json!({"StringEquals": {"sts:ExternalId": account.aws_external_id.as_ref()?}});
    Some(policy(&format!(
        r#""Principal":{principal},"Action":"sts:AssumeRole","Condition":{condition}"#
    )))
}

/// As text, to keep the keys in the order in which AWS's manuals have them.
fn policy(statement: &str) -> String {
    format!(r#"{{"Version":"2012-10-17","Statement":[{{"Effect":"Allow",{statement}}}]}}"#)
}

/// Keeps a prefix's characters from being read as wildcards or variables.
fn literal(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '*' | '?' | '$' => format!("${{{c}}}"),
        _ => c.to_string(),
    });
    escaped.collect()
}
