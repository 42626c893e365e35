-- The log and its chart, for their account.

-- Why the last attempt failed, for a delivery whose own `error` says only that a pause or a cancellation has ended it.
create or replace function hookpost_private.error_before_pause(webhook integer, event bigint, error text)
returns text
language plpgsql
stable
as $$
#variable_conflict use_variable
begin
  return case when hookpost_private.is_cut_off_error(error) then (
    select case when (t.status_code between 200 and 299) is not true then coalesce(t.error, 'HTTP ' || t.status_code) end
    from hookpost_private.attempts t
    where t.webhook = webhook and t.event = event
    order by t.number desc, t.started_at desc
    limit 1
  ) end;
end
$$;

create or replace function hookpost_private.has_arrived(webhook integer, event bigint, status text)
returns boolean
language plpgsql
stable
as $$
#variable_conflict use_variable
begin
  if status = 'succeeded' then
    return true;
  end if;
  return exists (select from hookpost_private.resent_successes s where s.webhook = webhook and s.event = event);
end
$$;

create or replace function hookpost_private.delivery_json(
  webhook integer, event bigint,
  id uuid, webhook_id uuid, type text, event_id text, status text, attempts integer, next_attempt_at timestamptz, error text, created_at timestamptz
)
returns jsonb
language sql
stable
return jsonb_build_object(
  'id', id, 'webhookId', webhook_id, 'event', type, 'eventId', event_id, 'status', status, 'attemptCount', attempts,
  'nextAttemptAt', next_attempt_at, 'error', error, 'createdAt', created_at,
  'errorBeforePause', hookpost_private.error_before_pause(webhook, event, error), 'hasArrived', hookpost_private.has_arrived(webhook, event, status)
);

-- A page of the log of one webhook or, for a null, of all that the token reaches.
-- grant: portal
create or replace function hookpost_private.portal_deliveries(
  token bytea, webhook uuid, status text, type text, since timestamptz, until timestamptz, search text, cursor text, page_size integer
)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  webhooks integer[] := hookpost_private.reach(t);
  before hookpost_private.log_entry := (coalesce(until, 'infinity'), 0::bigint, 0, null::uuid);
  entries hookpost_private.log_entry[];
  items jsonb[];
begin
  page_size := hookpost_private.checked_page_size(page_size);
  type := nullif(hookpost_private.trimmed(type), '');
  since := coalesce(since, '-infinity');
  if webhook is not null then
    webhooks := array[(hookpost_private.authorized_webhook(token, 'read', webhook)).key];
  end if;
  perform hookpost_private.check_range(since, until);
  if hookpost_private.trimmed(cursor) <> '' then
    before := least(before, hookpost_private.read_log_cursor(hookpost_private.trimmed(cursor), webhooks));
  end if;

  if hookpost_private.trimmed(search) <> '' then
    entries := array(
      select e from unnest(hookpost_private.log_search(t.account_key, webhooks, search)) e
      where e.created_at >= since and (e.created_at, e.event, e.webhook) < (before.created_at, before.event, before.webhook)
    );
  else
    entries := hookpost_private.log_page(webhooks, status, type, since, before, page_size + 1);
  end if;

  select
    array_agg(hookpost_private.delivery_json(
      d.webhook, d.event, d.id, d.webhook_id, d.type, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at
    ) order by e desc),
    array_agg((e.created_at, e.event, e.webhook, d.id)::hookpost_private.log_entry order by e desc)
  into items, entries
  from unnest(entries) e
  -- The fence has the view look up each entry, and not join all that it holds.
  cross join lateral (select * from hookpost_private.all_deliveries d where d.webhook = e.webhook and d.event = e.event offset 0) d
  where d.status = coalesce(status, d.status) and d.type = coalesce(type, d.type);

  return json_build_object(
    'data', coalesce(items[:page_size], '{}'),
    'nextCursor', case when cardinality(items) > page_size then hookpost_private.log_cursor(entries[page_size]) end,
    'hasMore', coalesce(cardinality(items) > page_size, false)
  );
end
$$;

-- The event types in the log of one webhook or, for a null, of all that the token reaches. Of a
-- backlog, only the newest deliveries are read.
-- grant: portal
create or replace function hookpost_private.portal_logged_types(token bytea, webhook uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
as $$
#variable_conflict use_variable
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, 'read'));
begin
  return to_json(array(
    select distinct t.type
    from hookpost_private.webhooks w, lateral (
      select hookpost_private.log_types(w.key, 'succeeded')
      union all
      select hookpost_private.log_types(w.key, 'failed')
      union all
      (select q.type from hookpost_private.queue q where q.webhook = w.key order by q.event desc limit 1000)
    ) t (type)
    where w.key = any (reach) and w.id = coalesce(webhook, w.id)
    order by 1
  ));
end
$$;

-- Counts of the newest deliveries by time of storing. Nothing counts them as they are made, so
-- only `most` are read: the figures are exact, and a busy webhook's cover a shorter time. Hours and days
-- are those of `zone`, or of UTC.
-- grant: portal
create or replace function hookpost_private.portal_stats(token bytea, webhook uuid, zone text)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set enable_sort = off
set jit = off
as $$
declare
  most constant integer := 10000;
  bucket_count constant integer := 32;
  widths constant interval[] := '{1 minute, 5 minutes, 15 minutes, 1 hour, 3 hours, 6 hours, 12 hours, 24 hours, 168 hours, 720 hours}'::interval[];
  origin constant timestamptz := '2001-01-01Z'::timestamptz;
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (
    with minutes as materialized (
      select date_bin('1 minute', d.created_at, origin) as start, count(*) as total,
        count(*) filter (where d.status = 'succeeded') as succeeded,
        count(*) filter (where d.status = 'pending') as pending
      from (
        (select d.event, d.created_at, d.status::text from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit most)
        union all
        (
          select q.event, q.created_at, case
            when hookpost_private.is_cut_off(w, q.generation, q.event in (select o.event from hookpost_private.open_requests o where o.webhook = w.key))
            then 'failed' else 'pending'
          end
          from hookpost_private.queue q where q.webhook = w.key order by q.event desc limit most
        )
        order by event desc limit most
      ) d
      group by 1
    ),
    scale as materialized (
      select s.width, case when s.width >= '1 hour' then coalesce(zone, 'UTC') else 'UTC' end as zone
      from (
        select coalesce(min(width), widths[cardinality(widths)]) as width
        from unnest(widths) width
        -- A change of the clocks can add an hour.
        where width * (bucket_count - 1) - case when width >= '1 hour' and zone is not null then interval '1 hour' else '0' end
          >= now() - coalesce((select min(m.start) from minutes m), now())
      ) s
    ),
    counted as (
      select date_bin(s.width, m.start at time zone s.zone, origin at time zone 'UTC') as start,
        sum(m.total) as total, sum(m.succeeded) as succeeded, sum(m.pending) as pending
      from minutes m, scale s
      group by 1
    )
    select json_build_object(
      'bucketSeconds', (select extract(epoch from s.width)::integer from scale s),
      'truncated', coalesce(sum(c.total) = most, false),
      'buckets', json_agg(json_build_object(
        'start', b.start at time zone b.zone, 'succeeded', coalesce(c.succeeded, 0), 'pending', coalesce(c.pending, 0),
        'failed', coalesce(c.total - c.succeeded - c.pending, 0)
      ) order by b.start)
    )
    from (
      select date_bin(s.width, now() at time zone s.zone, origin at time zone 'UTC') - s.width * back, s.zone
      from scale s, generate_series(0, bucket_count - 1) back
    ) b (start, zone)
    left join counted c on c.start = b.start
  );
end
$$;
