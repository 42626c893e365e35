-- Order. Each lane has one request open at most, and it is that of its first delivery. A claim parks the
-- others as it meets them, so that it never meets them again, and finish releases the next. Both hold
-- the webhook's lock, so neither misses what the other does.

-- Stands in for the claim's look at the head of a webhook's queue. It gives up to `most` deliveries that
-- may go, and then the row at which to go on, as number `most` + 1.
create or replace function hookpost_private.next_in_order(
  webhook integer, generation integer, due_from timestamptz, moment timestamptz, open_events bigint[], most integer, most_to_park integer
)
returns table (event bigint, due_at timestamptz, size integer, nth bigint)
language plpgsql
as $$
#variable_conflict use_variable
declare
  open_lanes text[] := array(
    select (select q.lane from hookpost_private.queue q where q.webhook = webhook and q.event = o.event) from unnest(open_events) o (event)
  );
  place tid;
  is_blocked boolean;
begin
  -- If a crash lost this claim, its lanes would be opened a second time.
  set local synchronous_commit to default;
  nth := 0;
  for place, event, due_at, size, is_blocked in
    select q.ctid, q.event, q.due_at, q.size, q.lane = any (open_lanes) or exists (
      select from hookpost_private.queue earlier where earlier.lane = q.lane and earlier.generation = q.generation and earlier.event < q.event offset 0
    )
    from hookpost_private.queue q
    where q.webhook = webhook and q.generation = generation and q.due_at between due_from and moment and q.event <> all (coalesce(open_events, '{}'))
    order by q.due_at
    limit most + most_to_park + 1
  loop
    if nth = most or most_to_park = 0 then
      nth := most + 1;
      return next;
      return;
    elsif is_blocked then
      update hookpost_private.queue set due_at = 'infinity'
      where ctid = (select q.ctid from hookpost_private.queue q where q.ctid = place for update skip locked);
      most_to_park := most_to_park - 1;
    else
      nth := nth + 1;
      return next;
    end if;
  end loop;
end
$$;

-- Makes the first delivery of each lane due, if it is parked. The caller holds the webhooks' locks.
create or replace function hookpost_private.release_lanes(webhooks integer[], lanes text[])
returns void
language plpgsql
strict
as $$
declare
  moment timestamptz := clock_timestamp();
  woken integer[];
begin
  with parked as materialized (
    select l.webhook, l.lane, (select q.ctid from hookpost_private.queue q where q.ctid = first.place for update skip locked) as place
    from (select distinct * from unnest(webhooks, lanes) l (webhook, lane)) l
    cross join lateral (
      select q.ctid as place, q.due_at from hookpost_private.queue q
      where q.lane = l.lane and q.generation = (select w.open_generation from hookpost_private.webhooks w where w.key = l.webhook)
      order by q.event
      limit 1
    ) first
    where first.due_at = 'infinity'
  ),
  put_off as (insert into hookpost_private.unsettled_lanes (webhook, lane) select p.webhook, p.lane from parked p where p.place is null),
  released as (update hookpost_private.queue q set due_at = moment where q.ctid = any (array(select p.place from parked p)) returning q.webhook)
  select array_agg(distinct r.webhook) into woken from released r;
  perform hookpost_private.wake(woken, array_fill(moment, array[cardinality(woken)])) where woken is not null;
end
$$;

-- The sweep's part: lanes that `discard_events` has shortened.
create or replace function hookpost_private.settle_lanes()
returns void
language plpgsql
as $$
declare
  webhooks integer[];
  lanes text[];
begin
  with taken as (
    delete from hookpost_private.unsettled_lanes u
    where u.id = any (array(
      select u.id from hookpost_private.unsettled_lanes u
      where (select true from hookpost_private.webhooks w where w.key = u.webhook for no key update skip locked)
      limit 10000
      for update skip locked
    ))
    returning u.webhook, u.lane
  )
  select array_agg(t.webhook), array_agg(t.lane) into webhooks, lanes from taken t;
  perform hookpost_private.release_lanes(webhooks, lanes);
end
$$;

-- Puts the pending deliveries of a webhook into lanes, or takes them out, after `ordered` has changed.
create or replace function hookpost_private.redraw_lanes(w hookpost_private.webhooks)
returns void
language plpgsql
as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'ordered: changing it needs the isolation level read committed, to see all pending deliveries';
  end if;
  update hookpost_private.queue q
  set lane = case when w.ordered then hookpost_private.lane(w.key, (select e.ordering_key from hookpost_private.events e where e.seq = q.event)) end,
    due_at = case q.due_at when 'infinity' then q.created_at else q.due_at end
  where q.webhook = w.key;
  perform hookpost_private.wake(array[w.key], array[timestamptz '-infinity']);
end
$$;
