//! The folders of sql/ are layers, in the order of load_order.txt, and call only downwards.
//!
//! PostgreSQL records no dependencies of a PL/pgSQL body, so this reads the text. That is enough
//! because Hookpost's schemas are on no search_path: each call spells out its schema.

use std::collections::{BTreeMap, BTreeSet};

use hookpost::schema::{Schema, SqlFile};

use crate::support::Database;

/// Its files, in the order of loading.
struct Source(Vec<File>);

struct File {
    name: String,
    words: Vec<String>,
}

impl File {
    fn layer(&self) -> &str {
        self.name.split('/').next().unwrap()
    }

    /// The names that follow these words.
    fn names_after(&self, phrase: &str) -> Vec<&str> {
        let phrase = Vec::from_iter(phrase.split(' '));
        let found = self.words.windows(phrase.len() + 1);
        found
            .filter(|words| words[..phrase.len()] == phrase)
            .map(|words| words[phrase.len()].as_str())
            .collect()
    }

    fn defines(&self) -> Vec<&str> {
        let kinds = ["function", "procedure", "view"];
        kinds
            .map(|kind| self.names_after(&format!("replace {kind}")))
            .concat()
    }

    fn writes(&self) -> Vec<&str> {
        let verbs = [
            "into",
            "update",
            "delete from",
            "truncate",
            "truncate table",
        ];
        verbs.map(|verb| self.names_after(verb)).concat()
    }

    /// The table and the function of each trigger.
    fn triggers(&self) -> Vec<(&str, &str)> {
        let parts = self.words.split(|word| word == "trigger").skip(1);
        parts
            .filter(|part| {
                part.get(1)
                    .is_some_and(|word| ["before", "after", "instead"].contains(&word.as_str()))
            })
            .filter_map(|part| {
                let after = |key| part.iter().skip_while(|word| *word != key).nth(1);
                Some((after("on")?.as_str(), after("function")?.as_str()))
            })
            .collect()
    }
}

/// The words outside comments. In quotes, a private name is dynamic SQL, and a public one is
/// advice in a message, so it is left out.
fn words(sql: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut is_quoted = false;
    for line in sql.to_lowercase().lines() {
        for (n, mut piece) in line.split('\'').enumerate() {
            is_quoted ^= n > 0;
            let comment = piece.find("--").filter(|_| !is_quoted);
            piece = &piece[..comment.unwrap_or(piece.len())];
            let found = piece.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
            let counts =
                |word: &&str| !(word.is_empty() || is_quoted && word.starts_with("hookpost."));
            words.extend(found.filter(counts).map(str::to_owned));
            if comment.is_some() {
                break;
            }
        }
    }
    assert!(!is_quoted, "a quote is left open in {sql}");
    words
}

impl Source {
    fn today() -> Self {
        Self::with("", "")
    }

    /// With more SQL at the end of one file.
    fn with(name: &str, more: &str) -> Self {
        let read = |file: &SqlFile| {
            let more = if file.name == name { more } else { "" };
            File {
                name: file.name.clone(),
                words: words(&format!("{}{more}", file.text())),
            }
        };
        Self(Schema::embedded().files.iter().map(read).collect())
    }

    fn layers(&self) -> Vec<&str> {
        let mut layers = Vec::from_iter(self.0.iter().map(File::layer));
        layers.dedup();
        layers
    }

    /// The file of each function and view.
    fn homes(&self) -> BTreeMap<&str, &File> {
        let files = self.0.iter();
        files
            .flat_map(|file| file.defines().into_iter().map(move |name| (name, file)))
            .collect()
    }

    /// Writing to a table counts as a call of each of its triggers.
    fn upward_calls(&self) -> BTreeSet<String> {
        let (layers, homes) = (self.layers(), self.homes());
        let height = |file: &File| layers.iter().position(|layer| *layer == file.layer());
        let triggers = Vec::from_iter(self.0.iter().flat_map(File::triggers));
        let mut calls = BTreeSet::new();
        for file in &self.0 {
            let written = file.writes();
            let fired = triggers.iter().filter(|(table, _)| written.contains(table));
            let named = file.words.iter().map(String::as_str);
            for name in named.chain(fired.map(|(_, function)| *function)) {
                if homes
                    .get(name)
                    .is_some_and(|home| height(home) > height(file))
                {
                    calls.insert(format!("{} calls {name}", file.name));
                }
            }
        }
        calls
    }

    fn writers_of(&self, table: &str) -> BTreeSet<&str> {
        let writers = self.0.iter().filter(|file| file.writes().contains(&table));
        writers.map(File::layer).collect()
    }
}

#[test]
fn each_layer_is_loaded_in_one_piece() {
    let source = Source::today();
    let layers = source.layers();

    assert_eq!(
        layers.len(),
        BTreeSet::from_iter(&layers).len(),
        "{layers:?}"
    );
}

#[test]
fn no_layer_calls_a_higher_one() {
    assert_eq!(Source::today().upward_calls(), BTreeSet::new());
}

#[test]
fn only_dispatch_and_events_write_the_queue() {
    let source = Source::today();

    assert_eq!(
        source.writers_of("hookpost_private.queue"),
        ["dispatch", "events"].into()
    );
}

#[test]
fn a_call_upwards_is_found_in_a_body_a_view_dynamic_sql_and_a_trigger() {
    for (sql, called) in [
        (
            "do $$ begin perform Hookpost.Emit('--', 'a', null); end $$;",
            "hookpost.emit",
        ),
        (
            "create view v as select * from hookpost.deliveries d;",
            "hookpost.deliveries",
        ),
        (
            "do $$ begin execute 'select hookpost_private.actor()'; end $$;",
            "hookpost_private.actor",
        ),
        (
            "create trigger t after insert on some_table execute function hookpost_private.save_settings();",
            "hookpost_private.save_settings",
        ),
        (
            "update hookpost.settings set brand = null;",
            "hookpost_private.save_settings",
        ),
    ] {
        let found = Source::with("base/keys.sql", sql).upward_calls();

        assert_eq!(found, [format!("base/keys.sql calls {called}")].into());
    }
}

#[test]
fn a_comment_or_a_message_is_no_call() {
    let sql = "-- It's hookpost_private.actor\nselect 'Use hookpost.emit';";

    assert_eq!(
        Source::with("base/keys.sql", sql).upward_calls(),
        BTreeSet::new()
    );
}

#[test]
fn each_way_to_write_the_queue_is_found() {
    for verb in [
        "insert into",
        "merge into",
        "update",
        "delete\nfrom",
        "truncate",
    ] {
        let source = Source::with("log/resend.sql", &format!("{verb} hookpost_private.queue"));

        assert!(
            source.writers_of("hookpost_private.queue").contains("log"),
            "{verb}"
        );
    }
}

#[tokio::test]
async fn every_installed_function_view_and_trigger_is_found_in_the_text() {
    let db = Database::migrated().await;
    let source = Source::today();
    let ours = "::regnamespace::text in ('hookpost', 'hookpost_private')";
    // `migrate` writes the two that are left out.
    let defined = format!(
        "select oid::regproc::text from pg_proc where pronamespace{ours} and proname not in ('parts', 'installed')
         union select oid::regclass::text from pg_class where relnamespace{ours} and relkind = 'v'"
    );
    let triggers =
        "select tgrelid::regclass || ' ' || tgfoid::regproc from pg_trigger where not tgisinternal";
    let installed = async |sql: &str| BTreeSet::from_iter(db.all::<String>(sql, &[]).await);

    let homes = source.homes().into_keys().map(str::to_owned);
    assert_eq!(BTreeSet::from_iter(homes), installed(&defined).await);
    let found = source.0.iter().flat_map(File::triggers);
    let found = found.filter(|(table, _)| table.starts_with("hookpost"));
    let found = found.map(|(table, function)| format!("{table} {function}"));
    assert_eq!(BTreeSet::from_iter(found), installed(triggers).await);
}
