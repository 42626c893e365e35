//! What holds for every page: its links lead somewhere, and its statements and commands exist.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{App, Role, finish, hookpost};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Page {
    path: PathBuf,
    prose: String,
    anchors: Vec<String>,
    links: Vec<String>,
    /// With their languages.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let mut page = Self {
            path: path.into(),
            ..Self::default()
        };
        let mut text = String::new();
        let mut language = String::new();
        for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (language, text) = (name.into_string(), String::new())
                }
                Event::End(TagEnd::CodeBlock) => page
                    .blocks
                    .push((std::mem::take(&mut language), text.clone())),
                Event::End(TagEnd::Heading(_)) => {
                    let kept = text
                        .chars()
                        .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
                    page.anchors
                        .push(String::from_iter(kept).to_lowercase().replace(' ', "-"));
                }
                Event::Text(part) if language.is_empty() => {
                    page.prose += &format!("{part} ");
                    text += &part;
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                _ => {}
            }
        }
        page
    }

    fn blocks_in(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .filter(move |block| block.0 == language)
            .map(|block| block.1.as_str())
    }
}

fn pages_in(directories: &[&str]) -> Vec<Page> {
    let files = directories
        .iter()
        .flat_map(|name| fs::read_dir(Path::new(ROOT).join(name)).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .map(|path| Page::read(&path))
        .collect()
}

fn users_pages() -> Vec<Page> {
    pages_in(&["docs/guides", "docs/reference"])
}

fn all_pages() -> Vec<Page> {
    pages_in(&[
        ".",
        "python",
        "verifier-wasm",
        "docs/guides",
        "docs/reference",
        "docs/internals",
    ])
}

#[test]
fn every_link_within_the_repository_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in all_pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.path.clone()
            } else {
                page.path.with_file_name(file)
            };
            if !target.exists()
                || !(anchor.is_empty()
                    || Page::read(&target)
                        .anchors
                        .iter()
                        .any(|known| known == anchor))
            {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn no_inner_word_is_on_a_users_page() {
    let inner = [
        "lease",
        "leases",
        "leased",
        "lane",
        "lanes",
        "floor",
        "wake-up",
        "wake-ups",
        "generation",
        "sweep",
        "claim",
        "claims",
        "parked",
    ];
    for page in users_pages() {
        let prose = page.prose.to_lowercase();
        let mut words = prose.split(|c: char| !c.is_alphabetic() && c != '-');
        assert_eq!(
            words.find(|word| inner.contains(word)),
            None,
            "{:?}",
            page.path
        );
    }
}

/// What the examples take for granted.
const SCENE: &str = "
    update hookpost.settings set environment = 'test';
    create table time_entries (id integer primary key, account_id text, minutes integer, started_at timestamptz);
    select hookpost.create_webhook('acme', 'https://hooks.example.com/in'), hookpost.create_api_key('acme'), hookpost.create_app_key('a');
    select hookpost.emit('acme', 'invoice.paid', '{}', 'invoice-7-paid');
    select hookpost.declare_event_type('invoice.paid', example => '{}');
    select hookpost.watch('time_entries', 'timeEntry', 'account_id', '{id}');";

#[tokio::test]
async fn every_statement_runs() {
    // These make roles or a whole installation, and have tests of their own.
    let apart = ["production.md", "tutorial.md", "frameworks.md", "outbox.md"];
    let app = App::without_worker().await;
    app.run(SCENE).await;
    let webhook: String = app.one("select id::text from hookpost.webhooks", &[]).await;
    let key: String = app.one("select id::text from hookpost.api_keys", &[]).await;
    let app_key: String = app.one("select id::text from hookpost.app_keys", &[]).await;
    let sql = app.connect(Role::Superuser).await;

    let mut failures = Vec::new();
    for page in users_pages()
        .iter()
        .filter(|page| !apart.iter().any(|name| page.path.ends_with(name)))
    {
        for block in page.blocks_in("sql") {
            let block = block
                .replace("<webhook id>", &webhook)
                .replace(
                    "revoke_app_key('<id>",
                    &format!("revoke_app_key('{app_key}"),
                )
                .replace("<id>", &key);
            if let Err(error) = sql.batch_execute(&format!("begin; {block}")).await {
                failures.push(format!(
                    "{:?}: {block}{:?}",
                    page.path,
                    error.as_db_error().map(|error| error.message())
                ));
            }
            sql.run("rollback").await;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[tokio::test]
async fn every_command_of_ours_exists_and_takes_its_flags() {
    let npm_scripts = fs::read_to_string(Path::new(ROOT).join("package.json")).unwrap();
    for page in all_pages() {
        for line in page.blocks_in("sh").flat_map(str::lines) {
            let command = line.split(['#', '|', '>', '\\']).next().unwrap();
            match Vec::from_iter(
                command
                    .split_whitespace()
                    .skip_while(|word| word.contains('=')),
            )[..]
            {
                ["hookpost", ref arguments @ ..] => drop(
                    finish(hookpost(&[arguments, &["--help"]].concat()))
                        .await
                        .success(),
                ),
                ["npm", "run", script, ..] => {
                    assert!(npm_scripts.contains(&format!("\"{script}\":")), "{line}")
                }
                [script, ..] if script.starts_with("./") || script.starts_with("scripts/") => {
                    assert!(Path::new(ROOT).join(script).exists(), "{line}");
                }
                _ => {}
            }
        }
    }
}

#[tokio::test]
async fn the_sql_reference_names_every_function_view_and_setting() {
    let app = App::without_worker().await;
    let reference = super::guides::page("reference/sql.md");
    let sql = "select proname::text from pg_proc where pronamespace = 'hookpost'::regnamespace
               union select relname::text from pg_class where relnamespace = 'hookpost'::regnamespace and relkind = 'v'
               union select attname::text from pg_attribute
               where attrelid = any ('{hookpost.settings, hookpost.webhooks, hookpost.events, hookpost.deliveries, hookpost.attempts}'::regclass[])";

    let mut names: Vec<String> = app.all(sql, &[]).await;

    names.retain(|name| {
        !reference
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    });
    assert_eq!(names, [""; 0]);
}
