//! How the source is laid out: who may call whom, and the generated list of tables.

mod layers;
mod modules;
mod tables;
