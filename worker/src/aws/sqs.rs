//! SQS: a message for each delivery, with the headers of its signature as attributes.

use bytes::Bytes;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;
use uuid::Uuid;

use super::call::Call;
use super::entries::{Entry, Fate, Place, call, pack, with_entries};

pub const ACTION: &str = "sqs:SendMessage";
const CONTENT_TYPE: &str = "application/x-amz-json-1.0";
/// For one message, and for all of a request.
const MOST_BYTES: usize = 1 << 20;
const STRING: &str = "String";

/// `headers` gives those of the entry at an index, signed over the body that it is given.
pub fn send_messages(
    queue: &Url,
    entries: &[Entry],
    headers: impl Fn(usize, &[u8]) -> HeaderMap,
) -> (Call, Vec<Place>) {
    let messages = entries.iter().enumerate().map(|(index, entry)| {
        let body = without_noncharacters(entry);
        let (mut message, mut size) = (json!({"Id": entry.delivery}), body.len());
        for (name, value) in attributes(&headers(index, &body)) {
            message["MessageAttributes"][name] = json!({"DataType": STRING, "StringValue": value});
            size += name.len() + STRING.len() + value.len();
        }
        if queue.path().ends_with(".fifo") {
            let key = entry.ordering_key.unwrap_or_default();
            message["MessageGroupId"] = hex::encode(Sha256::digest(key)).into();
            // SQS drops what has the id of a message of the last five minutes, and a resend must arrive.
            message["MessageDeduplicationId"] =
                format!("{}-{}", entry.delivery, entry.attempt).into();
        }
        Ok(((message, body), size))
    });
    let (messages, places) = pack("SQS", MOST_BYTES, messages);
    let input = with_entries(json!({"QueueUrl": queue.as_str()}), "MessageBody", messages);
    let endpoint = queue.join("/").expect("it has a host");
    (
        call(endpoint, CONTENT_TYPE, "AmazonSQS.SendMessageBatch", input),
        places,
    )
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
fn without_noncharacters(entry: &Entry) -> Bytes {
    let json = entry.text();
    if json.contains('\u{FFFE}') || json.contains('\u{FFFF}') {
        let escaped = json.replace('\u{FFFE}', "\\ufffe");
        return escaped.replace('\u{FFFF}', "\\uffff").into();
    }
    entry.body.clone()
}

/// A message can have ten. So Svix's names are left out, which only repeat the standard ones.
fn attributes(headers: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    let texts = headers.iter().map(|(name, value)| {
        (
            name.as_str(),
            value.to_str().expect("ids and signatures are ASCII"),
        )
    });
    texts.filter(|(name, _)| !name.starts_with("svix-"))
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
                body: &"1".repeat(length).into(),
            };
            send_messages(&queue, &[entry], |_, _| headers.clone()).1 == [Place::InRequest]
        };

        assert_eq!([fits(1_048_576 - 15), fits(1_048_576 - 14)], [true, false]);
    }
}
