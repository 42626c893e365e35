//! What a browser may load for a page, and who may frame it.

use url::Url;

use crate::model::Session;

/// The value of `Content-Security-Policy`.
pub fn of(session: &Session) -> String {
    let ancestors = match session.frame_origins.as_slice() {
        [] => "'none'".to_owned(),
        origins => origins.join(" "),
    };
    let logo = session
        .logo_url
        .as_deref()
        .and_then(|url| Url::parse(url).ok());
    let logo = logo.map(|url| format!(" {}", url.origin().ascii_serialization()));
    let logo = logo.unwrap_or_default();
    format!(
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'{logo}; \
         form-action 'self'; base-uri 'none'; frame-ancestors {ancestors}"
    )
}
