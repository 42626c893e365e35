//! Reading a request's path, query and body. What cannot be read is an error that names the field.

use std::fmt::Display;

use axum::Extension;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use url::form_urlencoded;
use uuid::Uuid;

use crate::access::Access;
use crate::body::whole_body;
use crate::error::{Error, Kind, Result};
use crate::state::Portal;

/// The account's API key, once it has signed in.
pub type Key = Extension<Access>;

/// A route's `{id}`. utoipa knows a path's parameter by this name.
pub struct Path<T>(pub T);

impl FromRequestParts<Portal> for Path<Uuid> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, portal).await {
            Ok(axum::extract::Path(id)) => Ok(Self(id)),
            Err(_) => Err(Error::new(Kind::MalformedRequest, "must be a UUID").at("id")),
        }
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Portal> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Portal) -> Result<Self> {
        let query = serde_urlencoded::Deserializer::new(parameters(parts));
        Ok(Self(
            serde_path_to_error::deserialize(query).map_err(malformed)?,
        ))
    }
}

/// A query in which a blank parameter counts as left out.
pub struct BlankableQuery<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Portal> for BlankableQuery<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Portal) -> Result<Self> {
        let query = serde_html_form::Deserializer::new(parameters(parts));
        Ok(Self(
            serde_path_to_error::deserialize(query).map_err(malformed)?,
        ))
    }
}

fn parameters(parts: &Parts) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes())
}

/// A JSON object under any content type, since `curl -d` sends a wrong one. No body counts as `{}`.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Portal> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &Portal) -> Result<Self> {
        let bytes = whole_body(request).await?;
        // Editors on Windows begin a file with a byte order mark.
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let text = match text.trim_ascii_start().first() {
            None => b"{}",
            Some(b'{') => text,
            Some(_) => {
                let cause = "the body must be a JSON object in UTF-8";
                return Err(Error::new(Kind::MalformedRequest, cause));
            }
        };
        let mut json = serde_json::Deserializer::from_slice(text);
        let value = serde_path_to_error::deserialize(&mut json).map_err(malformed)?;
        json.end()
            .map_err(|error| Error::new(Kind::MalformedRequest, error.to_string()))?;
        Ok(Self(value))
    }
}

fn malformed(error: serde_path_to_error::Error<impl Display>) -> Error {
    let cause = match error.path().iter().nth(1) {
        Some(Segment::Map { .. } | Segment::Seq { .. }) => {
            format!("{}, in {}", error.inner(), error.path())
        }
        _ => error.inner().to_string(),
    };
    let problem = Error::new(Kind::MalformedRequest, cause);
    match error.path().iter().next() {
        Some(Segment::Map { key }) => problem.at(key),
        _ => problem,
    }
}

pub fn bearer(request: &Request) -> Result<&str> {
    let credentials = request.headers().get(header::AUTHORIZATION);
    let (_, key) = credentials
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(|| {
            let cause = "send an API key in the header Authorization: Bearer <key>";
            Error::new(Kind::Unauthorized, cause)
        })?;
    Ok(key.trim())
}
