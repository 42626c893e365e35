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

-- Which of the account's webhooks get one of these other versions, as an event's `pins` has it.
create or replace function hookpost_private.pins(account text, other_versions jsonb)
returns jsonb
language plpgsql
stable
strict
as $$
begin
  return (
    select jsonb_object_agg(w.key, w.version) from hookpost_private.webhooks w
    where w.account = pins.account and w.deleted_at is null and other_versions ? w.version
  );
end
$$;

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
  pins jsonb := hookpost_private.pins(account, other_versions);
  is_any_paused boolean;
begin
  -- Arrays of subqueries, since each aggregate takes as long to set up as an insert takes to run.
  with webhooks as materialized (
    select w.account_key, w.key, w.open_generation as generation, w.ordered,
      hookpost_private.subscribes(w.patterns, w.filter, type, coalesce(other_versions -> (pins ->> w.key::text), data)) as is_subscribed
    from hookpost_private.webhooks w
    where w.account = account and w.deleted_at is null
  ),
  event as (
    insert into hookpost_private.events (
      seq, created_at, account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data,
      ordering_key, traceparent, other_versions, pins
    )
    select seq, created_at, w.account_key, event_id, type,
      array(select w.key from webhooks w where w.is_subscribed), array(select w.generation from webhooks w where w.is_subscribed),
      coalesce(occurred_at, created_at), version, resource_url, compact, ordering_key, traceparent, other_versions, pins
    from (select w.account_key from webhooks w limit 1) w
    on conflict (account_key, id) do nothing
    returning 0 = any (generations) as is_any_paused
  ),
  queued as (
    insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, order_group)
    select seq, created_at, moment, w.key, w.generation, greatest(octet_length(compact), size), type,
      case when w.ordered then hookpost_private.order_group(w.key, ordering_key) end
    from webhooks w
    where w.is_subscribed and w.generation > 0 and exists (select from event)
  )
  insert into hookpost_private.new_events select seq from event
  returning (select e.is_any_paused from event e) into is_any_paused;
  if not found then
    return false;
  end if;

  -- For a paused webhook, the event gets a row in `skips` in place of one in the queue.
  if is_any_paused then
    insert into hookpost_private.skips (event, created_at, webhook, type)
    select seq, created_at, w.webhook, type
    from hookpost_private.events e, unnest(e.webhooks, e.generations) w (webhook, generation)
    where e.seq = seq and w.generation = 0;
  end if;
  if hookpost_private.microseconds(moment) < pg_sequence_last_value('hookpost_private.notify_until') then
    perform pg_notify('hookpost', '') from hookpost.settings s where s.notify;
  end if;
  return true;
end
$$;
