//! The headers that say who sends what, with the signature.

use std::time::SystemTime;

use anyhow::Result;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use uuid::Uuid;

use crate::request::{Destination, Item};

const BATCH_EVENT: &str = "hookpost.batch";
const STANDARD_HEADERS: [&str; 3] = ["webhook-id", "webhook-timestamp", "webhook-signature"];
const SVIX_HEADERS: [&str; 3] = ["svix-id", "svix-timestamp", "svix-signature"];

pub struct Brand {
    pub name: String,
    pub user_agent: HeaderValue,
    /// Of the webhook id, event, delivery, attempt and signature.
    header_names: [HeaderName; 5],
}

impl Brand {
    pub fn new(brand: &str) -> Result<Self> {
        let name = |part| HeaderName::try_from(format!("x-{brand}-{part}"));
        Ok(Self {
            name: brand.to_owned(),
            user_agent: format!("{brand}-Webhooks/1.0").try_into()?,
            header_names: [
                name("webhook-id")?,
                name("event")?,
                name("delivery")?,
                name("attempt")?,
                name("signature")?,
            ],
        })
    }

    /// Adds the headers for a body: that of the item, or of the `batch` that starts with it.
    pub fn sign(
        &self,
        headers: &mut HeaderMap,
        destination: &Destination,
        item: &Item,
        batch: Option<Uuid>,
        body: &[u8],
    ) {
        let text =
            |value: &str| HeaderValue::from_str(value).expect("ids and signatures are ASCII");
        let mut buffer = Uuid::encode_buffer();
        let id = batch.unwrap_or(item.delivery);
        let delivery = id.hyphenated().encode_lower(&mut buffer);
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let signatures = destination.signer.sign(delivery, now, body);

        let (event_type, traceparent) = match batch {
            Some(_) => (HeaderValue::from_static(BATCH_EVENT), None),
            None => (item.event_type.clone(), item.traceparent.clone()),
        };
        let values = [
            destination.webhook_id.clone(),
            event_type,
            text(delivery),
            item.attempt.into(),
            text(&signatures.signature),
        ];
        for (name, value) in self.header_names.iter().zip(values) {
            headers.insert(name, value);
        }
        if let Some(signature) = signatures.standard {
            let svix = destination.is_svix.then_some(SVIX_HEADERS);
            for [id, timestamp, signed] in [STANDARD_HEADERS].into_iter().chain(svix) {
                headers.insert(id, text(delivery));
                headers.insert(timestamp, now.into());
                headers.insert(signed, text(&signature));
            }
        }
        if let Some(traceparent) = traceparent {
            headers.insert("traceparent", traceparent);
        }
    }
}
