//! Secrets: encrypted at rest, under keys that change or get lost, and kept out of stored responses.

mod at_rest;
mod keys;
mod responses;
