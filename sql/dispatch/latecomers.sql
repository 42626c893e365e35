-- Latecomers: missed events that `recover` could not see, since their transactions were still open. Such
-- a transaction has seen the webhook paused, or in an earlier generation. `recover` leaves a row in
-- `recoveries`, and workers queue what commits later, until no such transaction is left.

create or replace view hookpost_private.latecomers as
select r.webhook, m.event, m.is_skipped
from hookpost_private.recoveries r
cross join lateral (
  select w.patterns, w.filter, w.filter_path from hookpost_private.webhooks w where w.key = r.webhook and w.open_generation = r.generation offset 0
) w
cross join lateral (
  select s.event, true from hookpost_private.skips s where s.webhook = r.webhook and s.event >= r.from_event
  union all
  select q.event, false from hookpost_private.queue q
  where q.webhook = r.webhook and q.generation between 1 and r.generation - 1
    and q.due_at >= hookpost_private.time_of_key(r.from_event) and q.due_at < 'infinity' and q.attempted_at is null
    and q.event not in (select o.event from hookpost_private.open_requests o where o.webhook = r.webhook)
) m (event, is_skipped)
where (
  select e.created_at >= r.since and e.type like any (w.patterns)
    and (w.filter is null or hookpost_private.passes_filter(hookpost_private.data_for(e, r.webhook)::jsonb, w.filter, w.filter_path))
  from hookpost_private.events e where e.seq = m.event
);

-- Comes before `recover` looks for what was missed, so that it sees all that lies below the watermark.
create or replace function hookpost_private.expect_latecomers(w hookpost_private.webhooks, since timestamptz)
returns void
language sql
begin atomic
  delete from hookpost_private.recoveries r where r.webhook = (w).key and r.generation <> (w).generation;
  insert into hookpost_private.recoveries as r (webhook, generation, since, from_event)
  values ((w).key, (w).generation, coalesce(since, '-infinity'), hookpost_private.first_key(hookpost_private.watermark()))
  on conflict (webhook) do update set since = least(r.since, excluded.since), seen_by_all_at = null;
end;

-- The caller has locked the webhook.
create or replace function hookpost_private.queue_latecomers(webhook integer)
returns void
language plpgsql
as $$
#variable_conflict use_variable
declare
  w hookpost_private.webhooks;
  cut_off bigint[];
  skipped bigint[];
begin
  select array_agg(l.event) filter (where not l.is_skipped), array_agg(l.event) filter (where l.is_skipped) into cut_off, skipped
  from hookpost_private.latecomers l, lateral (select from hookpost_private.events e where e.seq = l.event for key share skip locked) e
  where l.webhook = webhook;
  if num_nonnulls(cut_off, skipped) > 0 then
    select * into w from hookpost_private.webhooks where key = webhook;
    perform hookpost_private.requeue(w, cut_off, skipped);
  end if;
end
$$;

-- A recovery is over in two steps: no snapshot is left that is older than its commit, and then every
-- transaction that was open at that time has ended.
create or replace function hookpost_private.follow_recoveries()
returns void
language plpgsql
as $$
declare
  late integer[];
  busy integer[];
  oldest_snapshot integer;
begin
  if not exists (select from hookpost_private.recoveries) then
    return;
  end if;
  late := array(select distinct l.webhook from hookpost_private.latecomers l limit 100);
  busy := hookpost_private.lock_webhooks(late);
  perform hookpost_private.queue_latecomers(l.webhook) from unnest(late) l (webhook) where l.webhook <> all (busy);

  delete from hookpost_private.recoveries where ctid = any (array(
    select r.ctid from hookpost_private.recoveries r
    where r.seen_by_all_at < (select hookpost_private.watermark())
      and not exists (select from hookpost_private.latecomers l where l.webhook = r.webhook offset 0)
    for update skip locked
  ));
  oldest_snapshot := (select max(age(a.backend_xmin)) from pg_stat_activity a where a.datname = current_database());
  update hookpost_private.recoveries set seen_by_all_at = (select hookpost_private.steady_now()) where ctid = any (array(
    select r.ctid from hookpost_private.recoveries r where r.seen_by_all_at is null and age(r.xmin) > oldest_snapshot for update skip locked
  ));
end
$$;
