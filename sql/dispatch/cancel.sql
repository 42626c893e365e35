-- Ending deliveries on request, with their log kept.

-- Cancels the webhook's pending deliveries of these events, and those that a pause has skipped, since `recover`
-- would send them. Returns how many. The caller has locked the webhook.
--
-- One whose request is open keeps its row, in a generation of its own: so it gets its true result but no
-- retry, counts towards no pause, and its group waits for that request.
create or replace function hookpost_private.cancel(w hookpost_private.webhooks, seqs bigint[])
returns integer
language plpgsql
set enable_seqscan = off
set enable_mergejoin = off
set enable_hashjoin = off
as $$
declare
  open_events bigint[] := array(select o.event from hookpost_private.open_requests o where o.webhook = w.key);
  gone record;
begin
  with waiting as (
    delete from hookpost_private.queue q
    where q.webhook = w.key and q.event = any (seqs) and hookpost_private.is_open(w, q.generation)
      and q.event not in (select unnest(open_events))
    returning q.*
  ),
  under_way as (
    update hookpost_private.queue q set generation = hookpost_private.cancelled()
    from hookpost_private.queue old
    where q.webhook = w.key and q.event = any (array(select unnest(open_events) intersect select unnest(seqs))) and q.generation > 0
      and (old.webhook, old.event) = (q.webhook, q.event)
    returning old.*
  ),
  skipped as (
    delete from hookpost_private.skips s where s.webhook = w.key and s.event = any (seqs) returning s.*
  ),
  logged as (
    insert into hookpost_private.deliveries (event, created_at, id, webhook, type, status, attempts, interruptions, attempted_at, error)
    select d.event, d.created_at, hookpost_private.delivery_id(w.id, (select e.id from hookpost_private.events e where e.seq = d.event)),
      w.key, d.type, 'failed', d.attempts, d.interruptions, d.attempted_at, hookpost_private.cancelled_error()
    from (
      select q.event, q.created_at, q.type, q.attempts, q.interruptions, q.attempted_at from waiting q
      union all
      select s.event, s.created_at, s.type, 0, 0, null from skipped s
    ) d
  )
  select count(*) + (select count(*) from skipped) as count,
    array_agg(q.order_group) filter (where q.order_group is not null) as order_groups,
    array_agg(q.generation) filter (where q.order_group is not null) as generations,
    array_agg(q.event) filter (where q.order_group is not null) as events
  into gone
  from (table waiting union all table under_way) q;
  perform hookpost_private.release_next(gone.order_groups, gone.generations, gone.events, hookpost_private.steady_now());
  return gone.count;
end
$$;
