-- Versions. `emit` notes in the event's `pins` which webhooks get one of its `other_versions`, and `replay`
-- notes the version of each webhook that it adds.

-- grant: app, reader
create or replace function hookpost_private.replayed_version(event bigint, webhook integer)
returns text
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
as $$
begin
  return (select r.version from hookpost_private.replays r where r.event = replayed_version.event and r.webhook = replayed_version.webhook);
end
$$;

-- grant: app, reader
create or replace function hookpost_private.version_for(e hookpost_private.events, webhook integer)
returns text
language sql
stable
return coalesce(
  case when e.other_versions is not null then coalesce(hookpost_private.replayed_version(e.seq, webhook), e.pins ->> webhook::text) end, e.version
);

-- An event's data in one of its versions, as it is sent.
-- grant: app, reader
create or replace function hookpost_private.data_in(e hookpost_private.events, version text)
returns text
language sql
stable
return case when e.other_versions ? version then hookpost_private.without_spaces((e.other_versions -> version)::text) else e.data end;

-- grant: app, reader
create or replace function hookpost_private.data_for(e hookpost_private.events, webhook integer)
returns text
language sql
stable
return case when e.other_versions is null then e.data else hookpost_private.data_in(e, hookpost_private.version_for(e, webhook)) end;

-- A version without what people add to one: v2, V 2, 2.0 and 02 are all 2.
create or replace function hookpost_private.plain_version(version text)
returns text
language sql
immutable
return regexp_replace(lower(version collate "C"), '^(version|v)?[ ._-]*0*(?=[0-9])|([.]0+)+$', '', 'g');

-- A webhook's `version`. Declaring is optional, so only another spelling of a declared one is refused.
create or replace function hookpost_private.checked_version(version text)
returns text
language plpgsql
as $$
#variable_conflict use_variable
declare
  declared text[] := array(select distinct t.version collate "default" from hookpost_private.event_types t order by 1);
  meant text := (select min(d) from unnest(declared) d where hookpost_private.plain_version(d) = hookpost_private.plain_version(version));
begin
  if version is null or declared = '{}' or version = any (declared) then
    return version;
  elsif meant is not null then
    perform hookpost_private.refuse_for('near_version', meant, 'version',
      format('%s is not declared, but %s is', hookpost_private.shown(version), hookpost_private.shown(meant)), 'Write it as it is declared.');
  end if;
  raise warning using column = 'version',
    message = format('version: %s is not declared. The declared ones are %s', hookpost_private.shown(version), array_to_string(declared[:20], ', ')),
    hint = 'An event that lacks this version is sent in its main one.';
  return version;
end
$$;
