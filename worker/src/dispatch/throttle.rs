//! Starting requests a few at a time.
//!
//! Started together, a lease's requests would each need a connection and a TLS handshake. In line, a
//! quick receiver answers them over a few, and handshakes with slow ones hold nobody up.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

pub struct Throttle {
    line: Arc<Semaphore>,
    places: Arc<Semaphore>,
    patience: Duration,
}

impl Throttle {
    pub fn new(line: usize, places: usize, patience: Duration) -> Self {
        Self {
            line: Arc::new(Semaphore::new(line)),
            places: Arc::new(Semaphore::new(places)),
            patience,
        }
    }

    /// Waits while the line is full. The future that it gives waits for a place, and keeps that
    /// until the work ends or has taken longer than the patience.
    pub async fn line_up<F: Future, W: FnOnce() -> F>(
        &self,
        work: W,
    ) -> impl Future<Output = F::Output> + use<F, W> {
        let in_line = self.line.clone().acquire_owned().await;
        let (places, patience) = (self.places.clone(), self.patience);
        async move {
            let place = places.acquire().await;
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
    use std::cell::Cell;
    use std::future::pending;

    use futures_util::future::join_all;
    use tokio::task::yield_now;

    use super::*;

    #[tokio::test]
    async fn quick_work_keeps_to_the_places() {
        let throttle = Throttle::new(8, 4, Duration::from_secs(60));
        let (open, most) = (Cell::new(0), Cell::new(0));
        let work = async || {
            open.set(open.get() + 1);
            most.set(most.get().max(open.get()));
            yield_now().await;
            open.set(open.get() - 1);
        };

        join_all((0..20).map(async |_| throttle.line_up(work).await.await)).await;

        assert_eq!(most.get(), 4);
    }

    #[tokio::test]
    async fn work_that_hangs_gives_up_its_place() {
        let throttle = Throttle::new(8, 1, Duration::from_millis(1));

        let first = tokio::select! {
            biased;
            () = throttle.line_up(pending).await => "hanging",
            name = throttle.line_up(async || "next").await => name,
        };

        assert_eq!(first, "next");
    }
}
