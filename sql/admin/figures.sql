-- How the installation is doing, in figures whose cost does not grow with the log or the backlog.

-- The deliveries that are due and not being sent, webhook by webhook and oldest first, up to `most` of each.
-- The wait for a batch to fill is no backlog.
create or replace function hookpost_private.waiting(most integer)
returns table (webhook integer, due_at timestamptz)
language sql
stable
begin atomic
  select h.webhook, q.due_at + filling.wait - clock.lead
  from (select hookpost_private.steady_time(), hookpost_private.steady_lead() offset 0) clock (now, lead),
    hookpost_private.queue_heads h, lateral (
    select case when h.batch_wait > '0' and (
      select count(*) < min(w.batch_size) and max(q.attempts + q.interruptions) = 0
      from hookpost_private.webhooks w, lateral (
        select q.attempts, q.interruptions from hookpost_private.queue q
        where q.webhook = h.webhook and q.generation = h.generation and q.due_at between h.due_at and clock.now
          and (q.webhook, q.event) not in (select o.webhook, o.event from hookpost_private.open_requests o)
        order by q.due_at
        limit w.batch_size
      ) q
      where w.key = h.webhook
    ) then h.batch_wait else '0' end
    offset 0
  ) filling (wait), lateral (
    select q.due_at from hookpost_private.queue q
    where q.webhook = h.webhook and q.generation = h.generation and q.due_at between h.due_at and clock.now - filling.wait
      and (q.webhook, q.event) not in (select o.webhook, o.event from hookpost_private.open_requests o)
    order by q.due_at
    limit most
  ) q
  where h.is_open and not h.is_held and h.due_at <= clock.now;
end;

-- How many they are: counted up to a limit, and estimated past it.
create or replace function hookpost_private.measure_backlog(out backlog bigint, out oldest_due_at timestamptz)
language plpgsql
as $$
declare
  most constant integer := 50000;
  sample_bytes constant double precision := 16 * 1024 * 1024;
  fraction double precision;
begin
  select min(w.due_at) into oldest_due_at from hookpost_private.waiting(1) w;
  select count(*) into backlog from (select from hookpost_private.waiting(most) limit most) w;
  if backlog = most then
    fraction := least(sample_bytes / pg_relation_size('hookpost_private.queue'), 1);
    select greatest(backlog, count(*) / fraction)::bigint into backlog
    from hookpost_private.queue q tablesample system (100 * fraction)
    where q.due_at <= (select hookpost_private.steady_time());
  end if;
end
$$;

-- The deliveries that wait behind a failing one or for the end of a Retry-After, up to a limit.
create or replace function hookpost_private.count_blocked()
returns bigint
language plpgsql
as $$
declare
  most constant integer := 50000;
  moment timestamptz := hookpost_private.steady_time();
begin
  return (
    select count(*) from (
      select from hookpost_private.webhooks w, hookpost_private.blocked_deliveries(w)
      where w.key = any (array(
        select held.key from hookpost_private.webhooks held where held.held_until > moment
        union
        select b.webhook from hookpost_private.blocked_webhooks b
      ))
      limit most
    ) blocked
  );
end
$$;

-- A worker exports each as the gauge hookpost_<name>.
-- grant: app, reader, worker
create or replace function hookpost_private.health_figures()
returns table (name text, help text, value double precision)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_bitmapscan = off
set enable_seqscan = off
set jit = off
set lock_timeout = '5s'
as $$
declare
  due record := hookpost_private.measure_backlog();
begin
  return query
  values
    ('backlog', 'Deliveries that are due and not yet being sent; an estimate above 50,000.', due.backlog::double precision),
    ('oldest_due_seconds', 'How long the oldest of them has been due.', greatest(date_part('epoch', clock_timestamp() - due.oldest_due_at), 0)),
    ('blocked', 'Deliveries that wait behind a failing one or for a Retry-After; 50,000 at most.', hookpost_private.count_blocked()),
    ('in_flight', 'Requests that all workers together have open.', (select count(*) from hookpost_private.open_requests o where o.follows is not true)),
    ('failing_webhooks', 'Active webhooks whose latest attempt failed.', (
      select count(*) from hookpost_private.failing_webhooks
    )),
    ('paused_webhooks', 'Webhooks that are paused, for any reason.', (
      select count(*) from hookpost_private.webhooks w where w.pause_reason is not null and w.deleted_at is null
    )),
    ('unsent_mails', 'Mails that no mail server has taken yet.', (select count(*) from hookpost_private.mails)),
    ('workers_alive', 'Workers that have reported in the last 30 seconds, and not stopped since.', (select count(*) from hookpost_private.live_workers)),
    ('broken_watches', 'Watches that miss changes or columns.', (select count(*) from hookpost.watches w where w.problem is not null)),
    ('sending_held', '1 while the setting hold_sending is on.', (select s.hold_sending::integer from hookpost.settings s)),
    ('warnings_held', '1 while nearly all hosts fail at once, which holds early warnings back.', (
      select count(*) from hookpost_private.outage o where o.is_ongoing
    ));
end
$$;

-- A worker exports each as the gauge hookpost_<name>, with the label `outbox`.
-- grant: worker
create or replace function hookpost_private.outbox_figures()
returns table (name text, help text, outbox text, value double precision)
language sql
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  select f.name, f.help, o.name, f.value
  from hookpost.outboxes o, lateral (values
    ('outbox_backlog', 'Events that wait in an outbox; an estimate above 50,000.', o.backlog::double precision),
    ('outbox_oldest_seconds', 'How long the oldest of them has waited.', o.oldest_seconds),
    ('outbox_refused', 'Events in its view refused_events; 50,000 at most.', o.refused),
    ('outbox_away', '1 while no worker has read the outbox for 30 seconds.', o.is_away::integer)
  ) f (name, help, value);
end;

-- grant: app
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
  max(f.value) filter (where f.name = 'warnings_held') > 0 as warnings_held,
  max(f.value) filter (where f.name = 'blocked')::bigint as blocked,
  (select coalesce(jsonb_agg(o order by o.name), '[]') from hookpost.outboxes o) as outboxes
from hookpost_private.health_figures() f;
