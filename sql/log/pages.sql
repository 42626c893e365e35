-- Paging through the log. Its indexes hold one run, in order of time, for each webhook, status and
-- event type. A page merges the runs' heads, so its cost does not depend on their length.
--
-- Each status has an index of its own, which the planner uses only for a literal status. With
-- sorting off, it does so whatever size the table had when the plan was made.

-- The event types of a webhook's ended deliveries with this status, by skipping through the index.
create or replace function hookpost_private.log_types(webhook integer, stored hookpost_private.delivery_status)
returns setof text
language plpgsql
stable
set enable_sort = off
set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
declare
  type text := '';
begin
  loop
    if stored = 'succeeded' then
      select d.type into type from hookpost_private.deliveries d
      where d.webhook = webhook and d.status = 'succeeded' and d.type > type order by d.type limit 1;
    else
      select d.type into type from hookpost_private.deliveries d
      where d.webhook = webhook and d.status = 'failed' and d.type > type order by d.type limit 1;
    end if;
    exit when type is null;
    return next type;
  end loop;
end
$$;

-- The newest entries of one run from `since` up to, but without, `before`.
create or replace function hookpost_private.log_run(
  webhook integer, stored hookpost_private.delivery_status, type text, since timestamptz, before hookpost_private.log_entry, most integer
)
returns hookpost_private.log_entry[]
language plpgsql
stable
set enable_sort = off
set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
begin
  if stored = 'succeeded' then
    return array(
      select e.entry
      from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
      where d.webhook = webhook and d.status = 'succeeded' and d.type = type and d.created_at between since and before.created_at
        and e.entry < before
      order by d.created_at desc, d.event desc limit most
    );
  end if;
  return array(
    select e.entry
    from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
    where d.webhook = webhook and d.status = 'failed' and d.type = type and d.created_at between since and before.created_at
      and e.entry < before
    order by d.created_at desc, d.event desc limit most
  );
end
$$;

-- The same of a webhook's rows in the queue that show this status. Their keys are in the order of time.
-- Entries lack the id, which is not stored for all.
create or replace function hookpost_private.queue_run(
  w hookpost_private.webhooks, shown text, type text, since timestamptz, before hookpost_private.log_entry, most integer
)
returns hookpost_private.log_entry[]
language plpgsql
stable
set enable_sort = off
as $$
#variable_conflict use_variable
declare
  oldest_generation integer := (select min(q.generation) from hookpost_private.queue q where q.webhook = w.key and q.due_at > '-infinity');
begin
  -- Only rows of a closed generation show as failed, so a backlog is not searched for them in vain.
  if shown = 'succeeded' or (shown = 'failed' and hookpost_private.is_open(w, oldest_generation)) then
    return array[]::hookpost_private.log_entry[];
  end if;
  return array(
    select (q.created_at, q.event, q.webhook, null)::hookpost_private.log_entry
    from hookpost_private.queue q
    where q.webhook = w.key and q.generation <> hookpost_private.discarded() and q.type = coalesce(type, q.type) and q.created_at >= since
      and (q.created_at, q.event, q.webhook) < (before.created_at, before.event, before.webhook)
      and (shown is null or (shown = 'failed') = hookpost_private.is_cut_off(w, q.generation, (q.webhook, q.event) in (
        select o.webhook, o.event from hookpost_private.open_requests o
      )))
    order by q.event desc
    limit most
  );
end
$$;

-- The newest `most` entries of these webhooks. A null `shown` or `type` stands for any.
create or replace function hookpost_private.log_page(
  webhooks integer[], shown text, type text, since timestamptz, before hookpost_private.log_entry, most integer
)
returns hookpost_private.log_entry[]
language plpgsql
stable
as $$
#variable_conflict use_variable
declare
  run record;
  page hookpost_private.log_entry[];
begin
  page := array(
    select e
    from hookpost_private.webhooks w, unnest(hookpost_private.queue_run(w, shown, type, since, before, most)) e
    where w.key = any (webhooks)
    order by 1 desc limit most
  );

  for run in
    select w.key, s.stored, t.type, h.heads[1] as head
    from unnest(webhooks) w (key)
    cross join unnest('{succeeded, failed}'::hookpost_private.delivery_status[]) s (stored)
    cross join lateral (select type where type is not null union all select hookpost_private.log_types(w.key, s.stored) where type is null) t (type)
    cross join hookpost_private.log_run(w.key, s.stored, t.type, since, before, 1) h (heads)
    where h.heads <> '{}' and s.stored::text = coalesce(shown, s.stored::text)
    order by head desc limit most
  loop
    -- Once the page is full, only what is newer than its last entry can get in.
    exit when run.head < page[most];
    page := array(
      select e
      from unnest(page || hookpost_private.log_run(
        run.key, run.stored, run.type, coalesce((page[most]).created_at, since), before, most
      )) e
      order by 1 desc limit most
    );
  end loop;
  return page;
end
$$;

-- The entries of the delivery, or of the event, with this id.
create or replace function hookpost_private.log_search(account_key integer, webhooks integer[], id text)
returns hookpost_private.log_entry[]
language plpgsql
stable
as $$
#variable_conflict use_variable
declare
  trimmed text := hookpost_private.trimmed(id);
  entries hookpost_private.log_entry[];
begin
  entries := array(
    select (e.created_at, e.seq, w.key, null)::hookpost_private.log_entry
    from hookpost_private.events e, unnest(webhooks) w (key)
    where e.account_key = account_key and e.id in (id, trimmed)
  );
  if entries = '{}' and trimmed ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then
    entries := array[hookpost_private.find_delivery(trimmed::uuid, webhooks)];
  end if;
  return entries;
end
$$;

-- A cursor names its delivery, not the event's seq, which would give away the traffic of all accounts.
create or replace function hookpost_private.log_cursor(entry hookpost_private.log_entry)
returns text
language sql
stable
return to_char((entry).created_at at time zone 'UTC', 'YYYYMMDD"T"HH24MISS.US"Z"') || replace((entry).id::text, '-', '');

create or replace function hookpost_private.read_log_cursor(given text, webhooks integer[])
returns hookpost_private.log_entry
language plpgsql
stable
as $$
declare
  d hookpost_private.log_entry;
begin
  if given !~ E'^[0-9]{8}T[0-9]{6}\\.[0-9]{6}Z[0-9a-f]{32}$' then
    perform hookpost_private.refuse('cursor', format('%s is not a cursor', hookpost_private.shown(given)),
      'Pass the next cursor of the page before, unchanged.');
  end if;
  d := hookpost_private.find_delivery(right(given, 32)::uuid, webhooks);
  return (left(given, 23)::timestamptz, coalesce(d.event, 0), coalesce(d.webhook, 0), right(given, 32)::uuid);
end
$$;
