//! A receiver light enough for millions of requests.

use std::sync::{Arc, Mutex};

use super::{Peer, Wire, until};

#[derive(Default)]
struct Record {
    counts: Vec<u32>,
    distinct: usize,
    requests: usize,
}

/// Takes events whose `data` is a number from 0 up over plain HTTP, and counts each number.
pub struct Tally {
    wire: Wire,
    record: Arc<Mutex<Record>>,
}

impl Tally {
    pub async fn start() -> Self {
        let record = Arc::new(Mutex::new(Record::default()));
        let shared = record.clone();
        let wire = Wire::start(move |mut peer: Peer| {
            let record = shared.clone();
            async move {
                while let Some((_, body)) = peer.request().await {
                    let data = str::from_utf8(&body).unwrap().rsplit(':').next().unwrap();
                    record
                        .lock()
                        .unwrap()
                        .note(data.trim_end_matches('}').parse().unwrap());
                    peer.send(Peer::OK).await;
                }
            }
        });
        Self {
            wire: wire.await,
            record,
        }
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
    fn note(&mut self, number: usize) {
        if self.counts.len() <= number {
            self.counts.resize(number + 1, 0);
        }
        self.counts[number] += 1;
        self.distinct += usize::from(self.counts[number] == 1);
        self.requests += 1;
    }
}
