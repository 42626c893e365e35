//! The tutorial, followed as it is printed but for building and installing.

use std::fs;
use std::path::Path;
use std::process::Command;

use tokio::net::TcpStream;

use super::guides::blocks;
use crate::portal::site::Client;
use crate::support::{Cluster, Process, assert_contains, finish, free_port, hookpost, until};

const PAGE: &str = "guides/tutorial.md";

async fn listening(port: u16) {
    until("the server", async || {
        TcpStream::connect(("127.0.0.1", port)).await.is_ok()
    })
    .await;
}

#[tokio::test]
async fn it_leads_from_an_empty_server_to_a_verified_webhook() {
    let (cluster, root) = (Cluster::start(&[]), Path::new(env!("CARGO_MANIFEST_DIR")));
    let (receiver_port, portal_port) = (free_port(), free_port());
    let on_free_port = |text: &str| text.replace("3000", &receiver_port.to_string());
    let [roles, grants, subscribe, look] = &blocks(PAGE, "sql")[..] else {
        panic!("the page has another step to test");
    };
    let commands = blocks(PAGE, "sh").concat();
    let url_in = |variable: &str| {
        let mut lines = commands.lines();
        let url = lines
            .find_map(|line| line.strip_prefix(variable)?.strip_prefix('='))
            .unwrap();
        url.replace("localhost", &format!("127.0.0.1:{}", cluster.port()))
    };
    // With the role that the page gives the command.
    let url_for = |command: &str| {
        let line = commands
            .lines()
            .find(|line| line.ends_with(command))
            .unwrap();
        url_in(
            line.strip_prefix("DATABASE_URL=$")
                .unwrap()
                .split(' ')
                .next()
                .unwrap(),
        )
    };
    let ours = |name: &str| {
        let mut command = hookpost(&[name]);
        command.env("DATABASE_URL", url_for(&format!("hookpost {name}")));
        command
    };
    let psql = async |variable: &str, sql: &str| {
        let mut command = cluster.client_program("psql");
        command.args([
            "-XqAt",
            "-v",
            "ON_ERROR_STOP=1",
            "-d",
            &url_in(variable),
            "-c",
            &on_free_port(sql),
        ]);
        finish(command).await.success()
    };
    let programs = ["examples/receiving/server.py", "examples/tutorial/pay.py"];
    let [server, pay] = programs.map(|path| fs::read_to_string(root.join(path)).unwrap());
    assert_eq!(blocks(PAGE, "python"), [server.as_str(), &pay]);

    for statement in roles.lines() {
        cluster.psql("postgres", statement);
    }
    finish(ours("migrate")).await.success();
    psql("OWNER", grants).await;
    let created = psql("APP", subscribe).await;
    let mut python = Command::new("python3");
    python
        .args(["-B", "-c", &on_free_port(&server)])
        .current_dir(root.join("examples/receiving"))
        .env("WEBHOOK_SECRET", created.trim().split_once('|').unwrap().1);
    let receiver = Process::spawn(python);
    listening(receiver_port).await;
    let _worker = Process::spawn(ours("worker"));
    let mut application = Command::new(root.join(".tools/python/bin/python"));
    application
        .args(["-B", programs[1]])
        .current_dir(root)
        .env("PYTHONPATH", "python/src")
        .env("DATABASE_URL", url_for(programs[1]));
    finish(application).await.success();

    assert_contains(
        &receiver.wait_for_log("verified").await,
        r#""data":{"id":42}"#,
    );
    until("the log", async || {
        psql("APP", look).await.contains("succeeded")
    })
    .await;
    let log = psql("APP", look).await;
    let link = log
        .trim()
        .strip_prefix("invoice.paid|succeeded|1|\nhttp://localhost:8080")
        .unwrap();
    let mut portal = ours("portal");
    portal.args(["--listen", &format!("127.0.0.1:{portal_port}")]);
    let _portal = Process::spawn(portal);
    listening(portal_port).await;
    let events = Client::at(format!("http://127.0.0.1:{portal_port}{link}"))
        .get("/events")
        .await;
    events.expect(200).shows("invoice.paid");
}
