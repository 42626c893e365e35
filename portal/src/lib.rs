//! The customers' pages and the HTTP API. Both call the same SQL functions, which hold the policy.

mod access;
mod api;
mod body;
mod checks;
mod database;
mod encryption;
mod error;
mod metrics;
mod model;
mod once;
mod pages;
mod prefix;
mod resolver;
mod server;
mod shares;
mod state;
mod time;
mod typing;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use deadpool_postgres::Pool;

use crate::database::LONG_CALL;
use crate::error::{Error, MAX_BODY_BYTES, Result};
pub use crate::metrics::measured;
pub use crate::resolver::Resolver;
pub use crate::server::serve;
use crate::shares::Shares;
pub use crate::state::Options;
use crate::state::Portal;

/// For a whole request, so that a slow upload or a stuck query does not hold its connection for ever.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn router(pool: Pool, options: Options) -> Router {
    let shares = Arc::new(Shares::new(pool.status().max_size));
    let portal = Portal {
        pool,
        options: Arc::new(options),
        shares,
    };
    let routes = Router::new()
        .merge(api::router(&portal))
        .merge(pages::router(&portal))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .fallback(async || Error::no_such_route())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(supervise))
        .with_state(portal.clone());
    prefix::also_under_portal_url(portal, routes)
}

async fn readiness(State(portal): State<Portal>) -> Result<&'static str> {
    portal.portal_url().await.map(|_| "ok\n")
}

/// Limits a request's time, logs it, and keeps its answer out of caches and referrers.
async fn supervise(request: Request, next: Next) -> Response {
    let method = request.method().clone();
    // The route's pattern is logged, never the path: that holds the token.
    let pattern = request.extensions().get::<MatchedPath>().cloned();
    let route = pattern.as_ref().map(MatchedPath::as_str);
    let action = route.and_then(|route| route.rsplit('/').next());
    let patience = match matches!(action, Some("recover" | "replay" | "resume")) {
        true => PATIENCE + LONG_CALL,
        false => PATIENCE,
    };
    let mut response = tokio::time::timeout(patience, next.run(request))
        .await
        .unwrap_or_else(|_| Error::too_slow().into_response());
    tracing::debug!(%method, route, status = response.status().as_u16(), "request");
    if let Some(pattern) = pattern {
        response.extensions_mut().insert(pattern);
    }

    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; frame-ancestors 'none'",
        ),
    ] {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}
