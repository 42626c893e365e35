//! Looks into the outboxes that `doctor` is given, as a worker would. It changes nothing there.

use anyhow::Result;
use futures_util::future::join_all;
use tokio_postgres::Client;
use tokio_postgres::types::Type;

use super::report::Report;
use crate::database::Target;
use crate::schema::Schema;

/// All at once, since one that is away takes its time. `home` is Hookpost's own database.
pub async fn examine_all(
    home: &Client,
    outboxes: &[(String, Target)],
    report: &mut Report,
) -> Result<()> {
    let sql = "select hookpost_private.environment()";
    let environment: Option<String> = home.query_typed_one(sql, &[]).await?.get(0);
    let reports = outboxes.iter().map(async |(name, target)| {
        let (mut report, subject) = (Report::default(), format!("Outbox {name}: "));
        let examined = async {
            let client = target.client().await?;
            if examine(&client, &subject, environment.as_deref(), &mut report).await? {
                report_role(&client, &subject, &mut report).await?;
            }
            anyhow::Ok(())
        };
        if let Err(error) = examined.await {
            let refusal = error
                .downcast_ref()
                .and_then(tokio_postgres::Error::as_db_error);
            let cause =
                refusal.map_or(format!("{error:#}"), |refusal| refusal.message().to_owned());
            let fix = refusal.and_then(|refusal| refusal.hint());
            let fix = fix
                .unwrap_or("Check the URL, and that its role has had hookpost.grant_access there.");
            report.finding(true, &format!("{subject}{cause}."), fix);
        }
        report
    });
    for part in join_all(reports).await {
        report.text.push_str(&part.text);
        report.problems += part.problems;
    }
    Ok(())
}

/// Its environment is compared with that of Hookpost's database. Without one, only the workers' flag counts.
/// Returns whether it is an outbox that fits this binary.
pub async fn examine(
    client: &Client,
    subject: &str,
    environment: Option<&str>,
    report: &mut Report,
) -> Result<bool> {
    if !report.standing(client, Schema::outbox(), subject).await? {
        return Ok(false);
    }
    if let Some(environment) = environment {
        let sql = "select from hookpost_outbox.check_environment($1)";
        client
            .query_typed(sql, &[(&environment, Type::TEXT)])
            .await?;
    }
    let sql = "select backlog, refused, (select environment from hookpost.settings) from hookpost_outbox.figures()";
    let row = client.query_typed_one(sql, &[]).await?;
    let (backlog, refused): (i64, i64) = (row.get(0), row.get(1));
    if let (None, Some(wanted)) = (environment, row.get::<_, Option<&str>>(2)) {
        report.line(
            "ok",
            format!("{subject}It serves only workers with --environment {wanted}."),
        );
    }
    report.line(
        "ok",
        format!("{subject}Its backlog is {backlog} now, and it keeps {refused} refused events."),
    );
    let sql = "select to_regnamespace('hookpost_private') is not null";
    if client.query_typed_one(sql, &[]).await?.get(0) {
        report.finding(
            false,
            &format!("{subject}The tables of the installation that was moved out are still here, with its secrets."),
            "Once Hookpost's own database has their rows: drop schema hookpost_moved, hookpost_private cascade",
        );
    }
    Ok(true)
}

async fn report_role(client: &Client, subject: &str, report: &mut Report) -> Result<()> {
    let sql = "select quote_literal(current_user)
               where not has_function_privilege('hookpost_outbox.is_worker()', 'execute')";
    for row in client.query_typed(sql, &[]).await? {
        let role: &str = row.get(0);
        report.finding(
            true,
            &format!("{subject}The role {role} lacks a worker's rights there."),
            &format!("Use the workers' role, or as the owner there: select hookpost.grant_access({role}, 'worker')"),
        );
    }
    Ok(())
}
