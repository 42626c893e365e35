-- Which workers an outbox is meant for. A copy of production's database has real events, and names production.

-- grant: app, worker
create or replace view hookpost.settings as
select s.environment from hookpost_outbox.stored_settings s;

-- grant: app, worker
create or replace function hookpost_outbox.check_environment(environment text)
returns void
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  wanted text := (select lower(hookpost_outbox.trimmed(s.environment)) from hookpost_outbox.stored_settings s);
begin
  if wanted <> coalesce(lower(hookpost_outbox.trimmed(environment)), '') then
    raise object_not_in_prerequisite_state using
      message = format('The outbox is for the environment %s, and this Hookpost for %s', hookpost_outbox.shown(wanted),
        case when environment is null then 'none' else hookpost_outbox.shown(environment) end),
      hint = 'Check the URL and --environment. If this database is a copy, call hookpost.strip_copy in it.';
  end if;
end
$$;

-- What each call of a worker starts with.
create or replace function hookpost_outbox.begin_step(environment text)
returns void
language plpgsql
as $$
begin
  -- Plans are cached, often while the outbox is empty and reading all of it looks free.
  perform set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true),
    -- Sooner than the worker would give up on the call.
    set_config('lock_timeout', '5s', true);
  perform hookpost_outbox.require_read_committed('An outbox', 'what other workers have taken'), hookpost_outbox.wait_for_upgrade();
  perform hookpost_outbox.check_environment(environment);
end
$$;

-- Notes a worker's visit. An outbox without an environment takes that of the first worker which has one.
create or replace function hookpost_outbox.note_visit(environment text)
returns void
language plpgsql
as $$
#variable_conflict use_variable
begin
  environment := nullif(lower(hookpost_outbox.trimmed(environment)), '');
  if environment is not null and not exists (select from hookpost_outbox.stored_settings s where s.environment is not null) then
    insert into hookpost_outbox.stored_settings as s (environment) values (environment)
    on conflict (singleton) do update set environment = coalesce(s.environment, excluded.environment);
    perform hookpost_outbox.check_environment(environment);
  end if;
  insert into hookpost_outbox.visits (seen_at, seen_by) values (now(), hookpost_outbox.this_database())
  on conflict (singleton) do update set seen_at = excluded.seen_at, seen_by = excluded.seen_by;
end
$$;

-- Runs with the caller's rights, so only the owner of the schema can do it.
create or replace function hookpost.strip_copy(environment text)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  old_table regclass;
begin
  environment := hookpost_outbox.checked_copy(
    environment, (select lower(hookpost_outbox.trimmed(s.environment)) from hookpost_outbox.stored_settings s),
    exists (select from hookpost_outbox.visits v where v.seen_by = hookpost_outbox.this_database() and hookpost_outbox.is_recent(v.seen_at))
  );
  truncate hookpost_outbox.events, hookpost_outbox.batches, hookpost_outbox.refused, hookpost_outbox.stored_settings;
  insert into hookpost_outbox.stored_settings (environment) values (environment);
  -- The tables of an installation that was moved out have production's secrets.
  for old_table in select c.oid from pg_class c where c.relnamespace = to_regnamespace('hookpost_private') and c.relkind = 'r' loop
    execute format('truncate %s cascade', old_table);
  end loop;
  return true;
end
$$;
