//! The inside of the `hookpost` command, shared with its tests and benchmarks. No stable interface.
#![doc(hidden)]

mod client_certificate;
pub mod commands;
pub mod database;
pub mod devkit;
mod pem;
mod process;
pub mod schema;
mod system_trust;
pub mod variable;
