//! SQS: a message for each delivery, with the headers of its signature as attributes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use reqwest::Request;
use reqwest::header::HeaderMap;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::Url;
use uuid::Uuid;

use super::entries::{Entry, Fate, Place, call, pack};

pub const ACTION: &str = "sqs:SendMessage";
/// For one message, and for all of a request.
const MOST_BYTES: usize = 1 << 20;
const STRING: &str = "String";

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Batch<'a> {
    queue_url: &'a str,
    entries: Vec<Message<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Message<'a> {
    id: String,
    message_body: Cow<'a, str>,
    message_attributes: BTreeMap<String, Attribute>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message_group_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message_deduplication_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Attribute {
    data_type: &'static str,
    string_value: String,
}

/// `headers` gives those of the entry at an index, signed over the body that it is given.
pub fn send_messages(
    queue: &Url,
    entries: &[Entry],
    headers: impl Fn(usize, &str) -> HeaderMap,
) -> (Request, Vec<Place>) {
    let is_fifo = queue.path().ends_with(".fifo");
    let messages = entries.iter().enumerate().map(|(index, entry)| {
        let body = without_noncharacters(entry.body);
        let attributes = attributes(&headers(index, &body));
        let sizes = attributes
            .iter()
            .map(|(name, value)| name.len() + STRING.len() + value.string_value.len());
        let size = body.len() + sizes.sum::<usize>();
        let message = Message {
            id: entry.delivery.to_string(),
            message_body: body,
            message_attributes: attributes,
            message_group_id: is_fifo
                .then(|| hex::encode(Sha256::digest(entry.ordering_key.unwrap_or_default()))),
            // SQS drops what has the id of a message of the last five minutes, and a resend must arrive.
            message_deduplication_id: is_fifo
                .then(|| format!("{}-{}", entry.delivery, entry.attempt)),
        };
        Ok((message, size))
    });
    let (entries, places) = pack("SQS", MOST_BYTES, messages);
    let batch = Batch {
        queue_url: queue.as_str(),
        entries,
    };
    let endpoint = queue.join("/").expect("it has a host");
    let request = call(
        endpoint,
        "application/x-amz-json-1.0",
        "AmazonSQS.SendMessageBatch",
        &batch,
    );
    (request, places)
}

/// What the answer says of each of the deliveries that were sent.
pub fn fates(answer: &Value, sent: impl Iterator<Item = Uuid>) -> Vec<Fate> {
    let fate = |delivery: Uuid| {
        let id = delivery.to_string();
        let among = |list: &str| {
            answer[list]
                .as_array()?
                .iter()
                .find(|result| result["Id"] == id)
        };
        match (among("Failed"), among("Successful")) {
            (Some(result), _) => Fate::failed(result, "Code"),
            (None, Some(result)) if result["MessageId"].is_string() => Fate::Taken,
            _ => Fate::Unknown,
        }
    };
    sent.map(fate).collect()
}

/// These two are the only characters that JSON may have and SQS refuses. Escaped, they mean the same.
fn without_noncharacters(json: &str) -> Cow<'_, str> {
    if json.contains('\u{FFFE}') || json.contains('\u{FFFF}') {
        let escaped = json.replace('\u{FFFE}', "\\ufffe");
        return escaped.replace('\u{FFFF}', "\\uffff").into();
    }
    json.into()
}

/// A message can have ten. So Svix's names are left out, which only repeat the standard ones.
fn attributes(headers: &HeaderMap) -> BTreeMap<String, Attribute> {
    let wanted = headers
        .iter()
        .filter(|(name, _)| !name.as_str().starts_with("svix-"));
    let attributes = wanted.map(|(name, value)| {
        let attribute = Attribute {
            data_type: STRING,
            string_value: value
                .to_str()
                .expect("ids and signatures are ASCII")
                .to_owned(),
        };
        (name.to_string(), attribute)
    });
    attributes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attributes_name_type_and_value_count_towards_the_limit() {
        let headers = HeaderMap::from_iter([("name".parse().unwrap(), "value".parse().unwrap())]);
        let queue = "https://sqs.test/1/orders".parse().unwrap();
        let fits = |length| {
            let entry = Entry {
                delivery: Uuid::nil(),
                attempt: 1,
                event_type: "a",
                ordering_key: None,
                body: &"1".repeat(length),
            };
            send_messages(&queue, &[entry], |_, _| headers.clone()).1 == [Place::InRequest]
        };

        assert_eq!([fits(1_048_576 - 15), fits(1_048_576 - 14)], [true, false]);
    }
}
