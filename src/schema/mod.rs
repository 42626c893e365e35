//! The SQL that this binary carries, how it compares with what a database has, and installing it.

mod damage;
mod grants;
mod install;
mod kind;
mod move_out;
mod record;
mod script;
mod session;
mod source;
mod standing;

pub use self::kind::Kind;
pub use self::move_out::move_out;
pub use self::record::Release;
pub use self::script::OLDEST_POSTGRES;
pub use self::source::{Schema, SqlFile};
pub use self::standing::Standing;
