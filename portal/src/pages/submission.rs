//! A form as it was posted, whichever form it is.

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use sha2::{Digest, Sha256};

use crate::body::whole_body;
use crate::error::Result;
use crate::once::Once;

/// The hidden field whose value is new each time that a form is drawn.
pub const ONCE: &str = "once";

#[derive(Default)]
pub struct Submission {
    pub body: Bytes,
    pub fields: Vec<(String, String)>,
}

impl Submission {
    pub async fn read(head: &Parts, body: Body) -> Result<Self> {
        let body = whole_body(Request::from_parts(head.clone(), body)).await?;
        let fields = url::form_urlencoded::parse(&body).into_owned().collect();
        Ok(Self { body, fields })
    }

    /// The same for a repeat, and for nothing else: the same form with other input acts anew. The
    /// path holds the link's token, so nobody else can make it.
    pub fn once(&self, path: &str) -> Option<Once> {
        self.fields.iter().find(|(name, _)| name == ONCE)?;
        let whole = serde_json::to_vec(&(path, &self.fields)).ok()?;
        let key = Sha256::digest(whole).to_vec();
        Some(Once { key, request: None })
    }
}
