-- Finish: a reported delivery moves to the log, or gets a later due time and a wake-up.

-- The wait after a failed attempt, or null after the last. Jitter only ever lengthens it.
create or replace function hookpost_private.retry_delay(settings hookpost.settings, failed_attempt integer)
returns interval
language sql
return settings.retry_schedule[failed_attempt]
  + random() * least(settings.retry_schedule[failed_attempt] * settings.retry_jitter, interval '5 minutes');

-- The third interruption in a row counts as a failure: the request itself may be the cause.
create or replace function hookpost_private.verdict_on(r hookpost_private.report, interruptions smallint)
returns hookpost_private.verdict
language sql
immutable
return case
  when r.status_code between 200 and 299 then 'succeeded'::hookpost_private.verdict
  when r.started_ago_us is null then 'unsent'
  when r.duration_ms is null and interruptions < 2 then 'interrupted'
  else 'failed'
end;

-- Takes reported requests out of their leases, and judges them. A report counts only while its lease
-- holds the delivery, so a late or repeated one changes nothing. One whose rows are locked is
-- deferred: it stays in its lease, and the worker brings it again.
create or replace function hookpost_private.accept(
  settings hookpost.settings, reports hookpost_private.report[], busy integer[],
  out results hookpost_private.result[], out deferred integer[]
)
language plpgsql
as $$
declare
  own bigint[] := array(select l.id from hookpost_private.leases l where l.id = any (array(select distinct lease from unnest(reports))) for update skip locked);
begin
  with held as (
    -- A full join is never a nested loop, whatever the planner guesses about the two arrays.
    select o.lease, o.webhook, o.event, r.report, r.nth
    from (select * from hookpost_private.open_requests o where o.lease = any (own)) o
    full join (select unnest(reports) as report, generate_subscripts(reports, 1) as nth) r
      on ((r.report).lease, (r.report).webhook, (r.report).event) = (o.lease, o.webhook, o.event)
    offset 0
  ),
  locked as materialized (
    select h.*, q.*,
      h.nth is null or (q.place is null and (select true from hookpost_private.queue q where q.webhook = h.webhook and q.event = h.event) is true) as stays_open
    from held h
    left join lateral (
      select q.ctid as place, q.generation, q.lane, q.attempts + 1 as number, hookpost_private.verdict_on(h.report, q.interruptions) as verdict
      from hookpost_private.queue q
      where h.nth is not null and h.webhook <> all (busy) and q.webhook = h.webhook and q.event = h.event
      for update skip locked
    ) q on true
    where h.lease is not null
  ),
  remaining as materialized (
    select k.lease, array_agg(k.webhook) filter (where k.stays_open) as webhooks, array_agg(k.event) filter (where k.stays_open) as events
    from locked k
    group by k.lease
  ),
  shortened as (
    update hookpost_private.leases l set webhooks = r.webhooks, events = r.events from remaining r where l.id = r.lease and r.events is not null
  ),
  ended as (
    delete from hookpost_private.leases l where l.id = any (array(select r.lease from remaining r where r.events is null))
  )
  select
    array_agg((
      k.place, k.webhook, k.event, k.generation, (k.report).delivery, k.number, k.verdict,
      case
        when k.verdict = 'unsent' then clock_timestamp() + interval '1 second'
        when k.verdict = 'interrupted' then clock_timestamp()
        when k.verdict = 'failed' and (k.report).status_code is distinct from 410 and (k.report).is_refused is not true
          and (select hookpost_private.is_open(w, k.generation) from hookpost_private.webhooks w where w.key = k.webhook)
          then coalesce(t.started_at + (k.report).duration_ms * interval '1 millisecond', clock_timestamp())
            + hookpost_private.retry_delay(settings, k.number)
      end,
      t.started_at, (k.report).duration_ms, (k.report).status_code, (k.report).error, (k.report).response, (k.report).revision,
      (k.report).retry_after, k.lane
    )::hookpost_private.result order by k.nth) filter (where k.place is not null),
    array_agg(k.nth) filter (where k.stays_open)
  into results, deferred
  from locked k, lateral (select statement_timestamp() - (k.report).started_ago_us * interval '1 microsecond') t (started_at)
  where k.nth is not null;
end
$$;

-- Logs the attempts that did not succeed, and schedules those deliveries that go on.
create or replace function hookpost_private.record_setbacks(results hookpost_private.result[])
returns void
language plpgsql
as $$
begin
  insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, error, response, revision)
  select r.event, r.started_at, r.webhook, r.number, r.duration_ms, r.status_code, r.error, r.response, r.revision
  from unnest(results) r
  where r.verdict in ('failed', 'interrupted');

  update hookpost_private.queue q
  set due_at = r.due_at,
    id = coalesce(r.delivery, q.id),
    attempts = q.attempts + (r.verdict = 'failed')::integer,
    interruptions = case r.verdict when 'failed' then 0 when 'interrupted' then q.interruptions + 1 else q.interruptions end,
    attempted_at = coalesce(r.started_at, q.attempted_at),
    error = coalesce(r.error, 'HTTP ' || r.status_code, q.error)
  from unnest(results) r
  where q.ctid = r.place and r.due_at is not null;

  perform hookpost_private.wake(array_agg(r.webhook), array_agg(r.due_at)) from unnest(results) r where r.due_at is not null;
end
$$;

-- Tells the operator of the deliveries that these recorded results have made fail for good.
create or replace function hookpost_private.tell_failures(settings hookpost.settings, results hookpost_private.result[])
returns void
language plpgsql
as $$
begin
  perform hookpost_private.tell_operator(settings, 'delivery.failed', r.webhook, d.id || ' ' || r.number, jsonb_build_object(
    'deliveryId', d.id, 'event', d.type, 'eventId', (select e.id from hookpost_private.events e where e.seq = r.event),
    'attempts', r.number, 'error', d.error
  ))
  from unnest(results) r
  join hookpost_private.deliveries d on d.webhook = r.webhook and d.event = r.event
  where settings.operator_account is not null and r.verdict = 'failed' and not starts_with(d.type, 'hookpost.');
end
$$;

-- Records reports, given in the order in which they ended. Returns the numbers of the deferred ones.
create or replace function hookpost_private.finish(settings hookpost.settings, reports hookpost_private.report[])
returns integer[]
language plpgsql
as $$
declare
  health record := hookpost_private.lock_health(reports);
  accepted record := hookpost_private.accept(settings, reports, health.busy);
  results hookpost_private.result[] := accepted.results;
begin
  -- A success is kept in its delivery's own row, which saves most deliveries a second one.
  with ended as (
    delete from hookpost_private.queue q using unnest(results) r where q.ctid = r.place and r.due_at is null
    returning r.*, q.created_at, q.type
  )
  insert into hookpost_private.deliveries (event, created_at, id, webhook, type, status, attempts, attempted_at, status_code, duration_ms, error, revision)
  select e.event, e.created_at, e.delivery, e.webhook, e.type,
    case e.verdict when 'succeeded' then 'succeeded'::hookpost_private.delivery_status else 'failed' end,
    e.number, e.started_at, e.status_code, e.duration_ms, case when e.verdict = 'failed' then coalesce(e.error, 'HTTP ' || e.status_code) end, e.revision
  from ended e;

  -- Every other verdict has locked its webhook.
  if health.locked <> '{}' then
    perform hookpost_private.tell_failures(settings, results);
    perform hookpost_private.update_health(settings, results, health.locked);
    perform hookpost_private.record_setbacks(results);
    perform hookpost_private.hold_as_asked(results) where settings.respect_retry_after;
    perform hookpost_private.release_lanes(array_agg(r.webhook), array_agg(r.lane)) from unnest(results) r where r.lane is not null;
  end if;
  return accepted.deferred;
end
$$;

-- Logs the requests of vanished workers as interrupted.
create or replace function hookpost_private.expire_leases(settings hookpost.settings)
returns void
language plpgsql
as $$
declare
  floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
  reports hookpost_private.report[];
begin
  reports := array(
    select (
      l.id, r.webhook, r.event,
      hookpost_private.delivery_id(
        (select w.id from hookpost_private.webhooks w where w.key = r.webhook), (select e.id from hookpost_private.events e where e.seq = r.event)
      ),
      hookpost_private.microseconds(statement_timestamp()) - hookpost_private.microseconds(l.claimed_at), null, null, 'interrupted', null,
      hookpost_private.revision_at(r.webhook, l.claimed_at), null, null
    )::hookpost_private.report
    from hookpost_private.leases l, unnest(l.webhooks, l.events) r (webhook, event)
    where l.id >= floor and l.expires_at <= statement_timestamp()
  );
  if reports <> '{}' then
    perform hookpost_private.finish(settings, reports);
  end if;
end
$$;
