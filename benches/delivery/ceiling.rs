//! The worker's signing and HTTP client, with no database.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::Result;
use bytes::Bytes;
use hookpost_verifier::{Signer, Signing};
use hookpost_worker::request::{Destination, Request};
use hookpost_worker::send::{Excerpt, Network, Sender, Settings};
use hyper::header::{HeaderMap, HeaderValue};
use tokio::task::JoinSet;
use uuid::Uuid;

use crate::load::EVENT_TYPE;
use crate::stage::Stage;

/// Enough to keep sender and receiver busy. More connections only lower the ceiling.
const OPEN_REQUESTS: u16 = 128;

/// Requests a second.
pub async fn measure(stage: &Stage, total: usize) -> Result<f64> {
    let network = Network {
        authorities: vec![stage.ca.certificate().clone()],
        concurrency: OPEN_REQUESTS,
        ..Network::default()
    };
    let settings = Settings {
        brand: "BeepClock".into(),
        request_timeout_ms: 10_000,
        allowed_networks: "127.0.0.1/32".into(),
    };
    let sender = Arc::new(Sender::new(&network, "", settings)?);
    let id = Uuid::new_v4().to_string();
    let destination = Arc::new(Destination {
        url: format!("{}/hooks", stage.receiver.origin).parse()?,
        signer: Signer::new(Signing::Hmac, &id, &[format!("whsec_{id}")], &[])?,
        webhook_id: id.try_into()?,
        headers: HeaderMap::new(),
        is_svix: false,
        oauth: None,
        own_authority: None,
    });
    stage.settle().await?;
    let next = Arc::new(AtomicUsize::new(0));
    let began = Instant::now();
    let mut tasks = JoinSet::new();
    for _ in 0..OPEN_REQUESTS {
        let (sender, next) = (sender.clone(), next.clone());
        let mut request = Request {
            delivery: Uuid::nil(),
            attempt: 1,
            event_type: HeaderValue::from_static(EVENT_TYPE),
            traceparent: None,
            body: Bytes::from_static(&[b' '; 500]),
            destination: Ok(destination.clone()),
        };
        tasks.spawn(async move {
            while let number = next.fetch_add(1, Ordering::Relaxed)
                && number < total
            {
                request.delivery = Uuid::from_u128(number as u128);
                sender.send(&request, Excerpt::UnlessSuccess).await.answer?;
            }
            anyhow::Ok(())
        });
    }
    tasks.join_all().await.into_iter().collect::<Result<()>>()?;
    Ok(total as f64 / (stage.receiver.wait_for(total).await? - began).as_secs_f64())
}
