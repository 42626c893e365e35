//! Hookpost against real parts: PostgreSQL, the `hookpost` binary, TLS and SMTP.
//! One module for each behaviour.

// Public, so that a helper needs no caller in every build that shares the harness.
pub mod support;

mod catalogue;
mod connecting;
mod copies;
mod dev_command;
mod doctor;
mod emit_examples;
mod listen;
mod migrating;
mod pgbouncer;
mod plpgsql_check;
mod receiving;
mod sending;
mod upgrading;
mod worker_command;
