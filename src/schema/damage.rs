//! Finds what was dropped or disabled from outside. Each installation puts the names of its objects
//! into the record, as `objects`. A release that names them differently must use another key.

use std::collections::BTreeSet;

use tokio_postgres::{Error, GenericClient};

use super::record::{READ_RECORD, write_record};
use super::source::Schema;

const SURVEY: &str = include_str!("survey.sql");

/// An object that is missing or disabled.
pub struct Damage {
    pub description: String,
    /// `sql/` makes it. The rest comes from migrations, which run only once.
    pub is_reloadable: bool,
}

impl Damage {
    /// What to do unless all of it is reloadable.
    pub const ADVICE: &str = "Restore it from a backup, or make it again as sql/tables.sql or \
        migrations/ of the installed release defines it, and run `hookpost migrate`. To start afresh \
        without the data, first run: drop schema if exists hookpost, hookpost_private cascade";

    /// All of it, with causes before what went with them.
    pub async fn find(client: &impl GenericClient) -> Result<Vec<Self>, Error> {
        let rows = client.query_typed(&query(), &[]).await?;
        let found = rows.iter().map(|row| Self {
            description: row.get("description"),
            is_reloadable: row.get("is_reloadable"),
        });
        Ok(found.collect())
    }
}

fn query() -> String {
    format!(
        "with record (content) as materialized ({READ_RECORD}),
recorded (name) as (
  select jsonb_array_elements_text(content->'objects') from record
  union -- As format 2 has them. Format 1 has no list.
  select split_part(jsonb_object_keys(content->'inventory'->'objects'), '(', 1) from record
  union
  select 'function hookpost_private.installed' from record where content->'files' is null
),
present as materialized (
{SURVEY})
select r.name, k.kind, k.kind in ('function', 'view', 'trigger') as is_reloadable,
  format('The %s is %s.', r.name, case when p.name is null then 'missing' else 'disabled' end) as description
from recorded r
join unnest(array['schema', 'type', 'table', 'sequence', 'column', 'constraint', 'index', 'function', 'view', 'trigger'])
  with ordinality k (kind, rank) on k.kind = split_part(r.name, ' ', 1)
left join present p on p.name = r.name
where p.is_enabled is not true
order by k.rank, r.name"
    )
}

/// An expression for the names of the objects that are there now, without those that users have added.
pub(super) fn object_names(schema: &Schema) -> String {
    let files = schema.migrations.iter().chain(&schema.files);
    let words: BTreeSet<&str> = files
        .flat_map(|file| file.text().lines())
        .filter(|line| !line.trim_start().starts_with("--"))
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)))
        .flat_map(|word| {
            word.split('.')
                .chain(word.starts_with("hookpost").then_some(word))
        })
        .collect();
    format!(
        "(select jsonb_agg(distinct s.name collate \"C\") from (\n{SURVEY}) s
where s.words <@ string_to_array('{}', ' '))",
        Vec::from_iter(words).join(" ")
    )
}

/// A block that has all files reloaded if that mends the damage, and refuses to go on if not.
pub(super) fn mend_or_refuse() -> String {
    format!(
        "declare
  damage record;
begin
if to_regtype('hookpost.created_webhook') is not null and to_regnamespace('hookpost_private') is null then
  raise object_not_in_prerequisite_state using message = 'The schema hookpost_private is missing.', hint = '{advice}';
end if;
for damage in {damaged} loop
  if not damage.is_reloadable then
    raise object_not_in_prerequisite_state using message = damage.description, hint = '{advice}',
      detail = '`hookpost doctor` names all that is missing.';
  elsif damage.kind = 'trigger' then
    execute 'drop trigger if exists ' || substr(damage.name, length('trigger ') + 1);
  end if;
end loop;
if found then
  {forget_files}
end if;
end;
",
        advice = Damage::ADVICE,
        damaged = query(),
        forget_files = write_record(&format!("({READ_RECORD}) - 'files'")),
    )
}
