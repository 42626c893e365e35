-- The operator's view across accounts.

create or replace function hookpost_private.authorize_operator(token bytea)
returns void
language plpgsql
stable
as $$
begin
  if not exists (select from hookpost_private.tokens t where t.hash = token and t.kind = 'operator' and t.expires_at > now()) then
    raise sqlstate 'HP401' using message = 'the link is unknown or expired';
  end if;
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_overview(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorize_operator(token);
  return (
    select json_build_object(
      'due', h.backlog,
      'oldestDueSeconds', h.oldest_due_seconds::bigint,
      'inFlight', h.in_flight,
      'failingCount', h.failing_webhooks,
      'pausedCount', h.paused_webhooks,
      'workers', h.workers_alive,
      'holdSending', h.sending_held
    )
    from hookpost.health h
  );
end
$$;

-- A page of the list `backlog` or `failing`, oldest first, or `paused`, newest first. It starts after a
-- time and an id, so a webhook that leaves the list meanwhile hides no other.
-- grant: portal
create or replace function hookpost_private.portal_noted_webhooks(token bytea, list text, after_since timestamptz, after_id uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  page_size constant integer := 50;
  most_counted constant integer := 10000;
  direction constant integer := case list when 'paused' then -1 else 1 end;
  items json[];
begin
  perform hookpost_private.authorize_operator(token);
  items := array(
    select json_build_object(
      'id', v.id, 'account', v.account, 'url', hookpost_private.shortened_url(v.url), 'since', n.since, 'pauseReason', v.pause_reason,
      'consecutiveFailures', v.consecutive_failures, 'due', n.due, 'hasMoreDue', n.due = most_counted
    )
    from (
      select q.webhook, min(q.due_at), count(*) from hookpost_private.waiting(most_counted) q where list = 'backlog' group by q.webhook
      union all
      select f.webhook, f.failing_since, 0 from hookpost_private.failing_webhooks f where list = 'failing'
      union all
      select p.key, p.paused_at, 0 from hookpost_private.webhooks p where list = 'paused' and p.pause_reason is not null
    ) n (webhook, since, due)
    join hookpost_private.webhooks w on w.key = n.webhook
    join hookpost.webhooks v on v.id = w.id
    where after_since is null or (direction * extract(epoch from n.since), v.id) > (direction * extract(epoch from after_since), after_id)
    order by direction * extract(epoch from n.since), v.id
    limit page_size + 1
  );
  return json_build_object('data', items[:page_size], 'hasMore', cardinality(items) > page_size);
end
$$;
