-- Order. Each group has one request open at most, and it starts with the group's first delivery. A claim parks the
-- later ones as it meets them, so that it never meets them again, and whoever removes a delivery releases
-- the next. The change of a watched row's primary key is in the group of its former key too. All of these
-- run under the webhook's lock.

-- Where a webhook's pending deliveries begin. Unlike other floors it never passes an open transaction,
-- since a delivery that it hid would be overtaken.
create or replace function hookpost_private.order_floor(webhook integer)
returns bigint
language plpgsql
as $$
#variable_conflict use_variable
declare
  stored bigint := coalesce((select f.event from hookpost_private.order_floors f where f.webhook = webhook), 0);
  settled bigint := hookpost_private.first_key(hookpost_private.watermark());
  floor bigint := least(settled, (select min(q.event) from hookpost_private.queue q where q.webhook = webhook and q.event >= stored));
begin
  -- Storing each small rise would leave more dead rows than it saves.
  if hookpost_private.time_of_key(floor) > hookpost_private.time_of_key(stored) + interval '1 second' then
    insert into hookpost_private.order_floors values (webhook, floor)
    on conflict on constraint order_floors_pkey do update set event = excluded.event;
  end if;
  return floor;
end
$$;

-- Gives a group to a delivery that was emitted before `ordered` was switched on, and committed after.
create or replace function hookpost_private.join_group(webhook integer, event bigint)
returns text
language sql
begin atomic
  update hookpost_private.queue q
  set order_group = hookpost_private.order_group(q.webhook, (select e.ordering_key from hookpost_private.events e where e.seq = q.event))
  where q.webhook = join_group.webhook and q.event = join_group.event
  returning q.order_group;
end;

create or replace function hookpost_private.former_group(webhook integer, event bigint)
returns text
language plpgsql
stable
as $$
begin
  return (select hookpost_private.order_group(webhook, e.former_key) from hookpost_private.events e where e.seq = event and e.former_key is not null);
end
$$;

-- Whether the group has a delivery before this event. Backwards, since the live row is next to it, behind all the dead ones.
create or replace function hookpost_private.has_earlier(order_group text, generation integer, floor bigint, event bigint)
returns boolean
language plpgsql
strict
as $$
#variable_conflict use_variable
begin
  perform from hookpost_private.queue q
  where q.order_group = order_group collate "C" and q.generation = generation and q.event >= floor and q.event < event
  order by q.event desc
  limit 1;
  return found or exists (
    select from hookpost_private.queue q where q.former_group = order_group collate "C" and q.generation = generation and q.event < event
  );
end
$$;

-- The due deliveries of an ordered webhook that are the first of their groups: up to `most` that may go,
-- and those that wait for an open request. Last comes the one at which it stops, to go on there later.
create or replace function hookpost_private.next_in_order(
  webhook integer, generation integer, due_from timestamptz, moment timestamptz, open_events bigint[], most integer, most_to_park integer
)
returns table (event bigint, due_at timestamptz, size integer, nth bigint, obstacle hookpost_private.obstacle)
language plpgsql
as $$
#variable_conflict use_variable
declare
  floor bigint;
  -- As the keys of an object, since batches can have thousands open.
  open_groups jsonb := (
    select jsonb_object_agg(g.name, true)
    from unnest(open_events) o (event),
      unnest((select array[q.order_group, q.former_group] from hookpost_private.queue q where q.webhook = webhook and q.event = o.event)) g (name)
    where g.name is not null
  );
  order_group text collate "C";
  former_group text collate "C";
begin
  -- If a crash lost this claim, its groups would be opened a second time.
  set local synchronous_commit to default;
  -- A latecomer that has committed joins its group before an event that was emitted after it can go.
  if exists (select from hookpost_private.recoveries r where r.webhook = webhook) then
    perform hookpost_private.queue_latecomers(webhook);
  end if;
  floor := hookpost_private.order_floor(webhook);
  nth := 1;
  for event, due_at, size, order_group in
    select q.event, q.due_at, q.size, q.order_group
    from hookpost_private.queue q
    where q.webhook = webhook and q.generation = generation and q.due_at between due_from and moment
      and q.event not in (select unnest(open_events))
    order by q.due_at
    limit most + most_to_park + cardinality(open_events) + 1
  loop
    if nth > most or most_to_park = 0 then
      obstacle := case when nth <= most then 'claim_limit'::hookpost_private.obstacle end;
      return next;
      exit;
    end if;
    if order_group is null then
      order_group := hookpost_private.join_group(webhook, event);
    end if;
    former_group := hookpost_private.former_group(webhook, event);
    if former_group is not null then
      update hookpost_private.queue q set former_group = former_group where q.webhook = webhook and q.event = event;
    end if;
    if hookpost_private.has_earlier(order_group, generation, floor, event) or hookpost_private.has_earlier(former_group, generation, floor, event) then
      update hookpost_private.queue q set due_at = 'infinity' where q.webhook = webhook and q.event = event;
      most_to_park := most_to_park - 1;
    else
      obstacle := case when open_groups ?| array[order_group, former_group] then 'open_requests'::hookpost_private.obstacle end;
      return next;
      nth := nth + (obstacle is null)::integer;
    end if;
  end loop;
end
$$;

-- These deliveries have left their groups. Makes those due that may have been parked for them.
create or replace function hookpost_private.release_next(order_groups text[], generations integer[], events bigint[], moment timestamptz)
returns void
language plpgsql
strict
set enable_hashjoin = off
as $$
declare
  woken integer[];
  due_from timestamptz[];
begin
  with gone as (
    select o.order_group, g.generation, min(g.event) as event
    from unnest(order_groups, generations, events) g (order_group, generation, event),
      unnest(array[g.order_group, hookpost_private.former_group(split_part(g.order_group, ' ', 1)::integer, g.event)]) o (order_group)
    where o.order_group is not null
    group by o.order_group, g.generation
  ),
  released as (
    update hookpost_private.queue q set due_at = moment
    from gone g, lateral (
      (
        select q.webhook, q.event, q.due_at from hookpost_private.queue q
        where q.order_group = g.order_group and q.generation = g.generation and q.event > g.event
        order by q.event
        limit 1
      )
      union all
      select q.webhook, q.event, q.due_at from hookpost_private.queue q where q.former_group = g.order_group
    ) next
    where next.due_at = 'infinity' and q.webhook = next.webhook and q.event = next.event
    returning q.webhook
  )
  select array_agg(r.webhook), array_agg(moment) into woken, due_from from (select distinct webhook from released) r;
  perform hookpost_private.wake(woken, due_from, moment);
end
$$;

-- Puts the pending deliveries of a webhook into groups, or takes them out, after `ordered` has changed.
create or replace function hookpost_private.regroup(w hookpost_private.webhooks)
returns void
language plpgsql
as $$
begin
  perform hookpost_private.require_read_committed('ordered: changing it', 'all pending deliveries');
  update hookpost_private.queue q
  set due_at = case q.due_at when 'infinity' then hookpost_private.time_of_key(q.event) else q.due_at end,
    order_group = case when w.ordered then
      hookpost_private.order_group(w.key, (select e.ordering_key from hookpost_private.events e where e.seq = q.event))
    end
  where q.webhook = w.key and q.generation <> hookpost_private.discarded();
  perform hookpost_private.wake_now(w.key);
end
$$;
