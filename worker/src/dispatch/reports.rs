//! Reports that wait to be handed in. A poll costs far more than one more report in it, so they gather
//! for as long as nothing depends on them.

use std::collections::HashSet;
use std::fmt::Debug;
use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;

use crate::report::Report;

/// How long a success may wait when nothing depends on it.
const MOST_DELAY: Duration = Duration::from_millis(250);
/// How long any other report may wait. A failure can lead to a pause.
const SHORT_DELAY: Duration = Duration::from_millis(35);
/// A report that further deliveries wait for is delayed by this part of its request's duration.
const AWAITED_DELAY_PART: u32 = 10;
const MOST_WAITING: usize = 500;
/// Batches can end by the dozen, and claims would wait for a poll that had them all.
const MOST_PER_POLL: usize = 2000;

#[derive(Default)]
pub struct Reports {
    /// In the order in which their requests ended.
    waiting: Vec<Report>,
    due_at: Option<Instant>,
    /// The webhooks that have more to send once a request of theirs is reported.
    awaited: HashSet<i32>,
}

impl Reports {
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// When the first of them should be handed in.
    pub fn due_at(&self) -> Option<Instant> {
        self.due_at
    }

    /// Those of one request.
    pub fn add(&mut self, reports: Vec<Report>) {
        for report in reports {
            self.hand_in_within(self.delay_of(&report));
            self.waiting.push(report);
        }
    }

    /// How many go into the next poll. It splits no batch.
    fn next_count(&self) -> usize {
        let mut count = 0;
        let is_same_batch =
            |a: &Report, b: &Report| a.claim.batch.is_some() && a.claim.batch == b.claim.batch;
        for request in self.waiting.chunk_by(is_same_batch) {
            if count >= MOST_PER_POLL {
                break;
            }
            count += request.len();
        }
        count
    }

    /// The next of them, if they would soon need a poll of their own.
    pub fn rows_if_due(&self) -> Option<Vec<impl Serialize + Debug>> {
        let now = Instant::now();
        let next = || self.waiting[..self.next_count()].iter();
        let rows = || next().map(|r| r.to_row(now)).collect();
        (self.due_at? <= now + SHORT_DELAY).then(rows)
    }

    /// The database has recorded those rows, but for the `deferred` webhooks. Theirs go to the back.
    pub fn note_handed_in(&mut self, deferred: &[i32]) {
        let later = self.waiting.split_off(self.next_count());
        self.waiting.retain(|report| {
            let is_deferred = deferred.contains(&report.webhook());
            if !is_deferred {
                self.awaited.remove(&report.webhook());
            }
            is_deferred
        });
        let delay = if later.is_empty() {
            SHORT_DELAY
        } else {
            Duration::ZERO
        };
        self.waiting.splice(..0, later);
        self.due_at = self.waiting.first().map(|_| Instant::now() + delay);
    }

    pub fn note_awaited(&mut self, webhooks: &[i32]) {
        let is_news = |webhook: &i32| self.awaited.insert(*webhook);
        let newly: HashSet<i32> = webhooks.iter().copied().filter(is_news).collect();
        if self.waiting.iter().any(|r| newly.contains(&r.webhook())) {
            self.hand_in_within(Duration::ZERO);
        }
    }

    pub fn hand_in_within(&mut self, delay: Duration) {
        let time = Instant::now() + delay;
        self.due_at = Some(self.due_at.map_or(time, |due_at| due_at.min(time)));
    }

    fn delay_of(&self, report: &Report) -> Duration {
        if self.waiting.len() >= MOST_WAITING {
            Duration::ZERO
        } else if self.awaited.contains(&report.webhook()) {
            // A timer cannot wait for less than a millisecond.
            let millis = (report.duration() / AWAITED_DELAY_PART).as_millis();
            Duration::from_millis(millis as u64).min(SHORT_DELAY)
        } else if report.is_success() {
            MOST_DELAY
        } else {
            SHORT_DELAY
        }
    }
}
