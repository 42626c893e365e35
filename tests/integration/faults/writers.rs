//! The application: it emits numbers, and notes them in a table of its own in the same transaction.
//! That table decides what was committed, also where a crash took the answer to COMMIT.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;
use hookpost::database::Target;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep};
use tokio_postgres::{Client, SimpleQueryMessage};
use tokio_util::sync::CancellationToken;

use crate::support::Tally;

pub const ACCOUNTS: usize = 20;
pub const SCHEMA: &str = "create table ledger (first integer, last integer);
                          grant insert on ledger to public";

const TRANSACTIONS_A_SECOND: u32 = 20;

#[derive(Clone, Copy)]
pub struct Load {
    pub writers: usize,
    /// About how many events they emit a second, together.
    pub rate: usize,
}

/// What the writers were told.
#[derive(Default)]
pub struct Answers {
    pub committed: Vec<Range<usize>>,
    pub rolled_back: Vec<Range<usize>>,
}

#[derive(Default)]
struct Progress {
    next: AtomicUsize,
    committed: AtomicUsize,
    stop: CancellationToken,
}

pub struct Writers {
    tasks: JoinSet<Answers>,
    progress: Arc<Progress>,
}

impl Writers {
    /// They rest while the receiver is far behind, so that a slow machine only makes the run longer.
    pub fn start(
        source: &'static str,
        url: &watch::Sender<Option<String>>,
        tally: &Arc<Tally>,
        Load { writers, rate }: Load,
        random: &mut Rng,
    ) -> Self {
        let progress = Arc::new(Progress::default());
        let writers = (0..writers).map(|_| Writer {
            source,
            url: url.subscribe(),
            largest: 2 * rate.div_ceil(writers * TRANSACTIONS_A_SECOND as usize),
            tally: tally.clone(),
            most_ahead: 1000 + 5 * rate,
            random: random.fork(),
            progress: progress.clone(),
            answers: Answers::default(),
        });
        Self {
            tasks: writers.map(Writer::run).collect(),
            progress,
        }
    }

    /// The lowest number that is yet to be emitted.
    pub fn next_number(&self) -> usize {
        self.progress.next.load(Ordering::SeqCst)
    }

    pub fn committed(&self) -> usize {
        self.progress.committed.load(Ordering::SeqCst)
    }

    pub async fn stop(&mut self) -> Answers {
        self.progress.stop.cancel();
        let mut all = Answers::default();
        for answers in std::mem::take(&mut self.tasks).join_all().await {
            all.committed.extend(answers.committed);
            all.rolled_back.extend(answers.rolled_back);
        }
        all
    }
}

struct Writer {
    source: &'static str,
    url: watch::Receiver<Option<String>>,
    largest: usize,
    tally: Arc<Tally>,
    most_ahead: usize,
    random: Rng,
    progress: Arc<Progress>,
    answers: Answers,
}

impl Writer {
    async fn run(mut self) -> Answers {
        let mut pace = interval(Duration::from_secs(1) / TRANSACTIONS_A_SECOND);
        pace.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut connection = None;
        while !self.progress.stop.is_cancelled() {
            pace.tick().await;
            let committed = self.progress.committed.load(Ordering::SeqCst);
            if committed > self.tally.distinct() + self.most_ahead {
                continue;
            }
            connection = match connection {
                Some(client) => self.transact(&client).await.map(|()| client),
                None => self.connect().await,
            };
        }
        self.answers
    }

    async fn connect(&self) -> Option<Client> {
        let url = self.url.borrow().clone()?;
        Target::exactly(&url).unwrap().client().await.ok()
    }

    async fn transact(&mut self, client: &Client) -> Option<()> {
        let (numbers, mut sql) = self.emit();
        if self.random.u8(..20) == 0 {
            let (undone, emit) = self.emit();
            sql += &format!("savepoint inner_work; {emit} rollback to inner_work;");
            self.answers.rolled_back.push(undone);
        }
        execute(client, &format!("begin; {sql}")).await?;
        // Some stay open, so that commits overtake each other.
        if self.random.u8(..50) == 0 {
            sleep(Duration::from_millis(self.random.u64(..500))).await;
        }
        if self.random.u8(..10) == 0 {
            self.answers.rolled_back.push(numbers);
            return execute(client, "rollback").await.map(drop);
        }
        execute(client, "commit").await?;
        let progress = &self.progress;
        progress
            .committed
            .fetch_add(numbers.len(), Ordering::SeqCst);
        self.answers.committed.push(numbers);
        Some(())
    }

    /// Some new numbers, and the statements that emit and note them.
    fn emit(&mut self) -> (Range<usize>, String) {
        let count = self.random.usize(1..=self.largest);
        let first = self.progress.next.fetch_add(count, Ordering::SeqCst);
        let (last, source) = (first + count - 1, self.source);
        let sql = format!(
            "insert into ledger values ({first}, {last});
             select count(hookpost.emit('{source} ' || n % {ACCOUNTS}, 'a', to_jsonb(n), event_id => n::text))
             from generate_series({first}, {last}) n;"
        );
        (first..last + 1, sql)
    }
}

/// `None` if the server has gone. No other error may reach an application.
pub async fn execute(client: &Client, sql: &str) -> Option<Vec<SimpleQueryMessage>> {
    let result = client.simple_query(sql).await;
    if let Err(error) = &result
        && let Some(code) = error.code()
    {
        assert!(code.code().starts_with("57P"), "{error:?}");
    }
    result.ok()
}
