//! What becomes of one request.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::routing::post;
use bytes::Bytes;
use hookpost_verifier::Verifier;
use jiff::Zoned;
use serde::Deserialize;

use super::forward::Forwarder;
use crate::devkit::batch;
use crate::process;

pub struct Inbox {
    pub verifier: Verifier,
    pub brand: String,
    pub forwarder: Option<Forwarder>,
    pub status: Option<StatusCode>,
}

#[derive(Deserialize)]
struct Envelope {
    id: String,
    event: String,
}

impl Inbox {
    /// Takes a POST to any path.
    pub fn routes(self) -> Router {
        Router::new().fallback_service(post(receive).with_state(Arc::new(self)))
    }

    /// Words to follow a description, if the request says which attempt it is.
    fn attempt(&self, headers: &HeaderMap) -> String {
        let attempt = headers.get(format!("x-{}-attempt", self.brand));
        let attempt = attempt.and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        attempt.map_or(String::new(), |number| format!(", attempt {number}"))
    }
}

/// Only the body is signed, so the id and the event type come from there.
fn describe(body: &[u8]) -> String {
    match serde_json::from_slice(body) {
        Ok(Envelope { id, event }) => format!("{} {}", event.escape_debug(), id.escape_debug()),
        Err(_) => "a body that is no envelope".to_owned(),
    }
}

async fn receive(
    State(inbox): State<Arc<Inbox>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, Bytes) {
    let now = Zoned::now();
    let time = now.strftime("%T").to_string();
    let seconds = now.timestamp().as_second().unsigned_abs();
    if let Err(error) = inbox.verifier.verify(&body, &headers, seconds) {
        eprintln!("{time} ✗ answered 401, {}: {error}", error.code().as_str());
        return (StatusCode::UNAUTHORIZED, error.to_string().into());
    }
    let attempt = inbox.attempt(&headers);
    let (title, listed, mut lines) = match batch::items(&inbox.brand, &headers, &body) {
        None => (describe(&body), String::new(), body.to_vec()),
        Some(items) => (
            format!("a batch of {}", items.len()),
            String::from_iter(items.iter().map(|item| format!("\n  {}", describe(item)))),
            items.join(&b'\n'),
        ),
    };
    lines.push(b'\n');
    // Before forwarding, which may well end at a breakpoint.
    if let Err(error) = process::print(&lines) {
        eprintln!("cannot print the body: {error}");
    }

    let (status, answer, note) = match &inbox.forwarder {
        None => (StatusCode::NO_CONTENT, Bytes::new(), String::new()),
        Some(forwarder) => match forwarder.forward(&uri, headers, body).await {
            Ok((status, answer)) => (status, answer, format!(" (forwarded: {status})")),
            Err(error) => {
                let cause = format!("cannot forward: {}", error.root_cause());
                let note = format!(" ({cause})");
                (StatusCode::BAD_GATEWAY, cause.into(), note)
            }
        },
    };
    let status = inbox.status.unwrap_or(status);
    let code = status.as_u16();
    eprintln!("{time} ✓ {title}{attempt}: answered {code}{note}{listed}");
    (status, answer)
}
