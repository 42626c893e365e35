-- The objects in Hookpost's schemas. It reads only the catalogue, so any role can run it.
-- `words` are what Hookpost's SQL must mention for the object to be Hookpost's and not a user's.
with schemas as (
  select n.oid, n.nspname::text from pg_namespace n where n.nspname in ('hookpost', 'hookpost_private')
),
relations as (
  select c.oid, c.relname, c.relkind, s.nspname || '.' || c.relname as name
  from pg_class c join schemas s on s.oid = c.relnamespace
  where c.relname <> 'schema_history'
)
select 'schema ' || s.nspname as name, array[s.nspname] as words, true as is_enabled from schemas s
union all
select k.kind || ' ' || r.name, array[r.name], true
from relations r
join (values ('r', 'table'), ('S', 'sequence'), ('c', 'type'), ('v', 'view')) k (relkind, kind) on k.relkind = r.relkind::text
union all
select format('column %s.%s', r.name, a.attname), array[r.name, a.attname::text], true
from relations r join pg_attribute a on a.attrelid = r.oid
where r.relkind = 'r' and a.attnum > 0 and not a.attisdropped
union all
select format('constraint %s on %s', k.conname, r.name),
  array[r.name] || case when not starts_with(k.conname, r.relname || '_') then array[k.conname::text] end,
  not exists (select from pg_trigger t where t.tgconstraint = k.oid and t.tgenabled not in ('O', 'A'))
from relations r join pg_constraint k on k.conrelid = r.oid and k.contype in ('c', 'f', 'p', 'u', 'x')
union all
select 'index ' || r.name, array[r.relname::text], i.indisvalid
from relations r join pg_index i on i.indexrelid = r.oid
union all
select format('function %s.%s', s.nspname, p.proname), array[s.nspname || '.' || p.proname], true
from pg_proc p join schemas s on s.oid = p.pronamespace
where p.proname <> 'installed'
union all
select format('trigger %s on %s', t.tgname, r.name), array[r.name, t.tgname::text], t.tgenabled in ('O', 'A')
from relations r join pg_trigger t on t.tgrelid = r.oid and not t.tgisinternal
