//! What happens round every page: signing in, letting a form act once, and drawing what goes wrong.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::time::timeout;

use super::page::{self, Page};
use super::submission::Submission;
use super::{message, policy};
use crate::error::{Error, Kind, Result};
use crate::model::Standing;
use crate::state::Portal;

/// For the form of someone who is not signed in, and so is within no account's share.
const STRANGERS_UPLOAD: Duration = Duration::from_secs(2);

pub async fn visit(State(portal): State<Portal>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let (mut page, outage) = Page::open(portal, &head).await;
    let (form, refusal) = match submission(&page, &head, body).await {
        Ok(form) => (form, None),
        Err(error) => (Submission::default(), Some(error)),
    };
    page.access.act_once_for(form.once(head.uri.path()));
    let page = Arc::new(page);
    head.extensions.insert(page.clone());

    let mut response = match page.session.standing {
        _ if let Some(error) = outage.or(refusal) => error.into_response(),
        Standing::Expired | Standing::Orphaned | Standing::Unknown => {
            Error::new(Kind::Unauthorized, "").into_response()
        }
        _ => {
            next.run(Request::from_parts(head, form.body.clone().into()))
                .await
        }
    };
    let is_drawn = response.extensions().get::<page::Drawn>().is_some();
    if response.status() >= StatusCode::BAD_REQUEST && !is_drawn {
        response = message::draw(&page, &Error::of(&response), &form);
    }

    if let Ok(policy) = HeaderValue::try_from(policy::of(&page.session)) {
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    }
    response
}

/// Empty unless the request posts a form.
async fn submission(page: &Page, head: &Parts, body: Body) -> Result<Submission> {
    let site = head.headers.get("sec-fetch-site");
    if head.method != Method::POST {
        Ok(Submission::default())
    } else if site.is_some_and(|by| by != "same-origin") {
        // The token in the path is what stops forged forms. This also stops a site that has learnt it
        // from posting through its visitors' browsers.
        Err(Error::new(Kind::Forbidden, ""))
    } else if page.is_signed_in() {
        Submission::read(head, body).await
    } else {
        let form = timeout(STRANGERS_UPLOAD, Submission::read(head, body)).await;
        form.unwrap_or_else(|_| Ok(Submission::default()))
    }
}
