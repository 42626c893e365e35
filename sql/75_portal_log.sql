-- The log, resending and catching up, for their account.

create or replace function hookpost_private.delivery_json(
  id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamptz, error text, created_at timestamptz
)
returns jsonb
language sql
stable
return jsonb_build_object(
  'id', id, 'webhookId', webhook_id, 'event', event, 'eventId', event_id, 'status', status, 'attemptCount', attempts,
  'nextAttemptAt', next_attempt_at, 'error', error, 'createdAt', created_at
);

-- A page of the log of one webhook or, for a null, of all that the token reaches.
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
  account text := hookpost_private.account_id(t);
  webhooks integer[] := hookpost_private.reach(t);
  before hookpost_private.log_entry := (coalesce(until, 'infinity'), 0::bigint, 0, null::uuid);
  entries hookpost_private.log_entry[];
  ids uuid[];
  items jsonb[];
begin
  page_size := hookpost_private.checked_page_size(page_size);
  type := nullif(hookpost_private.trimmed(type), '');
  since := coalesce(since, '-infinity');
  if webhook is not null then
    webhooks := array[(hookpost_private.authorized_webhook(token, 'read', webhook)).key];
  end if;
  if until < since then
    perform hookpost_private.refuse('until', 'must not lie before since');
  elsif hookpost_private.trimmed(cursor) <> '' then
    before := least(before, hookpost_private.read_log_cursor(hookpost_private.trimmed(cursor)));
  end if;

  if hookpost_private.trimmed(search) <> '' then
    entries := array(
      select e from unnest(hookpost_private.log_search(t.account_key, webhooks, search)) e where e.created_at >= since and e < before order by 1 desc
    );
  else
    entries := hookpost_private.log_page(webhooks, status, type, since, before, page_size + 1);
  end if;

  ids := array(select e.id from unnest(entries) e);
  select
    array_agg(hookpost_private.delivery_json(
      d.id, d.webhook_id, d.event, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at
    ) order by array_position(ids, d.id)),
    array_agg(entries[array_position(ids, d.id)] order by array_position(ids, d.id))
  into items, entries
  from hookpost.deliveries d
  where d.id = any (ids) and d.account = account and d.status = coalesce(status, d.status) and d.event = coalesce(type, d.event);

  return json_build_object(
    'data', coalesce(items[:page_size], '{}'),
    'nextCursor', case when cardinality(items) > page_size then hookpost_private.log_cursor(entries[page_size]) end,
    'hasMore', coalesce(cardinality(items) > page_size, false)
  );
end
$$;

-- The event types in the log of one webhook or, for a null, of all that the token reaches.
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
    select distinct hookpost_private.log_types(w.key, s.stored)
    from hookpost_private.webhooks w, unnest(enum_range(null::hookpost_private.delivery_status)) s (stored)
    where w.key = any (reach) and w.id = coalesce(webhook, w.id)
    order by 1
  ));
end
$$;

create or replace function hookpost_private.authorized_delivery(token bytea, needed text, delivery uuid)
returns hookpost_private.deliveries
language plpgsql
stable
as $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  d hookpost_private.deliveries := hookpost_private.find_delivery(delivery);
begin
  if (d.webhook = any (reach)) is not true then
    perform hookpost_private.report_missing('delivery', delivery);
  end if;
  return d;
end
$$;

create or replace function hookpost_private.portal_delivery(token bytea, delivery uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
as $$
declare
  obstacle text := hookpost_private.resend_obstacle(hookpost_private.authorized_delivery(token, 'read', delivery));
begin
  return (
    select hookpost_private.delivery_json(d.id, d.webhook_id, d.event, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at)
      || jsonb_build_object(
        'body', d.body,
        'resendObstacle', case obstacle when 'inactive' then 'paused' else obstacle end,
        'attempts', array(
          select jsonb_build_object(
            'number', a.number, 'startedAt', a.started_at, 'durationMs', a.duration_ms, 'statusCode', a.status_code,
            'error', a.error, 'response', a.response
          )
          from hookpost.attempts a
          where a.delivery_id = delivery
          order by a.number, a.started_at
        )
      )
    from hookpost.deliveries d
    where d.id = delivery
    limit 1
  )::json;
end
$$;

create or replace function hookpost_private.portal_resend(token bytea, delivery uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost.resend((hookpost_private.authorized_delivery(token, 'repair', delivery)).id);
  return hookpost_private.portal_delivery(token, delivery);
end
$$;

create or replace function hookpost_private.portal_recover(token bytea, webhook uuid, since timestamptz, until timestamptz, include_skipped boolean)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  queued integer := hookpost.recover(w.id, since, until, include_skipped);
begin
  if until is null and include_skipped is not false then
    delete from hookpost_private.unrecovered u where u.webhook = w.key;
  end if;
  return json_build_object('queued', queued);
end
$$;

-- Each envelope keeps its exact text.
create or replace function hookpost_private.portal_catch_up(token bytea, webhook uuid, cursor text, since timestamptz, page_size integer)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (
  select json_build_object('data', p.events::json[], 'nextCursor', p.next_cursor, 'hasMore', p.has_more)
  from hookpost.catch_up((hookpost_private.authorized_webhook(token, 'read', webhook)).id, cursor, since, page_size) p
);

-- Counts of the newest deliveries by time of storing. Nothing counts them as they are made, so
-- only `most` are read: the figures are exact, and a busy webhook's cover a shorter time.
create or replace function hookpost_private.portal_stats(token bytea, webhook uuid)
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
        count(*) filter (where d.status = 'pending' and d.generation = w.open_generation) as pending
      from (
        select d.created_at, d.status, d.generation from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit most
      ) d
      group by 1
    ),
    scale as materialized (
      select coalesce(min(width), widths[cardinality(widths)]) as width
      from unnest(widths) width
      where width * (bucket_count - 1) >= now() - coalesce((select min(m.start) from minutes m), now())
    ),
    counted as (
      select date_bin(s.width, m.start, origin) as start, sum(m.total) as total, sum(m.succeeded) as succeeded, sum(m.pending) as pending
      from minutes m, scale s
      group by 1
    )
    select json_build_object(
      'bucketSeconds', (select extract(epoch from s.width)::integer from scale s),
      'truncated', coalesce(sum(c.total) = most, false),
      'buckets', json_agg(json_build_object(
        'start', b.start, 'succeeded', coalesce(c.succeeded, 0), 'pending', coalesce(c.pending, 0),
        'failed', coalesce(c.total - c.succeeded - c.pending, 0)
      ) order by b.start)
    )
    from (select date_bin(s.width, now(), origin) - s.width * back from scale s, generate_series(0, bucket_count - 1) back) b (start)
    left join counted c on c.start = b.start
  );
end
$$;
