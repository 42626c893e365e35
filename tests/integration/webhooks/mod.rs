//! What a webhook's fields may hold.

mod custom_headers;
mod keys;
mod refusals;
mod secrets;
mod tenants;
mod typed_input;
mod urls;
