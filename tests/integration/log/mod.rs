//! The log: explaining, resending, recovering and retention.

mod explaining;
mod missed;
mod recovering;
mod resending;
mod resuming;
mod retention;
