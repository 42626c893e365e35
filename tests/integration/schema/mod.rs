//! Installing, upgrading and copying the schema.

mod catalogue;
mod copies;
mod damage;
mod definitions;
pub mod formats;
mod logical_replication;
mod migrating;
mod plpgsql_check;
mod session_settings;
mod stored_filters;
mod stored_templates;
mod upgrading;
