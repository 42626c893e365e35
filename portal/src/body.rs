//! Reading a request's body.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};

use crate::error::{Error, Result};

/// Up to the limit of the request's route.
pub async fn whole_body(request: Request) -> Result<Bytes> {
    let body = Bytes::from_request(request, &()).await;
    body.map_err(|rejection| Error::of_status(rejection.status()))
}
