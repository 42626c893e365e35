//! Names, numbers and JSON, for people.

use std::fmt::Display;

use super::text::Text;
use crate::model::{PauseReason, ResendObstacle, Signing, Status};

impl Text {
    /// Puts the value in place of a text's `{}`.
    pub fn fill(&self, text: &str, value: impl Display) -> String {
        text.replacen("{}", &value.to_string(), 1)
    }

    pub fn counted(&self, one: &str, many: &str, count: &u64) -> String {
        match count {
            1 => one.to_owned(),
            _ => self.fill(many, self.number(count)),
        }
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
            PauseReason::LostSecrets => self.paused_lost_secrets,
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
            Signing::Hmac => ("hmac", "HMAC-SHA256", self.forms.hmac_help),
            Signing::Standard => ("standard", "Standard Webhooks", self.forms.standard_help),
            Signing::Svix => ("svix", "Svix", self.options.svix_help),
            Signing::Ed25519 => ("ed25519", "Ed25519", self.forms.ed25519_help),
        }
    }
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
    fn numbers_follow_the_language() {
        assert_eq!(ENGLISH.number(&1_002_030), "1,002,030");
        assert_eq!(GERMAN.number(&10_000), "10.000");
    }
}
