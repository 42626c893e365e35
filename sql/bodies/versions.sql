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

-- Checks `emit`'s argument, and returns the size of its largest version as sent. `room` is what the
-- event's own data leaves of the limit.
create or replace function hookpost_private.measure_versions(other_versions jsonb, event text, own_version text, room integer)
returns integer
language plpgsql
as $$
declare
  argument constant text := 'other_versions';
  version text;
  data jsonb;
  bytes integer;
  largest integer := 0;
begin
  if jsonb_typeof(other_versions) <> 'object' then
    perform hookpost_private.refuse(argument, 'must be a JSON object of versions and their data', 'For example {"2": {"id": 42}}');
  elsif (select count(*) from jsonb_object_keys(other_versions)) > 100 then
    perform hookpost_private.refuse(argument, 'has more than 100 versions');
  elsif other_versions ? own_version then
    perform hookpost_private.refuse(argument, format('%s is the event''s own version', hookpost_private.shown(own_version)), 'Its data is the argument data.');
  elsif other_versions @? 'strict $.**{1001}' then
    perform hookpost_private.refuse(argument, 'is nested more than 1000 levels deep');
  end if;
  for version, data in select * from jsonb_each(other_versions) loop
    perform hookpost_private.require_declared(event, hookpost_private.checked_id('other_versions: a version', version));
    bytes := octet_length(hookpost_private.compact_json(data));
    room := room - bytes;
    if coalesce(room < 0, true) then
      perform hookpost_private.refuse_for('too_large', '', argument, 'takes the data of all versions together over the limit of 1 MiB as sent',
        'Send the record''s id and a resource_url.');
    end if;
    largest := greatest(largest, bytes);
  end loop;
  return largest;
end
$$;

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
