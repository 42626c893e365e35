//! Times, numbers and JSON, for people.

use std::fmt::Display;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::text::Text;
use crate::error::{Error, Result};
use crate::model::{PauseReason, ResendObstacle, Signing, Status};
use crate::typing::trimmed;

impl Text {
    /// Puts the value in place of a text's `{}`.
    pub fn fill(&self, text: &str, value: impl Display) -> String {
        text.replacen("{}", &value.to_string(), 1)
    }

    pub fn time(&self, time: &Timestamp) -> String {
        time.strftime(self.time_format).to_string()
    }

    /// In one unit.
    pub fn duration(&self, seconds: &u64) -> String {
        match *seconds {
            seconds @ ..60 => format!("{seconds} s"),
            seconds @ ..3600 => format!("{} min", seconds / 60),
            seconds @ ..172_800 => format!("{} h", seconds / 3600),
            seconds => self.fill(self.days, seconds / 86_400),
        }
    }

    pub fn number(&self, number: &u64) -> String {
        match number {
            ..1000 => number.to_string(),
            _ => {
                let (high, low) = (self.number(&(number / 1000)), number % 1000);
                format!("{high}{}{low:03}", self.thousands)
            }
        }
    }

    pub fn status_name(&self, status: &Status) -> &'static str {
        match status {
            Status::Pending => self.pending,
            Status::Succeeded => self.succeeded,
            Status::Failed => self.failed,
        }
    }

    pub fn pause_reason(&self, reason: &PauseReason) -> &'static str {
        match reason {
            PauseReason::Manual => self.paused_manual,
            PauseReason::Gone => self.paused_gone,
            PauseReason::Failures => self.paused_failures,
        }
    }

    pub fn obstacle(&self, obstacle: &ResendObstacle) -> &'static str {
        match obstacle {
            ResendObstacle::Paused => self.obstacle_paused,
            ResendObstacle::Sending => self.obstacle_sending,
            ResendObstacle::Pending => self.obstacle_pending,
        }
    }

    /// A scheme's value in a form, its name and what it does.
    pub fn scheme(&self, signing: &Signing) -> (&'static str, &'static str, &'static str) {
        match signing {
            Signing::Hmac => ("hmac", "HMAC-SHA256", self.hmac_help),
            Signing::Standard => ("standard", "Standard Webhooks", self.standard_help),
            Signing::Ed25519 => ("ed25519", "Ed25519", self.ed25519_help),
        }
    }
}

/// As a `datetime-local` field takes it.
pub fn field_time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S").to_string()
}

/// A date, or a time that is in UTC unless it has an offset. None for a blank.
pub fn parse_time(field: &str, typed: &str) -> Result<Option<Timestamp>> {
    let typed = trimmed(typed);
    if typed.is_empty() {
        return Ok(None);
    }
    let in_utc = |_| TimeZone::UTC.to_timestamp(typed.parse::<DateTime>()?);
    let time = typed.parse().or_else(in_utc);
    let time =
        time.map_err(|_| Error::invalid(field, "must be a time such as 2026-10-12 06:58"))?;
    Ok(Some(time))
}

/// Valid JSON with a line for each value. Only white space changes, so no number is rounded.
pub fn indented(json: &str) -> String {
    /// Keeps the result in proportion to the input, however deep that is.
    const MAX_DEPTH: usize = 16;
    let mut result = String::new();
    let mut depth = 0_usize;
    let (mut in_string, mut is_escaped) = (false, false);
    let mut last = ' ';
    for c in json.chars() {
        if in_string {
            in_string = is_escaped || c != '"';
            is_escaped = !is_escaped && c == '\\';
        } else if c.is_ascii_whitespace() {
            continue;
        } else {
            let (has_opened, closes) = (matches!(last, '{' | '['), matches!(c, '}' | ']'));
            depth = (depth + usize::from(has_opened)).saturating_sub(usize::from(closes));
            if has_opened != closes || last == ',' {
                result.push('\n');
                result.push_str(&"  ".repeat(depth.min(MAX_DEPTH)));
            } else if last == ':' {
                result.push(' ');
            }
            in_string = c == '"';
            last = c;
        }
        result.push(c);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::text::{ENGLISH, GERMAN};

    #[test]
    fn indenting_changes_only_white_space() {
        let json = r#"{"n":1152921506151679042.10,"s":"a, b: \"{\\","e":{}, "l":[[],null]}"#;
        let lines = [
            "{",
            r#"  "n": 1152921506151679042.10,"#,
            r#"  "s": "a, b: \"{\\","#,
            r#"  "e": {},"#,
            r#"  "l": ["#,
            "    [],",
            "    null",
            "  ]",
            "}",
        ];
        assert_eq!(indented(json), lines.join("\n"));
    }

    #[test]
    fn deep_nesting_grows_in_proportion() {
        let json = "[".repeat(10_000) + &"]".repeat(10_000);
        assert!(indented(&json).len() < 40 * json.len());
    }

    #[test]
    fn times_are_read_as_people_type_them() {
        for typed in [
            "2026-10-12T06:58",
            " 2026-10-12 06:58:00 ",
            "2026-10-12T08:58+02:00",
            "2026-10-12t06:58z",
        ] {
            let time = parse_time("since", typed).unwrap().unwrap();
            assert_eq!(field_time(time), "2026-10-12T06:58:00", "{typed}");
        }
        assert!(parse_time("since", "01/02/2026").is_err());
        assert!(parse_time("since", " ").unwrap().is_none());
    }

    #[test]
    fn numbers_follow_the_language() {
        assert_eq!(ENGLISH.number(&1_002_030), "1,002,030");
        assert_eq!(GERMAN.number(&10_000), "10.000");
    }
}
