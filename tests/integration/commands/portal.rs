//! `hookpost portal` in a rollout.

use crate::support::{Database, Process, Role, assert_contains, finish, free_port, http_client};

#[tokio::test]
async fn it_is_not_ready_before_its_schema_is_there() {
    let (db, port) = (Database::empty().await, free_port().to_string());
    let portal = Process::spawn(db.hookpost(Role::Owner, &["portal", "--listen", &port]));
    let readiness = async || {
        let request = http_client().get(format!("http://127.0.0.1:{port}/readyz"));
        request.send().await.unwrap().status()
    };
    portal.wait_for_log("waiting for the database").await;
    assert_eq!(readiness().await, 503);

    finish(db.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();

    portal.wait_for_log("portal started").await;
    assert_eq!(readiness().await, 200);
}

#[tokio::test]
async fn it_runs_only_on_a_database_of_its_environment() {
    let db = Database::migrated().await;
    db.run("update hookpost.settings set environment = 'production'")
        .await;
    let command = |flags: &[&str]| {
        db.hookpost(
            Role::Portal,
            &[&["portal", "--listen", "127.0.0.1:0"], flags].concat(),
        )
    };

    for (flags, own) in [
        (&[][..], "none"),
        (&["--environment", "staging"], "\"staging\""),
    ] {
        let error = finish(command(flags)).await.failure();
        assert_contains(
            &error,
            &format!("the database is for \"production\", and this portal for {own}"),
        );
    }
    let portal = Process::spawn(command(&["--environment", "Production"]));
    portal.wait_for_log("portal started").await;
    db.run("update hookpost.settings set environment = 'staging'")
        .await;

    assert!(!portal.exit().await.success());
    assert_contains(&portal.log(), "the database is for \"staging\"");
}
