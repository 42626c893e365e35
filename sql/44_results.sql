-- Results: logging attempts and scheduling what follows.

-- The wait after a failed attempt, or null after the last. Jitter only ever lengthens it.
create or replace function hookpost_private.retry_delay(settings hookpost.settings, failed_attempt integer)
returns interval
language sql
return settings.retry_schedule[failed_attempt]
  + random() * least(settings.retry_schedule[failed_attempt] * settings.retry_jitter, interval '5 minutes');

create or replace function hookpost_private.record_failures(settings hookpost.settings, results hookpost_private.result[])
returns void
language plpgsql
as $$
begin
  with judged as materialized (
    select r.*, j.*,
      case
        when not j.is_open or r.status_code = 410 then null
        when j.is_repeated then clock_timestamp()
        when r.duration_ms is null then clock_timestamp() + hookpost_private.retry_delay(settings, r.number)
        else r.started_at + r.duration_ms * interval '1 millisecond' + hookpost_private.retry_delay(settings, r.number)
      end as due_at
    from unnest(results) r
    cross join lateral (
      select
        exists (select from hookpost_private.webhooks w where w.key = r.webhook and w.open_generation = r.generation offset 0),
        -- The third interruption in a row uses up the number: the request itself may be the cause.
        r.duration_ms is null and r.interruptions < 2
      offset 0
    ) j (is_open, is_repeated)
    where not r.succeeded
  ),
  logged as (
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, error, response)
    select j.event, j.started_at, j.webhook, j.number, j.duration_ms, j.status_code, j.error, j.response
    from judged j
  )
  update hookpost_private.deliveries d
  set status = case when j.due_at is null then 'failed' else 'pending' end::hookpost_private.delivery_status,
    attempts = case when j.is_repeated then d.attempts else j.number end,
    interruptions = case when j.is_repeated then j.interruptions + 1 else 0 end,
    attempted_at = j.started_at,
    due_at = j.due_at,
    position = null,
    error = case
      when j.is_repeated and not j.is_open then hookpost_private.disabled_error()
      else coalesce(j.error, 'HTTP ' || j.status_code)
    end
  from judged j
  where d.ctid = coalesce(j.place, (select d.ctid from hookpost_private.deliveries d where d.webhook = j.webhook and d.event = j.event));
end
$$;

-- Records reported attempts, given in the order in which they ended. A report counts only while its
-- lease still holds the delivery, so a late or repeated one changes nothing. Returns the numbers of
-- the reports to bring again: their rows are locked, and waiting would hold up every worker.
create or replace function hookpost_private.finish(
  settings hookpost.settings,
  leases bigint[],
  webhooks integer[],
  events bigint[],
  started_ago_us bigint[],
  durations_ms integer[],
  status_codes smallint[],
  errors text[],
  responses text[]
)
returns integer[]
language plpgsql
as $$
#variable_conflict use_variable
declare
  results hookpost_private.result[];
  deferred integer[];
  any_failed boolean;
  any_row boolean;
begin
  -- A full join is never a nested loop, whatever the planner guesses about the arrays.
  with slots as (
    select held.*, r.n, r.duration_ms, r.status_code, r.error, r.response,
      statement_timestamp() - r.started_ago_us * interval '1 microsecond' as started_at,
      coalesce(r.status_code between 200 and 299, false) as succeeded,
      r.n is not null and exists (
        select from hookpost_private.deliveries d where d.webhook = held.webhook and d.event = held.event offset 0
      ) as has_row
    from (
      select l.ctid as lease_place, l.id as lease, unnest(l.webhooks) as webhook, unnest(l.events) as event, unnest(l.unwritten) as unwritten
      from hookpost_private.leases l
      where l.id = any (array(select distinct unnest(leases)))
    ) held
    full join unnest(leases, webhooks, events, started_ago_us, durations_ms, status_codes, errors, responses)
      with ordinality r (lease, webhook, event, started_ago_us, duration_ms, status_code, error, response, n)
      on (r.lease, r.webhook, r.event) = (held.lease, held.webhook, held.event)
    offset 0
  ),
  -- With neither a row nor an event, the delivery was removed and has nothing left to record.
  locked as materialized (
    select s.*, d.place, coalesce(d.generation, e.generation) as generation, coalesce(d.attempts, 0) as attempts,
      coalesce(d.interruptions, '0') as interruptions, e.created_at, e.type, e.size,
      s.n is null or (s.has_row and d.place is null) as stays_open
    from slots s
    left join lateral (
      select d.ctid as place, d.generation, d.attempts, d.interruptions
      from hookpost_private.deliveries d
      where s.has_row and d.webhook = s.webhook and d.event = s.event
      for no key update skip locked
    ) d on true
    left join lateral (
      select e.created_at, e.type, octet_length(e.data) as size, e.generations[array_position(e.webhooks, s.webhook)] as generation
      from hookpost_private.events e
      where s.n is not null and not s.has_row and s.unwritten is not null and e.seq = s.event
      offset 0
    ) e on true
    where s.lease_place is not null
  ),
  -- A failure's row is written as it stood before the attempt, and goes on like any other.
  written as (
    insert into hookpost_private.deliveries (
      event, created_at, id, webhook, generation, size, type, attempted_at, status, attempts, status_code, duration_ms
    )
    select k.event, k.created_at, k.unwritten, k.webhook, k.generation, k.size, k.type, k.started_at,
      case when k.succeeded then 'succeeded'::hookpost_private.delivery_status else 'pending' end, k.succeeded::integer,
      case when k.succeeded then k.status_code end, case when k.succeeded then k.duration_ms end
    from locked k
    where k.created_at is not null
  ),
  remaining as materialized (
    select k.lease_place, array_agg(k.webhook) filter (where k.stays_open) as webhooks,
      array_agg(k.event) filter (where k.stays_open) as events, array_agg(k.unwritten) filter (where k.stays_open) as unwritten
    from locked k
    group by k.lease_place
  ),
  shortened as (
    update hookpost_private.leases l
    set webhooks = r.webhooks, events = r.events, unwritten = r.unwritten
    from remaining r
    where l.ctid = r.lease_place and r.events is not null
  ),
  ended as (
    delete from hookpost_private.leases l where l.ctid = any (array(select r.lease_place from remaining r where r.events is null))
  )
  select
    array_agg((
      k.place, k.webhook, k.event, k.generation, k.attempts + 1, k.interruptions, k.succeeded,
      k.started_at, k.duration_ms, k.status_code, k.error, k.response
    )::hookpost_private.result) filter (where k.generation is not null),
    array_agg(k.n) filter (where k.stays_open),
    bool_or(not k.succeeded),
    bool_or(k.has_row)
  into results, deferred, any_failed, any_row
  from (select * from locked k where k.n is not null order by k.n) k;

  if any_row then
    update hookpost_private.deliveries d
    set status = 'succeeded', attempts = r.number, interruptions = 0, attempted_at = r.started_at, duration_ms = r.duration_ms,
      status_code = r.status_code, due_at = null, position = null, error = null
    from unnest(results) r
    where d.ctid = r.place and r.succeeded;
  end if;
  if any_failed then
    perform hookpost_private.record_failures(settings, results);
  end if;
  perform hookpost_private.update_health(settings, results);
  return deferred;
end
$$;
