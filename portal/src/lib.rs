//! The customers' pages and the HTTP API. Both call the same SQL functions, which hold the policy.

mod access;
mod api;
mod database;
mod error;
mod model;
mod pages;
mod resolver;
mod typing;

use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderValue, Uri, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use deadpool_postgres::Pool;
use tower::ServiceExt;
use url::Url;

use crate::error::{Error, Kind, Result};
pub use crate::resolver::Resolver;

const MAX_BODY_BYTES: usize = 64 * 1024;
/// For a whole request, so that a slow upload or a stuck query does not hold its connection for ever.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
struct Portal {
    pool: Pool,
    resolver: Resolver,
}

pub fn router(pool: Pool, resolver: Resolver) -> Router {
    let portal = Portal { pool, resolver };
    let routes = Router::new()
        .merge(api::router(&portal))
        .merge(pages::router(&portal))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .fallback(async || Error::no_such_route())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(supervise))
        .with_state(portal.clone());
    let unprefixed = routes.clone();
    routes.fallback(async move |request| retry_without_prefix(&portal, unprefixed, request).await)
}

async fn readiness(State(portal): State<Portal>) -> Result<&'static str> {
    portal.portal_url().await.map(|_| "ok\n")
}

/// Serves a proxy that leaves the path of `portal_url` on. Pages link relatively, so they need not
/// know of it.
async fn retry_without_prefix(
    portal: &Portal,
    routes: Router,
    mut request: Request,
) -> Result<Response> {
    let portal_url = Url::parse(&portal.portal_url().await?).ok();
    let prefix = portal_url.as_ref().map_or("", Url::path);
    let target = request.uri().path_and_query();
    let rest = target.and_then(|target| target.as_str().strip_prefix(prefix.trim_end_matches('/')));
    if let Some(uri) = rest.filter(|rest| rest.starts_with('/')) {
        *request.uri_mut() = uri.parse::<Uri>().map_err(|_| Error::no_such_route())?;
    }
    Ok(routes.oneshot(request).await.into_response())
}

/// Limits a request's time, logs it, and keeps its answer out of caches and referrers.
async fn supervise(request: Request, next: Next) -> Response {
    let method = request.method().clone();
    // The route's pattern is logged, never the path: that holds the token.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut response = tokio::time::timeout(PATIENCE, next.run(request))
        .await
        .unwrap_or_else(|_| {
            Error::new(Kind::Unavailable, "the request took too long").into_response()
        });
    let route = route.as_ref().map(MatchedPath::as_str);
    tracing::debug!(%method, route, status = response.status().as_u16(), "request");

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
