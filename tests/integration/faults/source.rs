//! The events of one database, Hookpost's own or one with an outbox: their writers and their receivers.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::ordered::Ordered;
use super::writers::{self, ACCOUNTS, Load, Writers};
use crate::support::{PATIENCE, Sql, Tally};

pub struct Source {
    /// Its accounts are this name and a number. Every fourth gets batches.
    pub name: &'static str,
    pub writers: Writers,
    /// One without batches, and one with.
    pub ordered: [Ordered; 2],
    pub tally: Arc<Tally>,
}

impl Source {
    /// `hookpost` is the owner of Hookpost's database, and `own` that of the one at `url`.
    pub async fn start(
        name: &'static str,
        [hookpost, own]: [&Sql; 2],
        url: &watch::Sender<Option<String>>,
        load: Load,
        random: &mut Rng,
    ) -> Self {
        let tally = Arc::new(Tally::unsteady(random.fork()).await);
        let sql = format!(
            "select hookpost.create_webhook('{name} ' || n, '{}', batch_size => case n % 4 when 0 then 8 end, batch_wait => '200 ms')
             from generate_series(0, {ACCOUNTS} - 1) n",
            tally.url()
        );
        hookpost.run(&sql).await;
        own.run(writers::SCHEMA).await;
        Self {
            name,
            writers: Writers::start(name, url, &tally, load, random),
            ordered: [
                Ordered::start(name, 1, [hookpost, own], url.subscribe(), random.fork()).await,
                Ordered::start(name, 20, [hookpost, own], url.subscribe(), random.fork()).await,
            ],
            tally,
        }
    }

    /// Ends when an event has arrived that is yet to be emitted at this call.
    pub fn new_event(&self) -> impl Future<Output = ()> + Send + use<> {
        let (tally, marker) = (self.tally.clone(), self.writers.next_number());
        let name = self.name;
        // The compiler cannot tell that `until` may be spawned.
        let arrival = async move {
            while tally.highest() < Some(marker) {
                sleep(Duration::from_millis(10)).await;
            }
        };
        async move {
            let has_arrived = timeout(PATIENCE, arrival).await.is_ok();
            assert!(has_arrived, "gave up waiting for a new event: {name}");
        }
    }
}
