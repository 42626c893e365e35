-- Replaying: sending an account's stored events to one webhook, whatever has come of them before.

-- Where a call that starts at `since` stops, or null if it reaches `until`. It is a whole millisecond, which
-- every driver carries unchanged.
create or replace function hookpost_private.end_of_batch(account_key integer, since timestamptz, until timestamptz)
returns timestamptz
language plpgsql
stable
set plan_cache_mode = force_custom_plan
as $$
declare
  most_events constant integer := 10000;
  most_bytes constant integer := 64 * 1048576;
  keys int8range := hookpost_private.keys_between(since, until);
  batch_end timestamptz;
begin
  select date_trunc('milliseconds', greatest(e.created_at, since + interval '1 millisecond'), 'UTC') into batch_end
  from (
    select e.created_at, count(*) over so_far as events, sum(octet_length(e.data)) over so_far as bytes
    from hookpost_private.events_between(account_key, since, until, keys) e
    window so_far as (order by e.seq rows unbounded preceding)
    order by e.seq
    limit most_events + 1
  ) e
  where e.events > most_events or e.bytes > most_bytes
  limit 1;
  return case when batch_end < until then batch_end end;
end
$$;

-- Queues those of these events that pass the webhook's filter and were not cancelled for it, and returns how many.
-- A delivery keeps its version, and a new one gets the webhook's. The caller has locked the webhook.
create or replace function hookpost_private.replay_events(w hookpost_private.webhooks, seqs bigint[])
returns integer
language plpgsql
set enable_seqscan = off
set enable_mergejoin = off
set enable_hashjoin = off
as $$
declare
  again bigint[];
  unsent bigint[];
begin
  with chosen as materialized (
    select e.seq, t.is_new, v.version, d.has_delivery
    from hookpost_private.events e
    cross join lateral (
      select w.key <> all (e.webhooks) and (select true from hookpost_private.replays r where r.event = e.seq and r.webhook = w.key) is null
      offset 0
    ) t (is_new)
    cross join lateral (
      select case when not t.is_new then hookpost_private.version_for(e, w.key) when e.other_versions ? w.version then w.version else e.version end
    ) v (version)
    left join lateral (
      select true, q.generation = hookpost_private.cancelled() from hookpost_private.queue q where q.webhook = w.key and q.event = e.seq
      union all
      select true, d.error = hookpost_private.cancelled_error() from hookpost_private.deliveries d where d.webhook = w.key and d.event = e.seq
    ) d (has_delivery, is_cancelled) on true
    where e.seq = any (seqs) and d.is_cancelled is not true
      and (w.filter is null or hookpost_private.passes_filter(hookpost_private.data_in(e, v.version)::jsonb, w.filter, w.filter_path))
    order by e.seq
    for key share of e
  ),
  noted as (
    insert into hookpost_private.replays (event, webhook, version) select c.seq, w.key, c.version from chosen c where c.is_new
  )
  select array_agg(c.seq) filter (where c.has_delivery), array_agg(c.seq) filter (where c.has_delivery is null) into again, unsent from chosen c;

  return hookpost_private.requeue(w, again, unsent);
end
$$;

-- One batch of the range. The next call starts at `next_since`, which is null after the last.
-- grant: app
create or replace function hookpost.replay(
  webhook uuid, since timestamptz default null, until timestamptz default null, events text[] default null,
  account text default hookpost_private.left_out(),
  out queued integer, out next_since timestamptz
)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_variable
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
  patterns text[] := hookpost_private.like_patterns(hookpost_private.checked_subscription(coalesce(to_jsonb(events), '["*"]')));
  batch_start timestamptz := coalesce(since, '-infinity');
  batch_end timestamptz := coalesce(until, 'infinity');
  keys int8range;
  seqs bigint[];
begin
  perform hookpost_private.check_range(since, until), hookpost_private.require_active(w);
  perform hookpost_private.require_read_committed('replay', 'the deliveries that workers write meanwhile');
  next_since := hookpost_private.end_of_batch(w.account_key, batch_start, batch_end);
  batch_end := coalesce(next_since, batch_end);
  keys := hookpost_private.keys_between(batch_start, batch_end);

  seqs := array(
    select e.seq from hookpost_private.events_between(w.account_key, batch_start, batch_end, keys) e
    where e.type like any (patterns) and e.type like any (w.patterns)
  );
  queued := hookpost_private.replay_events(w, seqs);

  if queued > 0 then
    perform hookpost_private.record_action(w.key, 'replayed', jsonb_build_object(
      'queued', queued, 'since', hookpost_private.utc(since), 'until', hookpost_private.utc(coalesce(next_since, until)), 'events', events
    ));
  end if;
end
$$;
