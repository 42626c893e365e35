//! The queue: what is sent when, and what follows from a result.

// It needs LD_PRELOAD.
#[cfg(target_os = "linux")]
mod clock;
mod connections;
mod effort;
mod fairness;
mod frozen_worker;
mod hints;
mod interruptions;
mod meddling;
mod model;
mod open_transactions;
mod order;
mod order_model;
// It needs prlimit.
#[cfg(target_os = "linux")]
mod own_faults;
mod own_schedule;
mod pausing;
mod resend_and_pause;
mod retry_after;
mod schedule;
mod sharing;
mod volume;
