//! What a worker counts of its own work.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::send::Outcome;

const READY_FOR: Duration = Duration::from_secs(5);

pub struct Metrics {
    attempts: Family<[(&'static str, &'static str); 1], Counter>,
    durations: Histogram,
    open: Gauge,
    last_poll: Mutex<Option<Instant>>,
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            attempts: Family::default(),
            durations: Histogram::new([
                0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0,
            ]),
            open: Gauge::default(),
            last_poll: Mutex::new(None),
        }
    }

    pub fn note_outcome(&self, outcome: &Outcome) {
        let label = match &outcome.answer {
            Ok(answer) => match answer.status.as_u16() / 100 {
                2 => "2xx",
                3 => "3xx",
                4 => "4xx",
                5 => "5xx",
                _ => "invalid",
            },
            Err(failure) => failure.kind(),
        };
        self.attempts.get_or_create(&[("outcome", label)]).inc();
        self.durations.observe(outcome.duration.as_secs_f64());
    }

    pub fn note_open(&self, requests: usize) {
        self.open.set(requests as i64);
    }

    pub fn note_poll(&self) {
        *self.last_poll.lock().expect("no holder panics") = Some(Instant::now());
    }

    pub fn had_recent_poll(&self) -> bool {
        let last_poll = self.last_poll.lock().expect("no holder panics");
        last_poll.is_some_and(|time| time.elapsed() < READY_FOR)
    }

    pub fn registry(&self) -> Registry {
        let mut registry = Registry::with_prefix("hookpost");
        registry.register("attempts", "This worker's attempts", self.attempts.clone());
        let help = "Time until the response's head, or the failure";
        registry.register("attempt_duration_seconds", help, self.durations.clone());
        let help = "This worker's open requests";
        registry.register("open_requests", help, self.open.clone());
        registry
    }
}
