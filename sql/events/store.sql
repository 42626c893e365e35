-- Storing an event. This runs in someone else's transaction: it reads webhooks, inserts rows and locks
-- nothing. Committed events are never updated, since that would make a repeated id wait.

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

-- The webhooks that subscribe to an event, and their open generations, which are 0 during a pause. Always one
-- row, whose `account_key` is null if the account has no webhook.
create or replace function hookpost_private.subscribers(account text, type text, data jsonb, other_versions jsonb, pins jsonb)
returns table (account_key integer, webhooks integer[], generations integer[], ordered integer[])
language sql
stable
begin atomic
  select min(w.account_key),
    coalesce(array_agg(w.key) filter (where w.is_subscribed), '{}'),
    coalesce(array_agg(w.open_generation) filter (where w.is_subscribed), '{}'),
    array_agg(w.key) filter (where w.ordered)
  from (
    select w.account_key, w.key, w.open_generation, w.ordered,
      type like any (w.patterns)
        and hookpost_private.passes_filter(coalesce(other_versions -> (pins ->> w.key::text), data), w.filter, w.filter_path) as is_subscribed
    from hookpost_private.webhooks w
    where w.account = subscribers.account and w.deleted_at is null
    offset 0
  ) w;
end;

-- To a snapshot from before an upgrade that has rewritten the table, no account has a webhook. Such a
-- snapshot also has the table's former file.
create or replace function hookpost_private.check_webhooks_visible()
returns void
language plpgsql
as $$
begin
  if exists (select from pg_class c where c.oid = 'hookpost_private.webhooks'::regclass and c.relfilenode <> pg_relation_filenode(c.oid)) then
    raise serialization_failure using
      message = 'this transaction began before Hookpost''s webhooks were rewritten, as by an upgrade, and may not see them',
      hint = 'Retry the transaction.';
  end if;
end
$$;

-- Stores the event with its deliveries, unless its id is taken or the account has no webhook. `compact` is
-- `data` as it is sent, and `size` that of the largest version.
create or replace function hookpost_private.store_event(
  account text, event_id text, type text, data jsonb, compact text, occurred_at timestamptz, version text, resource_url text,
  ordering_key text default null, traceparent text default null, other_versions jsonb default null, size integer default null,
  former_key text default null
)
returns boolean
language plpgsql
as $$
#variable_conflict use_variable
declare
  pins jsonb := hookpost_private.pins(account, other_versions);
  t record;
  moment timestamptz;
  seq bigint;
  created_at timestamptz;
begin
  select * into t from hookpost_private.subscribers(account, type, data, other_versions, pins);
  if t.account_key is null then
    if current_setting('transaction_isolation') in ('repeatable read', 'serializable') then
      perform hookpost_private.check_webhooks_visible();
    end if;
    return false;
  end if;

  moment := hookpost_private.steady_now();
  seq := hookpost_private.new_key(moment);
  created_at := clock_timestamp();
  insert into hookpost_private.events (
    seq, created_at, account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data,
    ordering_key, traceparent, other_versions, pins, former_key
  )
  values (
    seq, created_at, t.account_key, event_id, type, t.webhooks, t.generations, coalesce(occurred_at, created_at), version,
    resource_url, compact, ordering_key, traceparent, other_versions, pins, former_key
  )
  on conflict (account_key, id) do nothing;
  if not found then
    return false;
  end if;

  insert into hookpost_private.new_events (event) values (seq);
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, order_group)
  select seq, created_at, moment, w.webhook, w.generation, greatest(octet_length(compact), size), type,
    case when w.webhook = any (t.ordered) then hookpost_private.order_group(w.webhook, ordering_key) end
  from (select unnest(t.webhooks) as webhook, unnest(t.generations) as generation) w
  where w.generation > 0;
  -- For a paused webhook, the event gets a row in `skips` in place of one in the queue.
  if 0 = any (t.generations) then
    insert into hookpost_private.skips (event, created_at, webhook, type)
    select seq, created_at, w.webhook, type from unnest(t.webhooks, t.generations) w (webhook, generation) where w.generation = 0;
  end if;
  -- See dispatch/notifications.sql.
  if hookpost_private.microseconds(moment) < pg_sequence_last_value('hookpost_private.notify_until') then
    perform pg_notify('hookpost', '') from hookpost.settings s where s.notify;
  end if;
  return true;
end
$$;
