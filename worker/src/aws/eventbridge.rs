//! EventBridge: an event for each delivery, with the brand as its source and the body as its detail.

use serde_json::{Value, json};
use url::Url;

use super::call::Call;
use super::entries::{Entry, Fate, Place, call, pack, with_entries};
use super::payload::{Payload, Piece};

pub const ACTION: &str = "events:PutEvents";
pub const DESCRIBE_ACTION: &str = "events:DescribeEventBus";
const CONTENT_TYPE: &str = "application/x-amz-json-1.1";
/// For one event, and for all of a request.
const MOST_BYTES: usize = (1 << 20) - 1;
const LONGEST_TYPE: usize = 128;
const DEEPEST: usize = 1000;

pub fn put_events(endpoint: &Url, bus: &str, brand: &str, entries: &[Entry]) -> (Call, Vec<Place>) {
    let events = entries.iter().map(|entry| {
        if entry.event_type.len() > LONGEST_TYPE {
            return Err(format!(
                "the event's type is over {LONGEST_TYPE} characters"
            ));
        }
        check_detail(entry.text())?;
        let event = json!({"Source": brand, "DetailType": entry.event_type, "EventBusName": bus});
        let size = brand.len() + entry.event_type.len() + entry.body.len();
        Ok(((event, entry.body.clone()), size))
    });
    let (events, places) = pack("EventBridge", MOST_BYTES, events);
    let input = with_entries(json!({}), "Detail", events);
    (
        call(endpoint.clone(), CONTENT_TYPE, "AWSEvents.PutEvents", input),
        places,
    )
}

/// Events for a bus that does not exist are accepted and dropped, so a test asks for the bus first.
pub fn describe_bus(endpoint: &Url, bus: &str) -> Call {
    let input = Payload::new([Piece::plain(json!({"Name": bus}).to_string())]);
    call(
        endpoint.clone(),
        CONTENT_TYPE,
        "AWSEvents.DescribeEventBus",
        input,
    )
}

/// What the answer says of each of so many entries. Only its place says whose a result is.
pub fn fates(answer: &Value, sent: usize) -> Vec<Fate> {
    let results = answer["Entries"]
        .as_array()
        .filter(|results| results.len() == sent);
    let fate = |index: usize| match results.map(|results| &results[index]) {
        Some(result) if result["ErrorCode"].is_string() => Fate::failed(result, "ErrorCode"),
        Some(result) if result["EventId"].is_string() => Fate::Taken,
        _ => Fate::Unknown,
    };
    (0..sent).map(fate).collect()
}

/// Whether EventBridge can take this compact JSON. A JSON parser would not do: it reads a long
/// integer as a float, and gives up on deep nesting.
fn check_detail(json: &str) -> Result<(), String> {
    if !json.starts_with('{') {
        return Err("the body is not a JSON object".into());
    }
    let bytes = json.as_bytes();
    let (mut at, mut depth, mut is_in_string) = (0, 0, false);
    while let Some(byte) = bytes.get(at) {
        match (is_in_string, byte) {
            (_, b'"') => is_in_string = !is_in_string,
            (true, b'\\') => at += 1,
            (false, b'{' | b'[') if depth == DEEPEST => {
                return Err(format!("the body is nested over {DEEPEST} levels deep"));
            }
            (false, b'{' | b'[') => depth += 1,
            (false, b'}' | b']') => depth -= 1,
            (false, b'-' | b'0'..=b'9') => {
                let number = json[at..].split([',', '}', ']']).next().unwrap_or_default();
                if !number.contains(['.', 'e', 'E']) && number.trim_end().parse::<i64>().is_err() {
                    return Err("the body has an integer that does not fit 64 bits".into());
                }
                at += number.len() - 1;
            }
            _ => {}
        }
        at += 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detail_is_an_object_of_limited_depth_whose_integers_fit_64_bits() {
        let nested = |depth: usize| {
            format!(
                r#"{{"a":{}{}}}"#,
                "[".repeat(depth - 1),
                "]".repeat(depth - 1)
            )
        };
        for (json, fault) in [
            (r#"{"a":[9223372036854775807,-9223372036854775808]}"#, None),
            (
                r#"{"a":0.12345678901234567890123,"b":123456789012345678901.5}"#,
                None,
            ),
            (
                r#"{"é\"99999999999999999999":"\\","b":"99999999999999999999[{"}"#,
                None,
            ),
            (&nested(1000), None),
            (r#"{"a":9223372036854775808}"#, Some("64 bits")),
            (
                r#"{"a":"\\","b":[1,-9223372036854775809]}"#,
                Some("64 bits"),
            ),
            (&nested(1001), Some("levels deep")),
            ("[{}]", Some("not a JSON object")),
            (r#""{}""#, Some("not a JSON object")),
        ] {
            match (check_detail(json), fault) {
                (Err(error), Some(fault)) => assert!(error.contains(fault), "{error}"),
                (result, _) => assert!(result.is_ok() && fault.is_none(), "{json}"),
            }
        }
    }
}
