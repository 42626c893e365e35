//! An ordered webhook in the fault run. One writer emits numbers under several keys, and now and then
//! pauses and recovers the webhook. The receiver notes each breach of the order.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use hookpost::database::Target;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use tokio_postgres::SimpleQueryMessage;
use tokio_util::sync::CancellationToken;

use super::writers::execute;
use crate::support::{Peer, Sql, Wire, until};

const KEYS: usize = 8;

#[derive(Default)]
struct Record {
    /// How many of each key's numbers were taken.
    taken: [usize; KEYS],
    is_open: [bool; KEYS],
    breaches: Vec<String>,
    /// Repeats of a number after the next one had come.
    late_repeats: usize,
}

impl Record {
    /// Whether the request is the key's next, or a repeat of its last.
    fn begin(&mut self, number: usize) -> bool {
        let (key, nth) = (number % KEYS, number / KEYS);
        if nth + 1 < self.taken[key] {
            self.late_repeats += 1;
            return false;
        } else if nth > self.taken[key] {
            self.breaches.push(format!("{number} came too early"));
        }
        if std::mem::replace(&mut self.is_open[key], true) {
            self.breaches.push(format!("{number} came beside another"));
        }
        true
    }

    fn end(&mut self, number: usize, is_taken: bool) {
        let key = number % KEYS;
        self.is_open[key] = false;
        self.taken[key] = self.taken[key].max(number / KEYS + usize::from(is_taken));
    }
}

pub struct Ordered {
    record: Arc<Mutex<Record>>,
    stop: CancellationToken,
    writer: JoinHandle<(usize, usize)>,
    _receiver: Wire,
}

impl Ordered {
    pub async fn start(owner: &Sql, url: watch::Receiver<Option<String>>, mut random: Rng) -> Self {
        let (record, stop) = (Arc::<Mutex<Record>>::default(), CancellationToken::new());
        let (shared, writers_random) = (record.clone(), random.fork());
        let receiver = Wire::start(move |peer| receive(peer, shared.clone(), random.fork())).await;
        let sql = r#"select hookpost.create_webhook('ordered', $1, ordered => true, template => '"{{data}}"')"#;
        owner.row(sql, &[&receiver.url()]).await;
        Self {
            writer: tokio::spawn(write(url, writers_random, stop.clone())),
            record,
            stop,
            _receiver: receiver,
        }
    }

    /// A worker that freezes just as it writes a request sends it when it wakes, and nothing can stop that.
    pub async fn finish(&mut self, freezes: usize) {
        self.stop.cancel();
        until("the ordered webhook's open requests to end", async || {
            self.writer.is_finished()
        })
        .await;
        let (emitted, pauses) = (&mut self.writer).await.unwrap();
        let taken = || self.record.lock().unwrap().taken.iter().sum::<usize>();
        while let seen = taken()
            && seen < emitted
        {
            until("the next ordered event", async || taken() > seen).await;
        }
        let record = self.record.lock().unwrap();
        println!(
            "{emitted} ordered events, {pauses} pauses, {} late repeats",
            record.late_repeats
        );
        assert_eq!(record.breaches, [""; 0]);
        assert!(pauses > 0 && record.late_repeats <= freezes * KEYS);
    }
}

async fn receive(mut peer: Peer, record: Arc<Mutex<Record>>, mut random: Rng) -> Option<()> {
    loop {
        let number = str::from_utf8(&peer.request().await?.1)
            .unwrap()
            .parse()
            .unwrap();
        let is_taken = random.u8(..50) > 0;
        if record.lock().unwrap().begin(number) {
            sleep(Duration::from_millis(random.u64(..20))).await;
            record.lock().unwrap().end(number, is_taken);
        }
        peer.send(if is_taken { Peer::OK } else { Peer::BUSY })
            .await?;
    }
}

/// Returns how many events it has emitted, and how often it has paused the webhook.
async fn write(
    url: watch::Receiver<Option<String>>,
    mut random: Rng,
    stop: CancellationToken,
) -> (usize, usize) {
    const OF_WEBHOOK: &str = "from hookpost.webhooks where account = 'ordered'";
    // Each statement may be repeated, so a lost answer leaves no doubt. Says whether it gave a row.
    let mut connection = None;
    let mut run = async |sql: String| loop {
        sleep(Duration::from_millis(100)).await;
        let url = url.borrow().clone();
        if connection.is_none()
            && let Some(url) = url
        {
            connection = Target::exactly(&url).unwrap().client().await.ok();
        }
        if let Some(client) = &connection
            && let Some(answer) = execute(client, &sql).await
        {
            return answer
                .iter()
                .any(|m| matches!(m, SimpleQueryMessage::Row(_)));
        }
        connection = None;
    };
    let (mut emitted, mut pauses) = (0, 0);
    while !stop.is_cancelled() {
        for is_paused in [false, true] {
            if is_paused {
                run(format!("select hookpost.pause_webhook(id) {OF_WEBHOOK}")).await;
                pauses += 1;
            }
            for _ in 0..random.u8(1..if is_paused { 5 } else { 40 }) {
                run(format!(
                    "select hookpost.emit('ordered', 'a', to_jsonb(n), 'ordered ' || n, ordering_key => (n % {KEYS})::text)
                     from generate_series({emitted}, {emitted} + 2) n"
                ))
                .await;
                emitted += 3;
            }
        }
        // A request that is open at a pause is not retried, so its end comes before the recovery.
        let is_open = format!(
            "select from hookpost.deliveries
             where account = 'ordered' and status = 'pending' and (select status = 'paused' {OF_WEBHOOK})"
        );
        while run(is_open.clone()).await {}
        run(format!("select hookpost.resume_webhook(id) {OF_WEBHOOK}; select hookpost.recover(id) {OF_WEBHOOK}")).await;
    }
    (emitted, pauses)
}
