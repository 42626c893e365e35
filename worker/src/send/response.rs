//! Reading a response's body, and making text of its start.

use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderMap};
use reqwest::{Response, StatusCode};
use tokio::time::{Instant, timeout_at};

use super::retry_after;

const EXCERPT_BYTES: usize = 1024;
const EXCERPT_PATIENCE: Duration = Duration::from_secs(1);
/// A connection is kept only if its response is read to the end. Past these, a new one is cheaper.
const DRAIN_BYTES: usize = 64 * 1024;
const DRAIN_PATIENCE: Duration = Duration::from_millis(100);
const COMPRESSIONS: [&str; 5] = ["gzip", "deflate", "br", "zstd", "compress"];

#[derive(Debug)]
pub struct Answer {
    pub status: StatusCode,
    pub excerpt: Option<String>,
    /// In seconds.
    pub retry_after: Option<i32>,
}

/// Of which responses the start of the body is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Excerpt {
    Always,
    UnlessSuccess,
}

/// The head has settled the outcome, so no fault of the body matters.
pub async fn read(mut response: Response, excerpt: Excerpt, deadline: Instant) -> Answer {
    let status = response.status();
    let is_kept = excerpt == Excerpt::Always || !status.is_success();
    let patience = if is_kept {
        EXCERPT_PATIENCE
    } else {
        DRAIN_PATIENCE
    };
    let deadline = deadline.min(Instant::now() + patience);
    let mut start = Vec::new();
    let mut length = 0;
    let has_ended = loop {
        let chunk = match timeout_at(deadline, response.chunk()).await {
            Ok(Ok(Some(chunk))) if length < DRAIN_BYTES => chunk,
            last => break matches!(last, Ok(Ok(None))),
        };
        length += chunk.len();
        if is_kept {
            start.extend(chunk.iter().take(EXCERPT_BYTES - start.len()));
        }
    };
    let is_whole = has_ended && length == start.len();
    let excerpt = is_kept.then(|| text(response.headers(), &start, is_whole));
    Answer {
        status,
        excerpt,
        retry_after: retry_after::seconds(response.headers()),
    }
}

fn text(headers: &HeaderMap, start: &[u8], is_whole: bool) -> String {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.to_ascii_lowercase());
    let coding = header(CONTENT_ENCODING).unwrap_or_default();
    if let Some(name) = COMPRESSIONS.iter().find(|name| coding.contains(**name))
        && !start.is_empty()
    {
        return format!("(not text: compressed with {name})");
    }
    let media = header(CONTENT_TYPE).map(|media| media.replace([' ', '\t'], ""));
    let media = media.and_then(|media| media.parse::<Mime>().ok());
    let label = media.as_ref().and_then(|media| media.get_param("charset"));
    let declared = label.and_then(|label| Encoding::for_label(label.as_str().as_bytes()));
    let mut decoder = declared.unwrap_or(UTF_8).new_decoder();
    let room = decoder.max_utf8_buffer_length(start.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    // Unless this is all, the decoder holds back a character that is cut off.
    let _ = decoder.decode_to_string(start, &mut text, is_whole);
    // PostgreSQL's text cannot hold a NUL.
    text.replace('\0', "\u{FFFD}")
}
