-- Making, listing and undoing watches. A watch is three triggers that hold it as their argument, so
-- it goes wherever its table goes: into dumps and copies of the schema, and away with DROP TABLE.
--
-- Only triggers for each statement see all changed rows at once, and those fire only on the table
-- that the statement names. So each partition gets them too. A partitioned table also gets three
-- triggers for each row, which PostgreSQL clones to its partitions: see moves.sql.

-- grant: app
create or replace view hookpost_private.watch_triggers as
select t.tgrelid as source, t.tgname as name, t.tgenabled in ('O', 'A') as is_enabled,
  convert_from(rtrim(t.tgargs, decode('00', 'hex')), 'UTF8')::jsonb as watch,
  t.tgtype & 1 = 1 as is_for_rows, t.tgparentid <> 0 as is_clone
from pg_catalog.pg_trigger t
where t.tgfoid = 'hookpost_private.emit_changes'::regproc
offset 0;

-- grant: app
create or replace view hookpost.watches as
with triggers as materialized (
  select t.source, t.watch - 'inherited' as watch, bool_or(t.watch ? 'inherited') as is_inherited, count(*) filter (where t.is_enabled) as enabled
  from hookpost_private.watch_triggers t
  where not t.is_for_rows
  group by 1, 2
)
select
  format('%s.%I', c.relnamespace::regnamespace, c.relname) collate "default" as source,
  w.event_prefix, w.account_column, w.columns, w.rename, w.resource_url, w.version,
  coalesce(
    (
      select format('The column %I is gone, so %s. Call hookpost.watch again with the present columns.', n.name,
        case when n.name = w.account_column then 'no events are emitted' else 'events lack it' end)
      from unnest(w.account_column || w.columns) with ordinality n (name, nth)
      where not exists (select from pg_catalog.pg_attribute a where a.attrelid = t.source and a.attname = n.name::name and a.attgenerated <> 'v')
      order by n.nth
      limit 1
    ),
    (
      select format('Writes that name %s are missed: a trigger is missing or disabled. Call hookpost.watch again.', p.relid)
      from (select t.source::regclass union select p.relid from pg_partition_tree(t.source) p) p (relid)
      where (p.relid::oid, t.watch) not in (select whole.source, whole.watch from triggers whole where whole.enabled = 3)
      limit 1
    ),
    case
      when c.relispartition then 'The table has become a partition, and writes through its parent are missed. Watch the parent instead.'
      when c.relkind = 'r' and exists (select from pg_catalog.pg_inherits i where t.source in (i.inhparent, i.inhrelid))
        then 'The table now uses inheritance, and writes that name its parent or child are missed. End the inheritance, or call hookpost.unwatch.'
      when c.relkind = 'p' and 3 * (select count(*) from pg_partition_tree(t.source)) <> (
        select count(*) from hookpost_private.watch_triggers r
        where r.is_for_rows and r.is_enabled and r.watch = t.watch and pg_partition_root(r.source) = t.source
      ) then 'Rows that merge moves between partitions are missed: a trigger is missing or disabled. Call hookpost.watch again.'
    end
  ) collate "default" as problem,
  t.watch -> 'filter' as filter
from triggers t
join pg_catalog.pg_class c on c.oid = t.source
cross join jsonb_to_record(t.watch) w (event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text)
where not t.is_inherited;

-- The table and its partitions, if the caller owns it.
-- grant: app
create or replace function hookpost_private.watch_tables(source regclass)
returns setof regclass
language plpgsql
as $$
declare
  c pg_catalog.pg_class;
begin
  select * into c from pg_catalog.pg_class where oid = source;
  if c.relkind is null or c.relkind not in ('r', 'p') then
    perform hookpost_private.refuse('source', format('%s is not a table', coalesce(source::text, 'null')));
  elsif not pg_has_role(c.relowner, 'usage') then
    perform hookpost_private.refuse('source', format('%s belongs to the role %s', source, c.relowner::regrole), 'Only its owner may do this.');
  elsif c.relnamespace = 'hookpost_private'::regnamespace then
    perform hookpost_private.refuse('source', format('%s is Hookpost''s own', source));
  end if;
  execute format('lock table %s in share row exclusive mode', source);
  return query select source union select p.relid from pg_partition_tree(source) p;
end
$$;

-- The column that a name means: exactly, or else but for spaces, quotes and letter case.
create or replace function hookpost_private.find_column(argument text, source regclass, name text)
returns text
language plpgsql
as $$
declare
  alike text[] := array(
    select a.attname::text from pg_catalog.pg_attribute a
    where a.attrelid = source and a.attnum > 0 and not a.attisdropped
      and (a.attname::text = name or lower(a.attname::text collate "default") = lower(btrim(hookpost_private.trimmed(name), '"')))
  );
begin
  if name = any (alike) then
    alike := array[name];
  end if;
  if cardinality(alike) = 0 then
    perform hookpost_private.refuse(argument, format('%s has no column %s', source, hookpost_private.shown(name)));
  elsif cardinality(alike) > 1 then
    perform hookpost_private.refuse(argument, format('%s could mean any of the columns %s', hookpost_private.shown(name), to_json(alike)));
  elsif exists (select from pg_catalog.pg_attribute a where a.attrelid = source and a.attname = alike[1] and a.attgenerated = 'v') then
    perform hookpost_private.refuse(argument, format('%s is a virtual generated column, which triggers cannot read', hookpost_private.shown(alike[1])),
      'Make it a stored one.');
  end if;
  return alike[1];
end
$$;

-- What a filter adds to a watch whose record has these keys. Any other key would be missing in every row.
create or replace function hookpost_private.checked_watch_filter(filter jsonb, keys text[])
returns jsonb
language plpgsql
as $$
declare
  unknown text;
begin
  filter := hookpost_private.checked_filter(nullif(filter, 'null'));
  with recursive entries (key, value) as (
    select * from jsonb_each(filter)
    union all
    select e.key, e.value
    from entries around, jsonb_path_query(around.value, 'lax $[*]') condition, jsonb_each(case when around.key in ('$or', '$not') then condition end) e
  )
  select hookpost_private.data_key(e.key) into unknown from entries e where hookpost_private.data_key(e.key) <> all (keys);
  if found then
    perform hookpost_private.refuse('filter', format('%s is not a key of the record', hookpost_private.shown(unknown)),
      'The keys are ' || array_to_string(keys, ', ') || '. To filter by another column, add it to columns.');
  end if;
  return case when filter is null then '{}' else jsonb_build_object('filter', filter, 'filter_path', hookpost_private.filter_path(filter)::text) end;
end
$$;

-- The watch as its triggers hold it. `key` has the record's keys of the primary key.
-- grant: app
create or replace function hookpost_private.checked_watch(
  source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text, filter jsonb
)
returns jsonb
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  sent text[] := array[]::text[];
  renamed jsonb := jsonb_build_object();
  keys text[];
  key text[];
  name text;
  given jsonb;
begin
  event_prefix := hookpost_private.checked_type('event_prefix', rtrim(hookpost_private.trimmed(event_prefix), '.'));
  version := hookpost_private.checked_id('version', coalesce(version, '1'));
  foreach name in array '{.created, .updated, .deleted}'::text[] loop
    perform hookpost_private.require_declared(hookpost_private.checked_type('event_prefix', event_prefix || name), version);
  end loop;

  foreach name in array coalesce(columns, '{}') loop
    name := hookpost_private.find_column('columns', source, name);
    sent := array_remove(sent, name) || name;
  end loop;

  if jsonb_typeof(rename) <> 'object' then
    perform hookpost_private.refuse('rename', 'must be a JSON object', 'For example {"started_at": "startedAt"}');
  end if;
  for name, given in select * from jsonb_each(rename) loop
    name := hookpost_private.find_column('rename', source, name);
    if name <> all (sent) then
      perform hookpost_private.refuse('rename', format('%s is not among the columns', hookpost_private.shown(name)));
    end if;
    renamed := renamed || jsonb_build_object(name, hookpost_private.checked_id(
      'rename', hookpost_private.trimmed(hookpost_private.json_text('rename', nullif(given, 'null')))
    ));
  end loop;
  keys := array(select coalesce(renamed ->> c, c) from unnest(sent) c);
  select k into name from unnest(keys) k group by k having count(*) > 1;
  if found then
    perform hookpost_private.refuse('rename', format('two columns would be sent as %s', hookpost_private.shown(name)));
  end if;

  key := array(
    select coalesce(renamed ->> a.attname, a.attname)
    from pg_catalog.pg_constraint c
    join pg_catalog.pg_attribute a on a.attrelid = c.conrelid and a.attnum = any (c.conkey)
    where c.conrelid = source and c.contype = 'p' and a.attname = any (sent)
    order by a.attnum
  );
  if key = '{}' then
    perform hookpost_private.refuse('columns', format('has no column of a primary key of %s', source),
      'Receivers need it to tell rows apart, and it is all that is sent of an oversized row.');
  end if;

  resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
  if resource_url !~ '^[^{}]*([{][^{}]+[}][^{}]*)*$' then
    perform hookpost_private.refuse('resource_url', 'has a brace that is not part of a {key}');
  end if;
  select m[1] into name from regexp_matches(resource_url, '[{]([^}]+)[}]', 'g') m where m[1] <> all (keys);
  if found then
    perform hookpost_private.refuse('resource_url', format('{%s} is not a key of the record', name), 'The keys are ' || array_to_string(keys, ', ') || '.');
  end if;

  return jsonb_build_object(
    'event_prefix', event_prefix, 'account_column', hookpost_private.find_column('account_column', source, account_column),
    'columns', sent, 'rename', renamed, 'key', key, 'resource_url', resource_url, 'version', version
  ) || hookpost_private.checked_watch_filter(filter, keys);
end
$$;

-- Runs with the caller's rights. Calling it again with the same prefix replaces the watch.
-- grant: app
create or replace function hookpost.watch(
  source regclass,
  event_prefix text,
  account_column text,
  columns text[],
  rename jsonb default '{}',
  resource_url text default null,
  version text default '1',
  filter jsonb default null
)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
set quote_all_identifiers = off
as $$
declare
  tables regclass[] := array(select hookpost_private.watch_tables(source));
  wanted jsonb;
  missing record;
begin
  if hookpost_private.is_distributed(source) then
    perform hookpost_private.refuse('source', format('Citus manages %s, and a watch''s triggers cannot run on its shards', source),
      'Call hookpost.emit in the transaction that changes it.');
  elsif pg_partition_root(source) <> source then
    perform hookpost_private.refuse('source', format('%s is a partition', source), format('Watch %s.', pg_partition_root(source)));
  elsif pg_partition_root(source) is null and exists (select from pg_inherits i where source in (i.inhparent, i.inhrelid)) then
    perform hookpost_private.refuse('source', format('%s uses table inheritance, which a watch cannot follow', source));
  end if;
  wanted := hookpost_private.checked_watch(source, event_prefix, account_column, columns, rename, resource_url, version, filter);
  event_prefix := wanted ->> 'event_prefix';
  -- The name in ordering keys stays, whatever the table is called later.
  wanted := wanted || jsonb_build_object(
    'table', coalesce((select min(t.watch ->> 'table') from hookpost_private.watch_triggers t where t.source = watch.source), source::text)
  );
  wanted := wanted || jsonb_build_object(
    'written_state', format('hookpost.written_%s_', hookpost_private.short_hash(concat(wanted ->> 'table', ' ', event_prefix)))
  );
  if pg_partition_root(source) is not null then
    wanted := wanted || jsonb_build_object('move_state', format('hookpost.move_%s_', hookpost_private.short_hash(concat(source, ' ', event_prefix))));
  end if;

  for missing in
    select distinct case when m.level = 'row' then source else m.relid end as relid, m.name, m.moment, m.level, m.transitions, m.watch,
      concat_ws(' and ',
        -- A statement's condition is checked when its rows are written, before any trigger of the table's owner.
        case m.level when 'statement' then format(
          'set_config(%L || pg_trigger_depth()::text, extract(epoch from clock_timestamp())::text, true) is not null',
          wanted ->> 'written_state' || m.purpose
        ) end,
        hookpost_private.move_condition(wanted ->> 'move_state', m.purpose)
      ) as condition
    from (
      select r.relid, o.*,
        -- A name has 63 bytes at most.
        format('hookpost_%s_%s_%s', left(event_prefix, 36), o.purpose, hookpost_private.short_hash(event_prefix)) as name,
        case when r.relid = source or o.level = 'row' then wanted else wanted || '{"inherited": true}' end as watch
      from unnest(tables) r (relid)
      join (values
        ('insert', 'after insert', 'statement', 'referencing new table new_rows'),
        ('update', 'after update', 'statement', 'referencing old table old_rows new table new_rows'),
        ('delete', 'after delete', 'statement', 'referencing old table old_rows'),
        ('mark', 'before update', 'row', ''),
        ('depart', 'after delete', 'row', ''),
        ('arrive', 'after insert', 'row', '')
      ) o (purpose, moment, level, transitions) on o.level = 'statement' or wanted ? 'move_state'
    ) m
    where (m.relid::oid, m.name, m.watch) not in (select t.source, t.name::text, t.watch from hookpost_private.watch_triggers t where t.is_enabled)
  loop
    execute format(
      'create or replace trigger %I %s on %s %s for each %s %s execute function hookpost_private.emit_changes(%L)',
      missing.name, missing.moment, missing.relid, missing.transitions, missing.level, 'when (' || missing.condition || ')', missing.watch
    );
  end loop;
  return found;
end
$$;

-- Without a prefix, all watches of the table.
-- grant: app
create or replace function hookpost.unwatch(source regclass, event_prefix text default null)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
declare
  tables regclass[] := array(select hookpost_private.watch_tables(source));
  prefix text := rtrim(hookpost_private.trimmed(event_prefix), '.');
  doomed record;
begin
  for doomed in
    select t.name, t.source::regclass from hookpost_private.watch_triggers t
    where t.source = any (tables::oid[]) and not t.is_clone and (prefix is null or t.watch ->> 'event_prefix' = prefix)
  loop
    execute format('drop trigger %I on %s', doomed.name, doomed.source);
  end loop;
  return found;
end
$$;
