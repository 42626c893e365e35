//! The steps and queries of the pages for operators, run as they are printed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{App, Cluster, KEY, Process, Role, Sql, finish, hookpost};

pub fn page(name: &str) -> String {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    fs::read_to_string(docs.join(name)).unwrap()
}

/// The page's code blocks in that language.
pub fn blocks(name: &str, language: &str) -> Vec<String> {
    let text = page(name);
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

fn flags_and_variables(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
        .filter(|word| word.starts_with("HOOKPOST_") || word.starts_with("--"))
        .filter(|word| !word.starts_with("---") && *word != "--help")
        .collect()
}

#[tokio::test]
async fn the_command_lines_page_has_every_flag_and_variable_and_no_other() {
    let mut help = "HOOKPOST_PG_BIN ".to_owned();
    for command in [
        "dev",
        "migrate",
        "worker",
        "portal",
        "doctor",
        "import svix",
    ] {
        let arguments = Vec::from_iter(command.split(' ').chain(["--help"]));
        help += &finish(hookpost(&arguments)).await.success();
    }

    assert_eq!(
        flags_and_variables(&page("reference/cli.md")),
        flags_and_variables(&help)
    );
}

#[tokio::test]
async fn the_production_guide_leads_to_a_running_worker_with_the_rights_that_it_names() {
    let cluster = Cluster::start(&[]);
    cluster.psql("postgres", "create database app");
    for role in ["app_owner", "my_app", "hookpost_worker", "hookpost_portal"] {
        let password = cluster.password();
        cluster.psql(
            "app",
            &format!("create role {role} login password '{password}'"),
        );
    }
    cluster.psql("app", "grant create on database app to app_owner");
    let command_as = |role, name| {
        let mut command = hookpost(&[name]);
        command.env("DATABASE_URL", cluster.url(role, "app"));
        command
    };

    finish(command_as("app_owner", "migrate")).await.success();
    let owner = Sql::connect(&cluster.url("app_owner", "app")).await;
    owner.run(&blocks("guides/production.md", "sql")[0]).await;
    let mut worker = command_as("hookpost_worker", "worker");
    let file = &blocks("guides/production.md", "ini")[0];
    assert!(file.contains("\nHOOKPOST_ENCRYPTION_KEY="));
    let variables = file.lines().map(|line| line.split_once('=').unwrap());
    worker
        .envs(variables.filter(|(name, _)| *name != "DATABASE_URL"))
        .args(["--metrics-listen", "0"])
        .env("HOOKPOST_ENCRYPTION_KEY", KEY.text);
    let _worker = Process::spawn(worker);

    owner
        .wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    let report = finish(command_as("hookpost_worker", "doctor"))
        .await
        .success();
    assert!(report.contains("No problem found"), "{report}");
}

#[tokio::test]
async fn the_troubleshooting_queries_show_the_application_a_failing_delivery() {
    let app = App::start().await;
    app.webhook_answering(413).await;
    app.run("select hookpost.emit('acme', 'invoice.paid', '{}', 'invoice-7-paid')")
        .await;
    let delivery = app.delivery_of("invoice-7-paid").await;
    app.wait_for_attempt(delivery.id, 1).await;
    let application = app.connect(Role::App).await;

    let [events, attempts] = &blocks("guides/troubleshooting.md", "sql")[..] else {
        panic!("the page has another query to test");
    };

    let event = application.row(events, &[]).await;
    assert_eq!(event.get::<_, &str>("outcome"), "pending");
    let attempt = application.row(attempts, &[]).await;
    assert_eq!(attempt.get::<_, i32>("status_code"), 413);
}
