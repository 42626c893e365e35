//! `hookpost doctor`. SQL finds most of it; here is what only a client can see.

mod outboxes;
mod report;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hookpost_secrets::Keys;
use hookpost_worker::Proxy;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_postgres::Client;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;
use tracing::level_filters::LevelFilter;

use self::report::Report;
use super::encryption::EncryptionArgs;
use super::network::NetworkArgs;
use crate::client_certificate::Files;
use crate::database::{self, CHANNEL, DatabaseArgs, DirectArgs, OutboxArgs, Target};
use crate::process::{self, LogFormat};
use crate::schema::{Schema, Standing};

const NOTIFICATION_TIMEOUT: Duration = Duration::from_secs(5);

const CERTIFICATE_WARNING: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,

    #[command(flatten)]
    direct: DirectArgs,

    #[command(flatten)]
    outboxes: OutboxArgs,

    #[command(flatten)]
    network: NetworkArgs,

    #[command(flatten)]
    encryption: EncryptionArgs,
}

pub async fn run(args: Args) -> Result<()> {
    process::start_log(LogFormat::Text, LevelFilter::WARN);
    let target = args.database.target()?;
    let direct = args.direct.target(&target)?;
    let outboxes = args.outboxes.targets()?;
    let mut report = Report::default();
    let proxy = args.network.proxy()?;
    let client = target.client().await?;
    if let Some(files) = args.network.client_certificate() {
        report_client_certificate(&files, &mut report);
    }
    let keys = read_keys(&args.encryption, &mut report);
    let examined = examine(&client, direct, proxy, &keys, &outboxes, &mut report).await;
    process::print(report.text.as_bytes())?;
    examined?;
    ensure!(report.problems == 0, "problems found: {}", report.problems);
    process::print(b"\nNo problem found.\n")
}

async fn examine(
    client: &Client,
    direct: Option<Target>,
    proxy: Option<Proxy>,
    keys: &Keys,
    outboxes: &[(String, Target)],
    report: &mut Report,
) -> Result<()> {
    if outboxes.is_empty() && Schema::embedded().standing(client).await? == Standing::OtherKind {
        report.line(
            "ok",
            "This database has an outbox. For all else, run this on Hookpost's own.",
        );
        return outboxes::examine(client, "", None, report).await.map(drop);
    }
    // The other checks are functions, which may be among the damage.
    if !report.standing(client, Schema::embedded(), "").await? {
        return Ok(());
    }

    let sql = "select * from hookpost_private.encryption_findings($1)
               union all select * from hookpost_private.findings()
               order by is_problem desc";
    let findings = match client
        .query_typed(sql, &[(&keys.ids(), Type::TEXT_ARRAY)])
        .await
    {
        Err(error) if error.code() == Some(&SqlState::INSUFFICIENT_PRIVILEGE) => {
            return report_missing_rights(client, report).await;
        }
        findings => findings?,
    };
    if let Some(proxy) = proxy {
        report_proxy(client, &proxy, report).await?;
    }
    match hear_a_notification(client, direct).await {
        Ok(()) => report.line("ok", "Notifications arrive."),
        Err(error) => report.finding(
            false,
            &format!("Notifications do not arrive, so workers only poll: {error:#}."),
            "Behind PgBouncer, give the workers and this command a --direct-url.",
        ),
    }
    for row in findings {
        match row.get("is_problem") {
            Some(is_problem) => report.finding(is_problem, row.get("cause"), row.get("fix")),
            None => report.line("ok", row.get::<_, &str>("cause")),
        }
    }
    outboxes::examine_all(client, outboxes, report).await?;
    report_disk_use(client, report).await
}

/// A bad key is a finding, and the rest is checked without it.
fn read_keys(args: &EncryptionArgs, report: &mut Report) -> Keys {
    let keys = args.keys().unwrap_or_else(|error| {
        report.finding(
            true,
            &format!("{error:#}."),
            "No worker or portal starts with it.",
        );
        Keys::default()
    });
    if keys.first().is_some() {
        report.line(
            "ok",
            format!(
                "--encryption-key has, by their ids: {}.",
                keys.ids().join(", ")
            ),
        );
    }
    keys
}

async fn report_proxy(client: &Client, proxy: &Proxy, report: &mut Report) -> Result<()> {
    let sql = "select hookpost_private.is_loopback_allowed()";
    let is_loopback_allowed = client.query_typed_one(sql, &[]).await?.get(0);
    match proxy.refuse_if_open(is_loopback_allowed).await {
        Ok(()) => report.line("ok", "The proxy answers."),
        Err(fault) => report.finding(
            true,
            &format!("From this machine, {fault}."),
            "Check the proxy and --proxy. Until then deliveries wait, and no attempt is used up.",
        ),
    }
    Ok(())
}

fn report_client_certificate(files: &Files, report: &mut Report) {
    const FIX: &str = "Replace the certificate and its key. Running workers read them again.";
    match files.read() {
        Ok(certificate) => {
            let expiry = format!(
                "The client certificate expires at {}.",
                certificate.expires_at
            );
            if certificate.expires_at < Timestamp::now() + CERTIFICATE_WARNING {
                report.finding(false, &expiry, FIX);
            } else {
                report.line("ok", expiry);
            }
        }
        Err(error) => report.finding(true, &format!("{error:#}."), FIX),
    }
}

async fn report_missing_rights(client: &Client, report: &mut Report) -> Result<()> {
    let sql = "select quote_literal(current_user)";
    let role: String = client.query_typed_one(sql, &[]).await?.get(0);
    report.finding(
        true,
        &format!("The role {role} has neither the application's rights nor a worker's."),
        &format!("As the owner: select hookpost.grant_access({role}, 'worker'), or 'app'"),
    );
    Ok(())
}

/// Listens as a worker does. The workers wake too, find nothing and sleep again.
async fn hear_a_notification(client: &Client, direct: Option<Target>) -> Result<()> {
    let direct = direct.context("the URL says pgbouncer=true")?;
    direct.client().await?;
    let heard = Arc::new(Notify::new());
    let notify = async {
        loop {
            client.batch_execute(&format!("notify {CHANNEL}")).await?;
            sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        () = database::listen(direct, heard.clone()) => unreachable!("it listens for good"),
        failed = notify => failed,
        result = timeout(NOTIFICATION_TIMEOUT, heard.notified()) => {
            result.ok().context("a test notification was lost")
        }
    }
}

async fn report_disk_use(client: &Client, report: &mut Report) -> Result<()> {
    let sql = "select * from hookpost_private.disk_use()";
    let row = client.query_typed_one(sql, &[]).await?;
    let (total, last_day): (&str, &str) = (row.get("total"), row.get("last_day"));
    report.text.push('\n');
    report.line(
        "Disk",
        format!("{total}, of which about {last_day} came in the last 24 hours"),
    );
    let accounts: Vec<&str> = row.get("largest_accounts");
    let sizes: Vec<&str> = row.get("their_sizes");
    for (index, (account, size)) in accounts.iter().zip(sizes).enumerate() {
        report.line(
            if index == 0 { "Largest" } else { "" },
            format!("{account}, about {size}"),
        );
    }
    Ok(())
}
