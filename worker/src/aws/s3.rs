//! S3: an object for each delivery, or one in JSON Lines for each batch.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use md5::{Digest, Md5};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use reqwest::Method;
use reqwest::header::HeaderValue;
use url::Url;
use uuid::Uuid;

use super::call::Call;
use super::payload::{Payload, Piece};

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
) -> Call {
    let url = object_url(bucket, &format!("{day}/{delivery}.json"));
    put_object(url, content_type, Payload::new([Piece::Plain(body)]))
}

/// Bodies are compact JSON, so none has a line break.
pub fn put_lines(
    bucket: &Url,
    day: &str,
    batch: Uuid,
    bodies: impl Iterator<Item = Bytes>,
) -> Call {
    let url = object_url(bucket, &format!("{day}/{batch}.jsonl"));
    let lines = Payload::new(bodies.flat_map(|body| [Piece::Plain(body), Piece::plain("\n")]));
    put_object(url, HeaderValue::from_static("application/x-ndjson"), lines)
}

fn put_object(url: Url, content_type: HeaderValue, payload: Payload) -> Call {
    // A bucket with Object Lock takes nothing without it.
    let md5 = payload.chunks().fold(Md5::new(), Md5::chain_update);
    let md5 = BASE64_STANDARD.encode(md5.finalize());
    let mut call = Call::new(Method::PUT, url, content_type, payload);
    call.headers
        .insert("content-md5", md5.try_into().expect("base64 is ASCII"));
    call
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
