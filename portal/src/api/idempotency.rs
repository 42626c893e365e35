//! The header `Idempotency-Key`, with which a repeated `POST` acts only once.

use axum::extract::Request;
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;

use super::input::bearer;
use crate::access::Access;
use crate::body::whole_body;
use crate::error::{Error, Kind, Result};
use crate::once::{Once, digest};

pub const HEADER: &str = "Idempotency-Key";
pub const MAX_BYTES: usize = 255;

/// Follows signing in. The database keeps only the API key's hash, so it can neither open an answer
/// nor guess a credential from a request's digest.
pub async fn act_once(request: Request, next: Next) -> Result<Response> {
    let given = request.headers().get(HEADER);
    let Some(given) = given.filter(|_| request.method() == Method::POST) else {
        return Ok(next.run(request).await);
    };
    if given.is_empty() || given.len() > MAX_BYTES {
        let cause = format!("must be 1 to {MAX_BYTES} bytes long");
        return Err(Error::new(Kind::MalformedRequest, cause).at(HEADER));
    }
    let key = digest(&[bearer(&request)?.as_bytes(), given.as_bytes()]);

    let (mut head, body) = request.into_parts();
    let body = whole_body(Request::from_parts(head.clone(), body)).await?;
    let request = Some(digest(&[&key, head.uri.path().as_bytes(), &body]));
    let access = head.extensions.get_mut::<Access>();
    access
        .expect("it has signed in")
        .act_once_for(Some(Once { key, request }));
    Ok(next.run(Request::from_parts(head, body.into())).await)
}
