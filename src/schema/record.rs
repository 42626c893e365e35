//! A database's record of its schema: the text of the function `hookpost_private.installed()`.
//! Unlike rows in a table it is part of a schema-only copy, and any role can read it.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio_postgres::GenericClient;

/// Gives one row, the record as `jsonb`, or none. Where the function was dropped or overwritten,
/// a table's comment still says which migrations have run.
pub(super) const READ_RECORD: &str = "select substring(c.text from '[{].*[}]')::jsonb \
    from pg_catalog.pg_namespace n, lateral (\
      select 1, p.prosrc from pg_catalog.pg_proc p where p.pronamespace = n.oid and p.proname = 'installed' \
      union all select 2, pg_catalog.obj_description(t.oid, 'pg_class') \
      from pg_catalog.pg_class t where t.relnamespace = n.oid and t.relname = 'stored_settings'\
    ) c (choice, text) \
    where n.nspname = 'hookpost_private' and strpos(c.text, 'migrations') > 0 order by c.choice limit 1";

/// A statement that makes this `jsonb` expression the record.
pub(super) fn write_record(expression: &str) -> String {
    format!(
        "execute format('create or replace function hookpost_private.installed() returns jsonb \
         language sql set search_path = pg_catalog, pg_temp as %L', \
         format('select $record$%s$record$::jsonb', {expression}));"
    )
}

/// Major, minor and patch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Release(pub [u32; 3]);

impl Release {
    pub(super) fn own() -> Self {
        let numbers = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        Self(numbers.map(|number| number.parse().expect("cargo checks the version")))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// Later releases may add to it, but not change it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Installed {
    pub(super) release: Release,
    pub(super) oldest_binary: Release,
    pub(super) migrations: BTreeMap<String, String>,
    pub(super) files: BTreeMap<String, String>,
}

impl Installed {
    pub async fn read(client: &impl GenericClient) -> Result<Option<Self>> {
        let rows = client.query_typed(READ_RECORD, &[]).await?;
        rows.first()
            .map(|row| anyhow::Ok(serde_json::from_value(row.try_get(0)?)?))
            .transpose()
            .context("hookpost_private.installed() is damaged")
    }
}

/// How a database's schema stands to this binary's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Missing,
    Older {
        release: Release,
    },
    /// The same release from another build, whose SQL differs.
    Altered,
    /// This release, with something dropped or disabled from outside.
    Damaged,
    Current,
    Newer {
        release: Release,
    },
    TooNew {
        release: Release,
        needs: Release,
    },
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = Release::own();
        match self {
            Self::Missing => write!(f, "Hookpost is not installed. Run `hookpost migrate`."),
            Self::Older { release } => write!(
                f,
                "The schema ({release}) is older than this binary ({own}). Run `hookpost migrate`."
            ),
            Self::Altered => write!(
                f,
                "The schema comes from another build of {own}. Run `hookpost migrate` with the \
                 build that you use."
            ),
            Self::Damaged => write!(f, "The schema is damaged. Run `hookpost migrate`."),
            Self::Current => write!(f, "The schema is up to date ({own})."),
            Self::Newer { release } => write!(
                f,
                "The schema ({release}) is newer than this binary ({own}), and works with it."
            ),
            Self::TooNew { release, needs } => write!(
                f,
                "The schema ({release}) is too new for this binary ({own}). Upgrade hookpost to \
                 {needs} or later."
            ),
        }
    }
}
