//! Real workers with `--outbox-url`, and what operators see of the outboxes.

use hookpost::schema::{Release, Schema, SqlFile};
use nix::sys::signal::Signal;
use serde_json::Value;

use super::start_worker;
use crate::support::{
    ACCOUNT, App, Cluster, Database, Metrics, PgBouncer, Process, Role, assert_contains,
    emit_named, finish, until,
};

fn received(webhook: &crate::support::Webhook) -> Vec<String> {
    let requests = webhook.requests();
    Vec::from_iter(
        requests
            .iter()
            .map(|request| request.json()["data"].as_str().unwrap().to_owned()),
    )
}

#[tokio::test]
async fn two_applications_share_one_log_and_one_that_is_away_delays_no_other() {
    let mut servers = [Cluster::start(&[]), Cluster::start(&[])];
    let [first, second] = [
        Database::outbox_on(&servers[0]).await,
        Database::outbox_on(&servers[1]).await,
    ];
    let app = App::without_worker().await;
    let webhook = app.webhook_with(ACCOUNT, 200, "ordered => true").await;
    emit_named(&first, &["a1", "a2"]).await;
    servers[0].stop(Signal::SIGQUIT);

    let worker = start_worker(&app, &[&first, &second], &[]).await;
    emit_named(&second, &["b1", "b2"]).await;
    webhook.wait_for_requests(2).await;
    assert_eq!(received(&webhook), ["b1", "b2"]);
    let name = first.outbox_name();
    worker
        .wait_for_log(&format!("cannot move events from the outbox {name}: "))
        .await;

    servers[0].start_with(&[]);
    webhook.wait_for_requests(4).await;
    assert_eq!(received(&webhook)[2..], ["a1", "a2"]);
    let all_well = "select count(*) = 2 from hookpost.outboxes where not is_away and error is null";
    app.wait_for(all_well, &[]).await;
    assert_eq!(
        worker
            .log()
            .matches(&format!("from the outbox {name} again"))
            .count(),
        1
    );
    assert!(!worker.log().contains(servers[0].password()));
}

#[tokio::test]
async fn a_locked_outbox_holds_one_connection_and_delays_no_other() {
    let (app, locked, free) = tokio::join!(
        App::without_worker(),
        Database::outbox(),
        Database::outbox()
    );
    let webhook = app.webhook_answering(200).await;
    emit_named(&locked, &["a1"]).await;
    let holder = locked.connect(Role::Owner).await;
    holder.run("begin; lock table hookpost_outbox.events").await;
    let worker = start_worker(&app, &[&locked, &free], &[]).await;
    locked.wait_for_blocked_session().await;

    emit_named(&free, &["b1"]).await;
    webhook.first_request().await;
    worker.wait_for_log("lock timeout").await;

    let sessions = "select count(*) = 1 from pg_stat_activity where datname = current_database() and usename = 'test_worker'";
    locked.wait_for(sessions, &[]).await;
    holder.run("commit").await;
    webhook.wait_for_requests(2).await;
    assert_eq!(received(&webhook), ["b1", "a1"]);
}

#[tokio::test]
async fn workers_that_restart_in_turn_behind_pgbouncer_keep_each_keys_order() {
    let (app, outbox) = tokio::join!(App::without_worker(), Database::outbox());
    app.webhook_answering(200).await;
    let pgbouncer = PgBouncer::start(&outbox).await;
    let pooled = outbox.url_through(Role::Worker, pgbouncer.port);
    let _steady = start_worker(&app, &[&outbox], &[]).await;
    let names = Vec::from_iter((0..120).map(|n| format!("a{n}")));

    for names in names.chunks(40) {
        let mut command = app.worker_command(&[]);
        command.env("HOOKPOST_OUTBOX_URL", format!(" {pooled}?pgbouncer=true\n"));
        let worker = Process::spawn(command);
        worker.wait_for_log("worker started").await;
        for name in names {
            emit_named(&outbox, &[name]).await;
        }
        worker.stop().await;
        assert!(!worker.log().contains("ERROR"), "{}", worker.log());
    }

    until("the outbox to empty", async || {
        outbox.outbox_backlog().await == 0
    })
    .await;
    assert_eq!(app.event_ids().await, names);
}

/// An outbox of another release, which needs at least that binary.
async fn outbox_of(release: [u32; 3], oldest_binary: [u32; 3]) -> Database {
    let mut schema = Schema::outbox().clone();
    (schema.release, schema.oldest_binary) = (Release(release), Release(oldest_binary));
    schema.files.push(SqlFile::new("other.sql", "select 1;"));
    let db = Database::empty().await;
    db.run(&schema.script()).await;
    db.grant_access().await;
    db
}

#[tokio::test]
async fn each_url_that_does_not_fit_is_named_with_its_cause_and_loses_nothing() {
    let app = App::without_worker().await;
    app.set("environment = 'production'").await;
    let webhook = app.webhook_answering(200).await;
    let (empty, full, staging, closed, good) = tokio::join!(
        Database::empty(),
        Database::migrated(),
        Database::outbox(),
        Database::empty(),
        Database::outbox()
    );
    staging
        .run("update hookpost.settings set environment = 'staging'")
        .await;
    closed.run(&Schema::outbox().script()).await;
    let (older, too_new) = (
        outbox_of([0, 0, 1], [0; 3]).await,
        outbox_of([99, 0, 0], [98, 0, 0]).await,
    );
    let misfits = [
        (
            &empty,
            "This database has no outbox. Run `hookpost migrate --outbox`",
        ),
        (
            &full,
            "This database has a full installation, not an outbox",
        ),
        (
            &staging,
            "The outbox is for the environment \"staging\", and this Hookpost for \"production\"",
        ),
        (&closed, "permission denied"),
        (&older, "The outbox (0.0.1) is older than this binary"),
        (&too_new, "The outbox (99.0.0) is too new for this binary"),
    ];
    for db in [&staging, &older, &too_new, &good] {
        emit_named(db, &[&db.name]).await;
    }

    let all = [&empty, &full, &staging, &closed, &older, &too_new, &good];
    let worker = start_worker(&app, &all, &["--environment", "production"]).await;
    let mut doctor = app.hookpost(Role::Worker, &["doctor"]);
    doctor.env(
        "HOOKPOST_OUTBOX_URL",
        all.map(|db| db.url(Role::Worker)).join(","),
    );
    let report = finish(doctor).await;

    for (db, cause) in misfits {
        let name = db.outbox_name();
        worker
            .wait_for_log(&format!("from the outbox {name}: {cause}"))
            .await;
        assert_contains(&report.stdout, &format!("PROBLEM  Outbox {name}: {cause}"));
        let is_shown =
            "select is_away and starts_with(error, $2) from hookpost.outboxes where name = $1";
        app.wait_for(is_shown, &[&name, &cause]).await;
    }
    report.failure();
    webhook.first_request().await;
    assert_eq!(app.event_ids().await, [good.name.as_str()]);
    let migrate = |db: &Database| finish(db.hookpost(Role::Owner, &["migrate", "--outbox"]));
    assert_contains(
        &migrate(&too_new).await.failure(),
        "Upgrade hookpost to 98.0.0 or later",
    );
    assert_contains(
        &migrate(&older).await.success(),
        "Upgraded the outbox of Hookpost from 0.0.1",
    );
    webhook.wait_for_requests(2).await;
    assert_eq!(staging.outbox_backlog().await, 1);
}

#[tokio::test]
async fn an_outbox_takes_the_first_workers_environment_and_then_turns_others_away() {
    let (production, staging, outbox) = tokio::join!(
        App::without_worker(),
        App::without_worker(),
        Database::outbox()
    );
    let first = start_worker(&production, &[&outbox], &["--environment", "Production"]).await;
    outbox
        .wait_for(
            "select environment = 'production' from hookpost.settings",
            &[],
        )
        .await;
    first.stop().await;
    emit_named(&outbox, &["a1"]).await;

    for (flags, named) in [
        (&["--environment", "staging"][..], "\"staging\""),
        (&[], "none"),
    ] {
        let worker = start_worker(&staging, &[&outbox], flags).await;

        worker
            .wait_for_log(&format!(
                "environment \"production\", and this Hookpost for {named}"
            ))
            .await;
    }
    assert_eq!(outbox.outbox_backlog().await, 1);
}

#[tokio::test]
async fn health_the_metrics_and_doctor_show_each_outboxs_backlog_and_refusals() {
    let (app, stuck, refusing) = tokio::join!(
        App::without_worker(),
        Database::outbox(),
        Database::outbox()
    );
    app.set("strict_event_types = true").await;
    emit_named(&refusing, &["a1", "a2"]).await;
    emit_named(&stuck, &["b1", "b2", "b3"]).await;
    stuck
        .run(
            "update hookpost_outbox.events set emitted_at = emitted_at - interval '10 minutes';
              revoke execute on procedure hookpost_outbox.take from test_worker",
        )
        .await;
    let worker = start_worker(&app, &[&stuck, &refusing], &["--metrics-listen", "0"]).await;
    let (stuck_name, refusing_name) = (stuck.outbox_name(), refusing.outbox_name());
    app.wait_for(
        "select sum(refused) = 2 and sum(backlog) = 3 and count(error) = 1 from hookpost.outboxes",
        &[],
    )
    .await;

    let health: Value = app
        .connect(Role::App)
        .await
        .one("select outboxes from hookpost.health", &[])
        .await;
    let metrics = Metrics::of(&worker).await;
    for (name, backlog, refused) in [(&stuck_name, 3.0, 0.0), (&refusing_name, 0.0, 2.0)] {
        let shown = health
            .as_array()
            .unwrap()
            .iter()
            .find(|outbox| outbox["name"] == **name)
            .unwrap();
        for (figure, value) in [("backlog", backlog), ("refused", refused)] {
            assert_eq!(shown[figure], value);
            let series = format!("hookpost_outbox_{figure}{{outbox=\"{name}\"}}");
            assert_eq!(metrics.value(&series).await, Some(value));
        }
    }
    let report = finish(app.hookpost(Role::App, &["doctor"])).await.stdout;
    for line in [
        format!(
            "ok       Workers last saw the outbox {stuck_name} with a backlog of 3, and 0 refused events."
        ),
        format!("warning  The oldest event in the outbox {stuck_name} has waited 10 minutes."),
        format!(
            "warning  A worker cannot move events from the outbox {stuck_name}. permission denied"
        ),
        format!("warning  Events from the outbox {refusing_name} were refused: 2."),
    ] {
        assert_contains(&report, &line);
    }
    assert_contains(
        &worker.log(),
        &format!("refused events: 2. The outbox {refusing_name} has them"),
    );
    let as_application = ["doctor", "--outbox-url", &refusing.url(Role::App)];
    let report = finish(app.hookpost(Role::App, &as_application))
        .await
        .stdout;
    assert_contains(
        &report,
        &format!("PROBLEM  Outbox {refusing_name}: The role 'test_app' lacks a worker's rights"),
    );
    let on_the_outbox = finish(refusing.hookpost(Role::App, &["doctor"]))
        .await
        .success();
    assert_contains(
        &on_the_outbox,
        "Its backlog is 0 now, and it keeps 2 refused events.",
    );
}

#[tokio::test]
async fn an_outbox_that_no_worker_names_any_more_is_a_problem_until_it_is_forgotten() {
    let (app, _outbox, mover) = super::by_hand().await;
    mover.report("shop").await;
    app.pass_time("1 minute").await;
    let worker = app.start_worker(&["--metrics-listen", "0"]).await;
    let metrics = Metrics::of(&worker).await;
    let away = async || metrics.value("hookpost_outbox_away{outbox=\"shop\"}").await;

    assert_eq!(away().await, Some(1.0));
    let report = finish(app.hookpost(Role::Worker, &["doctor"])).await.stdout;
    let (_, rest) = report
        .split_once("PROBLEM  No worker has read the outbox shop since")
        .unwrap();
    let fix = rest.lines().nth(1).unwrap().rsplit(": ").next().unwrap();

    app.run(fix).await;
    assert_eq!(away().await, None);
    assert_eq!(
        app.refused(fix, &[]).await,
        "P0002 name: there is no outbox named \"shop\""
    );
}

#[tokio::test]
async fn a_mistyped_url_is_forgotten_once_no_worker_has_it() {
    let (app, _outbox, mover) = super::by_hand().await;
    mover.report("shop").await;
    let report = "call hookpost_private.report_outbox(null, $1, null, 'no such host', null)";
    mover.home.rows(report, &[&"corrected"]).await;
    app.pass_time("2 minutes").await;
    mover.home.rows(report, &[&"still given"]).await;

    app.manual_worker().await.clean_up().await;

    let names = "select name from hookpost.outboxes order by 1";
    assert_eq!(app.all::<String>(names, &[]).await, ["shop", "still given"]);
}

#[tokio::test]
async fn an_outbox_that_is_in_use_is_not_emptied_into_an_installation_without_accounts() {
    let (_app, outbox, mover) = super::by_hand().await;
    emit_named(&outbox, &["a1"]).await;
    mover.move_all().await;
    emit_named(&outbox, &["a2"]).await;
    let wrong = App::without_worker().await;

    let worker = start_worker(&wrong, &[&outbox], &[]).await;

    worker
        .wait_for_log("Another installation has had this database's events")
        .await;
    assert_eq!(outbox.outbox_backlog().await, 1);
}
