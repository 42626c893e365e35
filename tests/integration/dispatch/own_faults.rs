//! A fault of the worker's own.

use std::process::Command;

use crate::support::{ACCOUNT, App, Process, finish, tool};

async fn limit_open_files(worker: &Process, most: u32) {
    let mut command = Command::new(tool("prlimit"));
    command.args([
        format!("--pid={}", worker.pid()),
        format!("--nofile={most}:"),
    ]);
    finish(command).await.success();
}

#[tokio::test]
async fn a_worker_without_a_socket_uses_up_no_attempt_and_blames_no_webhook() {
    let app = App::start().await;
    let worker = app.worker.as_ref().unwrap();
    let webhook = app.webhook_answering(200).await;
    app.set("retry_schedule = '{}', pause_after = 1").await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;

    limit_open_files(worker, 1).await;
    let id = app.emit_one().await;
    worker.wait_for_log("no attempt is used up").await;
    limit_open_files(worker, 256).await;

    assert_eq!(app.wait_for_end(id).await.state(), ("succeeded", 1));
    assert_eq!(app.history(id).await, ["1: 200"]);
    assert_eq!(webhook.status().await, "active");
}

/// The limit is never lifted, so no name server is asked.
#[tokio::test]
async fn a_name_that_cannot_be_looked_up_for_want_of_a_socket_is_no_fault_of_the_webhook() {
    for url in ["https://localhost/", "https://hooks.invalid/"] {
        let app = App::start().await;
        let worker = app.worker.as_ref().unwrap();
        app.wait_for("select workers_alive = 1 from hookpost.health", &[])
            .await;
        limit_open_files(worker, 1).await;
        app.create_webhook(ACCOUNT, url, "").await;

        let id = app.emit_one().await;
        worker.wait_for_log("no attempt is used up").await;

        assert_eq!(app.history(id).await, [""; 0]);
    }
}
