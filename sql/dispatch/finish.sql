-- Finish: a reported delivery moves to the log, or gets a later due time and a wake-up.

-- The wait after a failed attempt, or null after the last. Jitter only ever lengthens it, by a `chance` from 0 to 1.
create or replace function hookpost_private.retry_delay(schedule interval[], jitter double precision, failed_attempt integer, chance double precision)
returns interval
language sql
immutable
return schedule[failed_attempt] + chance * least(schedule[failed_attempt] * jitter, interval '5 minutes');

-- The same for all items of a batch, so that they come due at one time, and apart from those of other batches.
create or replace function hookpost_private.chance_of(batch uuid)
returns double precision
language sql
immutable
return (get_byte(uuid_send(batch), 0) * 256 + get_byte(uuid_send(batch), 1)) / 65536.0;

-- The third interruption in a row counts as a failure: the request itself may be the cause.
create or replace function hookpost_private.verdict_on(status_code smallint, started_ago_us bigint, duration_ms integer, interruptions smallint)
returns hookpost_private.verdict
language sql
immutable
return case
  when status_code between 200 and 299 then 'succeeded'::hookpost_private.verdict
  when started_ago_us is null then 'unsent'
  when duration_ms is null and interruptions < 2 then 'interrupted'
  else 'failed'
end;

-- Takes reported requests out of their leases. A report counts only while its lease holds the delivery,
-- so a late or repeated one is left out of the result.
create or replace function hookpost_private.take_from_leases(reports hookpost_private.report[])
returns hookpost_private.report[]
language plpgsql
as $$
declare
  -- Only another worker's step can hold one, when a lease runs out just as it is reported.
  locked bigint[] := array(
    select l.id from hookpost_private.leases l where l.id = any (array(select r.lease from unnest(reports) r)) order by l.id for update
  );
begin
  with requests as materialized (
    -- A full join is never a nested loop, whatever the planner guesses about the two arrays.
    select o.lease, o.webhook, o.event, o.batch, o.follows, r.report, r.nth
    from (select * from hookpost_private.open_requests o where o.lease = any (locked)) o
    full join (select unnest(reports) as report, generate_subscripts(reports, 1) as nth) r
      on ((r.report).lease, (r.report).webhook, (r.report).event) = (o.lease, o.webhook, o.event)
  ),
  unreported as materialized (
    select r.lease, array_agg(r.webhook) filter (where r.nth is null) as webhooks, array_agg(r.event) filter (where r.nth is null) as events,
      array_agg(r.batch) filter (where r.nth is null) as batches, array_agg(r.follows) filter (where r.nth is null) as follows
    from requests r
    group by r.lease
  ),
  shortened as (
    update hookpost_private.leases l set webhooks = u.webhooks, events = u.events, batches = u.batches, follows = u.follows
    from unreported u where l.id = any (locked) and l.id = u.lease and u.events is not null
  ),
  ended as (
    delete from hookpost_private.leases l where l.id = any (array(select u.lease from unreported u where u.events is null))
  )
  select array_agg(r.report order by r.nth) into reports from requests r where r.lease is not null and r.nth is not null;
  return reports;
end
$$;

-- What follows from each report. A delivery that goes on gets a `due_at`.
create or replace function hookpost_private.judge(settings hookpost.settings, reports hookpost_private.report[], moment timestamptz)
returns hookpost_private.result[]
language plpgsql
as $$
declare
  lead interval := hookpost_private.steady_lead();
begin
  return array(
    select (
      r.webhook, r.event, q.generation, r.delivery, q.number, q.verdict,
      case
        when q.verdict = 'unsent' and r.status_code is null then a.at_once + interval '1 second'
        when q.verdict in ('unsent', 'interrupted') then a.at_once
        when q.verdict = 'failed' and not a.is_gone and a.instruction <> 'abort-message' and r.is_refused is not true then (
          select hookpost_private.ended_at(q.started_at, r.duration_ms, lead, moment) + hookpost_private.retry_delay(
            coalesce(w.retry_schedule, settings.retry_schedule), settings.retry_jitter, q.number, coalesce(hookpost_private.chance_of(r.batch), random())
          )
          from hookpost_private.webhooks w
          where w.key = r.webhook and hookpost_private.is_open(w, q.generation)
        )
      end,
      q.started_at, r.duration_ms, r.status_code, r.error, r.response, r.revision,
      case when coalesce(r.status_code, r.token_status_code) in (429, 503) then r.retry_after end, q.order_group, a.is_gone, r.batch
    )::hookpost_private.result
    from unnest(reports) with ordinality r
    cross join lateral (
      select i.instruction, r.status_code is not distinct from 410 or i.instruction = 'disable' as is_gone,
        moment + coalesce(hookpost_private.chance_of(r.batch), 0) * interval '20 milliseconds' as at_once
      -- A receiver that was written for Svix can end a delivery or its webhook with a header.
      from (
        select case when r.instruction is not null and (select w.signing = 'svix' from hookpost_private.webhooks w where w.key = r.webhook)
          then lower(r.instruction collate "C") else ''
        end
      ) i (instruction)
    ) a
    cross join lateral (
      select q.generation, q.order_group, q.attempts + 1 as number,
        case
          when hookpost_private.is_too_large_a_batch(r.status_code, r.batch_items) then 'unsent'
          else hookpost_private.verdict_on(r.status_code, r.started_ago_us, r.duration_ms, q.interruptions)
        end as verdict,
        statement_timestamp() - r.started_ago_us * interval '1 microsecond' as started_at
      from hookpost_private.queue q
      where q.webhook = r.webhook and q.event = r.event and q.generation <> hookpost_private.discarded()
      offset 0
    ) q
    order by r.ordinality
  );
end
$$;

-- Logs the attempts that did not succeed, and schedules those deliveries that go on.
create or replace function hookpost_private.record_setbacks(results hookpost_private.result[], moment timestamptz)
returns void
language plpgsql
set enable_hashjoin = off
as $$
begin
  insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, error, response, revision, batch)
  select r.event, r.started_at, r.webhook, r.number, r.duration_ms, r.status_code, r.error, r.response, r.revision, r.batch
  from unnest(results) r
  where r.verdict in ('failed', 'interrupted');

  update hookpost_private.queue q
  set due_at = r.due_at,
    id = coalesce(r.delivery, q.id),
    attempts = q.attempts + (r.verdict = 'failed')::integer,
    interruptions = case r.verdict when 'failed' then 0 when 'interrupted' then q.interruptions + 1 else q.interruptions end,
    attempted_at = case r.verdict when 'unsent' then q.attempted_at else r.started_at end,
    batch = case r.verdict when 'unsent' then q.batch else r.batch end,
    failing_since = coalesce(q.failing_since, case r.verdict when 'failed' then r.started_at end),
    error = case r.verdict when 'unsent' then q.error else coalesce(r.error, 'HTTP ' || r.status_code) end
  from unnest(results) r
  where q.webhook = r.webhook and q.event = r.event and r.due_at is not null;

  perform hookpost_private.wake(array_agg(r.webhook), array_agg(r.due_at), moment)
  from (select distinct r.webhook, r.due_at from unnest(results) r where r.due_at is not null) r;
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
  where settings.operator_account is not null and r.verdict = 'failed' and r.generation <> hookpost_private.cancelled()
    and not starts_with(d.type, 'hookpost.');
end
$$;

-- Moves the deliveries that have ended to the log. A success is kept in its delivery's own row, which
-- saves most deliveries a second one.
create or replace function hookpost_private.move_to_log(results hookpost_private.result[])
returns void
language plpgsql
set enable_hashjoin = off
as $$
begin
  with ended as (
    delete from hookpost_private.queue q using unnest(results) r where q.webhook = r.webhook and q.event = r.event and r.due_at is null
    returning r.*, q.created_at, q.type
  )
  insert into hookpost_private.deliveries (
    event, created_at, id, webhook, type, status, attempts, attempted_at, status_code, duration_ms, error, revision, batch
  )
  select e.event, e.created_at, e.delivery, e.webhook, e.type,
    case e.verdict when 'succeeded' then 'succeeded'::hookpost_private.delivery_status else 'failed' end,
    e.number, e.started_at, e.status_code, e.duration_ms,
    case
      when e.verdict <> 'failed' then null
      when e.generation = hookpost_private.cancelled() then hookpost_private.cancelled_error()
      else coalesce(e.error, 'HTTP ' || e.status_code)
    end,
    e.revision, e.batch
  from ended e;
end
$$;

-- Records reports, given in the order in which they ended. Those of a webhook that another transaction
-- holds are deferred: they stay in their leases, and the worker brings them again. Returns these webhooks.
create or replace function hookpost_private.finish(settings hookpost.settings, reports hookpost_private.report[], moment timestamptz)
returns integer[]
language plpgsql
as $$
declare
  webhooks integer[] := array(select distinct r.webhook from unnest(reports) r);
  deferred integer[] := hookpost_private.lock_webhooks(webhooks);
  results hookpost_private.result[];
  found_any record;
begin
  if deferred <> '{}' then
    webhooks := array(select w from unnest(webhooks) w where w <> all (deferred));
    reports := array(select r from unnest(reports) r where r.webhook <> all (deferred));
  end if;
  reports := hookpost_private.take_from_leases(reports);
  results := hookpost_private.judge(settings, reports, moment);
  select bool_or(r.verdict <> 'succeeded' or r.is_gone) as setback, bool_or(r.order_group is not null) as ordered into found_any
  from unnest(results) r;

  perform hookpost_private.move_to_log(results);
  if found_any.setback then
    perform hookpost_private.tell_failures(settings, results);
    perform hookpost_private.record_setbacks(results, moment);
    perform hookpost_private.shrink_batches(reports, moment);
  end if;
  if found_any.setback or exists (
    select from unnest(webhooks) w (key)
    where (select h.failing_since is null from hookpost_private.health h where h.webhook = w.key) is not true
  ) then
    perform hookpost_private.update_health(settings, results);
  end if;
  if found_any.setback and settings.respect_retry_after then
    perform hookpost_private.hold_as_asked(results, moment);
  end if;
  if found_any.ordered then
    perform hookpost_private.release_next(array_agg(r.order_group), array_agg(r.generation), array_agg(r.event), moment)
    from unnest(results) r
    where r.order_group is not null and r.due_at is null;
  end if;
  perform hookpost_private.hurry(webhooks, moment);
  return deferred;
end
$$;
