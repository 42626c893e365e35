//! Starting a lease's requests a few at a time.
//!
//! Started together, each would need a connection of its own. In turn, a quick receiver answers
//! them over a few, which costs far less CPU and memory at both ends.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::vec::IntoIter;

use tokio::time::sleep;

const TICK: Duration = Duration::from_millis(25);
/// How many runners start at first, and again after a tick in which none ended a job.
const WAVE: usize = 32;
/// However slow the receivers are, all have started after this many ticks.
const MOST_TICKS: usize = 40;

struct Waiting<T>(Mutex<IntoIter<T>>);

impl<T> Waiting<T> {
    fn with<R>(&self, action: impl FnOnce(&mut IntoIter<T>) -> R) -> R {
        action(&mut self.0.lock().expect("no holder panics"))
    }
}

/// Runs `work` on each job, in order of starting. A runner that ends one job takes the next, and
/// runners are added only where too few jobs started in a tick.
pub async fn run<T, F>(jobs: Vec<T>, work: impl Fn(T) -> F + Send + Sync + 'static)
where
    T: Send + 'static,
    F: Future<Output = ()> + Send,
{
    let quota = jobs.len().div_ceil(MOST_TICKS);
    let mut left = jobs.len();
    let mut started = 0;
    let shared = Arc::new((Waiting(Mutex::new(jobs.into_iter())), work));
    while left > 0 {
        let wanted = match started {
            0 => quota.max(WAVE),
            _ => quota.saturating_sub(started),
        };
        let runners = wanted.min(left);
        for _ in 0..runners {
            let shared = shared.clone();
            tokio::spawn(async move {
                let (waiting, work) = &*shared;
                while let Some(job) = waiting.with(Iterator::next) {
                    work(job).await;
                }
            });
        }
        if runners == left {
            return;
        }
        sleep(TICK).await;
        let now_left = shared.0.with(|jobs| jobs.len());
        started = (left - now_left).saturating_sub(runners);
        left = now_left;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tokio::sync::mpsc;
    use tokio::task;

    use super::*;

    /// Waits until all have started, and counts the runners that took them.
    async fn runners_for(hangs: Vec<bool>) -> usize {
        let (started, mut starts) = mpsc::unbounded_channel();
        let total = hangs.len();
        task::spawn(run(hangs, move |hangs| {
            started.send(task::id()).unwrap();
            async move {
                match hangs {
                    true => std::future::pending().await,
                    false => task::yield_now().await,
                }
            }
        }));
        let mut runners = HashSet::new();
        for _ in 0..total {
            runners.insert(starts.recv().await.unwrap());
        }
        runners.len()
    }

    #[tokio::test]
    async fn quick_jobs_share_runners() {
        assert!(runners_for(vec![false; 640]).await <= 320);
    }

    #[tokio::test]
    async fn hanging_jobs_hold_up_no_others() {
        assert!(runners_for((0..1000).map(|n| n % 2 == 0).collect()).await >= 500);
    }
}
