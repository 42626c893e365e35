//! Starting requests a few at a time.
//!
//! Started together, a lease's requests would each need a connection and a TLS handshake. In line, a
//! quick receiver answers them over a few, and handshakes with slow ones hold nobody up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

pub struct Throttle {
    line: Arc<Semaphore>,
    places: Arc<Semaphore>,
    /// An account has only so many at the front of the line, so others do not wait behind all of its own.
    fronts: HashMap<i32, Arc<Semaphore>>,
    front_size: usize,
    patience: Duration,
}

impl Throttle {
    pub fn new(line: usize, places: usize, patience: Duration) -> Self {
        Self {
            line: Arc::new(Semaphore::new(line)),
            places: Arc::new(Semaphore::new(places)),
            fronts: HashMap::new(),
            front_size: places,
            patience,
        }
    }

    pub fn forget_idle_accounts(&mut self) {
        self.fronts.retain(|_, front| Arc::strong_count(front) > 1);
    }

    /// Waits while the line is full. The future that it gives waits for a place, and keeps that
    /// until the work ends or has taken longer than the patience.
    pub async fn line_up<F: Future, W: FnOnce() -> F>(
        &mut self,
        account: i32,
        work: W,
    ) -> impl Future<Output = F::Output> + use<F, W> {
        let in_line = self.line.clone().acquire_owned().await;
        let new_front = || Arc::new(Semaphore::new(self.front_size));
        let front = self.fronts.entry(account).or_insert_with(new_front).clone();
        let (places, patience) = (self.places.clone(), self.patience);
        async move {
            let place = (front.acquire_owned().await, places.acquire().await);
            drop(in_line);
            // Boxed, so that those who wait take little memory.
            let mut work = Box::pin(work());
            let quickly = timeout(patience, &mut work).await;
            drop(place);
            match quickly {
                Ok(output) => output,
                Err(_) => work.await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::future::pending;

    use futures_util::future::join_all;
    use tokio::task::yield_now;

    use super::*;

    #[tokio::test]
    async fn quick_work_keeps_to_the_places_and_an_account_does_not_wait_behind_anothers_line() {
        let mut throttle = Throttle::new(32, 4, Duration::from_secs(60));
        let (open, most, order) = (Cell::new(0), Cell::new(0), RefCell::new(Vec::new()));
        let work = async |account| {
            order.borrow_mut().push(account);
            open.set(open.get() + 1);
            most.set(most.get().max(open.get()));
            yield_now().await;
            open.set(open.get() - 1);
        };
        let mut lined_up = Vec::new();
        for account in [1; 20].into_iter().chain([2]) {
            lined_up.push(throttle.line_up(account, move || work(account)).await);
        }

        join_all(lined_up).await;

        assert_eq!(most.get(), 4);
        assert!(order.borrow()[..9].contains(&2), "{order:?}");
        throttle.forget_idle_accounts();
        assert!(throttle.fronts.is_empty());
    }

    #[tokio::test]
    async fn work_that_hangs_gives_up_its_place() {
        let mut throttle = Throttle::new(8, 1, Duration::from_millis(1));
        let hanging = throttle.line_up(1, pending).await;
        let next = throttle.line_up(1, async || "next").await;

        let first = tokio::select! {
            biased;
            () = hanging => "hanging",
            name = next => name,
        };

        assert_eq!(first, "next");
    }
}
