//! Reading a response's body, and making text of its start.

use std::time::Duration;

use futures_util::future::OptionFuture;
use reqwest::header::{CONTENT_ENCODING, HeaderMap};
use reqwest::{Response, StatusCode};
use tokio::time::{Instant, timeout_at};

use crate::hide::Confidential;
use crate::retry_after;

const EXCERPT_BYTES: usize = 1024;
/// More is searched than is kept, so that the cut splits no credential unseen.
const SEARCHED_BYTES: usize = 1280;
/// Enough for that in UTF-16 too.
const READ_BYTES: usize = 2 * SEARCHED_BYTES;
const EXCERPT_PATIENCE: Duration = Duration::from_secs(1);
/// A connection is kept only if its response is read to the end. Past these, a new one is cheaper.
pub const DRAIN_BYTES: usize = 64 * 1024;
const DRAIN_PATIENCE: Duration = Duration::from_millis(100);
const INSTRUCTION_BYTES: usize = 64;
const COMPRESSIONS: [&str; 5] = ["gzip", "deflate", "br", "zstd", "compress"];

#[derive(Debug)]
pub struct Answer {
    pub status: StatusCode,
    pub excerpt: Option<String>,
    /// In seconds.
    pub retry_after: Option<i32>,
    /// The header `webhook-delivery`.
    pub instruction: Option<String>,
    /// What a status that is no success means, where that is known.
    pub error: Option<String>,
}

/// A response whose body matters, with as much of that as came in time and within the limit.
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub is_whole: bool,
}

/// A test keeps the start of any response's body, and a delivery only that of a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Delivery,
    Test,
}

impl Purpose {
    fn keeps(self, status: StatusCode) -> bool {
        self == Self::Test || !status.is_success()
    }
}

/// The head has settled the outcome, so no fault of the body matters.
pub async fn read(
    response: Response,
    purpose: Purpose,
    confidential: impl FnOnce() -> Confidential,
    deadline: Instant,
) -> Answer {
    let is_kept = purpose.keeps(response.status());
    let (most, patience) = match is_kept {
        true => (READ_BYTES, EXCERPT_PATIENCE),
        false => (0, DRAIN_PATIENCE),
    };
    let reply = Reply::read(response, most, deadline.min(Instant::now() + patience)).await;
    reply.answer(purpose, confidential).await
}

impl Reply {
    /// Keeps the body's first `most` bytes, and drains some more.
    pub async fn read(mut response: Response, most: usize, deadline: Instant) -> Self {
        let mut body = Vec::new();
        let mut length = 0;
        let has_ended = loop {
            let chunk = match timeout_at(deadline, response.chunk()).await {
                Ok(Ok(Some(chunk))) if length < DRAIN_BYTES => chunk,
                last => break matches!(last, Ok(Ok(None))),
            };
            length += chunk.len();
            body.extend(chunk.iter().take(most - body.len()));
        };
        Self {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            is_whole: has_ended && length == body.len(),
            body,
        }
    }

    pub async fn answer(
        &self,
        purpose: Purpose,
        confidential: impl FnOnce() -> Confidential,
    ) -> Answer {
        let start = &self.body[..self.body.len().min(READ_BYTES)];
        let is_whole = self.is_whole && start.len() == self.body.len();
        let text = purpose
            .keeps(self.status)
            .then(|| text(&self.headers, start.to_vec(), is_whole));
        let text = OptionFuture::from(text).await;
        Answer {
            status: self.status,
            excerpt: text.map(|text| excerpt_of(text, is_whole, confidential)),
            retry_after: retry_after::seconds(&self.headers),
            instruction: instruction(&self.headers),
            error: None,
        }
    }
}

fn instruction(headers: &HeaderMap) -> Option<String> {
    let value = headers.get("webhook-delivery")?.to_str().ok()?;
    (value.len() <= INSTRUCTION_BYTES).then(|| value.to_owned())
}

pub fn excerpt_of(
    text: String,
    is_whole: bool,
    confidential: impl FnOnce() -> Confidential,
) -> String {
    if text.is_empty() {
        return text;
    }
    // PostgreSQL's text cannot hold a NUL.
    let text = text.replace('\0', "\u{FFFD}");
    let searched = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
    let mut excerpt =
        confidential().hidden_in(searched, EXCERPT_BYTES, is_whole && searched == text);
    excerpt.truncate(excerpt.floor_char_boundary(EXCERPT_BYTES));
    excerpt
}

async fn text(headers: &HeaderMap, start: Vec<u8>, is_whole: bool) -> String {
    let coding = headers.get(CONTENT_ENCODING).and_then(|c| c.to_str().ok());
    let coding = coding.unwrap_or_default().to_ascii_lowercase();
    if !start.is_empty() && COMPRESSIONS.contains(&coding.as_str()) {
        return format!("(not text: compressed with {coding})");
    }
    let mut part = hyper::Response::new(start);
    *part.headers_mut() = headers.clone();
    let text = Response::from(part).text().await.unwrap_or_default();
    // The cut may have split a character.
    let uncut = text.strip_suffix('\u{FFFD}').filter(|_| !is_whole);
    uncut.unwrap_or(&text).to_owned()
}
