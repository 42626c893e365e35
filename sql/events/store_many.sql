-- Storing many events at once. It exists for speed: one statement for a batch takes a fraction of the time of an
-- `emit` for each event. It does what `store_event` does for the usual event, and leaves the others to `emit`.

-- Whether each of these events is of a type that may be emitted, has one version, and is plainly within the limit on size.
create or replace function hookpost_private.are_usual(batch hookpost_private.outbox_event[])
returns boolean
language plpgsql
as $$
begin
  perform hookpost_private.require_declared(hookpost_private.checked_type('event', b.event), b.version)
  from (select distinct b.event, b.version from unnest(batch) b) b;
  return not exists (select from unnest(batch) b where b.other_versions is not null or octet_length(b.data) > 1048576);
end
$$;

-- Stores all of the events in their order and returns true, or stores none.
create or replace function hookpost_private.store_usual_events(batch hookpost_private.outbox_event[])
returns boolean
language plpgsql
as $$
declare
  moment timestamptz := hookpost_private.steady_now();
  first_seq bigint := hookpost_private.new_key(moment);
  first_created_at timestamptz := clock_timestamp();
begin
  if not hookpost_private.are_usual(batch) then
    return false;
  end if;

  -- The events are a microsecond apart, which is less than storing one takes.
  with arriving as materialized (
    select first_seq + (b.ordinality - 1) * 1024 as seq, (b.ordinality - 1) * interval '1 microsecond' as later,
      b.event as type, b.event_id, b.occurred_at, b.version, b.resource_url, b.ordering_key, b.traceparent,
      hookpost_private.without_spaces(b.data) as data, t.*
    from unnest(batch) with ordinality b
    cross join lateral (
      select case when exists (
        select from hookpost_private.webhooks w where w.account = b.account and w.deleted_at is null and w.filter is not null offset 0
      ) then b.data::jsonb end
      offset 0
    ) parsed (for_filters)
    cross join lateral hookpost_private.subscribers(b.account, b.event, parsed.for_filters, null, null) t
    where t.account_key is not null
  ),
  stored as (
    insert into hookpost_private.events (
      seq, created_at, account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data, ordering_key, traceparent
    )
    select e.seq, first_created_at + e.later, e.account_key, e.event_id, e.type, e.webhooks, e.generations, e.occurred_at, e.version,
      e.resource_url, e.data, e.ordering_key, e.traceparent
    from arriving e
  ),
  announced as (insert into hookpost_private.new_events (event) select e.seq from arriving e),
  skipped as (
    insert into hookpost_private.skips (event, created_at, webhook, type)
    select e.seq, first_created_at + e.later, w.webhook, e.type
    from arriving e, unnest(e.webhooks, e.generations) w (webhook, generation)
    where 0 = any (e.generations) and w.generation = 0
  )
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, order_group)
  select e.seq, first_created_at + e.later, moment + e.later, e.webhook, e.generation, e.size, e.type,
    case when e.webhook = any (e.ordered) then hookpost_private.order_group(e.webhook, e.ordering_key) end
  from (
    select e.seq, e.later, e.type, e.ordered, e.ordering_key, octet_length(e.data) as size, unnest(e.webhooks) as webhook, unnest(e.generations) as generation
    from arriving e
  ) e
  where e.generation > 0;
  -- The steady clock passes the last key, whatever the server's does next.
  perform hookpost_private.steady_now();
  return true;
exception when unique_violation or data_exception or program_limit_exceeded then
  return false;
end
$$;
