//! Where a webhook sends, and which of the form's fields that takes.

use serde::Deserialize;

use super::{Typed, filled};
use crate::model::{Aws, AwsService};
use crate::pages::aws_address;
use crate::pages::fault::Fault;
use crate::pages::text::Text;
use crate::typing::trimmed;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    #[default]
    Https,
    Chat,
    Sqs,
    Eventbridge,
    S3,
}

impl Destination {
    pub const ALL: [Self; 5] = [
        Self::Https,
        Self::Chat,
        Self::Sqs,
        Self::Eventbridge,
        Self::S3,
    ];

    pub fn of(aws: Option<&Aws>, is_chat: bool) -> Self {
        let service = aws.map(|aws| aws.service);
        match Self::ALL
            .into_iter()
            .find(|known| known.service() == service)
        {
            Some(Self::Https) if is_chat => Self::Chat,
            found => found.unwrap_or_default(),
        }
    }

    pub fn service(self) -> Option<AwsService> {
        match self {
            Self::Https | Self::Chat => None,
            Self::Sqs => Some(AwsService::Sqs),
            Self::Eventbridge => Some(AwsService::Eventbridge),
            Self::S3 => Some(AwsService::S3),
        }
    }

    /// Its value in the form, its name and what it gets.
    pub fn words(self, t: &Text) -> (&'static str, &'static str, &'static str) {
        let (t, title) = (
            t.destinations,
            self.service().map_or("HTTPS", AwsService::title),
        );
        match self {
            Self::Https => ("https", title, t.https_help),
            Self::Chat => ("chat", t.chat, t.chat_help),
            Self::Sqs => ("sqs", title, t.sqs_help),
            Self::Eventbridge => ("eventbridge", title, t.eventbridge_help),
            Self::S3 => ("s3", title, t.s3_help),
        }
    }
}

impl Typed {
    /// For EventBridge the form has an optional endpoint in place of the URL.
    fn address(&self) -> &str {
        match self.destination {
            Destination::Eventbridge => &self.endpoint,
            _ => &self.url,
        }
    }

    /// The field that a refusal of the URL belongs to.
    pub fn source_of_url(&self) -> &'static str {
        match (self.destination, filled(&self.endpoint)) {
            (Destination::Eventbridge, Some(_)) => "endpoint",
            (Destination::Eventbridge, None) => "aws.region",
            _ => "url",
        }
    }

    fn region_in_address(&self) -> Option<String> {
        let bus = filled(&self.event_bus).filter(|_| self.destination == Destination::Eventbridge);
        aws_address::region_in(trimmed(self.address())).or_else(|| aws_address::region_in(bus?))
    }

    pub fn aws(&self) -> Option<Aws> {
        let service = self.destination.service()?;
        let given = |text, is_used: bool| filled(text).filter(|_| is_used).map(str::to_owned);
        let region = filled(&self.region).map(str::to_ascii_lowercase);
        Some(Aws {
            service,
            region: region
                .or_else(|| self.region_in_address())
                .unwrap_or_default(),
            access_key_id: given(&self.access_key_id, !self.with_role),
            secret_access_key: given(&self.secret_access_key, !self.with_role),
            role_arn: given(&self.role_arn, self.with_role),
            event_bus: given(&self.event_bus, service == AwsService::Eventbridge),
        })
    }

    /// The URL to save.
    pub fn whole_url(&self) -> String {
        let made = self.aws().and_then(|aws| {
            aws_address::https_url(aws.service, trimmed(self.address()), &aws.region)
        });
        made.unwrap_or_else(|| self.address().to_owned())
    }

    /// Refuses what SQL would blame on a field that the form hides.
    pub(super) fn check_aws(&self, t: &Text) -> Result<(), Fault> {
        let Some(aws) = self.aws() else {
            return Ok(());
        };
        if aws_address::needs_region(aws.service, trimmed(self.address()))
            && !aws_address::is_region(&aws.region)
        {
            Err(Fault::at("aws.region", t.destinations.fault_region, t))
        } else if self.with_role && aws.role_arn.is_none() {
            Err(Fault::at("aws.roleArn", t.destinations.fault_role, t))
        } else {
            Ok(())
        }
    }

    /// A bucket may want them for its encryption. Stored ones always show, so that they can be removed.
    pub(super) fn takes_headers(&self, stored_headers: &[String]) -> bool {
        matches!(self.destination, Destination::Https | Destination::S3)
            || !stored_headers.is_empty()
    }

    /// The labels of the fields that hold something, and that the destination hides and leaves out.
    pub(super) fn unused(&self, stored_headers: &[String], t: &Text) -> Vec<&'static str> {
        let (texts, is_aws) = (t.destinations, self.destination.service().is_some());
        let is_bus = self.destination == Destination::Eventbridge;
        let oauth = self.oauth().map_or("", |_| t.options.oauth);
        let fields: [(&str, bool, _); 11] = [
            (&self.url, !is_bus, t.forms.url),
            (&self.region, is_aws, texts.region),
            (&self.event_bus, is_bus, texts.event_bus),
            (&self.endpoint, is_bus, texts.endpoint),
            (
                &self.access_key_id,
                is_aws && !self.with_role,
                texts.access_key_id,
            ),
            (
                &self.secret_access_key,
                is_aws && !self.with_role,
                texts.secret_access_key,
            ),
            (&self.role_arn, is_aws && self.with_role, texts.role_arn),
            (
                &self.headers,
                self.takes_headers(stored_headers),
                t.forms.custom_headers,
            ),
            (
                &self.batch_size,
                self.destination != Destination::Chat,
                texts.batch_size,
            ),
            (
                &self.batch_wait,
                self.destination != Destination::Chat,
                texts.batch_wait,
            ),
            (oauth, !is_aws, t.options.oauth),
        ];
        let unused = fields
            .into_iter()
            .filter(|(text, is_used, _)| !is_used && filled(text).is_some());
        unused.map(|(_, _, label)| label).collect()
    }

    /// Says once what saving would leave out.
    pub fn ask_about_unused(&mut self, stored_headers: &[String], t: &Text) -> Option<Fault> {
        let labels = self.unused(stored_headers, t);
        let is_told = |label: &&str| self.told_unused.split(", ").any(|told| told == *label);
        if labels.iter().all(is_told) {
            return None;
        }
        self.told_unused = labels.join(", ");
        Some(Fault::at(
            "destination",
            t.fill(t.destinations.fault_unused, &self.told_unused),
            t,
        ))
    }
}
