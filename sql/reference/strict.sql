-- Which event types the application may emit.

-- For a message. Null if the type is not declared.
create or replace function hookpost_private.declared_versions(event text)
returns text
language sql
stable
return (select string_agg(t.version, ', ' order by t.created_at) from hookpost_private.event_types t where t.type = event);

-- The setting strict_event_types.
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
    perform hookpost_private.refuse('version', format('%s is not a declared version of %s', hookpost_private.shown(version), event),
      'Its versions are ' || hookpost_private.declared_versions(event) || '. ' || hint);
  end if;
  perform hookpost_private.refuse('event', format('%s is not declared', event), hint);
end
$$;
