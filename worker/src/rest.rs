//! Giving back the slots of timed-out requests one by one.
//!
//! Requests that hang together time out together, and each successor needs a TLS handshake. All at
//! once, those would hold up the requests of healthy webhooks.

use std::time::Duration;

use tokio::time::Instant;

/// In this time a full worker's slots come back.
const ALL_WITHIN: Duration = Duration::from_secs(4);
const LONGEST_STEP: Duration = Duration::from_millis(4);

pub struct Resting {
    step: Duration,
    until: Instant,
}

impl Resting {
    pub fn new(slots: u16) -> Self {
        Self {
            step: LONGEST_STEP.min(ALL_WITHIN / slots.into()),
            until: Instant::now(),
        }
    }

    pub fn add(&mut self, now: Instant) {
        self.until = self.until.max(now) + self.step;
    }

    pub fn count(&self, now: Instant) -> i32 {
        (self.until - now).div_duration_f64(self.step) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_come_back_evenly_and_all_in_four_seconds() {
        for slots in [1000, 40_000] {
            let mut resting = Resting::new(slots);
            // Idle time earns no credit.
            let now = Instant::now() + Duration::from_secs(60);
            for _ in 0..slots {
                resting.add(now);
            }
            for seconds in 0..6 {
                let expected = i32::from(slots) * (4 - seconds).max(0) / 4;
                let counted = resting.count(now + Duration::from_secs(seconds as u64));
                assert!((expected - 1..=expected).contains(&counted), "{counted}");
            }
        }
    }
}
