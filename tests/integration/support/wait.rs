//! Waiting on a condition.

use std::time::{Duration, Instant};

/// Long enough for a heavily loaded machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until `probe` gives a value: `eventually("a row", async || db.opt(…).await).await`.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        let pause =
            (start.elapsed() / 10).clamp(Duration::from_millis(10), Duration::from_millis(250));
        tokio::time::sleep(pause).await;
    }
}

/// Asks until `probe` is true.
pub async fn until(what: &str, mut probe: impl AsyncFnMut() -> bool) {
    eventually(what, async || probe().await.then_some(())).await;
}
