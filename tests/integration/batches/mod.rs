//! Several deliveries in one request.

mod fields;
mod order;
mod packing;
mod sending;

use serde_json::Value;

use crate::support::{App, Claim, ManualWorker, Webhook, by_hand};

/// One webhook with these fields, and a worker driven by hand.
async fn with_fields(fields: Value) -> (App, Webhook, ManualWorker) {
    let (app, webhook, worker) = by_hand().await;
    app.update_webhook(webhook.id, fields).await;
    (app, webhook, worker)
}

fn by_batch(claims: &[Claim]) -> Vec<&[Claim]> {
    let mut batches = Vec::from_iter(claims.chunk_by(|a, b| a.batch == b.batch));
    batches.sort_by_key(|batch| name(&batch[0]));
    batches
}

fn name(claim: &Claim) -> &str {
    claim.body.rsplit('"').nth(1).unwrap()
}

/// Each request's events of `emit_named`, as they stand in it.
fn requests(claims: &[Claim]) -> Vec<String> {
    let names = |batch: &[Claim]| Vec::from_iter(batch.iter().map(name)).join(" ");
    by_batch(claims).into_iter().map(names).collect()
}

async fn answer(worker: &ManualWorker, claims: &[Claim], status: u16) {
    let answers = claims.iter().map(|claim| (claim.clone(), status));
    worker.report(&Vec::from_iter(answers)).await;
}
