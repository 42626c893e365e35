-- What a watch does when its table is written. It runs once for each statement, in the
-- application's transaction, and no value in a row may make it fail.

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

-- The ordering key of a row.
create or replace function hookpost_private.watched_key(source text, primary_key text[], record jsonb)
returns text
language plpgsql
stable
as $$
declare
  key text := source;
  name text;
begin
  foreach name in array primary_key loop
    key := concat(key, ':', record ->> name);
  end loop;
  return case when octet_length(key) > 255 then source || ':' || encode(sha256(convert_to(key, 'UTF8')), 'hex') else key end;
end
$$;

-- The events of one statement. Each cursor gives (place, account, record) in the order of place, and
-- an old and a new row in the same place are one row, updated. A null cursor has no rows.
-- A row that the watch's filter excludes counts as one without an account.
create or replace function hookpost_private.watched_events(watch jsonb, old_rows refcursor, new_rows refcursor)
returns table (account text, type text, data jsonb, compact text, resource_url text, ordering_key text, former_key text)
language plpgsql
as $$
declare
  prefix text := watch ->> 'event_prefix';
  template text := watch ->> 'resource_url';
  primary_key text[] := array(select jsonb_array_elements_text(watch -> 'key'));
  filter jsonb := watch -> 'filter';
  filter_path jsonpath := (watch ->> 'filter_path')::jsonpath;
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
      if not hookpost_private.passes_filter(old_record, filter, filter_path) then
        old_account := '';
      end if;
    end if;
    if needs_new then
      fetch new_rows into new_place, new_account, new_record;
      if not hookpost_private.passes_filter(new_record, filter, filter_path) then
        new_account := '';
      end if;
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

    ordering_key := hookpost_private.watched_key(watch ->> 'table', primary_key, data -> 'record');
    former_key := case when data -> 'previous' ?| primary_key then hookpost_private.watched_key(watch ->> 'table', primary_key, old_record) end;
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

-- Stores the events of `watched_events`, and closes the cursors.
create or replace function hookpost_private.emit_rows(watch jsonb, old_rows refcursor, new_rows refcursor)
returns void
language plpgsql
as $$
declare
  version text := hookpost_private.checked_id('version', watch ->> 'version');
begin
  perform hookpost_private.checked_type('event_prefix', watch ->> 'event_prefix' || '.created');
  perform hookpost_private.store_event(
    e.account, gen_random_uuid()::text, e.type, e.data, e.compact, null, version, e.resource_url, e.ordering_key, former_key => e.former_key
  )
  from hookpost_private.watched_events(watch, old_rows, new_rows) e;
  if old_rows is not null then
    close old_rows;
  end if;
  if new_rows is not null then
    close new_rows;
  end if;
end
$$;

-- The function of all of a watch's triggers, since only it can read their rows. Its one argument is
-- the watch. The settings make values independent of the writer's session.
-- grant: app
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
set quote_all_identifiers = off
set lc_monetary = 'C'
as $$
declare
  watch jsonb := tg_argv[0]::jsonb;
  move_state text := (watch ->> 'move_state') || (pg_trigger_depth() - 1)::text;
  -- Marks this statement's rows in `moves`. Null if it has none, so that it need not read that table.
  move_scope text := nullif(current_setting(move_state || '_scope', true), '');
  -- When the statement had written its last row, as the trigger's condition has noted.
  written_state text := (watch ->> 'written_state') || lower(tg_op) || (pg_trigger_depth() - 1)::text;
  written_at timestamptz := to_timestamp(nullif(current_setting(written_state, true), '')::double precision);
  -- When this watch last emitted inside another trigger.
  nested_state text := (watch ->> 'written_state') || 'nested';
  missed bigint[];
  columns text;
  query text := 'select '''', %s from %s r %s';
  old_count bigint := 0;
  new_count bigint := 0;
  old_cursor refcursor;
  new_cursor refcursor;
begin
  -- The locale says what a stored amount of money means, so it is the configured one and not a fixed one.
  set local lc_monetary to default;

  if tg_level = 'ROW' then
    move_scope := set_config(move_state || '_scope', concat_ws(' ', pg_current_xact_id(), move_state), true);
    perform hookpost_private.note_move(watch, move_scope, tg_relid, coalesce(new, old), tg_op = 'INSERT');
    return null;
  end if;

  if written_at is not null then
    perform set_config(written_state, '', true);
  end if;
  if tg_op <> 'INSERT' then
    select count(*) into old_count from old_rows;
  elsif move_state is not null then
    perform set_config(move_state, '', true);
  end if;
  if tg_op <> 'DELETE' then
    select count(*) into new_count from new_rows;
  end if;
  if old_count + new_count = 0 and move_scope is null then
    return null;
  elsif watch ? 'inherited' then
    -- A partition keeps its triggers when it is detached.
    perform from pg_trigger t where t.tgrelid = nullif(pg_partition_root(tg_relid), tg_relid) and t.tgname = tg_name;
    if not found then
      return null;
    end if;
  end if;

  watch := jsonb_build_object('table', coalesce(pg_partition_root(tg_relid), tg_relid)::regclass::text) || watch;
  columns := hookpost_private.watched_columns(tg_relid, watch);
  if columns is null then
    raise warning 'no events were emitted for %: the column % of its watch is gone', tg_relid::regclass, watch -> 'account_column'
      using hint = 'Call hookpost.watch again, or hookpost.unwatch.';
    return null;
  end if;

  if move_scope is not null and tg_op <> 'INSERT' then
    execute hookpost_private.missed_moves_query(tg_relid, tg_op) into missed using move_scope;
    perform hookpost_private.emit_moves(watch, move_scope, missed);
  end if;

  -- PostgreSQL adds to both transition tables in step, so an update's rows pair up as they come,
  -- even if their keys change. The exception is a row that a trigger drops on its way to another
  -- partition: it is old and never new. Where no triggers note that move, they are paired by key.
  if tg_op = 'UPDATE' and old_count <> new_count and move_scope is null then
    query := 'select (select concat(array_agg(r.record -> k)) from jsonb_array_elements_text($1) k) collate "C", r.* from (select %s from %s r) r order by 1';
  end if;
  if old_count > 0 then
    open old_cursor no scroll for execute format(query, columns, 'old_rows', hookpost_private.unmoved_condition(tg_relid, 'old_key', move_scope))
    using watch -> 'key';
  end if;
  if new_count > 0 then
    open new_cursor no scroll for execute format(query, columns, 'new_rows', hookpost_private.unmoved_condition(tg_relid, 'new_key', move_scope))
    using watch -> 'key';
  end if;
  perform hookpost_private.emit_rows(watch, old_cursor, new_cursor);
  if to_timestamp(nullif(current_setting(nested_state, true), '')::double precision) >= written_at then
    perform hookpost_private.move_nested_events(written_at, watch ->> 'table' || ':');
  end if;
  if pg_trigger_depth() > 1 and nested_state is not null then
    perform set_config(nested_state, extract(epoch from clock_timestamp())::text, true);
  end if;

  -- A statement's triggers fire for its deletes, then its updates, then its inserts.
  if move_scope is not null and tg_op <> 'DELETE' and current_setting(move_state, true) is distinct from 'inserting' then
    delete from hookpost_private.moves m where m.scope = move_scope;
    perform set_config(move_state || '_scope', '', true);
  end if;
  return null;
end
$$;
