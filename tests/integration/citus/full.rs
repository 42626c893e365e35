//! A full installation on the coordinator.

use hookpost::schema::Schema;

use super::stage::{Citus, change};
use crate::support::{Process, Receiver, Role, Sql, assert_contains, hookpost, test_ca};

async fn add_webhook(owner: &Sql, url: &str) {
    owner
        .run("update hookpost.settings set allowed_networks = '{127.0.0.1}'")
        .await;
    owner
        .rows("select hookpost.create_webhook('acme', $1)", &[&url])
        .await;
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn an_event_commits_and_rolls_back_with_a_distributed_write_and_is_sent() {
    let citus = Citus::fresh().await;
    let owner = citus.install(&[]).await;
    let receiver = Receiver::start().await;
    let endpoint = receiver.endpoint(200);
    add_webhook(&owner, &endpoint.url).await;
    let mut worker = hookpost(&["worker", "--database-url", &citus.url(0, Role::Worker)]);
    worker.env("HOOKPOST_CA_FILE", test_ca().path());
    let _worker = Process::spawn(worker);
    let application = citus.connect(0, Role::App).await;

    application
        .run(&format!("begin; {} rollback", change("acme", 1)))
        .await;
    application
        .run(&format!("begin; {} commit", change("acme", 2)))
        .await;

    assert_eq!(endpoint.first_request().await.json()["data"], 2);
    assert_eq!(owner.event_ids().await, ["2"]);
    assert_eq!(
        application.all::<i32>("select id from invoices", &[]).await,
        [2]
    );
    owner
        .wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    citus.hookpost(0, Role::Worker, &["doctor"]).await.success();
    assert_contains(
        &citus.hookpost(0, Role::Owner, &["migrate"]).await.success(),
        "up to date",
    );
}

/// PostgreSQL finds a serialization failure only after Citus has dealt with the nodes. So it stands for a crash at that moment.
#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn a_change_to_one_shard_is_undone_if_its_event_fails_at_the_last_moment() {
    let citus = Citus::fresh().await;
    let owner = citus.install(&[]).await;
    add_webhook(&owner, "https://example.com/").await;
    owner.run("create table skew (n integer)").await;
    let other = citus.connect(0, Role::Owner).await;
    let skew = "begin isolation level serializable; insert into skew select count(*) from skew;";
    owner.run(&format!("{skew} {}", change("acme", 1))).await;
    other.run(&format!("{skew} commit")).await;

    assert!(owner.refused("commit", &[]).await.starts_with("40001"));

    assert_eq!(owner.event_ids().await, [""; 0]);
    assert_eq!(owner.count("invoices").await, 0);
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn what_cannot_work_is_refused_with_the_reason_and_the_rest_works() {
    let citus = Citus::fresh().await;
    let owner = citus.connect(0, Role::Owner).await;
    owner
        .run("set citus.use_citus_managed_tables = on; set citus.enable_schema_based_sharding = on")
        .await;
    owner.run(&Schema::embedded().script()).await;
    assert_eq!(
        owner
            .one::<String>("show citus.enable_ddl_propagation", &[])
            .await,
        "on"
    );
    owner
        .run("reset all; create table notes (id integer primary key, account text)")
        .await;
    add_webhook(&owner, "https://example.com/").await;

    assert_eq!(
        owner
            .refused(
                "select hookpost.watch('invoices', 'invoice', 'account', '{id}')",
                &[]
            )
            .await,
        "22023 source: Citus manages public.invoices, and a watch's triggers cannot run on its shards"
    );
    for flags in [&["migrate"][..], &["migrate", "--outbox"]] {
        assert_contains(
            &citus.hookpost(1, Role::Owner, flags).await.failure(),
            "This is a worker node of Citus",
        );
    }

    owner.run("select hookpost.watch('notes', 'note', 'account', '{id}'); insert into notes values (1, 'acme')").await;
    assert_eq!(owner.count("hookpost.deliveries").await, 1);
    owner
        .run("select hookpost.strip_copy('test'); select hookpost.reset_for_tests()")
        .await;
    // The application's own extension would be on the nodes too.
    assert_eq!(
        citus
            .connect(1, Role::Owner)
            .await
            .count("pg_extension where extname = 'pgcrypto'")
            .await,
        1
    );
    owner
        .run("drop schema hookpost, hookpost_private cascade")
        .await;
    citus.install(&["--outbox"]).await;
}

#[tokio::test]
#[ignore = "needs a Citus: ./test citus"]
async fn it_needs_no_coordinator_in_the_metadata_and_is_told_of_a_citus_that_comes_later() {
    let citus = Citus::without_extension().await;
    let owner = citus.install(&[]).await;
    add_webhook(&owner, "https://example.com/").await;
    citus.add_extension().await;
    let remove = format!("select citus_remove_node({})", citus.place(0));
    citus.connect(0, Role::Superuser).await.run(&remove).await;

    assert_contains(
        &citus.hookpost(0, Role::Worker, &["doctor"]).await.stdout,
        "Citus does not distribute",
    );
    assert_contains(
        &citus.hookpost(0, Role::Owner, &["migrate"]).await.success(),
        "Repaired",
    );

    owner.run(&change("acme", 1)).await;
    assert_eq!(owner.event_ids().await, ["1"]);
}
