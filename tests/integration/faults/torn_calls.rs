//! A network that goes silent in the middle of a worker's call.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::io::{AsyncReadExt, AsyncWriteExt, copy};
use tokio::net::TcpStream;

use crate::support::{App, Peer, Process, Role, Wire, is_poll, until};

/// The message that ends a call. PostgreSQL runs the statement before it, and commits after it.
const SYNC: &[u8] = b"S\0\0\0\x04";

#[tokio::test]
async fn a_call_that_ran_and_never_ends_does_not_stop_sending() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    let (port, is_torn) = (app.port(), Arc::new(AtomicBool::new(false)));
    let has_torn = is_torn.clone();
    let link = Wire::start(move |peer: Peer| {
        let is_torn = is_torn.clone();
        async move {
            let mut server = TcpStream::connect(("127.0.0.1", port)).await.ok()?;
            let (mut answers, mut to_server) = server.split();
            let (mut calls, mut to_worker) = tokio::io::split(peer.stream);
            let forward = async {
                let mut bytes = Vec::with_capacity(1 << 16);
                while calls.read_buf(&mut bytes).await.ok()? > 0 {
                    if let Some(statement) = bytes.strip_suffix(SYNC)
                        && is_poll(statement)
                        && !is_torn.swap(true, Ordering::SeqCst)
                    {
                        to_server.write_all(statement).await.ok()?;
                        pending::<()>().await;
                    }
                    to_server.write_all(&bytes).await.ok()?;
                    bytes.clear();
                }
                Some(())
            };
            tokio::select! {
                result = forward => result,
                _ = copy(&mut answers, &mut to_worker) => None,
            }
        }
    })
    .await;
    let mut command = app.worker_command(&[]);
    let url = app.url_through(Role::Worker, link.address.port());
    command.env("DATABASE_URL", url);
    let _worker = Process::spawn(command);
    until("the torn call", async || has_torn.load(Ordering::SeqCst)).await;

    assert_eq!(app.emit_and_settle("a").await.status, "succeeded");
}
