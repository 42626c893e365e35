//! The migrations and the files of `sql/` and `outbox/`, as this binary carries them.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::kind::Kind;
use super::record::{Installed, Release};

/// The oldest binary that can work with this release's schema. Raise it when a function that
/// older workers or portals call is removed or changes its meaning.
const OLDEST_BINARY: Release = Release([0, 3, 0]);
/// The same for an outbox.
const OLDEST_BINARY_FOR_OUTBOX: Release = Release([0, 3, 0]);

const MIGRATIONS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/migrations.rs"));
const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sql.rs"));
const OUTBOX_MIGRATIONS: &[(&str, &str)] =
    &include!(concat!(env!("OUT_DIR"), "/outbox_migrations.rs"));
const OUTBOX_FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/outbox.rs"));

#[derive(Clone)]
pub struct SqlFile {
    pub name: String,
    text: String,
    pub(super) hash: String,
}

impl SqlFile {
    pub fn new(name: &str, text: &str) -> Self {
        // A checkout on Windows must give the same schema, and the same hashes.
        let text = text.replace("\r\n", "\n");
        let digest = Sha256::digest(&text);
        Self {
            name: name.to_owned(),
            hash: digest[..8]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect(),
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

#[derive(Clone)]
pub struct Schema {
    pub kind: Kind,
    pub release: Release,
    pub oldest_binary: Release,
    /// Each runs once, in this order.
    pub migrations: Vec<SqlFile>,
    /// Each runs again when it has changed, and all do after a migration.
    pub files: Vec<SqlFile>,
}

impl Schema {
    /// A full installation.
    pub fn embedded() -> &'static Self {
        static FULL: LazyLock<Schema> =
            LazyLock::new(|| Schema::new(Kind::Full, OLDEST_BINARY, MIGRATIONS, FILES));
        &FULL
    }

    pub fn outbox() -> &'static Self {
        static OUTBOX: LazyLock<Schema> = LazyLock::new(|| {
            let oldest = OLDEST_BINARY_FOR_OUTBOX;
            Schema::new(Kind::Outbox, oldest, OUTBOX_MIGRATIONS, OUTBOX_FILES)
        });
        &OUTBOX
    }

    fn new(
        kind: Kind,
        oldest_binary: Release,
        migrations: &[(&str, &str)],
        files: &[(&str, &str)],
    ) -> Self {
        // An outbox has some files of `sql/` too, in its own private schema.
        let load = |(name, text): &(&str, &str)| match name.starts_with("../sql/") {
            true => SqlFile::new(name, &text.replace(Kind::Full.private(), kind.private())),
            false => SqlFile::new(name, text),
        };
        Self {
            kind,
            release: Release::own(),
            oldest_binary,
            migrations: migrations.iter().map(load).collect(),
            files: files.iter().map(load).collect(),
        }
    }

    /// The record that installing this schema leaves.
    pub(super) fn record(&self) -> Installed {
        let hashes = |files: &[SqlFile]| {
            files
                .iter()
                .map(|file| (file.name.clone(), file.hash.clone()))
                .collect()
        };
        Installed {
            release: self.release,
            oldest_binary: self.oldest_binary,
            migrations: hashes(&self.migrations),
            files: hashes(&self.files),
        }
    }
}
