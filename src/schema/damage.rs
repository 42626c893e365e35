//! Finds the functions, views and triggers of `sql/` that were dropped or disabled from outside.

use tokio_postgres::{Error, GenericClient};

use super::record::{READ_RECORD, write_record};
use super::source::Schema;

/// Any role can run it, since it reads only the catalogue.
const PRESENT: &str = "
  select n.nspname || '.' || o.name from pg_namespace n join (
    select p.pronamespace, p.proname from pg_proc p
    union all select c.relnamespace, c.relname from pg_class c where c.relkind = 'v'
  ) o (namespace, name) on o.namespace = n.oid
  where n.nspname in ('hookpost', 'hookpost_private')
  union all
  select t.tgname from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_namespace n on n.oid = c.relnamespace
  where n.nspname in ('hookpost', 'hookpost_private') and t.tgenabled in ('O', 'A')";

impl Schema {
    /// One sentence for each. It holds only for a database that is up to date.
    pub async fn damage(&self, client: &impl GenericClient) -> Result<Vec<String>, Error> {
        let rows = client.query_typed(&self.damage_query(), &[]).await?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    /// A statement that has all files loaded again if one of their objects is missing.
    pub(super) fn forget_files_if_damaged(&self) -> String {
        let forget = write_record(&format!("({READ_RECORD}) - 'files'"));
        let damage = self.damage_query();
        format!("if exists ({READ_RECORD}) and exists ({damage}) then\n  {forget}\nend if;\n")
    }

    fn damage_query(&self) -> String {
        let lines = self.files.iter().flat_map(|file| file.text().lines());
        let made = Vec::from_iter(lines.filter_map(object_made)).join(",\n");
        format!(
            "select format('The %s %s is missing%s.', kind, name, case kind when 'trigger' then ' or disabled' end)
from (values {made}, ('function', 'hookpost_private.parts'), ('function', 'hookpost_private.installed')) made (kind, name)
where name not in ({PRESENT})"
        )
    }
}

/// The kind and name of what the line creates, as a row of SQL.
fn object_made(line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix("create or replace ")?;
    let mut words = rest.split([' ', '(']);
    Some(format!("('{}', '{}')", words.next()?, words.next()?))
}
