-- The setting strict_event_types. `emit` reads no settings, since a query would show in its cost.
-- It asks `is_strict()`, a constant that is compiled into its plan and redefined with the setting.

create or replace function hookpost_private.define_is_strict()
returns void
language plpgsql
as $$
declare
  body text := (select 'select ' || s.strict_event_types from hookpost.settings s);
begin
  if not exists (select from pg_catalog.pg_proc p where p.oid = to_regprocedure('hookpost_private.is_strict()') and p.prosrc = body) then
    execute format('create or replace function hookpost_private.is_strict() returns boolean language sql immutable as %L', body);
  end if;
end
$$;

create or replace function hookpost_private.follow_strictness()
returns trigger
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.define_is_strict();
  return null;
end
$$;

create or replace trigger follow_strictness
after insert or update on hookpost_private.stored_settings
for each statement execute function hookpost_private.follow_strictness();

do $$
begin
  perform hookpost_private.define_is_strict();
end
$$;

-- The setting has the last word: a copy of the schema alone has the constant and not the setting.
create or replace function hookpost_private.require_declared(event text, version text)
returns void
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  hint constant text := 'Declare it with hookpost.declare_event_type, or turn the setting strict_event_types off.';
begin
  if exists (select from hookpost_private.event_types t where t.type = event and t.version = version)
    or not (select s.strict_event_types from hookpost.settings s)
  then
    return;
  elsif exists (select from hookpost_private.event_types t where t.type = event) then
    perform hookpost_private.refuse('version', format('%s is not a declared version of %s', hookpost_private.shown(version), event), hint);
  end if;
  perform hookpost_private.refuse('event', format('%s is not declared', event), hint);
end
$$;
