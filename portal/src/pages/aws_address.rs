//! What the address of a queue, a bus or a bucket says, in the forms in which AWS's console gives it.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::model::AwsService;

const DOMAINS: [&str; 4] = [
    ".amazonaws.com",
    ".amazonaws.com.cn",
    ".amazonaws.eu",
    ".api.aws",
];

/// The name of a region's partition in ARNs, and its domain.
pub fn partition(region: &str) -> (&'static str, &'static str) {
    match region {
        _ if region.starts_with("cn-") => ("aws-cn", "amazonaws.com.cn"),
        _ if region.starts_with("us-gov-") => ("aws-us-gov", "amazonaws.com"),
        _ if region.starts_with("eusc-") => ("aws-eusc", "amazonaws.eu"),
        _ => ("aws", "amazonaws.com"),
    }
}

/// Whether it has the form of eu-central-1.
pub fn is_region(text: &str) -> bool {
    let is_word = |word: &&str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase());
    let parts = Vec::from_iter(text.split('-'));
    matches!(&parts[..], [words @ .., number] if words.len() >= 2 && words.iter().all(is_word) && number.parse::<u8>().is_ok())
}

pub struct Arn<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        match Vec::from_iter(text.splitn(6, ':'))[..] {
            ["arn", _, service, region, account, resource] => Some(Self {
                service,
                region,
                account,
                resource,
            }),
            _ => None,
        }
    }
}

/// The labels of one of AWS's hosts, without its domain.
fn labels(url: &Url) -> Option<Vec<&str>> {
    let host = url.host_str()?;
    let name = DOMAINS
        .iter()
        .find_map(|domain| host.strip_suffix(domain))?;
    Some(name.split('.').collect())
}

fn is_s3(label: &str) -> bool {
    label == "s3" || label.starts_with("s3-")
}

/// The region that a URL or an ARN names.
pub fn region_in(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let region = match Arn::parse(address) {
        Some(arn) => arn.region,
        // The region comes last, so a bucket's name is never taken for it.
        None => labels(&url)?
            .into_iter()
            .rfind(|label| !["queue", "vpce"].contains(label))?,
    };
    Some(region.trim_start_matches("s3-"))
        .filter(|region| is_region(region))
        .map(str::to_owned)
}

pub fn event_bridge_endpoint(region: &str) -> String {
    format!("https://events.{region}.{}/", partition(region).1)
}

/// Whether the URL is made from the region: for an ARN, an s3:// address, or EventBridge without an endpoint.
pub fn needs_region(service: AwsService, address: &str) -> bool {
    https_url(service, address, "us-east-1").is_some()
}

/// None for an address that stands as it is.
pub fn https_url(service: AwsService, address: &str, region: &str) -> Option<String> {
    let (domain, arn) = (partition(region).1, Arn::parse(address));
    match service {
        AwsService::Eventbridge => address.is_empty().then(|| event_bridge_endpoint(region)),
        AwsService::Sqs => {
            let Arn {
                region,
                account,
                resource,
                ..
            } = arn.filter(|arn| arn.service == "sqs")?;
            Some(format!(
                "https://sqs.{region}.{}/{account}/{resource}",
                partition(region).1
            ))
        }
        AwsService::S3 => {
            let of_bucket = arn.filter(|arn| arn.service == "s3" && arn.account.is_empty());
            let path = address
                .strip_prefix("s3://")
                .or(of_bucket.map(|arn| arn.resource))?;
            // A policy's resource ends with a wildcard.
            let path = path.strip_suffix("/*").unwrap_or(path);
            let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
            // AWS's certificate covers no host with a further dot.
            let (host, path) = match bucket
                .bytes()
                .all(|c| c.is_ascii_alphanumeric() || c == b'-')
            {
                true => (format!("{bucket}.s3.{region}.{domain}"), prefix),
                false => (format!("s3.{region}.{domain}"), path),
            };
            let mut url = Url::parse(&format!("https://{host}")).ok()?;
            url.path_segments_mut().ok()?.pop().extend(path.split('/'));
            Some(url.into())
        }
    }
}

/// The account and the name.
pub fn queue(url: &str) -> Option<(String, String)> {
    let url = Url::parse(url).ok()?;
    let (account, name) = url.path().trim_matches('/').split_once('/')?;
    Some((account.to_owned(), name.to_owned()))
}

/// The bucket and the prefix, as `bucket/prefix`.
pub fn folder(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let labels = Vec::from_iter(url.host_str()?.split('.'));
    let bucket = labels[..labels.iter().rposition(|label| is_s3(label)).unwrap_or(0)].join(".");
    let folder = bucket + &percent_decode_str(url.path()).decode_utf8_lossy();
    Some(folder.trim_matches('/').to_owned()).filter(|folder| !folder.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use AwsService::{S3, Sqs};

    #[test]
    fn a_region_is_read_only_where_aws_writes_it() {
        for (address, region) in [
            (
                "https://sqs.eu-west-1.amazonaws.com/123456789012/a",
                Some("eu-west-1"),
            ),
            (
                "HTTPS://SQS.US-GOV-WEST-1.AMAZONAWS.COM/1/a",
                Some("us-gov-west-1"),
            ),
            (
                "https://eu-west-1.queue.amazonaws.com/1/a",
                Some("eu-west-1"),
            ),
            (
                "https://sqs.cn-north-1.amazonaws.com.cn/1/a",
                Some("cn-north-1"),
            ),
            (
                "https://us-logs-1.s3.dualstack.eu-north-1.amazonaws.com",
                Some("eu-north-1"),
            ),
            ("https://logs.s3-us-west-2.amazonaws.com", Some("us-west-2")),
            (
                "arn:aws:events:ap-south-1:123456789012:event-bus/a",
                Some("ap-south-1"),
            ),
            ("https://us-logs-1.s3.amazonaws.com", None),
            ("https://s3-external-1.amazonaws.com/logs", None),
            ("https://eu-west-1.example.com", None),
            ("arn:aws:s3:::logs", None),
        ] {
            assert_eq!(region_in(address).as_deref(), region, "{address}");
        }
    }

    #[test]
    fn what_the_console_copies_becomes_a_url_of_the_same_place() {
        for (address, url, place) in [
            (
                "s3://logs",
                "https://logs.s3.eu-west-1.amazonaws.com/",
                "logs",
            ),
            (
                "s3://logs/a b/100%/",
                "https://logs.s3.eu-west-1.amazonaws.com/a%20b/100%25/",
                "logs/a b/100%",
            ),
            (
                "s3://logs.example/a?b",
                "https://s3.eu-west-1.amazonaws.com/logs.example/a%3Fb",
                "logs.example/a?b",
            ),
            (
                "arn:aws:s3:::s3-logs/in/*",
                "https://s3-logs.s3.eu-west-1.amazonaws.com/in",
                "s3-logs/in",
            ),
        ] {
            assert_eq!(https_url(S3, address, "eu-west-1").unwrap(), url);
            assert_eq!(folder(url).unwrap(), place);
        }
        let url = https_url(
            Sqs,
            "arn:aws-cn:sqs:cn-north-1:123456789012:a.fifo",
            "eu-west-1",
        )
        .unwrap();
        assert_eq!(
            url,
            "https://sqs.cn-north-1.amazonaws.com.cn/123456789012/a.fifo"
        );
        assert_eq!(queue(&url), Some(("123456789012".into(), "a.fifo".into())));
        assert_eq!(https_url(Sqs, &url, "cn-north-1"), None);
    }

    #[test]
    fn a_prefix_of_any_characters_comes_back_from_its_url() {
        let characters = Vec::from_iter((' '..='~').chain("ä😀".chars()));
        for (a, b) in characters
            .iter()
            .flat_map(|a| characters.iter().map(move |b| (a, b)))
        {
            let place = format!("logs/x{a}{b}1");
            let url = https_url(S3, &format!("s3://{place}"), "eu-west-1").unwrap();
            assert_eq!(folder(&url), Some(place));
        }
    }
}
