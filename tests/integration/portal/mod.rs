//! The portal and the HTTP API, over HTTP. What needs a browser is in `tests/browser`.

mod api;
mod catch_up;
mod command;
mod contract;
mod forms;
mod hosts;
mod isolation;
mod log;
mod pages;
mod site;
