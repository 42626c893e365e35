//! The portal and the HTTP API, over HTTP. What needs a browser is in `tests/browser`.

mod api;
mod aws;
mod batches;
mod catch_up;
mod certificates;
mod command;
mod connections;
mod contract;
mod destinations;
mod emitting;
mod forms;
mod hosts;
mod idempotency;
mod incidents;
mod input;
mod isolation;
mod limits;
mod log;
mod options;
mod pages;
mod public_keys;
mod refusals;
mod requests;
mod sharing;
pub mod site;
