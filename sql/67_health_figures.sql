-- How the installation is doing, in figures whose cost does not grow with the log or the backlog.

-- The deliveries that are due and not being sent, and when the oldest fell due. They wait in
-- three places: in lanes, among the retries, and in events that are not yet taken in. Each is
-- counted up to a limit, and estimated past it.
create or replace function hookpost_private.measure_backlog(out backlog bigint, out oldest_due_at timestamptz)
language plpgsql
as $$
declare
  most constant integer := 50000;
  sample_bytes constant double precision := 16 * 1024 * 1024;
  state hookpost_private.dispatch_states;
  queued record;
  untaken record;
  fraction double precision;
begin
  select * into state from hookpost_private.dispatch_state;

  with lanes as materialized (
    select l.webhook, l.after
    from hookpost_private.lanes l
    where l.turn >= state.lane_floor
      and exists (select from hookpost_private.webhooks w where w.key = l.webhook and w.open_generation = l.generation offset 0)
  ),
  retries as materialized (
    select d.due_at
    from (
      select d.webhook, d.generation, d.due_at
      from hookpost_private.deliveries d
      where d.status = 'pending' and d.position is null and d.due_at <= statement_timestamp()
      order by d.due_at
      limit most
    ) d
    where exists (select from hookpost_private.webhooks w where w.key = d.webhook and w.open_generation = d.generation offset 0)
  )
  select
    (select count(*) from retries) + (
      select count(*) from (
        select from lanes l
        cross join lateral (select from hookpost_private.deliveries d where d.webhook = l.webhook and d.position > l.after offset 0) d
        limit most
      ) d
    ) as count,
    least((select min(r.due_at) from retries r), (
      select min(head.due_at)
      from lanes l
      cross join lateral (
        select d.due_at from hookpost_private.deliveries d where d.webhook = l.webhook and d.position > l.after order by d.position limit 1
      ) head
    )) as oldest
  into queued;

  if queued.count >= most then
    fraction := least(sample_bytes / pg_relation_size('hookpost_private.deliveries'), 1);
    select greatest(queued.count, count(*) / fraction)::bigint into queued.count
    from hookpost_private.deliveries d tablesample system (100 * fraction)
    where d.status = 'pending' and d.due_at <= statement_timestamp();
  end if;

  select count(*) as events, max(e.seq) as last_seq, coalesce(sum(e.targets), 0) as count, min(e.created_at) filter (where e.targets > 0) as oldest
  into untaken
  from (select e.seq, e.created_at, cardinality(array_remove(e.generations, 0)) as targets from hookpost_private.untaken_events e limit most) e;
  if untaken.events = most then
    untaken.count := untaken.count + untaken.count * (pg_sequence_last_value('hookpost_private.event_seq') - untaken.last_seq) / most;
  end if;

  backlog := queued.count + untaken.count;
  oldest_due_at := least(queued.oldest, untaken.oldest);
end
$$;

-- Workers report every five seconds.
create or replace function hookpost_private.workers_alive()
returns bigint
language sql
stable
return (select count(*) from hookpost_private.workers w where w.seen_at > statement_timestamp() - interval '30 seconds');

-- A worker exports each as the gauge hookpost_<name>.
create or replace function hookpost_private.health_figures()
returns table (name text, help text, value double precision)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_bitmapscan = off
set enable_seqscan = off
set jit = off
as $$
declare
  due record := hookpost_private.measure_backlog();
begin
  return query
  values
    ('backlog', 'Deliveries that are due and not yet being sent; an estimate above 50,000.', due.backlog::double precision),
    ('oldest_due_seconds', 'How long the oldest of them has been due.', greatest(date_part('epoch', clock_timestamp() - due.oldest_due_at), 0)),
    ('in_flight', 'Requests that all workers together have open.', (select count(*) from hookpost_private.open_requests)),
    ('failing_webhooks', 'Active webhooks whose latest attempt failed.', (
      select count(*) from hookpost_private.failing_webhooks
    )),
    ('paused_webhooks', 'Webhooks that are paused, for any reason.', (
      select count(*) from hookpost_private.webhooks w where w.pause_reason is not null and w.deleted_at is null
    )),
    ('unsent_mails', 'Mails that no mail server has taken yet.', (select count(*) from hookpost_private.mails)),
    ('workers_alive', 'Workers that have reported in the last 30 seconds.', hookpost_private.workers_alive()),
    ('broken_watches', 'Watches that miss changes or columns.', (select count(*) from hookpost.watches w where w.problem is not null)),
    ('sending_held', '1 while the setting hold_sending is on.', (select s.hold_sending::integer from hookpost.settings s)),
    ('warnings_held', '1 while nearly all hosts fail at once, which holds early warnings back.', (
      select count(*) from hookpost_private.outage o where o.is_ongoing
    ));
end
$$;

create or replace view hookpost.health as
select
  max(f.value) filter (where f.name = 'backlog')::bigint as backlog,
  max(f.value) filter (where f.name = 'oldest_due_seconds') as oldest_due_seconds,
  max(f.value) filter (where f.name = 'in_flight')::bigint as in_flight,
  max(f.value) filter (where f.name = 'failing_webhooks')::bigint as failing_webhooks,
  max(f.value) filter (where f.name = 'paused_webhooks')::bigint as paused_webhooks,
  max(f.value) filter (where f.name = 'unsent_mails')::bigint as unsent_mails,
  max(f.value) filter (where f.name = 'workers_alive')::bigint as workers_alive,
  max(f.value) filter (where f.name = 'broken_watches')::bigint as broken_watches,
  max(f.value) filter (where f.name = 'sending_held') > 0 as sending_held,
  max(f.value) filter (where f.name = 'warnings_held') > 0 as warnings_held
from hookpost_private.health_figures() f;
