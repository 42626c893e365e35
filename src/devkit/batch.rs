//! Takes a verified request apart into its deliveries.

use axum::http::HeaderMap;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch<'a> {
    #[serde(borrow)]
    data: Vec<&'a RawValue>,
}

/// The items of a batch, byte for byte and in order, or `None` for a single delivery.
///
/// The header is not signed, so the body must be a batch's too. The body alone is not enough, since
/// a template can give a single delivery that shape.
pub fn items<'a>(brand: &str, headers: &HeaderMap, body: &'a [u8]) -> Option<Vec<&'a [u8]>> {
    if headers.get(format!("x-{brand}-event"))? != "hookpost.batch" {
        return None;
    }
    let Batch { data } = serde_json::from_slice(body).ok()?;
    Some(data.iter().map(|item| item.get().as_bytes()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split<'a>(event: &str, body: &'a str) -> Option<Vec<&'a str>> {
        let mut headers = HeaderMap::new();
        headers.insert("x-acme-event", event.parse().unwrap());
        let items = items("Acme", &headers, body.as_bytes())?.into_iter();
        Some(items.map(|item| str::from_utf8(item).unwrap()).collect())
    }

    #[test]
    fn items_keep_their_bytes() {
        let items = [r#"{"z":12345678901234567890.10,"a":"\u00fc],"}"#, r#""id""#];
        let body = format!(r#"{{"data":[{}]}}"#, items.join(","));
        assert_eq!(split("hookpost.batch", &body).unwrap(), items);
    }

    #[test]
    fn neither_the_header_nor_the_body_alone_makes_a_batch() {
        assert_eq!(split("invoice.paid", r#"{"data":[{"id":"a"}]}"#), None);
        for body in [r#"{"id":"a","data":[{"id":"b"}]}"#, r#"{"data":1}"#, "{"] {
            assert_eq!(split("hookpost.batch", body), None, "{body}");
        }
    }
}
