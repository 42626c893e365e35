//! An outbox in the application's database, and Hookpost in one of its own.

mod arriving;
mod emitting;
mod installing;
mod moving;
pub mod moving_out;
mod refusals;
mod workers;

use crate::support::{App, Database, ManualMover, Process, Role};

/// Hookpost's database with one webhook and no worker, an outbox, and a mover between them.
async fn by_hand() -> (App, Database, ManualMover) {
    let (app, outbox) = tokio::join!(App::without_worker(), Database::outbox());
    app.webhook_answering(200).await;
    let mover = ManualMover::between(&outbox, &app).await;
    (app, outbox, mover)
}

async fn start_worker(app: &App, outboxes: &[&Database], flags: &[&str]) -> Process {
    let urls = Vec::from_iter(outboxes.iter().map(|outbox| outbox.url(Role::Worker)));
    let named = urls.iter().flat_map(|url| ["--outbox-url", url]);
    app.start_worker(&Vec::from_iter(named.chain(flags.iter().copied())))
        .await
}
