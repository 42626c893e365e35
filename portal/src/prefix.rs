//! Serving a proxy that leaves the path of `portal_url` on. Pages link relatively, so they need not
//! know of it.

use axum::Router;
use axum::extract::Request;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use tower::ServiceExt;
use url::Url;

use crate::error::{Error, Result};
use crate::state::Portal;

pub fn also_under_portal_url(portal: Portal, routes: Router) -> Router {
    let unprefixed = routes.clone();
    let retry = async move |request| retry_without_prefix(&portal, unprefixed, request).await;
    // Under the path `/p`, these would be taken for links. No token is so short.
    ["/p/p/{*rest}", "/p/v1/{*rest}", "/p/assets/{*rest}"]
        .into_iter()
        .fold(routes, |routes, path| {
            routes.route(path, any(retry.clone()))
        })
        .fallback(retry)
}

async fn retry_without_prefix(
    portal: &Portal,
    routes: Router,
    mut request: Request,
) -> Result<Response> {
    let path = request.uri().path();
    let prefix = match portal.portal_url().await {
        Ok(url) => Url::parse(&url).map_or(String::new(), |url| url.path().to_owned()),
        // The outage page and its stylesheet must be found without the setting.
        Err(outage) => {
            let own = path.rsplit_once("/assets/").or(path.rsplit_once("/p/"));
            own.ok_or(outage)?.0.to_owned()
        }
    };
    let target = request.uri().path_and_query();
    let rest = target.and_then(|target| target.as_str().strip_prefix(prefix.trim_end_matches('/')));
    if let Some(uri) = rest.filter(|rest| rest.starts_with('/')) {
        *request.uri_mut() = uri.parse::<Uri>().map_err(|_| Error::no_such_route())?;
    }
    Ok(routes.oneshot(request).await.into_response())
}
