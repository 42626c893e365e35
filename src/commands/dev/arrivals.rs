//! The sample receiver: it verifies each request and prints it.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use deadpool_postgres::Pool;
use hookpost_verifier::Verifier;
use serde::Deserialize;
use tokio::sync::mpsc::UnboundedSender;

use crate::database::{self, Target};
use crate::devkit::batch;

struct Inbox {
    pool: Pool,
    secret: String,
    arrived: UnboundedSender<String>,
}

#[derive(Deserialize)]
struct Envelope {
    id: String,
    event: String,
}

/// Sends the delivery id of each verified delivery to `arrived`.
pub fn routes(target: &Target, secret: String, arrived: UnboundedSender<String>) -> Result<Router> {
    let inbox = Inbox {
        pool: database::pool(target, 1)?,
        secret,
        arrived,
    };
    Ok(Router::new()
        .route("/hooks", post(receive))
        .with_state(Arc::new(inbox)))
}

async fn receive(State(inbox): State<Arc<Inbox>>, headers: HeaderMap, body: String) -> StatusCode {
    match inbox.verify(&headers, &body).await {
        Ok(deliveries) => {
            for (Envelope { id, event }, body) in deliveries {
                println!("✓ {event} arrived, signature verified\n  {body}");
                // Nobody listens once the samples are in.
                let _ = inbox.arrived.send(id);
            }
            StatusCode::NO_CONTENT
        }
        Err(error) => {
            println!("✗ refused a request: {error:#}");
            StatusCode::BAD_REQUEST
        }
    }
}

impl Inbox {
    /// Returns each delivery in the request, with its own body.
    async fn verify<'a>(
        &self,
        headers: &HeaderMap,
        body: &'a str,
    ) -> Result<Vec<(Envelope, &'a str)>> {
        // Read each time, since trying another brand is one of the first things to do.
        let client = self.pool.get().await?;
        let brand: String = client
            .query_typed_one("select brand from hookpost.settings", &[])
            .await?
            .get(0);
        let now = jiff::Timestamp::now().as_second().cast_unsigned();
        Verifier::new(&[&self.secret])?
            .brand(&brand)
            .verify(body.as_bytes(), headers, now)?;
        let bodies =
            batch::items(&brand, headers, body.as_bytes()).unwrap_or(vec![body.as_bytes()]);
        let read = |body| {
            let envelope = serde_json::from_slice(body).context("the body is no envelope")?;
            Ok((envelope, str::from_utf8(body)?))
        };
        bodies.into_iter().map(read).collect()
    }
}
