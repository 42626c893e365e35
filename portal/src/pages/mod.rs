//! The pages under `/p/<token>`. They use no script and no cookie, so they work in any frame.

mod assets;
mod chart;
mod delivery;
mod fault;
mod form;
mod format;
mod keys;
mod log;
mod page;
mod recover;
mod reference;
mod signing;
mod test;
mod text;
mod webhooks;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use serde::Deserialize;
use uuid::Uuid;

use self::page::{Page, render};
use crate::Portal;
use crate::error::{Error, Kind};
use crate::model::Standing;

/// The `{id}` of a route.
#[derive(Deserialize)]
struct Id {
    id: Uuid,
}

pub fn router(portal: &Portal) -> Router<Portal> {
    let webhook = Router::new()
        .route("/", get(log::of_webhook))
        .route("/settings", get(form::edit).post(form::update))
        .route("/signing", get(signing::show).post(signing::rotate))
        .route("/test", get(test::show).post(test::send))
        .route("/recover", get(recover::show).post(recover::start))
        .route("/pause", post(webhooks::pause))
        .route("/resume", post(webhooks::resume))
        .route("/delete", post(webhooks::delete));
    let account = Router::new()
        .route("/", get(webhooks::home))
        .route("/webhooks/new", get(form::new).post(form::create))
        .nest("/webhooks/{id}", webhook)
        .route("/failed", get(log::of_failures))
        .route("/deliveries/{id}", get(delivery::show))
        .route("/deliveries/{id}/resend", post(delivery::resend))
        .route("/events", get(reference::show))
        .route("/events/openapi.json", get(reference::download))
        .route("/keys", get(keys::show).post(keys::create))
        .route("/keys/{id}/revoke", post(keys::revoke))
        .route("/{*other}", any(async || Error::no_such_route()));
    Router::new()
        .nest("/p/{token}", account)
        .route("/p/{token}/", get(webhooks::home))
        .route("/", get(webhooks::home))
        .route_layer(from_fn_with_state(portal.clone(), visit))
        .merge(assets::router())
}

/// Signs the link's holder in, and draws whatever goes wrong as a page.
async fn visit(State(portal): State<Portal>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let (page, outage) = Page::open(portal, &parts).await;
    let page = Arc::new(page);
    // The token in the path is what stops forged forms. This also stops a site that has learnt it
    // from posting through its visitors' browsers.
    let site = parts.headers.get("sec-fetch-site");
    let is_foreign = parts.method == Method::POST && site.is_some_and(|by| by != "same-origin");
    parts.extensions.insert(page.clone());

    let mut response = match page.session.standing {
        _ if let Some(error) = outage => error.into_response(),
        Standing::Expired | Standing::Unknown => Error::new(Kind::Unauthorized, "").into_response(),
        _ if is_foreign => Error::new(Kind::Forbidden, "").into_response(),
        _ => next.run(Request::from_parts(parts, body)).await,
    };
    let is_drawn = response.extensions().get::<page::Drawn>().is_some();
    if response.status() >= StatusCode::BAD_REQUEST && !is_drawn {
        response = message(&page, &Error::of(response).await);
    }

    let ancestors = match page.session.frame_origins.as_slice() {
        [] => "'none'".to_owned(),
        origins => origins.join(" "),
    };
    let policy = format!(
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors {ancestors}"
    );
    if let Ok(policy) = HeaderValue::try_from(policy) {
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    }
    response
}

#[derive(Template)]
#[template(path = "message.html")]
struct Message<'a> {
    p: &'a Page,
    title: &'a str,
    advice: &'a str,
}

fn message(p: &Page, error: &Error) -> Response {
    let t = p.t;
    let (title, advice) = match error.kind {
        Kind::Unauthorized if p.session.standing == Standing::Expired => (t.expired, t.new_link),
        Kind::Unauthorized => (t.invalid_link, t.new_link),
        Kind::Forbidden => (t.forbidden, t.forbidden_advice),
        Kind::NotFound => (t.not_found, t.not_found_advice),
        Kind::NotPossibleNow => (t.not_now, t.not_now_advice),
        Kind::RateLimited => (t.not_now, t.too_many_tests),
        Kind::BodyTooLarge => (t.bad_request, t.too_large_advice),
        Kind::Internal | Kind::Unavailable => (t.outage, t.outage_advice),
        _ => (t.bad_request, t.bad_request_advice),
    };
    let status = match error.kind {
        // A 401 would have to name a way of signing in.
        Kind::Unauthorized => StatusCode::FORBIDDEN,
        kind => kind.status(),
    };
    (status, render(&Message { p, title, advice })).into_response()
}
