-- Catching up: a webhook's events in the order in which they became visible.
--
-- One worker at a time gives out positions and commits them, so any one snapshot sees the feed
-- without holes up to its end.

-- A cursor holds the start of its webhook's id, the last position passed, and the earliest time of
-- storing that its reader asked for.
create or replace function hookpost_private.feed_cursor(webhook uuid, passed bigint, earliest bigint)
returns text
language sql
stable
return left(webhook::text, 8) || lpad(to_hex(passed), 15, '0') || lpad(to_hex(earliest), 15, '0');

create or replace function hookpost_private.read_feed_cursor(webhook uuid, given text, out passed bigint, out earliest bigint)
language plpgsql
stable
as $$
begin
  if given !~ '^[0-9a-f]{38}$' then
    perform hookpost_private.refuse('cursor', format('%s is not a cursor', hookpost_private.shown(given)),
      'Pass the next cursor of the page before, unchanged.');
  elsif left(given, 8) <> left(webhook::text, 8) then
    perform hookpost_private.refuse('cursor', 'belongs to another webhook');
  end if;
  passed := ('x0' || substr(given, 9, 15))::bit(64)::bigint;
  earliest := ('x0' || substr(given, 24, 15))::bit(64)::bigint;
end
$$;

create or replace function hookpost_private.checked_page_size(page_size integer)
returns integer
language plpgsql
stable
as $$
begin
  if page_size not between 1 and 1000 then
    perform hookpost_private.refuse('page_size', 'must be from 1 to 1000');
  end if;
  return coalesce(page_size, 100);
end
$$;

-- Being stable, it reads the feed, the horizon and the feed's end under one snapshot. A page ends early
-- once it has looked at `max_events` or read `max_bytes`, so it can be empty and still have more.
-- With `subscribed_then`, it leaves out the events that the webhook did not subscribe to at their `emit`.
create or replace function hookpost_private.feed_page(
  w hookpost_private.webhooks, cursor text, since timestamptz, page_size integer, subscribed_then boolean
)
returns hookpost.catch_up_page
language plpgsql
stable
set enable_seqscan = off
set enable_bitmapscan = off
set enable_sort = off
set jit = off
as $$
declare
  max_events constant integer := 10000;
  max_bytes constant integer := 4194304;
  -- A position is the time at which its batch began, which can be just before its event was stored.
  slack_us constant bigint := 60000000;
  given text := nullif(hookpost_private.trimmed(cursor), '');
  horizon bigint := coalesce((select h.position from hookpost_private.feed_horizons h where h.account_key = w.account_key), 0);
  feed_end bigint := hookpost_private.feed_end();
  earliest bigint := hookpost_private.microseconds(least(greatest(since, w.created_at), '9999-01-01Z'));
  passed bigint := greatest(horizon, least(earliest - slack_us, feed_end));
  is_from_start boolean;
  resumed record;
  e record;
  looked_at integer := 0;
  bytes integer := 0;
  bodies text[] := array[]::text[];
  has_more boolean := false;
begin
  page_size := hookpost_private.checked_page_size(page_size);
  if given is not null then
    resumed := hookpost_private.read_feed_cursor(w.id, given);
    passed := resumed.passed;
    earliest := greatest(earliest, resumed.earliest);
    if passed < horizon then
      raise object_not_in_prerequisite_state using column = 'cursor',
        message = 'cursor: events after it have been removed, since they were past the retention',
        hint = 'Fetch the current state from the application, then start again without a cursor.';
    end if;
  end if;
  is_from_start := earliest = hookpost_private.microseconds(w.created_at);

  for e in
    select f.position, stored.*
    from (
      select f.position, f.event from hookpost_private.feed f
      where f.account_key = w.account_key and f.position > passed
      order by f.position
      limit max_events + 1
    ) f
    cross join lateral (
      select s.id, s.type, s.created_at, s.occurred_at, s.resource_url, s.webhooks,
        hookpost_private.version_for(s, w.key) as version, hookpost_private.data_for(s, w.key) as data
      from hookpost_private.events s
      where s.seq = f.event
      offset 0
    ) stored
    order by f.position
  loop
    has_more := looked_at = max_events or bytes >= max_bytes;
    exit when has_more;
    -- An event that went to the webhook came after it, whatever a clock that was set back says.
    if (hookpost_private.microseconds(e.created_at) >= earliest or (is_from_start and w.key = any (e.webhooks)))
      and e.type like any (w.patterns)
      and (w.key = any (e.webhooks) or not subscribed_then)
    then
      bytes := bytes + octet_length(e.data);
      if (case when w.filter is null then true else hookpost_private.passes_filter(e.data::jsonb, w.filter, w.filter_path) end) then
        has_more := cardinality(bodies) = page_size;
        exit when has_more;
        bodies := bodies || hookpost_private.envelope(
          hookpost_private.delivery_id(w.id, e.id), e.type, e.version, e.occurred_at, w.account, e.resource_url, e.data
        );
      end if;
    end if;
    passed := e.position;
    looked_at := looked_at + 1;
  end loop;

  return (bodies, hookpost_private.feed_cursor(w.id, case when has_more then passed else greatest(passed, feed_end) end, earliest), has_more);
end
$$;

-- grant: app
create or replace function hookpost.catch_up(
  webhook uuid, cursor text default null, since timestamptz default null, page_size integer default 100,
  account text default hookpost_private.left_out()
)
returns hookpost.catch_up_page
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  return hookpost_private.feed_page(hookpost_private.find_webhook(webhook, account), cursor, since, page_size, subscribed_then => false);
end
$$;
