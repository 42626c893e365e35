//! sql/tables.sql shows the tables that the migrations leave.

use std::{env, fs};

use crate::support::Database;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sql/tables.sql");
const REWRITE: &str = "REWRITE_TABLES=1 cargo test --workspace --test integration layout::tables";

async fn listing(db: &Database) -> String {
    db.run("set search_path = hookpost_private").await;
    let tables: Vec<String> = db.all(include_str!("tables.sql"), &[]).await;
    format!(
        "-- Generated, so do not edit: {REWRITE}\n\
         -- The tables and indexes of the schema hookpost_private. `migrate` does not load this file.\n{}",
        tables.concat()
    )
}

#[tokio::test]
async fn the_file_has_the_tables_of_a_fresh_install() {
    let installed = listing(&Database::migrated().await).await;
    if env::var_os("REWRITE_TABLES").is_some() {
        fs::write(FILE, &installed).unwrap();
    }

    let written = fs::read_to_string(FILE).unwrap();

    let difference = written.lines().zip(installed.lines()).find(|(a, b)| a != b);
    assert!(
        written == installed,
        "sql/tables.sql is stale: {difference:?}\nRun: {REWRITE}"
    );
}

#[tokio::test]
async fn a_new_column_constraint_or_index_changes_the_listing() {
    let db = Database::migrated().await;

    for (change, line) in [
        (
            "alter table imports add note text not null default 'x'",
            "  note text NOT NULL DEFAULT 'x'::text\n",
        ),
        (
            "alter table imports add unique (id, note)",
            "  UNIQUE (id, note)\n",
        ),
        (
            "create index noted on imports (note)",
            "CREATE INDEX noted ON imports (note);\n",
        ),
    ] {
        assert!(!listing(&db).await.contains(line));
        db.run(change).await;
        assert!(listing(&db).await.contains(line), "{change}");
    }
}
