//! Encrypts and decrypts webhooks' secrets, in the forms that `sql/base/secret_values.sql` describes.
//!
//! Internal to the `hookpost` command. No stable interface.
#![doc(hidden)]

mod given;
mod keys;
mod stored;

pub use crate::given::{Encrypter, is_blank};
pub use crate::keys::{BadKey, Key, Keys};
pub use crate::stored::{
    CLIENT_SECRET, Ciphertext, PRIVATE_KEY, SECRET, SECRET_ACCESS_KEY, Stored, Unreadable,
    header_field,
};
