//! S3: an object for each delivery, or one in JSON Lines for each batch.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use md5::{Digest, Md5};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request};
use url::Url;
use uuid::Uuid;

pub const ACTION: &str = "s3:PutObject";

/// S3 checks the signature against the path with just these encoded, however it was written.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');

/// `bucket` ends with the prefix, and `day` is written as `2026/01/31`.
pub fn put_one(
    bucket: &Url,
    day: &str,
    delivery: Uuid,
    content_type: HeaderValue,
    body: Bytes,
) -> Request {
    put_object(
        bucket,
        &format!("{day}/{delivery}.json"),
        content_type,
        body,
    )
}

/// Bodies are compact JSON, so none has a line break.
pub fn put_lines<'a>(
    bucket: &Url,
    day: &str,
    batch: Uuid,
    bodies: impl Iterator<Item = &'a [u8]>,
) -> Request {
    let lines = Vec::from_iter(bodies.flat_map(|body| [body, b"\n"])).concat();
    let content_type = HeaderValue::from_static("application/x-ndjson");
    put_object(
        bucket,
        &format!("{day}/{batch}.jsonl"),
        content_type,
        lines.into(),
    )
}

fn put_object(bucket: &Url, name: &str, content_type: HeaderValue, body: Bytes) -> Request {
    let mut request = Request::new(Method::PUT, object_url(bucket, name));
    let headers = request.headers_mut();
    headers.insert(CONTENT_TYPE, content_type);
    // A bucket with Object Lock takes nothing without it.
    let digest = BASE64_STANDARD.encode(Md5::digest(&body));
    headers.insert("content-md5", digest.try_into().expect("base64 is ASCII"));
    *request.body_mut() = Some(body.into());
    request
}

fn object_url(bucket: &Url, name: &str) -> Url {
    let prefix = Vec::from_iter(percent_decode_str(bucket.path().trim_end_matches('/')));
    let mut url = bucket.clone();
    url.set_path(&format!("{}/{name}", percent_encode(&prefix, ENCODED)));
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_follows_the_prefix_in_the_one_spelling_that_s3_signs() {
        for (bucket, object) in [
            ("https://logs.s3.test", "https://logs.s3.test/a.json"),
            ("https://logs.s3.test/in/", "https://logs.s3.test/in/a.json"),
            ("https://s3.test/logs", "https://s3.test/logs/a.json"),
            (
                "https://s3.test/logs/a b+c/%c3%a4=(1)%7E%2F100%",
                "https://s3.test/logs/a%20b%2Bc/%C3%A4%3D%281%29~/100%25/a.json",
            ),
        ] {
            assert_eq!(
                object_url(&bucket.parse().unwrap(), "a.json").as_str(),
                object
            );
        }
    }
}
