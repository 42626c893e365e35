//! Upgrading a database that an earlier release made and used.
//!
//! `scripts/test-upgrade` builds each earlier release and names its binary in `EARLIER_HOOKPOST`.
//! Without that this release stands in, which keeps the steps themselves in working order.

use std::env;
use std::process::Command;

use hookpost_verifier::Verifier;
use jiff::Timestamp;

use crate::migrating::definitions;
use crate::support::{App, Database, Process, Role, finish};

/// The same call, to the earlier binary.
fn earlier(command: Command) -> Command {
    let Some(binary) = env::var_os("EARLIER_HOOKPOST") else {
        return command;
    };
    let mut earlier = Command::new(binary);
    let variables = command
        .get_envs()
        .filter_map(|(name, value)| Some((name, value?)));
    earlier.args(command.get_args()).env_clear().envs(variables);
    earlier
}

#[tokio::test]
async fn an_earlier_releases_database_upgrades_under_its_running_worker() {
    let db = Database::empty().await;
    finish(earlier(db.hookpost(Role::Owner, &["migrate"])))
        .await
        .success();
    db.grant_access().await;
    let app = App::on(db).await;
    app.set("retry_schedule = '{1 hour}'").await;
    let webhook = app.webhook_answering(500).await;
    let old_worker = Process::spawn(earlier(app.worker_command(&[])));
    let waiting = app.emit_and_settle("invoice.created").await;

    finish(app.hookpost(Role::Owner, &["migrate"]))
        .await
        .success();

    assert_eq!(
        definitions(&app).await,
        definitions(&Database::migrated().await).await
    );
    webhook.answer(200);
    assert_eq!(
        app.emit_and_settle("invoice.paid").await.status,
        "succeeded"
    );
    old_worker.stop().await;
    let _worker = app.start_worker(&[]).await;
    app.row("select hookpost.recover($1, '-infinity')", &[&webhook.id])
        .await;
    assert_eq!(app.wait_for_end(waiting.id).await.attempts, 2);
    let [first, _, retry] = &webhook.requests()[..] else {
        panic!("{:?}", webhook.requests());
    };
    assert_eq!(retry.body, first.body);
    let now = Timestamp::now().as_second().cast_unsigned();
    Verifier::new(&[&webhook.secret])
        .unwrap()
        .verify(&retry.body, &retry.headers, now)
        .unwrap();
}
