//! Names and numbers, for people.

use std::fmt::Display;

use askama::filters::{Html, Safe, escape};

use super::text::Text;
use crate::model::{Aws, AwsService, PauseReason, ResendObstacle, Signing, Status, Trouble};

impl Text {
    /// Puts the value in place of a text's `{}`.
    pub fn fill(&self, text: &str, value: impl Display) -> String {
        text.replacen("{}", &value.to_string(), 1)
    }

    /// Puts each value, as code, in place of the next `{}`.
    pub fn fill_code(&self, text: &str, values: &[&str]) -> Safe<String> {
        let Ok(text) = escape(text, Html);
        Safe(values.iter().fold(text.to_string(), |text, value| {
            let Ok(value) = escape(value, Html);
            self.fill(&text, format!("<code>{value}</code>"))
        }))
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

    pub fn template_name<'a>(&self, name: &'a str) -> &'a str {
        match name {
            "payload" => self.options.payload,
            "thin" => self.options.thin,
            "cloudevents" => "CloudEvents",
            "slack" => "Slack",
            "discord" => "Discord",
            "teams" => "Microsoft Teams",
            other => other,
        }
    }

    pub fn sent_to_aws(&self, aws: &Aws, is_batch: bool) -> String {
        let t = self.destinations;
        let text = match aws.service {
            AwsService::Sqs => t.sent_to_sqs,
            AwsService::Eventbridge => t.sent_to_eventbridge,
            AwsService::S3 if is_batch => t.sent_to_s3_in_batch,
            AwsService::S3 => t.sent_to_s3,
        };
        self.fill(text, &aws.region)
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

impl Trouble {
    /// A count that has reached its limit gets a plus.
    pub fn counted(&self, t: &Text, one: &str, many: &str, count: &u64) -> String {
        match *count == self.most {
            true => t.fill(many, t.number(count) + "+"),
            false => t.counted(one, many, count),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::pages::text::{ENGLISH, GERMAN};

    #[test]
    fn numbers_follow_the_language() {
        assert_eq!(ENGLISH.number(&1_002_030), "1,002,030");
        assert_eq!(GERMAN.number(&10_000), "10.000");
    }
}
