//! Every text of the pages, in English and German. `{}` stands for a value.

/// Defines `Text`, `ENGLISH` and `GERMAN`. Each module named before the texts becomes a field.
macro_rules! texts {
    ([$($group:ident),*] $($name:ident: $english:literal, $german:literal;)*) => {
        pub struct Text { $(pub $group: &'static super::$group::Text,)* $(pub $name: &'static str,)* }
        pub static ENGLISH: Text = Text { $($group: &super::$group::ENGLISH,)* $($name: $english,)* };
        pub static GERMAN: Text = Text { $($group: &super::$group::GERMAN,)* $($name: $german,)* };
    };
}

mod destinations;
mod forms;
mod history;
mod options;
mod pages;
mod receiving;
pub mod refusals;

pub use pages::{ENGLISH, GERMAN, Text};
