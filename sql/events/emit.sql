-- Emitting: the application's way in.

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
  if compact is null or occurred_at is not null then
    perform hookpost_private.check_contents(data, compact is not null, occurred_at);
  end if;
  if exists (select from hookpost_private.stored_settings s where s.singleton and s.strict_event_types) then
    perform hookpost_private.require_declared(event, version);
  end if;

  if num_nonnulls(other_versions, ordering_key, traceparent) > 0 then
    other_versions := nullif(nullif(other_versions, 'null'), '{}');
    size := case when other_versions is not null then hookpost_private.measure_versions(other_versions, event, version, 1048576 - octet_length(compact)) end;
    ordering_key := hookpost_private.checked_ordering_key(ordering_key);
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
