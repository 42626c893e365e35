-- The deliveries that a webhook's batches are made of. All of these run under the webhook's lock.

-- Takes the wake-ups of deliveries that are due and were left for later, since they count towards the next batch.
-- Returns the earliest time that one was due at.
create or replace function hookpost_private.take_later_wakeups(webhook integer, moment timestamptz)
returns timestamptz
language plpgsql
as $$
#variable_conflict use_variable
declare
  due_from timestamptz;
begin
  with taken as (
    delete from hookpost_private.wakeups k
    where k.ctid = any (array(
      select k.ctid from hookpost_private.wakeups k
      -- No wait is longer, and a webhook can have many wake-ups for retries.
      where k.webhook = webhook and k.wake_at > moment and k.wake_at <= moment + interval '5 minutes' and k.due_from <= moment
      for update skip locked
    ))
    returning k.due_from
  )
  select min(t.due_from) into due_from from taken t;
  return due_from;
end
$$;

-- When a delivery has waited long enough for others. One that has been tried does not wait again.
create or replace function hookpost_private.leaves_at(q hookpost_private.queue, batch_wait interval)
returns timestamptz
language sql
stable
return case when q.attempts + q.interruptions > 0 then '-infinity' else hookpost_private.time_of_key(q.event) + batch_wait end;

-- The due deliveries that may start or join a batch, in the order in which they came due. Of an ordered webhook, these
-- are the first of their groups. After `most` comes one with the obstacle `claim_limit`, if there may be more.
create or replace function hookpost_private.due_items(
  c hookpost_private.claimant, rules hookpost_private.batch_rules, moment timestamptz, most integer, most_to_park integer
)
returns table (event bigint, due_at timestamptz, size integer, batch uuid, leaves_at timestamptz, obstacle hookpost_private.obstacle)
language plpgsql
as $$
begin
  if c.is_ordered then
    return query
    select q.event, q.due_at, hookpost_private.item_size(rules, q.size), q.batch, q.leaves_at,
      case when n.nth > most then 'claim_limit' else n.obstacle end
    from hookpost_private.next_in_order(c.key, c.generation, c.due_from, moment, c.open_events, most, most_to_park) n
    cross join lateral (
      select q.*, hookpost_private.leaves_at(q, rules.wait) from hookpost_private.queue q where q.webhook = c.key and q.event = n.event offset 0
    ) q;
  else
    return query
    select q.event, q.due_at, hookpost_private.item_size(rules, q.size), q.batch, hookpost_private.leaves_at(q, rules.wait),
      case when row_number() over (order by q.due_at rows unbounded preceding) > most then 'claim_limit'::hookpost_private.obstacle end
    from hookpost_private.queue q
    where q.webhook = c.key and q.generation = c.generation and q.due_at between c.due_from and moment
      and q.event not in (select unnest(c.open_events))
    order by q.due_at
    limit most + 1;
  end if;
end
$$;

-- The parked deliveries that can go in one request with the first of their group, up to one that waits for another
-- group or was tried in another batch. `is_full` says that one more would pass the limit in bytes.
create or replace function hookpost_private.followers(
  c hookpost_private.claimant, rules hookpost_private.batch_rules, first_event bigint, most integer, most_bytes integer,
  out events bigint[], out bytes integer, out is_full boolean
)
language plpgsql
as $$
declare
  follower record;
begin
  bytes := 0;
  is_full := false;
  for follower in
    select q.event, hookpost_private.item_size(rules, q.size) as size,
      q.due_at = 'infinity' and q.former_group is null and q.batch is not distinct from first.batch
        and (q.event > first.next_former) is not true as may_follow
    from (
      select f.order_group, f.batch,
        (
          -- The sum keeps the planner to the index of former groups.
          select min(m.event + 0) from hookpost_private.queue m
          where m.former_group = f.order_group and m.generation = f.generation and m.event > f.event
        ) as next_former
      from hookpost_private.queue f
      where f.webhook = c.key and f.event = first_event
      offset 0
    ) first
    cross join lateral (
      select q.* from hookpost_private.queue q
      where q.order_group = first.order_group and q.generation = c.generation and q.event > first_event
      order by q.event
      limit most
    ) q
  loop
    exit when not follower.may_follow;
    is_full := bytes + follower.size > most_bytes;
    exit when is_full;
    events := array_append(events, follower.event);
    bytes := bytes + follower.size;
  end loop;
end
$$;

-- The end of an ordered webhook's wait, if all its pending deliveries together would not fill a batch, and their size.
-- Finding the first of each group costs far more than counting, and would be done again for each new event.
create or replace function hookpost_private.too_few(
  c hookpost_private.claimant, rules hookpost_private.batch_rules, out until timestamptz, out bytes integer
)
language plpgsql
as $$
declare
  floor bigint := hookpost_private.order_floor(c.key);
begin
  select min(q.leaves_at), sum(q.size) into until, bytes
  from (
    select hookpost_private.item_size(rules, q.size) as size, hookpost_private.leaves_at(q, rules.wait)
    from hookpost_private.queue q
    where q.webhook = c.key and q.event >= floor and q.event not in (select unnest(c.open_events))
    order by q.event
    limit rules.most_items
  ) q
  having count(*) < rules.most_items and sum(q.size) <= rules.most_bytes;
end
$$;
