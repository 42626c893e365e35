//! The inside of the `hookpost` command, shared with its tests and benchmarks. No stable interface.
#![doc(hidden)]

pub mod cli;
pub mod crypto;
pub mod database;
mod dev;
mod doctor;
mod listen;
pub mod local_postgres;
mod migrate;
mod pem;
mod portal;
mod process;
pub mod receiver;
pub mod schema;
pub mod variable;
pub mod watchdog;
mod worker;
