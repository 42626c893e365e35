-- What a webhook has missed: counting it, and sending it.

-- What has not arrived of the events stored in a range, by `kind`: `failed`, `waiting` or `skipped`.
-- `obstacle` says why the webhook no longer wants it: `not_subscribed` or `filtered`. Each part reads
-- an index that has nothing else, so what has succeeded, was cancelled or is due costs nothing.
create or replace function hookpost_private.missed_deliveries(w hookpost_private.webhooks, since timestamptz, until timestamptz)
returns table (event bigint, created_at timestamptz, kind text, obstacle text)
language sql
stable
begin atomic
  select m.event, m.created_at, m.kind, case
    when not m.is_subscribed then 'not_subscribed'
    -- `emit` has matched later events already. The hour allows for the change to commit.
    when w.filter is not null and w.filter_changed_at is not null and m.created_at < w.filter_changed_at + interval '1 hour'
      and not (
        select hookpost_private.passes_filter(hookpost_private.data_for(e, w.key)::jsonb, w.filter, w.filter_path)
        from hookpost_private.events e where e.seq = m.event
      ) then 'filtered'
  end
  from (
    select d.event, d.created_at, 'failed', true from hookpost_private.deliveries d
    where d.webhook = w.key and d.status = 'failed' and d.error is distinct from hookpost_private.cancelled_error()
    union all
    -- Cut off by a pause, and not yet moved to the log.
    select q.event, q.created_at, 'failed', true from hookpost_private.queue q
    where q.webhook = w.key and q.generation between 1 and w.generation - (w.open_generation > 0)::integer and q.due_at > '-infinity'
      and q.event not in (select o.event from hookpost_private.open_requests o where o.webhook = w.key)
    union all
    select q.event, q.created_at, 'waiting', true from hookpost_private.queue q
    where q.webhook = w.key and q.generation = w.open_generation
      and q.due_at > (select hookpost_private.steady_time()) and q.due_at < 'infinity'
    union all
    select s.event, s.created_at, 'skipped', s.type like any (w.patterns) from hookpost_private.skips s where s.webhook = w.key
  ) m (event, created_at, kind, is_subscribed)
  -- Most webhooks have none. The `or` also keeps the planner from a join, which took four times as long.
  where (
      not exists (select from hookpost_private.resent_successes s where s.webhook = w.key)
      or not exists (select from hookpost_private.resent_successes s where s.webhook = w.key and s.event = m.event)
    )
    and (since is null or m.created_at >= since) and (until is null or m.created_at < until);
end;

-- What `recover` would queue, and what it would leave out.
create or replace function hookpost_private.count_missed(
  w hookpost_private.webhooks, since timestamptz, until timestamptz,
  out failed integer, out waiting integer, out skipped integer, out oldest timestamptz, out filtered integer, out not_subscribed integer
)
language plpgsql
stable
set jit = off
set plan_cache_mode = force_custom_plan
as $$
begin
  perform hookpost_private.check_range(since, until);
  select
    coalesce(sum(c.count) filter (where c.kind = 'failed' and c.obstacle is null), 0),
    coalesce(sum(c.count) filter (where c.kind = 'waiting' and c.obstacle is null), 0),
    coalesce(sum(c.count) filter (where c.kind = 'skipped' and c.obstacle is null), 0),
    min(c.oldest) filter (where c.obstacle is null),
    coalesce(sum(c.count) filter (where c.obstacle = 'filtered'), 0),
    coalesce(sum(c.count) filter (where c.obstacle = 'not_subscribed'), 0)
  into failed, waiting, skipped, oldest, filtered, not_subscribed
  from (
    -- With a constant kind, each count is of one index alone, which is twice as fast.
    select 'failed', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'failed' group by 2
    union all
    select 'waiting', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'waiting' group by 2
    union all
    select 'skipped', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'skipped' group by 2
  ) c (kind, obstacle, count, oldest);
end
$$;

-- A `since` that covers all that was missed, or null if nothing was. It can lie before `missed`'s
-- `oldest`, and reads only a few rows however many were missed.
create or replace function hookpost_private.oldest_missed(w hookpost_private.webhooks)
returns timestamptz
language plpgsql
stable
set enable_sort = off
set plan_cache_mode = force_generic_plan
as $$
begin
  return least(
    (
      select d.created_at from hookpost_private.deliveries d
      where d.webhook = w.key and d.status = 'failed' and d.error is distinct from hookpost_private.cancelled_error()
        and not exists (select from hookpost_private.resent_successes s where s.webhook = w.key and s.event = d.event)
      order by d.created_at limit 1
    ),
    (select s.created_at from hookpost_private.skips s where s.webhook = w.key order by s.event limit 1),
    case when
      not hookpost_private.is_open(w, (select min(q.generation) from hookpost_private.queue q where q.webhook = w.key and q.generation > 0 and q.due_at > '-infinity'))
      or (select max(q.due_at) from hookpost_private.queue q where q.webhook = w.key and q.generation = w.generation and q.due_at < 'infinity')
        > hookpost_private.steady_time()
    then (select q.created_at from hookpost_private.queue q where q.webhook = w.key order by q.event limit 1) end
  );
end
$$;

-- grant: app, reader
create or replace function hookpost.missed(
  webhook uuid, since timestamptz default null, until timestamptz default null, account text default hookpost_private.left_out(),
  out failed integer, out waiting integer, out skipped integer, out oldest timestamptz
)
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  select m.failed, m.waiting, m.skipped, m.oldest from hookpost_private.count_missed(hookpost_private.find_webhook(webhook, account), since, until) m;
end;

-- The webhook's lock keeps claims and failures away meanwhile, and makes two calls take turns.
-- grant: app
create or replace function hookpost.recover(
  webhook uuid, since timestamptz default null, until timestamptz default null, include_skipped boolean default true,
  account text default hookpost_private.left_out()
)
returns integer
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
set plan_cache_mode = force_custom_plan
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
  missed bigint[];
  skipped bigint[];
  queued integer;
begin
  include_skipped := coalesce(include_skipped, true);
  perform hookpost_private.check_range(since, until);
  perform hookpost_private.require_active(w);
  -- Under REPEATABLE READ, the update also fails a call whose snapshot lacks what another has queued.
  update hookpost_private.webhooks set held_until = null where key = w.key;
  perform hookpost_private.wake_now(w.key) where w.held_until is not null;
  perform hookpost_private.expect_latecomers(w, since) where until is null and include_skipped;

  select array_agg(m.seq) filter (where m.kind <> 'skipped'), array_agg(m.seq) filter (where m.kind = 'skipped') into missed, skipped
  from (
    select e.seq, m.kind
    from hookpost_private.missed_deliveries(w, since, until) m
    join hookpost_private.events e on e.seq = m.event
    where m.obstacle is null and (include_skipped or m.kind <> 'skipped')
    for key share of e
  ) m;

  queued := hookpost_private.requeue(w, missed, skipped);

  if queued > 0 then
    perform hookpost_private.record_action(w.key, 'recovered', jsonb_build_object(
      'queued', queued, 'since', hookpost_private.utc(since), 'until', hookpost_private.utc(until), 'include_skipped', include_skipped
    ));
  end if;
  return queued;
end
$$;
