//! `hookpost dev`, each in a directory of its own.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use nix::sys::signal::Signal;

use crate::support::{Database, Process, Role, Scratch, Sql, finish, hookpost, until};

fn dev(directory: &Path, flags: &[&str]) -> Command {
    let mut command = hookpost(&["dev"]);
    command.args(flags).current_dir(directory);
    command
}

async fn start(directory: &Path, flags: &[&str]) -> Process {
    let process = Process::spawn(dev(directory, flags));
    process.wait_for_log("Ctrl-C").await;
    process
}

fn database_url(directory: &Path) -> String {
    let saved = fs::read_to_string(directory.join(".hookpost/database-url"));
    saved.unwrap().trim().to_owned()
}

fn has_server(directory: &Path) -> bool {
    directory
        .join(".hookpost/postgres/data/postmaster.pid")
        .exists()
}

#[tokio::test]
async fn once_ends_after_the_samples_and_leaves_the_users_database_alone() {
    let scratch = Scratch::default();
    // Like /root: closed to the user that runs the server in root's place.
    let directory = scratch.join("my app's ü");
    fs::create_dir(&directory).unwrap();
    fs::set_permissions(&directory, Permissions::from_mode(0o700)).unwrap();
    let users = Database::empty().await;
    let mut command = dev(&directory, &["--once"]);
    command.env("DATABASE_URL", users.url(Role::Owner));

    let output = finish(command).await.success();

    assert_eq!(output.matches("signature verified").count(), 3, "{output}");
    assert!(!has_server(&directory));
    assert_eq!(
        users.count("pg_namespace where nspname = 'hookpost'").await,
        0
    );
}

#[tokio::test]
async fn the_printed_command_emits_and_the_data_outlasts_ctrl_c() {
    let directory = Scratch::default();
    let first = start(&directory, &[]).await;
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", &first.wait_for_log("hookpost.emit").await])
        .current_dir(&*directory);
    finish(shell).await.success();
    first.wait_for_log(r#""data":{"minutes":90}"#).await;
    assert!(
        finish(dev(&directory, &["--once"]))
            .await
            .failure()
            .contains("already running")
    );

    first.signal(Signal::SIGINT);

    assert!(first.exit().await.success());
    assert!(!has_server(&directory));
    let _second = start(&directory, &[]).await;
    let db = Sql::connect(&database_url(&directory)).await;
    db.wait_for(
        "select count(*) = 7 from hookpost.deliveries where status = 'succeeded'",
        &[],
    )
    .await;
    assert_eq!(db.count("hookpost.webhooks").await, 1);
}

#[tokio::test]
async fn it_starts_again_after_changes_that_keep_the_samples_from_arriving() {
    let directory = Scratch::default();
    let mut process = start(&directory, &[]).await;
    for (change, said) in [
        (
            r#"select hookpost.update_webhook(id, '{"filter": {"id": 1}}') from hookpost.webhooks"#,
            "invoice.paid arrived",
        ),
        (
            r#"select hookpost.update_webhook(id, '{"batch_size": 10, "batch_wait": 300}') from hookpost.webhooks"#,
            "invoice.paid arrived",
        ),
        (
            "update hookpost.settings set strict_event_types = true",
            "no sample events",
        ),
        (
            "update hookpost.settings set strict_event_types = false, hold_sending = true",
            "hold_sending is on",
        ),
    ] {
        let db = Sql::connect(&database_url(&directory)).await;
        db.run(change).await;
        process.stop().await;

        process = start(&directory, &[]).await;

        assert!(process.log().contains(said), "{}", process.log());
    }
    process.stop().await;
    let error = finish(dev(&directory, &["--once"])).await.failure();
    assert!(error.contains("hold_sending is on"), "{error}");
}

#[tokio::test]
async fn it_starts_again_on_its_own_database_whatever_the_environment_and_keeps_its_key() {
    let directory = Scratch::default();
    let process = start(&directory, &[]).await;
    let db = Sql::connect(&database_url(&directory)).await;
    db.run("update hookpost.settings set environment = 'production'")
        .await;
    assert!(!process.exit().await.success());

    let _process = start(&directory, &[]).await;

    let key_file = directory.join(".hookpost/encryption-key");
    assert_eq!(
        fs::metadata(&key_file).unwrap().permissions().mode() & 0o777,
        0o600
    );
    let (url, key) = (
        database_url(&directory),
        fs::read_to_string(key_file).unwrap(),
    );
    until("the sample to be encrypted with that key", async || {
        let report = finish(hookpost(&[
            "doctor",
            "--database-url",
            &url,
            "--encryption-key",
            &key,
        ]))
        .await
        .stdout;
        report.contains("ok       Secrets encrypted with") && !report.contains("in the clear")
    })
    .await;
}

#[tokio::test]
async fn killing_it_stops_its_server_and_it_starts_again() {
    let directory = Scratch::default();
    let process = start(&directory, &[]).await;
    assert!(has_server(&directory));

    process.signal(Signal::SIGKILL);

    until("the server to stop", async || !has_server(&directory)).await;
    finish(dev(&directory, &["--once"])).await.success();
}

#[tokio::test]
async fn in_a_named_database_it_takes_back_its_webhook_and_its_settings() {
    let (directory, db) = (Scratch::default(), Database::migrated().await);
    db.run("update hookpost.settings set allowed_networks = '{10.1.0.0/16}', brand = 'Acme'")
        .await;
    let settings = "select s::text from hookpost.settings s";
    let before: String = db.one(settings, &[]).await;

    let flags = ["--once", "--database-url", &db.url(Role::Owner)];
    let output = finish(dev(&directory, &flags)).await.success();

    assert_eq!(output.matches("signature verified").count(), 3, "{output}");
    assert_eq!(db.one::<String>(settings, &[]).await, before);
    assert_eq!(db.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn it_refuses_a_production_database() {
    let (directory, db) = (Scratch::default(), Database::migrated().await);
    db.run("update hookpost.settings set environment = 'production'")
        .await;

    let error = finish(dev(&directory, &["--database-url", &db.url(Role::Owner)]))
        .await
        .failure();

    assert!(error.contains("environment is \"production\""), "{error}");
    assert_eq!(db.count("hookpost.accounts").await, 0);
}
