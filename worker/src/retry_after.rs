//! Reading a response's `Retry-After`. Whether to heed it is the database's decision.

use std::time::SystemTime;

use httpdate::parse_http_date;
use reqwest::header::{DATE, HeaderMap, HeaderName, RETRY_AFTER};

const RESET_AFTER: HeaderName = HeaderName::from_static("x-ratelimit-reset-after");

/// The seconds from now that it names, if it is there and makes sense.
pub fn seconds(headers: &HeaderMap) -> Option<i32> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    // Discord's is in seconds also where its `Retry-After` is in milliseconds.
    let reset_after =
        header(RESET_AFTER).filter(|value| value.parse().is_ok_and(|seconds: f64| seconds > 0.0));
    let value = reset_after.or_else(|| header(RETRY_AFTER))?;
    let seconds = if value.starts_with(|c: char| c.is_ascii_digit()) {
        value.parse().ok()?
    } else {
        // By the receiver's own clock where it shows it, which may not agree with ours.
        let now = header(DATE).and_then(|date| parse_http_date(date).ok());
        let then = parse_http_date(value).ok()?;
        let wait = then.duration_since(now.unwrap_or_else(SystemTime::now));
        wait.ok()?.as_secs_f64()
    };
    Some(seconds.ceil() as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_seconds_or_a_date_by_the_receivers_clock() {
        for (value, expected) in [
            ("120", Some(120)),
            (" 0 ", Some(0)),
            ("1.2", Some(2)),
            ("99999999999999999999999", Some(i32::MAX)),
            ("Sat, 01 Jan 2000 00:01:30 GMT", Some(90)),
            ("Saturday, 01-Jan-00 00:01:30 GMT", Some(90)),
            ("Sat Jan  1 00:01:30 2000", Some(90)),
            ("Fri, 31 Dec 1999 23:59:00 GMT", None),
            ("-5", None),
            ("inf", None),
            ("5 minutes", None),
            ("", None),
        ] {
            let headers = [
                (RETRY_AFTER, value),
                (DATE, "Sat, 01 Jan 2000 00:00:00 GMT"),
            ];
            let headers = headers.map(|(name, value)| (name, value.parse().unwrap()));

            assert_eq!(seconds(&HeaderMap::from_iter(headers)), expected, "{value}");
        }
    }

    #[test]
    fn discords_header_counts_only_if_it_names_a_wait() {
        for (value, expected) in [("1.5", 2), ("0", 120), ("2m", 120), ("", 120)] {
            let headers = [(RETRY_AFTER, "120"), (RESET_AFTER, value)];
            let headers = headers.map(|(name, value)| (name, value.parse().unwrap()));

            assert_eq!(
                seconds(&HeaderMap::from_iter(headers)),
                Some(expected),
                "{value}"
            );
        }
    }
}
