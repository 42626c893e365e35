//! What SQS and EventBridge have in common: a request in JSON whose entries fare one by one.

use bytes::Bytes;
use reqwest::Method;
use reqwest::header::HeaderValue;
use serde_json::Value;
use url::Url;
use uuid::Uuid;

use super::call::Call;
use super::payload::{Payload, Piece};

const MOST_ENTRIES: usize = 10;

/// One delivery.
pub struct Entry<'a> {
    pub delivery: Uuid,
    pub attempt: i32,
    pub event_type: &'a str,
    pub ordering_key: Option<&'a str>,
    pub body: &'a Bytes,
}

impl Entry<'_> {
    pub(super) fn text(&self) -> &str {
        str::from_utf8(self.body).expect("it was read as text")
    }
}

#[derive(Debug, PartialEq)]
pub enum Place {
    InRequest,
    /// The request was full.
    LeftOver,
    /// The service would never take it, for this reason.
    Refused(String),
}

/// What an answer of 200 says of one entry.
pub enum Fate {
    Taken,
    Failed {
        code: String,
        /// All that it says of the entry.
        text: String,
    },
    /// Nothing, or nothing that can be read.
    Unknown,
}

impl Fate {
    pub(super) fn failed(result: &Value, code: &str) -> Self {
        Self::Failed {
            code: result[code].as_str().unwrap_or_default().to_owned(),
            text: result.to_string(),
        }
    }
}

/// Fills one request. Each candidate has its size as the service counts it, or a reason to refuse it.
pub(super) fn pack<T>(
    service: &str,
    most_bytes: usize,
    candidates: impl Iterator<Item = Result<(T, usize), String>>,
) -> (Vec<T>, Vec<Place>) {
    let (mut packed, mut free) = (Vec::new(), most_bytes);
    let places = Vec::from_iter(candidates.map(|candidate| match candidate {
        Err(reason) => Place::Refused(format!("{service}: {reason}")),
        Ok((_, size)) if size > most_bytes => Place::Refused(format!(
            "{service}: the body is too large. As {service} counts it has {size} bytes, and the limit is {most_bytes}"
        )),
        Ok((_, size)) if size > free || packed.len() == MOST_ENTRIES => Place::LeftOver,
        Ok((entry, size)) => {
            free -= size;
            packed.push(entry);
            Place::InRequest
        }
    }));
    (packed, places)
}

/// The object `request` with the list `Entries`. Each of these is an object, with its body as the string `body_name`.
pub(super) fn with_entries(
    request: Value,
    body_name: &str,
    entries: Vec<(Value, Bytes)>,
) -> Payload {
    let before_value = |object: Value, name: &str| {
        let members = object.as_object().expect("it is an object").iter();
        let members =
            String::from_iter(members.map(|(name, value)| format!("\"{name}\":{value},")));
        format!("{{{members}\"{name}\":")
    };
    let mut pieces = vec![Piece::plain(before_value(request, "Entries") + "[")];
    for (index, (fields, body)) in entries.into_iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let start = format!("{comma}{}\"", before_value(fields, body_name));
        pieces.extend([
            Piece::plain(start),
            Piece::Escaped(body),
            Piece::plain("\"}"),
        ]);
    }
    pieces.push(Piece::plain("]}"));
    Payload::new(pieces)
}

/// A call of one operation, such as `AWSEvents.PutEvents`.
pub(super) fn call(
    url: Url,
    content_type: &'static str,
    operation: &'static str,
    input: Payload,
) -> Call {
    let mut call = Call::new(
        Method::POST,
        url,
        HeaderValue::from_static(content_type),
        input,
    );
    call.headers
        .insert("x-amz-target", HeaderValue::from_static(operation));
    call
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_within_the_limits_and_leaves_over_only_what_does_not_fit() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let largest = rng.usize(1..130);
            let sizes = Vec::from_iter((0..rng.usize(1..14)).map(|_| rng.usize(..=largest)));

            let (packed, places) = pack("SQS", 100, sizes.iter().map(|&size| Ok((size, size))));

            let total: usize = packed.iter().sum();
            assert!(total <= 100 && packed.len() <= 10, "{sizes:?}");
            let mut packed_in_order = packed.iter();
            for (size, place) in sizes.iter().zip(places) {
                match place {
                    Place::InRequest => assert_eq!(packed_in_order.next(), Some(size)),
                    Place::LeftOver => {
                        assert!(*size <= 100 && (total + size > 100 || packed.len() == 10))
                    }
                    Place::Refused(_) => assert!(*size > 100),
                }
            }
        }
    }
}
