//! `hookpost doctor`: each fault is named, and the fix that it prints works.

use hookpost::schema::{Schema, SqlFile};

use crate::support::{
    App, Database, Finished, KEY, MailServer, PgBouncer, Role, finish, hookpost, until,
};

async fn doctor(db: &Database) -> Finished {
    finish(db.hookpost(Role::Worker, &["doctor"])).await
}

/// The line after the one with `cause`, which must have this label.
#[track_caller]
fn fix<'a>(report: &'a Finished, label: &str, cause: &str) -> &'a str {
    let mut lines = report.stdout.lines();
    let found = lines.any(|line| line.starts_with(label) && line.contains(cause));
    assert!(
        found,
        "no {label} {cause:?} in\n{}{}",
        report.stdout, report.stderr
    );
    assert!(label != "PROBLEM" || report.status.code() == Some(1));
    lines.next().unwrap_or_default().trim()
}

/// The statement that ends a fix.
fn statement(fix: &str) -> &str {
    fix.rsplit(": ").next().unwrap()
}

async fn app_with_live_worker() -> App {
    let app = App::start().await;
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    app
}

#[tokio::test]
async fn a_sound_installation_has_no_finding_and_shows_its_size() {
    let app = App::without_worker().await;
    let _worker = app.start_worker_with(&[KEY]).await;
    app.set("portal_url = 'https://hooks.example.com'").await;
    for (account, count) in [("small", 100), ("large", 300)] {
        app.webhook_with(account, 200, "events => '{other}'").await;
        app.run(&format!(
            "select hookpost.set_account('{account}', contacts => '{{ops@example.com}}')"
        ))
        .await;
        app.emit_many(account, "invoice.paid", count).await;
    }
    app.wait_until_encrypted_with(KEY).await;

    let report = doctor(&app).await.success();

    assert!(
        !report.contains("warning") && report.contains("Notifications arrive."),
        "{report}"
    );
    let kilobytes = |before: &str| -> f64 {
        let rest = report.split_once(before).expect(&report).1;
        rest.split_once(" kB").expect(&report).0.parse().unwrap()
    };
    let (large, small) = (
        kilobytes("Largest  \"large\", about "),
        kilobytes("\"small\", about "),
    );
    assert!((2.8..3.2).contains(&(large / small)), "{report}");
    assert!(
        (kilobytes("of which about ") - large - small).abs() <= 2.0,
        "{report}"
    );
    assert!(kilobytes("Disk     ") > large + small, "{report}");

    app.run("update hookpost_private.events set created_at = created_at - interval '25 hours'")
        .await;
    assert!(
        doctor(&app)
            .await
            .success()
            .contains("about 0 bytes came in")
    );
}

#[tokio::test]
async fn a_missing_schema_or_one_of_another_build_needs_migrate() {
    let db = Database::empty().await;
    fix(
        &doctor(&db).await,
        "PROBLEM",
        "not installed. Run `hookpost migrate`",
    );

    let mut other = Schema::embedded().clone();
    other.files.push(SqlFile::new("99_other.sql", "select 1;"));
    db.run(&other.script()).await;

    fix(&doctor(&db).await, "PROBLEM", "another build");
}

#[tokio::test]
async fn no_live_worker_is_a_problem() {
    let app = App::without_worker().await;
    app.set("environment = 'production'").await;

    let report = doctor(&app).await;

    assert!(fix(&report, "PROBLEM", "No worker is alive").contains("--environment production"));
}

#[tokio::test]
async fn missing_and_excess_rights_are_found_and_the_fixes_work() {
    let app = app_with_live_worker().await;
    app.run(
        "revoke execute on function hookpost.emit from test_app;
         grant execute on function hookpost_private.leased_requests to public",
    )
    .await;

    let report = doctor(&app).await;
    app.run(statement(fix(&report, "PROBLEM", "open to PUBLIC: 1.")))
        .await;
    let cause = "test_app lacks rights of the part app, such as execute on routine hookpost.emit";
    app.run(statement(fix(&report, "PROBLEM", cause))).await;

    doctor(&app).await.success();
    let stranger = finish(app.hookpost(Role::Portal, &["doctor"])).await;
    assert!(
        fix(&stranger, "PROBLEM", "has neither").contains("grant_access('test_portal', 'worker')")
    );
}

#[tokio::test]
async fn notifications_are_lost_behind_pgbouncer_unless_there_is_a_direct_url() {
    let app = app_with_live_worker().await;
    let bouncer = PgBouncer::start(&app).await;
    let pooled = app.url_through(Role::Worker, bouncer.port);
    let doctor = async |flags: &[&str]| {
        finish(hookpost(&[&["doctor", "--database-url"], flags].concat())).await
    };

    let report = doctor(&[&pooled]).await;
    assert!(fix(&report, "warning", "Notifications do not arrive").contains("--direct-url"));

    let report = doctor(&[&pooled, "--direct-url", &app.url(Role::Worker)]).await;
    fix(&report, "ok", "Notifications arrive");
}

#[tokio::test]
async fn an_old_transaction_is_named_with_the_way_to_end_it() {
    let db = Database::migrated().await;
    let (reader, prepared) = (db.connect(Role::App).await, db.connect(Role::Owner).await);
    reader.run("begin isolation level repeatable read").await;
    let pid: i32 = reader.one("select pg_backend_pid()", &[]).await;
    prepared
        .run("begin; create table t (); prepare transaction 'doctor'")
        .await;
    let fixes = async |limits: &str| -> Vec<String> {
        db.all(
            &format!("select fix from hookpost_private.vacuum_findings({limits})"),
            &[],
        )
        .await
    };
    let rollback = "Commit it, or: rollback prepared 'doctor'".to_owned();

    assert_eq!(fixes("").await, [""; 0]);
    // The owner cannot see when another role's transaction began.
    assert_eq!(
        fixes("longest => '0'").await,
        std::slice::from_ref(&rollback)
    );
    db.run(statement(&rollback)).await;
    let terminate = format!("End its transaction, or: select pg_terminate_backend({pid})");
    assert_eq!(fixes("most_behind => 0").await, [terminate]);
}

#[tokio::test]
async fn mail_that_cannot_be_sent_shows_with_its_error() {
    let app = App::without_worker().await;
    let mail_server = MailServer::down();
    let _worker = app
        .start_worker(&[
            "--smtp-url",
            &mail_server.smtp_url(),
            "--mail-from",
            "a@example.com",
        ])
        .await;
    app.webhook_answering(410).await;
    fix(
        &doctor(&app).await,
        "warning",
        "no contact, where nobody hears of a pause: 1, such as \"acme\"",
    );
    app.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
        .await;

    app.emit("invoice.paid").await;

    until("the finding", async || {
        doctor(&app).await.stdout.contains("Unsent")
    })
    .await;
    let report = doctor(&app).await;
    assert!(fix(&report, "PROBLEM", "Unsent mails: 1.").contains("refused"));
    fix(
        &report,
        "warning",
        "Links in mails lead to http://localhost:8080",
    );
    assert!(!report.stdout.contains("no contact"));
}

#[tokio::test]
async fn a_broken_watch_is_a_problem() {
    let app = App::without_worker().await;
    app.run(
        "create table invoices (id integer primary key, account text, total numeric);
         select hookpost.watch('invoices', 'invoice', 'account', '{id, total}');
         alter table invoices drop total",
    )
    .await;

    let report = doctor(&app).await;

    assert!(fix(&report, "PROBLEM", "The watch of public.invoices").contains("total is gone"));
}

#[tokio::test]
async fn a_duration_without_its_unit_raises_a_warning_that_doctor_repeats() {
    let db = Database::migrated().await;
    let set = async |change: &str| {
        let sql = format!("update hookpost.settings set {change}");
        finish(db.psql(&["-c", &sql])).await.stderr
    };

    let cause = "warn_after is only 30 seconds. A number without a unit means seconds.";
    assert!(set("warn_after = '30'").await.contains(cause));
    assert_eq!(set("pause_after = 5").await, "");
    db.run(statement(fix(&doctor(&db).await, "warning", cause)))
        .await;

    assert_eq!(set("warn_after = '1 minute'").await, "");
    assert!(!doctor(&db).await.stdout.contains("without a unit"));
}

#[tokio::test]
async fn publications_and_grants_that_give_the_secrets_away_are_warnings() {
    let db = Database::migrated().await;
    db.connect(Role::Superuser)
        .await
        .run(
            "select hookpost.create_webhook('acme', 'https://hooks.example.com');
             create publication everything for all tables;
             create publication harmless for table hookpost_private.events, hookpost_private.webhooks (key, id);
             grant select on all tables in schema hookpost_private to test_app",
        )
        .await;

    let report = doctor(&db).await;

    fix(
        &report,
        "warning",
        "publication everything exports the webhooks' secrets",
    );
    assert_eq!(report.stdout.matches("The publication").count(), 1);
    db.run(statement(fix(
        &report,
        "warning",
        "test_app can read the webhooks' secrets",
    )))
    .await;
    assert!(!doctor(&db).await.stdout.contains("test_app can read"));
}

#[tokio::test]
async fn webhooks_with_a_short_key_are_listed_without_their_secrets() {
    let app = App::without_worker().await;
    let mut webhooks = Vec::new();
    for (secret, is_weak) in [
        ("whsec_YQ==", true),
        ("whsec_MTIzNDU2Nzg5MDEyMzQ1", true),
        ("whsec_MTIzNDU2Nzg5MDEyMzQ1Ng==", false),
        ("whsec_not-base64-15ch", true),
        ("fifteen-letters", true),
        ("sixteen--letters", false),
    ] {
        let argument = format!("secret => '{secret}'");
        let webhook = app.webhook_with("acme", 200, &argument).await;
        webhooks.push((webhook.id.to_string(), secret, is_weak));
    }

    let report = doctor(&app).await;

    assert!(fix(&report, "warning", "under 16 bytes").contains("rotate_secret"));
    for (id, secret, is_weak) in webhooks {
        assert_eq!(report.stdout.contains(&id), is_weak, "{secret}");
        assert!(!report.stdout.contains(secret));
    }
}

/// Filling a real disk takes the right to mount one, so an event trigger raises its error.
#[tokio::test]
async fn no_check_needs_room_on_the_disk() {
    let db = Database::migrated().await;
    let superuser = db.connect(Role::Superuser).await;
    superuser
        .run(&format!(
            "alter database {} set temp_file_limit = 0;
             create function fail() returns event_trigger language plpgsql as 'begin raise disk_full; end';
             create event trigger fail on ddl_command_end execute function fail()",
            db.name
        ))
        .await;

    let report = doctor(&db).await;

    fix(&report, "Disk", "came in the last 24 hours");
}

#[tokio::test]
async fn settings_that_slow_or_stop_sending_are_warnings() {
    let app = app_with_live_worker().await;
    app.set("hold_sending = true, notify = false").await;

    let report = doctor(&app).await;

    assert!(report.status.success());
    for cause in ["Sending is held", "notify is off"] {
        app.run(statement(fix(&report, "warning", cause))).await;
    }
    assert!(!doctor(&app).await.success().contains("warning"));
}
