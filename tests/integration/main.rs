//! Hookpost against real parts: PostgreSQL, the `hookpost` binary, TLS and SMTP.
//! One module for each behaviour.

// Public, so that a helper needs no caller in every build that shares the harness.
pub mod support;

mod catalogue;
mod connecting;
mod copies;
mod dev_command;
mod doctor;
mod early_warning;
mod emit_examples;
mod event_reference;
mod faults;
mod filters;
mod guides;
mod health;
mod levers;
mod listen;
mod metrics;
mod migrating;
mod model;
mod pgbouncer;
mod plpgsql_check;
mod portal;
mod receiving;
mod sending;
mod upgrading;
mod watch;
mod worker_command;
