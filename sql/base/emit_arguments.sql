-- The checks of `emit`'s arguments that need no table.

create or replace function hookpost_private.refuse_type(argument text, type text)
returns text
language plpgsql
as $$
begin
  if type = 'webhook.test' or starts_with(type, 'hookpost.') then
    return hookpost_private.refuse(argument, format('%s is reserved for Hookpost''s own events', left(type, 255)));
  end if;
  return hookpost_private.refuse(argument, format('%s is not an event type', hookpost_private.shown(type)),
    'Use 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created.');
end
$$;

-- Refuses what is not a type that the application may emit.
create or replace function hookpost_private.checked_type(argument text, type text)
returns text
language sql
return case
  when octet_length(type) <= 255 and type !~ '^$|[^A-Za-z0-9._:/-]|^hookpost[.]|^webhook[.]test$' then type
  else hookpost_private.refuse_type(argument, type)
end;

-- `fits` says whether the data is within its limit as sent.
create or replace function hookpost_private.check_contents(data jsonb, fits boolean, occurred_at timestamptz)
returns void
language plpgsql
as $$
begin
  if data is null then
    perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
  elsif not fits then
    perform hookpost_private.refuse_for('too_large', '', 'data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
  elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
    perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
  end if;
end
$$;

-- Checks `other_versions`, and returns the size of its largest version as sent. `room` is what the
-- event's own data leaves of the limit.
create or replace function hookpost_private.measure_versions(other_versions jsonb, own_version text, room integer)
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
    perform hookpost_private.checked_id('other_versions: a version', version);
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

-- A blank one is none.
create or replace function hookpost_private.checked_ordering_key(ordering_key text)
returns text
language sql
return case when hookpost_private.trimmed(ordering_key) <> '' then hookpost_private.checked_id('ordering_key', ordering_key) end;

-- A W3C trace context, or null for anything else: tracing must never fail a transaction.
create or replace function hookpost_private.valid_traceparent(traceparent text)
returns text
language sql
immutable
return substring(hookpost_private.trimmed(left(traceparent, 255)) collate "C" from '^(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$');
