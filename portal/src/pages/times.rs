//! Times on a page and in its fields. They are in UTC, and marked for `assets/times.ts`, which shows
//! them in the reader's zone.

use askama::filters::{Html, Safe, escape};
use jiff::{SignedDuration, Timestamp};

use super::text::Text;
use crate::error::{Error, Result};
use crate::time;
use crate::typing::trimmed;

/// How much of a time is shown.
#[derive(Clone, Copy)]
pub enum Style {
    Full,
    Hour,
    DayHour,
    Day,
}

impl Text {
    pub fn time(&self, time: &Timestamp) -> Safe<String> {
        self.styled_time(time, Style::Full)
    }

    pub fn styled_time(&self, time: &Timestamp, style: Style) -> Safe<String> {
        let (name, format) = match style {
            Style::Full => ("full", self.time_format),
            Style::Hour => ("hour", "%H:%M"),
            Style::DayHour => ("day-hour", self.day_hour_format),
            Style::Day => ("day", self.day_format),
        };
        let shown = time.strftime(format);
        Safe(format!(
            r#"<time datetime="{time:.0}" data-style="{name}">{shown}</time>"#
        ))
    }

    /// Puts the time in place of a text's `{}`.
    pub fn fill_time(&self, text: &str, time: &Timestamp) -> Safe<String> {
        let Ok(escaped) = escape(text, Html);
        Safe(self.fill(&escaped.to_string(), self.time(time).0))
    }
}

/// What was typed, as a `datetime-local` field takes it.
pub fn field_value(typed: &str) -> String {
    match time::lenient(trimmed(typed)) {
        Some(time) => time.strftime("%Y-%m-%dT%H:%M:%S").to_string(),
        None => typed.to_owned(),
    }
}

/// A date, or a time that is in UTC unless it has an offset. None for a blank.
pub fn parse_time(field: &str, typed: &str) -> Result<Option<Timestamp>> {
    let typed = trimmed(typed);
    if typed.is_empty() {
        return Ok(None);
    }
    let time = time::lenient(typed).ok_or_else(|| {
        Error::invalid(field, "must be a time such as 2026-10-12 06:58").because("not_a_time", "")
    })?;
    Ok(Some(time))
}

/// The same for the end of a range, which takes in all of the minute or second that is typed.
pub fn parse_end(field: &str, typed: &str) -> Result<Option<Timestamp>> {
    Ok(parse_time(field, typed)?.map(|time| {
        let unit = match (time.as_second() % 60, time.subsec_nanosecond()) {
            (0, 0) => SignedDuration::from_mins(1),
            (_, 0) => SignedDuration::from_secs(1),
            _ => SignedDuration::ZERO,
        };
        time.checked_add(unit).unwrap_or(time)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_type_them() {
        for typed in [
            "2026-10-12T06:58",
            " 2026-10-12 06:58:00 ",
            "2026-10-12T08:58+02:00",
            "2026-10-12t06:58z",
        ] {
            let time = parse_time("since", typed).unwrap().unwrap();
            assert_eq!(time.to_string(), "2026-10-12T06:58:00Z", "{typed}");
            assert_eq!(field_value(typed), "2026-10-12T06:58:00", "{typed}");
        }
        assert!(parse_time("since", "01/02/2026").is_err());
        assert!(parse_time("since", " ").unwrap().is_none());
    }
}
