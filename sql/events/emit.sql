-- Emitting: the application's way in.

-- A W3C trace context, or null for anything else: tracing must never fail a transaction.
create or replace function hookpost_private.valid_traceparent(traceparent text)
returns text
language sql
immutable
return substring(hookpost_private.trimmed(left(traceparent, 255)) collate "C" from '^(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$');

-- A null for an optional argument means its default, since many drivers cannot leave one out.
-- grant: app
create or replace function hookpost.emit(
  account text,
  event text,
  data jsonb,
  event_id text default null,
  occurred_at timestamptz default null,
  version text default '1',
  resource_url text default null,
  other_versions jsonb default null,
  ordering_key text default null,
  traceparent text default null
)
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
as $$
#variable_conflict use_variable
declare
  compact text;
  size integer;
  stored_type text;
begin
  account := hookpost_private.checked_id('account', account);
  event := hookpost_private.checked_type('event', event);
  compact := hookpost_private.compact_json(data);
  -- Each transaction sets up the expressions that it reaches, so what is left out should not be reached.
  if event_id is null then
    event_id := gen_random_uuid()::text;
  else
    event_id := hookpost_private.checked_id('event_id', event_id);
  end if;
  if version is distinct from '1' then
    version := hookpost_private.checked_id('version', coalesce(version, '1'));
  end if;
  if resource_url is not null then
    resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
  end if;
  if data is null then
    perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
  elsif compact is null then
    perform hookpost_private.refuse_for('too_large', '', 'data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
  elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
    perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
  elsif exists (select from hookpost_private.stored_settings s where s.singleton and s.strict_event_types) then
    perform hookpost_private.require_declared(event, version);
  end if;

  if num_nonnulls(other_versions, ordering_key, traceparent) > 0 then
    other_versions := nullif(nullif(other_versions, 'null'), '{}');
    size := case when other_versions is not null then hookpost_private.measure_versions(other_versions, event, version, 1048576 - octet_length(compact)) end;
    ordering_key := case when hookpost_private.trimmed(ordering_key) <> '' then hookpost_private.checked_id('ordering_key', ordering_key) end;
    traceparent := hookpost_private.valid_traceparent(traceparent);
  end if;

  if not hookpost_private.store_event(
    account, event_id, event, data, compact, occurred_at, version, resource_url, ordering_key, traceparent, other_versions, size
  ) then
    select e.type into stored_type
    from hookpost_private.events e
    where e.account_key = (select a.key from hookpost_private.accounts a where a.id = account) and e.id = event_id;
    if stored_type <> event then
      perform hookpost_private.refuse('event_id', format('%s already names an event of type %s', hookpost_private.shown(event_id), stored_type),
        'An event id names one change, not a record. Put the kind of change into the id.');
    end if;
  end if;
  return event_id;
end
$$;
