//! A database's record of its schema: the text of the function `installed()` in its private schema.
//! Unlike rows in a table it is part of a schema-only copy, and any role can read it.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio_postgres::GenericClient;

use super::kind::Kind;

/// Gives one row, the record as `jsonb`, or none. Where the function was dropped or overwritten,
/// a table's comment still says which migrations have run.
pub(super) fn read_record(kind: Kind) -> String {
    format!(
        "select substring(c.text from '[{{].*[}}]')::jsonb \
         from pg_catalog.pg_namespace n, lateral (\
           select 1, p.prosrc from pg_catalog.pg_proc p where p.pronamespace = n.oid and p.proname = 'installed' \
           union all select 2, pg_catalog.obj_description(t.oid, 'pg_class') \
           from pg_catalog.pg_class t where t.relnamespace = n.oid and t.relname = 'stored_settings'\
         ) c (choice, text) \
         where n.nspname = '{}' and strpos(c.text, 'migrations') > 0 order by c.choice limit 1",
        kind.private()
    )
}

/// A statement that makes this `jsonb` expression the record.
pub(super) fn write_record(kind: Kind, expression: &str) -> String {
    format!(
        "execute format('create or replace function {}.installed() returns jsonb \
         language sql set search_path = pg_catalog, pg_temp as %L', \
         format('select $record$%s$record$::jsonb', {expression}));",
        kind.private()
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
pub(super) struct Installed {
    pub(super) release: Release,
    pub(super) oldest_binary: Release,
    pub(super) migrations: BTreeMap<String, String>,
    pub(super) files: BTreeMap<String, String>,
}

impl Installed {
    pub(super) async fn read(client: &impl GenericClient, kind: Kind) -> Result<Option<Self>> {
        let rows = client.query_typed(&read_record(kind), &[]).await?;
        rows.first()
            .map(|row| anyhow::Ok(serde_json::from_value(row.try_get(0)?)?))
            .transpose()
            .with_context(|| format!("{}.installed() is damaged", kind.private()))
    }
}
