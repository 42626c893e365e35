//! Finds the functions, views and triggers that were dropped or disabled from outside, and a Citus that came later.

use tokio_postgres::{Error, GenericClient};

use super::record::{read_record, write_record};
use super::source::Schema;

impl Schema {
    /// One sentence for each. It holds only for a database that is up to date.
    pub async fn damage(&self, client: &impl GenericClient) -> Result<Vec<String>, Error> {
        let rows = client.query_typed(&self.damage_query(), &[]).await?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    /// A statement that has all files loaded again if one of their objects is missing.
    pub(super) fn forget_files_if_damaged(&self) -> String {
        let record = read_record(self.kind);
        let forget = write_record(self.kind, &format!("({record}) - 'files'"));
        let damage = self.damage_query();
        format!("if exists ({record}) and exists ({damage}) then\n  {forget}\nend if;\n")
    }

    /// Any role can run it, since it reads only PostgreSQL's catalogue. There, a distributed table has a trigger of Citus.
    fn damage_query(&self) -> String {
        let (private, distributed) = (self.kind.private(), self.kind.distributed_table());
        let lines = self.files.iter().flat_map(|file| file.text().lines());
        let made = Vec::from_iter(lines.filter_map(object_made)).join(",\n");
        format!(
            "select format('The %s %s is missing%s.', kind, name, case kind when 'trigger' then ' or disabled' end)
from (values {made}, ('function', '{private}.parts'), ('function', '{private}.installed')) made (kind, name)
where name not in (
  select n.nspname || '.' || o.name from pg_namespace n join (
    select p.pronamespace, p.proname from pg_proc p
    union all select c.relnamespace, c.relname from pg_class c where c.relkind = 'v'
  ) o (namespace, name) on o.namespace = n.oid
  where n.nspname in ('hookpost', '{private}')
  union all
  select t.tgname from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_namespace n on n.oid = c.relnamespace
  where n.nspname in ('hookpost', '{private}') and t.tgenabled in ('O', 'A')
)
union all
select 'Citus does not distribute the table {distributed}.' from pg_extension e
where e.extname = 'citus' and not exists (
  select from pg_trigger t join pg_proc p on p.oid = t.tgfoid join pg_class c on c.oid = t.tgrelid join pg_namespace n on n.oid = c.relnamespace
  where p.proname = 'citus_truncate_trigger' and n.nspname || '.' || c.relname = '{distributed}'
)"
        )
    }
}

/// The kind and name of what the line creates, as a row of SQL.
fn object_made(line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix("create or replace ")?;
    let mut words = rest.split([' ', '(']);
    Some(format!("('{}', '{}')", words.next()?, words.next()?))
}
