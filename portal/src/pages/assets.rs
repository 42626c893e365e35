//! The files that pages refer to, embedded in the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use crate::Portal;

const STYLESHEET: &str = include_str!("../../assets/portal.css");
const ICON: &str = include_str!("../../assets/icon.svg");

/// Goes into the stylesheet's URL, so that an upgrade gets past the browser's cache.
pub static STYLESHEET_VERSION: LazyLock<String> =
    LazyLock::new(|| URL_SAFE_NO_PAD.encode(&Sha256::digest(STYLESHEET)[..9]));

pub fn router() -> Router<Portal> {
    let file = |content_type, text| {
        let lifetime = (CACHE_CONTROL, "max-age=86400");
        get(([(CONTENT_TYPE, content_type), lifetime], text))
    };
    Router::new()
        .route("/assets/portal.css", file("text/css", STYLESHEET))
        .route("/assets/icon.svg", file("image/svg+xml", ICON))
}
