-- How many of an account's events have not arrived, and what they wait for.

-- Counts only up to `most` of each kind, since a page may ask for a hundred webhooks.
create or replace function hookpost_private.trouble_json(w hookpost_private.webhooks, most integer, with_missed boolean)
returns jsonb
language plpgsql
stable
set jit = off
as $$
declare
  held_until timestamptz := hookpost_private.held_until(w);
begin
  return jsonb_build_object(
    'webhookId', w.id,
    'most', most,
    'failed', (select count(*) from (
      select from hookpost_private.missed_deliveries(w, null, null) m where with_missed and m.kind = 'failed' and m.obstacle is null limit most
    ) m),
    'retrying', (select count(*) from (
      select from hookpost_private.missed_deliveries(w, null, null) m where with_missed and m.kind = 'waiting' and m.obstacle is null limit most
    ) m),
    'skipped', (select count(*) from (
      select from hookpost_private.missed_deliveries(w, null, null) m where with_missed and m.kind = 'skipped' and m.obstacle is null limit most
    ) m),
    'blocked', (select count(*) from (select from hookpost_private.blocked_deliveries(w) limit most) b),
    'blocker', (
      select hookpost_private.delivery_id(w.id, (select e.id from hookpost_private.events e where e.seq = b.event))
      from hookpost_private.blockers b
      where b.webhook = w.key and held_until is null
      order by b.failing_since
      limit 1
    ),
    'heldUntil', held_until
  );
end
$$;

-- Of all webhooks that the token reaches, or of one. That one's own pages count what it has missed, so they get only what is blocked.
-- grant: portal
create or replace function hookpost_private.portal_troubles(token bytea, webhook uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
as $$
#variable_conflict use_variable
declare
  most_rows constant integer := 50000;
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, 'read'));
  w hookpost_private.webhooks;
  troubles jsonb[] := array[]::jsonb[];
  rows_left integer := most_rows;
  trouble jsonb;
begin
  for w in select * from hookpost_private.webhooks k where k.key = any (reach) and k.id = coalesce(webhook, k.id) order by k.key loop
    trouble := hookpost_private.trouble_json(w, case when rows_left > 0 then most_rows / 2 else 100 end, with_missed => webhook is null);
    rows_left := rows_left - (select sum((trouble -> kind)::integer) from unnest('{failed, retrying, skipped, blocked}'::text[]) kind);
    troubles := troubles || trouble;
  end loop;
  return to_json(troubles);
end
$$;
