//! Hookpost against real parts: PostgreSQL, the `hookpost` binary, TLS and SMTP.
//! One module for each area.

// Public, so that a helper needs no caller in every build that shares the harness.
pub mod support;

mod admin;
mod aws;
mod batches;
mod bodies;
mod citus;
mod commands;
mod database;
mod dispatch;
mod docs;
mod events;
mod faults;
mod history;
mod layout;
mod log;
mod moving;
mod notices;
mod outbox;
mod portal;
mod schema;
mod secrets;
mod sending;
mod webhooks;
