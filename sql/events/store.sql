-- Storing an event. This runs in someone else's transaction: it reads webhooks, inserts rows and locks
-- nothing. Events are never updated, since that would make a repeated id wait.

create or replace function hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb)
returns boolean
language sql
immutable
return type like any (patterns) and (filter is null or data @> filter);

-- The deliveries of an ordered webhook with one ordering key are a group.
create or replace function hookpost_private.order_group(webhook integer, ordering_key text)
returns text
language sql
immutable
return webhook::text || ' ' || coalesce(ordering_key, '');

-- Where an event goes: the subscribed webhooks, and their open generations, which are 0 during a pause.
-- No row for an account without webhooks.
create or replace function hookpost_private.targets(account text, type text, data jsonb, other_versions jsonb)
returns table (account_key integer, webhooks integer[], generations integer[], ordered integer[], pins jsonb)
language sql
stable
begin atomic
  select
    min(w.account_key),
    coalesce(array_agg(w.key) filter (where s.is_subscribed), '{}'),
    coalesce(array_agg(w.open_generation) filter (where s.is_subscribed), '{}'),
    array_agg(w.key) filter (where w.ordered),
    jsonb_object_agg(w.key, w.version) filter (where other_versions ? w.version)
  from hookpost_private.webhooks w,
    lateral (select hookpost_private.subscribes(w.patterns, w.filter, type, coalesce(other_versions -> w.version, data))) s (is_subscribed)
  where w.account = targets.account and w.deleted_at is null
  having min(w.account_key) is not null;
end;

-- Stores the event with its deliveries, unless its id is taken or the account has no webhook. `compact` is
-- `data` as it is sent, and `size` that of the largest version.
create or replace function hookpost_private.store_event(
  account text, event_id text, type text, data jsonb, compact text, occurred_at timestamptz, version text, resource_url text,
  ordering_key text default null, traceparent text default null, other_versions jsonb default null, size integer default null
)
returns boolean
language plpgsql
as $$
#variable_conflict use_variable
declare
  moment timestamptz := hookpost_private.steady_now();
  seq bigint := hookpost_private.new_key(moment);
  created_at timestamptz := clock_timestamp();
  stored record;
begin
  with targets as materialized (
    select * from hookpost_private.targets(account, type, data, other_versions)
  ),
  event as (
    insert into hookpost_private.events (
      seq, created_at, account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data,
      ordering_key, traceparent, other_versions, pins
    )
    select seq, created_at, t.account_key, event_id, type, t.webhooks, t.generations, coalesce(occurred_at, created_at), version,
      resource_url, compact, ordering_key, traceparent, other_versions, t.pins
    from targets t
    on conflict (account_key, id) do nothing
    returning webhooks, generations
  ),
  queued as (
    insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, order_group)
    select seq, created_at, moment, w.webhook, w.generation, greatest(octet_length(compact), size), type,
      case when w.webhook = any ((select t.ordered from targets t)::integer[]) then hookpost_private.order_group(w.webhook, ordering_key) end
    from (select unnest(e.webhooks) as webhook, unnest(e.generations) as generation from event e) w
    where w.generation > 0
  ),
  announced as (insert into hookpost_private.new_events select seq from event)
  select e.webhooks, e.generations into stored from event e;
  if not found then
    return false;
  end if;

  -- For a paused webhook, the event gets a row in `skips` in place of one in the queue.
  if 0 = any (stored.generations) then
    insert into hookpost_private.skips (event, created_at, webhook, type)
    select seq, created_at, w.webhook, type from unnest(stored.webhooks, stored.generations) w (webhook, generation) where w.generation = 0;
  end if;
  if hookpost_private.microseconds(moment) < pg_sequence_last_value('hookpost_private.notify_until') then
    perform pg_notify('hookpost', '') from hookpost.settings s where s.notify;
  end if;
  return true;
end
$$;
