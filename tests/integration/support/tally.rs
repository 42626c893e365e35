//! A receiver light enough for millions of requests.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use tokio::sync::watch;
use tokio::time::sleep;

use super::{Peer, Wire, until};

#[derive(Default)]
struct Record {
    counts: Vec<u32>,
    distinct: usize,
    requests: usize,
}

/// Takes events whose `data` is a number from 0 up over plain HTTP, singly or in batches, and counts
/// each number.
pub struct Tally {
    wire: Wire,
    record: Arc<Mutex<Record>>,
    is_held: watch::Sender<bool>,
}

impl Tally {
    /// Answers 200 at once.
    pub async fn start() -> Self {
        Self::with(None).await
    }

    /// Takes up to 20 ms to answer, and turns one request in 50 away, uncounted, with 503.
    pub async fn unsteady(random: Rng) -> Self {
        Self::with(Some(random)).await
    }

    async fn with(mut random: Option<Rng>) -> Self {
        let (record, is_held) = (Arc::<Mutex<Record>>::default(), watch::Sender::new(false));
        let shared = (record.clone(), is_held.subscribe());
        let wire = Wire::start(move |mut peer: Peer| {
            let (record, mut is_held) = shared.clone();
            let mut random = random.as_mut().map(Rng::fork);
            async move {
                loop {
                    let (_, body) = peer.request().await?;
                    if random.as_mut().is_some_and(|random| random.u8(..50) == 0) {
                        peer.send(Peer::BUSY).await?;
                        continue;
                    }
                    record.lock().unwrap().note(&body);
                    if let Some(random) = &mut random {
                        sleep(Duration::from_millis(random.u64(..20))).await;
                    }
                    if is_held.wait_for(|is_held| !is_held).await.is_err() {
                        return Some(());
                    }
                    peer.send(Peer::OK).await?;
                }
            }
        });
        Self {
            wire: wire.await,
            record,
            is_held,
        }
    }

    /// While it is held, requests are counted and stay open.
    pub fn hold(&self, is_held: bool) {
        self.is_held.send_replace(is_held);
    }

    pub fn highest(&self) -> Option<usize> {
        self.record.lock().unwrap().counts.len().checked_sub(1)
    }

    pub fn url(&self) -> String {
        self.wire.url()
    }

    /// How often each number has arrived, up to the highest.
    pub fn counts(&self) -> Vec<u32> {
        self.record.lock().unwrap().counts.clone()
    }

    /// How many numbers have arrived.
    pub fn distinct(&self) -> usize {
        self.record.lock().unwrap().distinct
    }

    /// Each item of a batch counts as one.
    pub fn requests(&self) -> usize {
        self.record.lock().unwrap().requests
    }

    /// Waits until this many numbers have arrived, for as long as new ones keep coming.
    pub async fn wait_for(&self, count: usize) {
        while let seen = self.distinct()
            && seen < count
        {
            let what = format!("more than {seen} of {count} events");
            until(&what, async || self.distinct() > seen).await;
        }
    }
}

impl Record {
    fn note(&mut self, body: &[u8]) {
        let after_data = str::from_utf8(body).unwrap().split(r#","data":"#).skip(1);
        for rest in after_data {
            self.count(rest.split('}').next().unwrap().parse().unwrap());
        }
    }

    fn count(&mut self, number: usize) {
        if self.counts.len() <= number {
            self.counts.resize(number + 1, 0);
        }
        self.counts[number] += 1;
        self.distinct += usize::from(self.counts[number] == 1);
        self.requests += 1;
    }
}
