-- What a watch does when its table is written. It runs once for each statement, in the
-- application's transaction, and no value in a row may make it fail.
--
-- It has Hookpost's rights, so that any role may write the table. It must therefore never run the
-- table owner's code, which a cast to json or to text could be.

create or replace function hookpost_private.url_encoded(value text)
returns text
language plpgsql
immutable
as $$
begin
  if value !~ '[^A-Za-z0-9._~-]' then
    return value;
  end if;
  return (
    select string_agg(
      case when c ~ '[A-Za-z0-9._~-]' then c else upper(regexp_replace(encode(convert_to(c, 'UTF8'), 'hex'), '..', E'%\\&', 'g')) end,
      '' order by n
    )
    from string_to_table(value, null) with ordinality chars (c, n)
  );
end
$$;

-- A value of any size and type as JSON. One that cannot be sent, such as json with \u0000, gives a
-- marker that changes when the value does. Nothing is written, so the block takes no subtransaction id.
create or replace function hookpost_private.careful_json(value anyelement)
returns jsonb
language plpgsql
stable
strict
as $$
declare
  first_user_oid constant oid := 16384::oid;
  printed text;
  converted jsonb;
begin
  begin
    printed := concat(value);
    if octet_length(printed) <= 2 * 1048576 then
      converted := case
        when pg_typeof(value)::oid < first_user_oid then to_jsonb(value)
        when pg_typeof(value)::text like '%[]' then to_jsonb(printed::text[])
        else to_jsonb(printed)
      end;
      -- A table can hold JSON so deep that the later steps would run out of stack.
      if not converted @? 'strict $.**{1001}' then
        return converted;
      end if;
    end if;
  exception when data_exception or program_limit_exceeded or internal_error then
    null;
  end;
  return jsonb_build_object('hookpost.unsendable', coalesce(hashtextextended(printed collate "C", 0), pg_column_size(value)));
end
$$;

-- The columns that give each changed row's account and record, as SQL. Columns that are gone are
-- left out. Null without the account's column.
create or replace function hookpost_private.watched_columns(source oid, watch jsonb)
returns text
language plpgsql
stable
as $$
declare
  col record;
  account text;
  fields text := 'jsonb_build_object(';
  arguments integer := 0;
begin
  for col in
    select a.attname::text as name, a.atttypid as type
    from pg_attribute a
    where a.attrelid = source and a.attnum > 0 and a.attgenerated <> 'v'
      and (watch -> 'columns' ? a.attname or a.attname = watch ->> 'account_column')
      -- A query sees the catalogue of its snapshot, which can be older than the table. This sees today's.
      and (pg_identify_object_as_address('pg_class'::regclass, source, a.attnum)).object_names[3] = a.attname
  loop
    if col.name = watch ->> 'account_column' then
      account := format(case col.type when 'bpchar'::regtype then 'rtrim(concat(r.%I))' else 'concat(r.%I)' end, col.name);
    end if;
    continue when not watch -> 'columns' ? col.name;
    -- A function takes 100 arguments at most.
    fields := fields || case when arguments = 0 then '' when arguments % 100 = 0 then ') || jsonb_build_object(' else ', ' end;
    arguments := arguments + 2;
    -- The coalesce strips a domain. Short values of most built-in types need no care, but
    -- compression can make very deep jsonb short.
    fields := fields || format(
      case when col.type >= 16384 or col.type in ('json'::regtype, 'json[]'::regtype)
        then '%1$L, hookpost_private.careful_json(coalesce(r.%2$I, null))'
        else '%1$L, case when pg_typeof(r.%2$I)::oid <> %3$s or pg_column_size(r.%2$I) > 2000 %4$s
          then hookpost_private.careful_json(coalesce(r.%2$I, null)) else to_jsonb(r.%2$I) end'
      end,
      coalesce(watch -> 'rename' ->> col.name, col.name), col.name, col.type,
      case when col.type in ('jsonb'::regtype, 'jsonb[]'::regtype) then format('or pg_column_compression(r.%I) is not null', col.name) end
    );
  end loop;
  return account || ' as account, ' || fields || ') as record';
end
$$;

-- The template with each {key} replaced from the record; null if one has no value or it grows too long.
create or replace function hookpost_private.filled_url(template text, record jsonb)
returns text
language plpgsql
immutable
as $$
declare
  parts text[] := string_to_array(translate(template, '}', '{'), '{');
  url text := parts[1];
begin
  for n in 2 .. cardinality(parts) by 2 loop
    url := url || hookpost_private.url_encoded(left(record ->> parts[n], 2049)) || parts[n + 1];
  end loop;
  return case when length(url) <= 2048 then url end;
end
$$;

-- The events of one statement. Each cursor gives (place, account, record) in the order of place, and
-- an old and a new row in the same place are one row, updated. A null cursor has no rows.
create or replace function hookpost_private.watched_events(watch jsonb, old_rows refcursor, new_rows refcursor)
returns table (account text, type text, data jsonb, compact text, resource_url text)
language plpgsql
as $$
declare
  prefix text := watch ->> 'event_prefix';
  template text := watch ->> 'resource_url';
  keys text[];
  key text;
  old_place text collate "C";
  new_place text collate "C";
  old_account text;
  new_account text;
  old_record jsonb;
  new_record jsonb;
  previous jsonb;
  needs_old boolean := old_rows is not null;
  needs_new boolean := new_rows is not null;
begin
  loop
    if needs_old then
      fetch old_rows into old_place, old_account, old_record;
    end if;
    if needs_new then
      fetch new_rows into new_place, new_account, new_record;
    end if;
    exit when old_place is null and new_place is null;

    if old_place = new_place and old_account = new_account then
      needs_old := true;
      needs_new := true;
      continue when old_record = new_record;
      if keys is null then
        keys := array(select jsonb_object_keys(new_record));
      end if;
      previous := old_record;
      foreach key in array keys loop
        if old_record -> key = new_record -> key then
          previous := previous - key;
        end if;
      end loop;
      account := new_account;
      type := prefix || '.updated';
      data := jsonb_build_object('record', new_record, 'previous', previous);
    elsif new_place is null or old_place < new_place or (old_place = new_place and old_account is not null) then
      -- A row that moves to another account leaves the old one now, and enters the new one next time round.
      needs_old := old_place is distinct from new_place;
      needs_new := false;
      account := old_account;
      type := prefix || '.deleted';
      data := jsonb_build_object('record', old_record);
      old_account := null;
    else
      needs_old := old_place = new_place;
      needs_new := true;
      account := new_account;
      type := prefix || '.created';
      data := jsonb_build_object('record', new_record);
    end if;
    continue when account = '';

    if template is not null then
      resource_url := hookpost_private.filled_url(template, data -> 'record');
    end if;
    compact := hookpost_private.compact_json(data);
    if compact is null or strpos(compact, '{"hookpost.unsendable":') > 0 then
      data := jsonb_build_object('thin', true, 'record', (
        select coalesce(jsonb_object_agg(f.key, f.value), '{}') from jsonb_each(data -> 'record') f where watch -> 'key' ? f.key
      ));
      compact := coalesce(hookpost_private.compact_json(data), '{"thin":true,"record":{}}');
    end if;
    return next;
  end loop;
end
$$;

-- The trigger's one argument is the watch. The settings make values independent of the writer's session.
create or replace function hookpost_private.emit_changes()
returns trigger
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
set timezone = 'UTC'
set datestyle = 'ISO'
set intervalstyle = 'iso_8601'
set bytea_output = 'hex'
set extra_float_digits = 1
as $$
declare
  watch jsonb := tg_argv[0]::jsonb;
  version text := hookpost_private.checked_id('version', watch ->> 'version');
  columns text;
  query text := 'select '''', %s from %s r';
  old_count bigint := 0;
  new_count bigint := 0;
  old_cursor refcursor;
  new_cursor refcursor;
begin
  if tg_op <> 'INSERT' then
    select count(*) into old_count from old_rows;
  end if;
  if tg_op <> 'DELETE' then
    select count(*) into new_count from new_rows;
  end if;
  if old_count + new_count = 0 then
    return null;
  elsif watch ? 'inherited' then
    -- A partition keeps its triggers when it is detached.
    perform from pg_trigger t where t.tgrelid = nullif(pg_partition_root(tg_relid), tg_relid) and t.tgname = tg_name;
    if not found then
      return null;
    end if;
  end if;

  perform hookpost_private.checked_type('event_prefix', watch ->> 'event_prefix' || '.created');
  columns := hookpost_private.watched_columns(tg_relid, watch);
  if columns is null then
    raise warning 'no events were emitted for %: the column % of its watch is gone', tg_relid::regclass, watch -> 'account_column'
      using hint = 'Call hookpost.watch again, or hookpost.unwatch.';
    return null;
  end if;

  -- PostgreSQL adds to both transition tables in step, so an update's rows pair up as they come,
  -- even if their keys change. The exception is a row that a trigger drops on its way to another
  -- partition: it is old and never new. Then they are paired by key.
  if tg_op = 'UPDATE' and old_count <> new_count then
    query := 'select (select concat(array_agg(r.record -> k)) from jsonb_array_elements_text($1) k) collate "C", r.* from (select %s from %s r) r order by 1';
  end if;
  if old_count > 0 then
    open old_cursor no scroll for execute format(query, columns, 'old_rows') using watch -> 'key';
  end if;
  if new_count > 0 then
    open new_cursor no scroll for execute format(query, columns, 'new_rows') using watch -> 'key';
  end if;

  insert into hookpost_private.events (account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data)
  select t.account_key, gen_random_uuid()::text, e.type, t.webhooks, t.generations, clock_timestamp(), version, e.resource_url, e.compact
  from hookpost_private.watched_events(watch, old_cursor, new_cursor) e
  cross join lateral hookpost_private.targets(e.account, e.type, e.data) t;

  if old_count > 0 then
    close old_cursor;
  end if;
  if new_count > 0 then
    close new_cursor;
  end if;
  return null;
end
$$;
