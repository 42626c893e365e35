//! The steps and snippets of the manual, run as they are printed.

mod emit_examples;
pub mod guides;
mod incident;
mod manual;
mod receiving;
mod tutorial;
