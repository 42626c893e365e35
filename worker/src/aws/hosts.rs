//! Which hosts are AWS's own. A name under `amazonaws.com` proves nothing, since anybody can have one
//! for a server, a load balancer or an API.

use url::Url;

use super::target::Service;

/// The domain of a region's usual endpoints, and that of those with IPv6 too. None for what is not
/// shaped like a region: with the region `s3`, a queue's host would be somebody's bucket.
fn domains(region: &str) -> Option<(&'static str, &'static str)> {
    let (place, number) = region.rsplit_once('-')?;
    let words = Vec::from_iter(place.split('-'));
    let is_all =
        |text: &str, is: fn(&u8) -> bool| !text.is_empty() && text.as_bytes().iter().all(is);
    if !is_all(number, u8::is_ascii_digit)
        || !words
            .iter()
            .all(|word| is_all(word, u8::is_ascii_lowercase))
    {
        return None;
    }
    match words[..] {
        ["cn", _] => Some(("amazonaws.com.cn", "api.amazonwebservices.com.cn")),
        ["eusc", _, _] => Some(("amazonaws.eu", "api.amazonwebservices.eu")),
        ["us", "gov", _] => Some(("amazonaws.com", "api.aws")),
        [area, _] if area.len() == 2 => Some(("amazonaws.com", "api.aws")),
        _ => None,
    }
}

/// The usual host of a service, as in `sts.eu-west-1.amazonaws.com`.
pub fn usual(service: &str, region: &str) -> Option<String> {
    Some(format!("{service}.{region}.{}", domains(region)?.0))
}

/// Whether the URL is at one of AWS's endpoints for the service in the region.
pub fn is_endpoint(url: &Url, service: Service, region: &str) -> bool {
    let (Some((domain, dual_stack)), Some(host)) = (domains(region), url.domain()) else {
        return false;
    };
    let names = [
        service.code().to_owned(),
        format!("{}-fips", service.code()),
    ];
    let mut endpoints =
        Vec::from_iter(names.iter().map(|name| format!("{name}.{region}.{domain}")));
    if service == Service::S3 {
        endpoints.extend(names.map(|name| format!("{name}.dualstack.{region}.{domain}")));
        endpoints.push(format!("s3-{region}.{domain}"));
        endpoints.extend((region == "us-east-1").then(|| format!("s3.{domain}")));
    } else {
        endpoints.extend(names.map(|name| format!("{name}.{region}.{dual_stack}")));
    }
    let is_at = |endpoint: &String| match host.strip_suffix(endpoint) {
        Some("") => true,
        Some(bucket) => service == Service::S3 && bucket.ends_with('.'),
        None => false,
    };
    url.scheme() == "https" && url.port().is_none() && endpoints.iter().any(is_at)
}

#[cfg(test)]
mod tests {
    use super::Service::{EventBridge, S3, Sqs};
    use super::*;

    fn is_endpoint_at(host: &str, service: Service, region: &str) -> bool {
        is_endpoint(
            &format!("https://{host}/a").parse().unwrap(),
            service,
            region,
        )
    }

    #[test]
    fn the_endpoints_of_each_service_and_partition_are_known() {
        for (service, region, host) in [
            (Sqs, "eu-west-1", "sqs.eu-west-1.amazonaws.com"),
            (Sqs, "eu-west-1", "SQS.eu-west-1.amazonaws.com:443"),
            (Sqs, "us-east-2", "sqs-fips.us-east-2.amazonaws.com"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.api.aws"),
            (Sqs, "us-gov-west-1", "sqs.us-gov-west-1.amazonaws.com"),
            (Sqs, "cn-north-1", "sqs.cn-north-1.amazonaws.com.cn"),
            (Sqs, "eusc-de-east-1", "sqs.eusc-de-east-1.amazonaws.eu"),
            (EventBridge, "ap-south-2", "events.ap-south-2.amazonaws.com"),
            (S3, "eu-west-1", "s3.eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "my.logs.s3.eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "logs.s3-eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "logs.s3.dualstack.eu-west-1.amazonaws.com"),
            (S3, "us-east-1", "logs.s3.amazonaws.com"),
            (S3, "cn-north-1", "logs.s3.cn-north-1.amazonaws.com.cn"),
        ] {
            assert!(is_endpoint_at(host, service, region), "{host}");
        }
    }

    #[test]
    fn no_other_host_is_one_though_it_be_under_amazonaws_com() {
        for (service, region, host) in [
            (Sqs, "eu-west-1", "sqs.eu-west-2.amazonaws.com"),
            (Sqs, "eu-west-1", "events.eu-west-1.amazonaws.com"),
            (Sqs, "eu-west-1", "a.sqs.eu-west-1.amazonaws.com"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.amazonaws.com:8443"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.amazonaws.com.cn"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.amazonaws.com.example.com"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.amazonaws.com@example.com"),
            (Sqs, "cn-north-1", "sqs.cn-north-1.amazonaws.com"),
            (Sqs, "s3", "sqs.s3.amazonaws.com"),
            (Sqs, "s3-eu-west-1", "sqs.s3-eu-west-1.amazonaws.com"),
            (Sqs, "compute-1", "sqs.compute-1.amazonaws.com"),
            (Sqs, "elb.eu-west-1", "sqs.elb.eu-west-1.amazonaws.com"),
            (Sqs, "eu-west-1", "sqs.eu-west-1.elb.amazonaws.com"),
            (Sqs, "eu-west-1", "192.0.2.1"),
            (S3, "eu-west-1", "logs.s3.amazonaws.com"),
            (S3, "eu-west-1", "logs-s3.eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "logs.s3-website.eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "s3.execute-api.eu-west-1.amazonaws.com"),
            (S3, "eu-west-1", "s3.eu-west-1.compute.amazonaws.com"),
        ] {
            assert!(!is_endpoint_at(host, service, region), "{host}");
        }
        let plain = "http://sqs.eu-west-1.amazonaws.com/a".parse().unwrap();
        assert!(!is_endpoint(&plain, Sqs, "eu-west-1"));
    }
}
