//! The SQL that this binary carries, how it compares with what a database has, and installing it.

mod damage;
mod grants;
mod install;
mod record;
mod script;
mod session;
mod source;

pub use self::record::{Installed, Release, Standing};
pub use self::script::OLDEST_POSTGRES;
pub use self::source::{Schema, SqlFile};
