//! `hookpost import svix`.

mod importing;
pub mod stand_in;
