//! Holding a page back until a worker has made the request that it is to show.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use tokio::time::{Instant, sleep};

use crate::error::Result;

/// A little longer than a request may take by default. After it, the page offers to look again, unless the request is under way.
const PATIENCE: Duration = Duration::from_secs(12);
/// Together they outlast the longest timeout that a webhook can have, which is 60 seconds.
const MOST_ROUNDS: usize = 6;
const ROUND: &str = "&waited";
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// What `read` gives once it is no longer awaited, or when patience has run out.
pub async fn settled<T, F>(read: impl Fn() -> F, is_awaited: impl Fn(&T) -> bool) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    let deadline = Instant::now() + PATIENCE;
    loop {
        let value = read().await?;
        if !is_awaited(&value) || Instant::now() >= deadline {
            return Ok(value);
        }
        sleep(POLL_INTERVAL).await;
    }
}

/// The query of a page that waits, which has a mark for each round so far.
pub struct Waited(String);

impl Waited {
    /// Sends the browser here again, since one long request would be cut off by a proxy. None after the last round.
    pub fn go_on(&self) -> Option<Response> {
        let rounds = self.0.matches(ROUND).count() + 1;
        (rounds < MOST_ROUNDS)
            .then(|| Redirect::to(&format!("?{}{ROUND}#result", self.0)).into_response())
    }
}

impl<S: Sync> FromRequestParts<S> for Waited {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self(parts.uri.query().unwrap_or_default().to_owned()))
    }
}
