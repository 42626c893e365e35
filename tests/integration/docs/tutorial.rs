//! The tutorial, followed from its second command on, with the roles that it names for production.

use std::fs;
use std::process::Command;

use tokio::net::TcpStream;

use super::guides::blocks;
use crate::support::{Database, Process, Role, assert_contains, finish, free_port, until};

const PAGE: &str = "guides/tutorial.md";

#[tokio::test]
async fn it_leads_from_an_empty_database_to_a_verified_webhook() {
    let (db, port) = (Database::empty().await, free_port());
    let on_free_port = |text: &str| text.replace("3000", &port.to_string());
    let psql = async |sql: &str| {
        let application = ["-d", &db.url(Role::App), "-c", &on_free_port(sql)];
        finish(db.psql(&application)).await.success()
    };
    let [settings, subscribe, emit, look] = &blocks(PAGE, "sql")[..] else {
        panic!("the page has another step to test");
    };
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/receiving");
    let server = fs::read_to_string(format!("{examples}/server.py")).unwrap();
    assert_eq!(blocks(PAGE, "python"), [server.as_str()]);

    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();
    db.run(settings).await;
    db.grant_access().await;
    let created = psql(subscribe).await;
    let mut python = Command::new("python3");
    python
        .args(["-B", "-c", &on_free_port(&server)])
        .current_dir(examples);
    python.env("WEBHOOK_SECRET", created.trim().split_once('|').unwrap().1);
    let receiver = Process::spawn(python);
    until("the receiver", async || {
        TcpStream::connect(("127.0.0.1", port)).await.is_ok()
    })
    .await;
    let _worker = Process::spawn(db.hookpost(Role::Worker, &["worker"]));
    psql(emit).await;

    assert_contains(
        &receiver.wait_for_log("verified").await,
        r#""data":{"id":42}"#,
    );
    db.wait_for("select status = 'succeeded' from hookpost.deliveries", &[])
        .await;
    assert_contains(
        &psql(look).await,
        "invoice.paid|succeeded|1|\nhttp://localhost:8080/p/",
    );
}
