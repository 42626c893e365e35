//! The log: explaining, resending, recovering, replaying, cancelling and retention.

mod cancelling;
mod explaining;
mod missed;
mod recovering;
mod replaying;
mod resending;
mod resuming;
mod retention;
