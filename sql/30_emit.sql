-- Emitting. This runs in the application's transaction: it reads webhooks, inserts one row and
-- locks nothing.

create or replace function hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb)
returns boolean
language sql
immutable
return type like any (patterns) and (filter is null or data @> filter);

-- The columns of `events` that say where an event goes; no row for an account without webhooks.
-- Whoever inserts an event selects from this, for intake relies on the transaction having its id
-- before the event draws its seq.
create or replace function hookpost_private.targets(account text, type text, data jsonb)
returns table (account_key integer, webhooks integer[], generations integer[])
language sql
stable
begin atomic
  select
    min(w.account_key),
    coalesce(array_agg(w.key) filter (where hookpost_private.subscribes(w.patterns, w.filter, type, data)), '{}'),
    coalesce(array_agg(w.open_generation) filter (where hookpost_private.subscribes(w.patterns, w.filter, type, data)), '{}')
  from hookpost_private.webhooks w
  where w.account = targets.account and w.deleted_at is null
  having min(w.account_key) is not null and pg_current_xact_id() is not null;
end;

-- Refuses what is not a type that the application may emit.
create or replace function hookpost_private.checked_type(argument text, type text)
returns text
language plpgsql
as $$
begin
  if type is null or octet_length(type) > 255 or type !~ '^[A-Za-z0-9._:/-]+$' then
    perform hookpost_private.refuse(argument, format('%s is not an event type', hookpost_private.shown(type)),
      'Use 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created.');
  elsif type = 'webhook.test' or starts_with(type, 'hookpost.') then
    perform hookpost_private.refuse(argument, format('%s is reserved for Hookpost''s own events', type));
  end if;
  return type;
end
$$;

-- A quick test that only ids pass which `checked_id` would take.
create or replace function hookpost_private.is_plain_id(id text)
returns boolean
language sql
immutable
return octet_length(id) < 256 and ascii(id) between 33 and 126;

-- A null for an optional argument means its default, since many drivers cannot leave one out.
create or replace function hookpost.emit(
  account text,
  event text,
  data jsonb,
  event_id text default null,
  occurred_at timestamptz default null,
  version text default '1',
  resource_url text default null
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
  compact text := case when hookpost_private.is_small(data) then data::text end;
  stored_type text;
begin
  -- Every expression is set up anew in each transaction, so one test lets the usual call pass.
  if octet_length(compact) < 65536 and strpos(compact, '-0e0') = 0 and not hookpost_private.is_strict()
    and hookpost_private.is_plain_id(account) and (event_id is null or hookpost_private.is_plain_id(event_id))
    and (version = '1' or hookpost_private.is_plain_id(version))
    and octet_length(event) < 256 and event !~ '^$|[^A-Za-z0-9._:/-]|^hookpost|^webhook\.test'
    and (occurred_at is null or occurred_at between '0001-01-01Z' and '9999-01-01Z') and resource_url is null
  then
    compact := hookpost_private.without_spaces(compact, '-0e0');
  else
    account := hookpost_private.checked_id('account', account);
    event := hookpost_private.checked_type('event', event);
    event_id := case when event_id is not null then hookpost_private.checked_id('event_id', event_id) end;
    version := hookpost_private.checked_id('version', coalesce(version, '1'));
    compact := hookpost_private.compact_json(data);
    resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
    if data is null then
      perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
    elsif compact is null then
      perform hookpost_private.refuse('data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
    elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
      perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
    elsif hookpost_private.is_strict() then
      perform hookpost_private.require_declared(event, version);
    end if;
  end if;
  event_id := coalesce(event_id, gen_random_uuid()::text);

  insert into hookpost_private.events (account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data)
  select t.account_key, event_id, event, t.webhooks, t.generations, coalesce(occurred_at, clock_timestamp()), version, resource_url, compact
  from hookpost_private.targets(account, event, data) t
  on conflict (account_key, id) do nothing;

  if not found then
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

-- Wakes the workers if one has asked for it. NOTIFY holds a cluster-wide lock through the commit's
-- flush, so only the first commit after the asking sends one.
create or replace function hookpost_private.ring_bell()
returns trigger
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  if pg_sequence_last_value('hookpost_private.bell') > 0 then
    perform setval('hookpost_private.bell', 0), case when s.notify then pg_notify('hookpost', '') end
    from hookpost.settings s;
  end if;
  return null;
end
$$;

do $$
begin
  if not exists (select from pg_catalog.pg_trigger where tgrelid = 'hookpost_private.events'::regclass and tgname = 'ring_bell') then
    create constraint trigger ring_bell after insert on hookpost_private.events
    deferrable initially deferred
    for each row execute function hookpost_private.ring_bell();
  end if;
end
$$;
