-- Intake: committed events get their place in the feed, and their webhooks a wake-up.

-- The last position in the feed. No later commit gets one below it.
create or replace function hookpost_private.feed_end()
returns bigint
language plpgsql
stable
as $$
begin
  return coalesce((select max(f.position) from hookpost_private.feed_ends f), 0);
end
$$;

-- Returns how many events it took in. One worker at a time does this, so that positions commit in their
-- order. The others go on without it.
create or replace function hookpost_private.take_in(moment timestamptz)
returns integer
language plpgsql
as $$
declare
  floor bigint := hookpost_private.floor_of('hookpost_private.new_event_floor');
  batch bigint[];
  old_end bigint;
  start bigint;
  woken record;
begin
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'6e6f7469'::integer) then
    batch := array(
      select n.event from hookpost_private.new_events n where n.event >= floor
      order by n.event limit hookpost_private.most_events_per_intake()
      for update skip locked
    );
  end if;
  if coalesce(cardinality(batch), 0) = 0 then
    return 0;
  end if;

  -- Positions keep up with the clock, so they still rise after an older backup is restored.
  old_end := hookpost_private.feed_end();
  start := greatest(old_end, hookpost_private.microseconds(moment));

  with events as materialized (
    select e.seq, start + b.nth as position, e.account_key, e.webhooks, e.generations
    from unnest(batch) with ordinality b (event, nth)
    cross join lateral (select e.seq, e.account_key, e.webhooks, e.generations from hookpost_private.events e where e.seq = b.event offset 0) e
  ),
  no_longer_new as (delete from hookpost_private.new_events n where n.event = any (batch)),
  fed as (insert into hookpost_private.feed (event, position, account_key) select e.seq, e.position, e.account_key from events e),
  old_end_gone as (delete from hookpost_private.feed_ends f where f.position = old_end),
  new_end as (insert into hookpost_private.feed_ends values (start + cardinality(batch))),
  -- An event can commit after its account was deleted.
  orphaned as (
    insert into hookpost_private.purges (account_key)
    select e.account_key
    from (select distinct e.account_key from events e) e
    where (select a.key from hookpost_private.accounts a where a.key = e.account_key) is null
  )
  select array_agg(t.webhook) as webhooks, array_agg(hookpost_private.time_of_key(t.first_event)) as due_from into woken
  from (
    select t.webhook, min(t.seq) as first_event
    from (select unnest(e.webhooks) as webhook, unnest(e.generations) as generation, e.seq from events e) t
    where t.generation > 0
    group by t.webhook
  ) t;
  perform hookpost_private.wake(woken.webhooks, woken.due_from, moment);
  return cardinality(batch);
end
$$;
