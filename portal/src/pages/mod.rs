//! The pages under `/p/<token>`. They need no script and use no cookie, so they work in any frame.

mod accent;
mod assets;
mod aws_address;
mod aws_policies;
mod changes;
mod chart;
mod delivery;
mod fault;
mod field_table;
mod form;
mod format;
mod history;
mod json;
mod keys;
mod log;
mod markdown;
mod message;
mod operator;
mod page;
mod policy;
mod recover;
mod reference;
mod replay;
mod search;
mod signing;
mod submission;
mod test;
mod text;
mod times;
mod type_groups;
mod typed;
mod undeclared;
mod verifying;
mod visit;
mod waiting;
mod webhooks;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get, post};

use crate::error::Error;
use crate::state::Portal;

/// Settings posts a webhook's certificates and template twice: as it showed them, and as they are now.
const MAX_FORM_BYTES: usize = 256 * 1024;

pub fn router(portal: &Portal) -> Router<Portal> {
    let webhook = Router::new()
        .route("/", get(log::of_webhook))
        .route("/chart", get(log::chart))
        .route("/settings", get(form::edit).post(form::update))
        .route("/signing", get(signing::show).post(signing::rotate))
        .route("/test", get(test::show).post(test::send))
        .route("/recover", get(recover::show).post(recover::start))
        .route("/replay", get(replay::show).post(replay::start))
        .route("/history", get(history::show))
        .route("/pause", post(webhooks::pause))
        .route("/resume", post(webhooks::resume))
        .route("/delete", post(webhooks::delete));
    let account = Router::new()
        .route("/", get(webhooks::home))
        .route("/webhooks/new", get(form::new).post(form::create))
        .nest("/webhooks/{id}", webhook)
        .route("/search", get(search::show))
        .route("/failed", get(log::of_failures))
        .route("/deliveries/{id}", get(delivery::show))
        .route("/deliveries/{id}/resend", post(delivery::resend))
        .route("/deliveries/{id}/cancel", post(delivery::cancel))
        .route("/events", get(reference::show))
        .route("/events/openapi.json", get(reference::download))
        .route("/events/test", post(test::send_example))
        .route("/keys", get(keys::show).post(keys::create))
        .route("/keys/{id}/revoke", post(keys::revoke))
        .route("/{*other}", any(async || Error::no_such_route()));
    Router::new()
        .nest("/p/{token}", account)
        .route("/p/{token}/", get(webhooks::home))
        .route("/", get(webhooks::home))
        .route_layer(from_fn_with_state(portal.clone(), visit::visit))
        .route_layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .merge(assets::router())
}
