//! An ordered webhook in the fault run. One writer emits numbers under several keys. If it does so in
//! Hookpost's own database, it now and then pauses and recovers the webhook. The receiver notes each
//! breach of the order.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use hookpost::database::Target;
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use tokio_postgres::SimpleQueryMessage;
use tokio_util::sync::CancellationToken;

use super::writers::execute;
use crate::support::{Peer, Sql, Wire, until};

const KEYS: usize = 8;
const SCHEMA: &str =
    "create table if not exists ordered_ledger (account text, n integer, primary key (account, n));
                      grant select, insert on ordered_ledger to public";

#[derive(Default)]
struct Record {
    /// How many of each key's numbers were taken.
    taken: [usize; KEYS],
    /// The place of the first number in each key's latest request.
    last_start: [usize; KEYS],
    is_open: [bool; KEYS],
    breaches: Vec<String>,
    /// Repeats of a key's request after the next one had come.
    late_repeats: usize,
    most_items: usize,
}

impl Record {
    /// Takes one key's numbers of a request. Whether they are its next, or a repeat of its last request.
    fn begin(&mut self, numbers: &[usize]) -> bool {
        let (key, nth) = (numbers[0] % KEYS, numbers[0] / KEYS);
        self.most_items = self.most_items.max(numbers.len());
        if !numbers.is_sorted_by(|a, b| a + KEYS == *b) {
            self.breaches.push(format!("{numbers:?} are not in a row"));
        }
        if nth < self.last_start[key] {
            self.late_repeats += 1;
            return false;
        } else if nth > self.taken[key] {
            self.breaches.push(format!("{numbers:?} came too early"));
        }
        self.last_start[key] = nth;
        if std::mem::replace(&mut self.is_open[key], true) {
            self.breaches
                .push(format!("{numbers:?} came beside another"));
        }
        true
    }

    fn end(&mut self, numbers: &[usize], is_taken: bool) {
        let (key, nth) = (numbers[0] % KEYS, numbers[0] / KEYS);
        self.is_open[key] = false;
        self.taken[key] = self.taken[key].max(nth + numbers.len() * usize::from(is_taken));
    }
}

pub struct Ordered {
    account: String,
    batch_size: i32,
    can_pause: bool,
    record: Arc<Mutex<Record>>,
    stop: CancellationToken,
    writer: JoinHandle<(usize, usize)>,
    _receiver: Wire,
}

impl Ordered {
    /// `hookpost` is the owner of Hookpost's database, and `own` that of the one at `url`.
    pub async fn start(
        source: &str,
        batch_size: i32,
        [hookpost, own]: [&Sql; 2],
        url: watch::Receiver<Option<String>>,
        mut random: Rng,
    ) -> Self {
        let (record, stop) = (Arc::<Mutex<Record>>::default(), CancellationToken::new());
        let (shared, writers_random) = (record.clone(), random.fork());
        let receiver = Wire::start(move |peer| receive(peer, shared.clone(), random.fork())).await;
        let account = format!("ordered {source}, {batch_size} a request");
        let sql = "select hookpost.create_webhook($1, $2, ordered => true, batch_size => $3)";
        hookpost
            .row(sql, &[&account, &receiver.url(), &batch_size])
            .await;
        own.run(SCHEMA).await;
        let sql = "select to_regclass('hookpost.webhooks') is not null";
        let can_pause = own.one(sql, &[]).await;
        Self {
            writer: tokio::spawn(write(
                account.clone(),
                can_pause,
                url,
                writers_random,
                stop.clone(),
            )),
            account,
            batch_size,
            can_pause,
            record,
            stop,
            _receiver: receiver,
        }
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// A worker that freezes just as it writes a request sends it when it wakes, and nothing can stop that.
    pub async fn finish(&mut self, freezes: usize) {
        self.stop();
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
            "{}: {emitted} events, {pauses} pauses, {} late repeats",
            self.account, record.late_repeats
        );
        assert_eq!(record.breaches, [""; 0]);
        assert_eq!(record.most_items > 1, self.batch_size > 1);
        assert_eq!(pauses > 0, self.can_pause);
        assert!(record.late_repeats <= freezes * KEYS);
    }
}

async fn receive(mut peer: Peer, record: Arc<Mutex<Record>>, mut random: Rng) -> Option<()> {
    loop {
        let body: Value = serde_json::from_slice(&peer.request().await?.1).unwrap();
        let items = body["data"]
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![body]);
        let mut by_key: [Vec<usize>; KEYS] = Default::default();
        for number in items
            .iter()
            .map(|item| item["data"].as_u64().unwrap() as usize)
        {
            by_key[number % KEYS].push(number);
        }
        let is_taken = random.u8(..50) > 0;
        let begin =
            |numbers: &&Vec<usize>| !numbers.is_empty() && record.lock().unwrap().begin(numbers);
        let begun = Vec::from_iter(by_key.iter().filter(begin));
        sleep(Duration::from_millis(random.u64(..20))).await;
        for numbers in begun {
            record.lock().unwrap().end(numbers, is_taken);
        }
        peer.send(if is_taken { Peer::OK } else { Peer::BUSY })
            .await?;
    }
}

/// Returns how many events it has emitted, and how often it has paused the webhook.
async fn write(
    account: String,
    can_pause: bool,
    url: watch::Receiver<Option<String>>,
    mut random: Rng,
    stop: CancellationToken,
) -> (usize, usize) {
    let of_webhook = format!("from hookpost.webhooks where account = '{account}'");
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
        for is_paused in [false, can_pause] {
            if is_paused {
                run(format!("select hookpost.pause_webhook(id) {of_webhook}")).await;
                pauses += 1;
            }
            for _ in 0..random.u8(1..if is_paused { 5 } else { 40 }) {
                if stop.is_cancelled() {
                    break;
                }
                run(emit_three(&account, emitted)).await;
                emitted += 3;
            }
        }
        if !can_pause {
            continue;
        }
        // A request that is open at a pause is not retried, so its end comes before the recovery.
        let is_open = format!(
            "select from hookpost.deliveries
             where account = '{account}' and status = 'pending' and (select status = 'paused' {of_webhook})"
        );
        while run(is_open.clone()).await {}
        run(format!("select hookpost.resume_webhook(id) {of_webhook}; select hookpost.recover(id) {of_webhook}")).await;
    }
    (emitted, pauses)
}

/// The ledger keeps a repeat of the statement from emitting again, which would count as storing twice.
/// The writer never goes back, so no crash may undo a commit that it was told of.
fn emit_three(account: &str, first: usize) -> String {
    format!(
        "set local synchronous_commit = on;
         with new as (
           insert into ordered_ledger select '{account}', generate_series({first}, {first} + 2) on conflict do nothing returning n
         )
         select hookpost.emit('{account}', 'a', to_jsonb(n), 'ordered ' || n, ordering_key => (n % {KEYS})::text) from new"
    )
}
