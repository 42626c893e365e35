//! When a request's time is up.

use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

use crate::failure::Failure;

#[derive(Clone, Copy)]
pub struct Deadline {
    pub at: Instant,
    pub time_limit: Duration,
}

impl Deadline {
    pub fn limit<T>(
        self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> impl Future<Output = Result<T, Failure>> {
        timeout_at(self.at, work)
            .map(move |done| done.unwrap_or(Err(Failure::Timeout(self.time_limit))))
    }
}
