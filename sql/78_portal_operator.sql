-- The operator's view across accounts. Each list holds the first `most` webhooks.

create or replace function hookpost_private.portal_overview(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  most constant integer := 100;
  most_counted constant integer := 10000;
begin
  if not exists (select from hookpost_private.tokens t where t.hash = token and t.kind = 'operator' and t.expires_at > now()) then
    raise sqlstate 'HP401' using message = 'the link is unknown or expired';
  end if;
  return (
    with untaken as (
      select u.webhook, u.generation, u.created_at from hookpost_private.untaken_deliveries u where not u.is_being_sent limit most_counted
    ),
    waiting as (
      select p.webhook, p.generation, least(count(*), most_counted) as due, min(p.due_at) as oldest_due, bool_or(p.is_cut) as is_cut
      from (
        select l.webhook, l.generation, d.due_at, false
        from hookpost_private.lanes l
        cross join lateral (
          select d.due_at from hookpost_private.deliveries d
          where d.webhook = l.webhook and d.position > l.after order by d.position limit most_counted
        ) d
        union all
        select u.webhook, u.generation, u.created_at, count(*) over () = most_counted from untaken u
      ) p (webhook, generation, due_at, is_cut)
      group by p.webhook, p.generation
    ),
    noted as materialized (
      select v.status, v.paused_at, v.failing_since, q.due, q.oldest_due, json_build_object(
        'id', v.id, 'account', v.account, 'url', substring(v.url from '^[^?#]*'), 'pauseReason', v.pause_reason,
        'consecutiveFailures', v.consecutive_failures, 'due', coalesce(q.due, 0), 'hasMoreDue', (q.is_cut or q.due = most_counted) is true,
        'pausedAt', v.paused_at, 'failingSince', v.failing_since, 'oldestDue', q.oldest_due
      ) as item
      from hookpost.webhooks v
      join hookpost_private.webhooks w on w.id = v.id
      left join waiting q on q.webhook = w.key and q.generation = w.open_generation
      where v.status = 'paused' or v.failing_since is not null or q.webhook is not null
    )
    select json_build_object(
      'due', h.backlog,
      'oldestDueSeconds', h.oldest_due_seconds::bigint,
      'inFlight', h.in_flight,
      'failingCount', h.failing_webhooks,
      'pausedCount', h.paused_webhooks,
      'workers', h.workers_alive,
      'holdSending', h.sending_held,
      'backlog', array(select b.item from noted b where b.due > 0 order by b.oldest_due limit most),
      'failing', array(select f.item from noted f where f.status = 'active' and f.failing_since is not null order by f.failing_since limit most),
      'paused', array(select p.item from noted p where p.status = 'paused' order by p.paused_at desc limit most)
    )
    from hookpost.health h
  );
end
$$;
