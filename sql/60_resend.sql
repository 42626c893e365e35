-- Sending again, on request. These run in the caller's transaction and take no lock that would
-- hold up workers: they only make deliveries due, and workers queue them.

-- Why a delivery cannot be resent now, or null if it can: `inactive`, `sending` or `pending`.
create or replace function hookpost_private.resend_obstacle(d hookpost_private.deliveries)
returns text
language sql
stable
return (
  select case
    when w.open_generation = 0 then 'inactive'
    when d.status <> 'pending' then null
    when exists (select from hookpost_private.open_requests o where o.webhook = d.webhook and o.event = d.event) then 'sending'
    when d.generation = w.open_generation and d.due_at >= statement_timestamp() - interval '1 hour' then 'pending'
  end
  from hookpost_private.webhooks w
  where w.key = d.webhook
);

-- The delivery with this id, also if no worker has written its row yet; all null if there is none.
create or replace function hookpost_private.find_delivery(delivery uuid)
returns hookpost_private.deliveries
language plpgsql
stable
as $$
declare
  d hookpost_private.deliveries;
begin
  select * into d from hookpost_private.deliveries where id = delivery;
  if not found then
    select u.event, u.created_at, u.id, u.webhook, u.generation, 'pending'::hookpost_private.delivery_status, octet_length(u.data),
      0, 0::smallint, u.created_at, u.type
    into d.event, d.created_at, d.id, d.webhook, d.generation, d.status, d.size, d.attempts, d.interruptions, d.due_at, d.type
    from hookpost_private.untaken_deliveries u
    where u.id = delivery;
  end if;
  return d;
end
$$;

create or replace function hookpost.resend(delivery uuid)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  d hookpost_private.deliveries;
  open_generation integer;
  obstacle text;
  found_now record;
begin
  if delivery is null then
    perform hookpost_private.refuse('delivery', 'must not be null');
  end if;
  d := hookpost_private.find_delivery(delivery);
  -- The lock on the event keeps retention away.
  perform from hookpost_private.events e join hookpost_private.accounts a on a.key = e.account_key where e.seq = d.event for key share of e;
  if not found then
    raise no_data_found using message = format('delivery: there is none with the id %s', delivery);
  end if;
  perform from hookpost_private.deliveries where id = delivery for no key update;
  -- One statement, since a delivery that is being sent may have no row to lock.
  select f as delivery, hookpost_private.resend_obstacle(f) as obstacle into found_now from hookpost_private.find_delivery(delivery) f;
  d := found_now.delivery;
  obstacle := found_now.obstacle;
  if obstacle is not null then
    raise object_not_in_prerequisite_state using message = 'delivery: ' || case obstacle
      when 'inactive' then 'its webhook is paused or deleted'
      when 'sending' then 'is being sent right now'
      else 'is still pending, and its next attempt is scheduled'
    end;
  end if;

  select w.open_generation into open_generation from hookpost_private.webhooks w where w.key = d.webhook;
  if d.status = 'pending' and d.generation = open_generation then
    -- Overdue: it keeps its place in the queue.
    update hookpost_private.deliveries set due_at = clock_timestamp() where id = delivery;
    return true;
  elsif d.status = 'succeeded' then
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code)
    values (d.event, d.attempted_at, d.webhook, d.attempts, d.duration_ms, d.status_code);
  end if;
  perform hookpost_private.make_due(d.webhook, open_generation, array[d.event]);
  return true;
end
$$;

-- Makes the webhook's deliveries of these events due now, and creates those that have no row.
-- The caller has locked the events, and keeps out what is queued or being sent.
create or replace function hookpost_private.make_due(webhook_key integer, open_generation integer, seqs bigint[])
returns void
language sql
begin atomic
  insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, due_at)
  select e.seq, e.created_at, hookpost_private.delivery_id(w.id, e.id), w.key, make_due.open_generation, 'pending',
    octet_length(e.data), e.type, clock_timestamp()
  from hookpost_private.events e, hookpost_private.webhooks w
  where e.seq = any (seqs) and w.key = webhook_key
  order by e.seq
  on conflict (webhook, event) do update
  set status = 'pending', generation = excluded.generation, due_at = excluded.due_at, position = null, status_code = null, duration_ms = null,
    error = nullif(deliveries.error, hookpost_private.disabled_error());
end;

create or replace function hookpost.recover(
  webhook uuid, since timestamptz, until timestamptz default null, include_skipped boolean default true
)
returns integer
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  -- The lock makes two calls take turns, so that the second finds nothing left to do.
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  seqs bigint[];
begin
  if since is null then
    perform hookpost_private.refuse('since', 'must not be null');
  elsif until < since then
    perform hookpost_private.refuse('until', 'must not lie before since');
  elsif w.open_generation = 0 then
    raise object_not_in_prerequisite_state using message = 'webhook: is paused', hint = 'Resume it first.';
  end if;

  seqs := array(
    select e.seq
    from (
      -- No position is below its event's time of storing; the day allows for a clock that was set back.
      select f.event from hookpost_private.feed f
      where f.account_key = w.account_key
        and f.position >= hookpost_private.microseconds(least(greatest(since, w.created_at), now()) - interval '1 day')
      union all
      select u.seq from hookpost_private.untaken_events u where u.account_key = w.account_key
    ) stored (seq)
    join hookpost_private.events e on e.seq = stored.seq
    cross join lateral (select e.generations[array_position(e.webhooks, w.key)]) t (generation)
    left join hookpost_private.deliveries d on d.webhook = w.key and d.event = e.seq
    where e.created_at >= since and e.created_at < coalesce(until, 'infinity')
      and case
        when d.id is not null then d.status <> 'succeeded'
        when t.generation = 0 then coalesce(include_skipped, true) and e.type like any (w.patterns)
        else t.generation <> w.open_generation
      end
      and (w.filter is null or e.data::jsonb @> w.filter)
    for key share of e
  );

  -- Locked first and judged afresh: a worker may have moved a delivery on in the meantime.
  perform from hookpost_private.deliveries d
  where d.webhook = w.key and d.event = any (seqs) and d.status <> 'succeeded' and (d.position is null or d.generation <> w.open_generation)
  for no key update;
  seqs := array(
    select wanted.seq
    from unnest(seqs) wanted (seq)
    left join hookpost_private.deliveries d on d.webhook = w.key and d.event = wanted.seq
    where case
      when d.status = 'failed' then true
      when d.status = 'succeeded' then false
      when d.generation = w.open_generation then d.position is null and d.due_at > clock_timestamp()
      else wanted.seq not in (select o.event from hookpost_private.open_requests o where o.webhook = w.key)
    end
  );
  perform hookpost_private.make_due(w.key, w.open_generation, seqs);
  return cardinality(seqs);
end
$$;
