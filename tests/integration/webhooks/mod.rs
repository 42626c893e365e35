//! What a webhook's fields may hold.

mod custom_headers;
mod refusals;
mod secrets;
mod typed_input;
mod urls;
