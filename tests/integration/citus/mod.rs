//! Hookpost on a real Citus. `./test citus` runs these, one at a time.

mod full;
mod outbox;
mod stage;
