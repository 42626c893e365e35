//! The files that pages refer to, embedded in the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::accent;
use crate::error::{Error, Result};
use crate::state::Portal;

const STYLESHEET: &str = concat!(
    include_str!("../../assets/portal.css"),
    include_str!("../../assets/forms.css"),
    include_str!("../../assets/listings.css"),
    include_str!("../../assets/narrow.css"),
);
const SCRIPT: &str = include_str!("../../assets/generated/portal.js");
const ICON: &str = include_str!("../../assets/icon.svg");

/// Goes into the URLs of styles and script, so that an upgrade gets past the browser's cache.
pub static VERSION: LazyLock<String> =
    LazyLock::new(|| URL_SAFE_NO_PAD.encode(&Sha256::digest([STYLESHEET, SCRIPT].concat())[..9]));

fn file(content_type: &'static str, text: impl IntoResponse) -> Response {
    let lifetime = (CACHE_CONTROL, "max-age=86400");
    ([(CONTENT_TYPE, content_type), lifetime], text).into_response()
}

async fn accent(Path(color): Path<String>) -> Result<Response> {
    let stylesheet = accent::stylesheet(&color).ok_or_else(Error::no_such_route)?;
    Ok(file("text/css", stylesheet))
}

pub fn router() -> Router<Portal> {
    let fixed = |content_type, text: &'static str| get(async move || file(content_type, text));
    Router::new()
        .route("/assets/portal.css", fixed("text/css", STYLESHEET))
        .route("/assets/portal.js", fixed("text/javascript", SCRIPT))
        .route("/assets/icon.svg", fixed("image/svg+xml", ICON))
        .route("/assets/accent/{color}", get(accent))
}
