//! The migrations and the files of `sql/`, as this binary carries them.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::record::{Installed, Release, Standing};

/// The oldest binary that can work with this release's schema. Raise it when a function that
/// older workers or portals call is removed or changes its meaning.
const OLDEST_BINARY: Release = Release([0, 3, 0]);

const MIGRATIONS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/migrations.rs"));
const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sql.rs"));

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
    pub release: Release,
    pub oldest_binary: Release,
    /// Each runs once, in this order.
    pub migrations: Vec<SqlFile>,
    /// Each runs again when it has changed, and all do after a migration.
    pub files: Vec<SqlFile>,
}

impl Schema {
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Schema> = LazyLock::new(|| {
            let load = |files: &[(&str, &str)]| -> Vec<SqlFile> {
                files
                    .iter()
                    .map(|(name, text)| SqlFile::new(name, text))
                    .collect()
            };
            Schema {
                release: Release::own(),
                oldest_binary: OLDEST_BINARY,
                migrations: load(MIGRATIONS),
                files: load(FILES),
            }
        });
        &EMBEDDED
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

    pub fn standing(&self, installed: Option<&Installed>) -> Standing {
        let Some(installed) = installed else {
            return Standing::Missing;
        };
        let own = self.record();
        let age = |record: &Installed| (record.release, record.migrations.len());
        let release = installed.release;
        if (&installed.migrations, &installed.files) == (&own.migrations, &own.files) {
            Standing::Current
        } else if installed.oldest_binary > self.release {
            Standing::TooNew {
                release,
                needs: installed.oldest_binary,
            }
        } else if age(installed) > age(&own) {
            Standing::Newer { release }
        } else if age(installed) < age(&own) {
            Standing::Older { release }
        } else if installed.files.is_empty() {
            Standing::Damaged
        } else {
            Standing::Altered
        }
    }
}
