use std::time::UNIX_EPOCH;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use hookpost_verifier::Verifier;

/// `Router::new().route("/hooks", post(receive)).with_state(Verifier::new(&[secret])?)`
pub async fn receive(
    State(verifier): State<Verifier>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<StatusCode, (StatusCode, String)> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    verifier
        .verify(&body, &headers, now)
        .map_err(|error| (StatusCode::UNAUTHORIZED, error.to_string()))?;
    // Store the body under its id here.
    Ok(StatusCode::NO_CONTENT)
}
