//! Local stand-ins for production, shared by `dev`, `listen`, the tests and the benchmarks.

pub mod batch;
pub mod local_postgres;
pub mod receiver;
pub mod watchdog;
