-- Removing what is past the retention, and what is left of deleted accounts. It goes in small
-- batches, since dropping partitions would lock `emit` out.

-- Removes events with their deliveries and attempts. No worker may yet write a row for one of them:
-- they are taken in and their unwritten deliveries reported, or the caller has the dispatch lock.
create or replace function hookpost_private.remove_events(seqs bigint[])
returns void
language plpgsql
as $$
declare
  webhook_keys integer[];
  event_seqs bigint[];
begin
  with removed as (
    delete from hookpost_private.events e where e.seq = any (seqs) returning e.seq, e.webhooks
  )
  select array_agg(t.webhook), array_agg(r.seq) into webhook_keys, event_seqs
  from removed r, unnest(r.webhooks) t (webhook);

  delete from hookpost_private.feed f where f.event = any (seqs);
  -- Locked first: from then on no worker can move a delivery's row or add an attempt.
  perform from unnest(webhook_keys, event_seqs) t (webhook, event)
  cross join lateral (select from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = t.event for update) d;
  delete from hookpost_private.deliveries d
  where d.ctid = any (array(
    select d.ctid
    from unnest(webhook_keys, event_seqs) t (webhook, event)
    cross join lateral (select d.ctid from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = t.event offset 0) d
  ));
  delete from hookpost_private.attempts a
  where a.ctid = any (array(
    select a.ctid
    from unnest(webhook_keys, event_seqs) t (webhook, event)
    cross join lateral (select a.ctid from hookpost_private.attempts a where a.webhook = t.webhook and a.event = t.event offset 0) a
  ));
end
$$;

-- One step of a pass over the old events. Returns whether the pass goes on.
create or replace function hookpost_private.expire_events(retention interval, batch_size integer)
returns boolean
language plpgsql
as $$
declare
  cutoff timestamptz := clock_timestamp() - retention;
  pass hookpost_private.retention_pass;
  old_seqs bigint[];
  looked_at bigint;
  expired bigint[];
begin
  select * into pass from hookpost_private.retention_pass;
  -- Each pass walks again over the old events that something keeps, so passes are spaced.
  if pass.reached is null and pass.updated_at > clock_timestamp() - least(retention / 10, interval '1 minute') then
    return false;
  end if;

  select array_agg(e.seq), max(e.seq) into old_seqs, looked_at
  from (
    select e.seq, e.created_at from hookpost_private.events e where e.seq > coalesce(pass.reached, 0) order by e.seq limit batch_size
  ) e
  where e.created_at < cutoff;

  -- Resend and recover lock the event. What they committed before this lock shows in the next statement.
  old_seqs := array(select e.seq from hookpost_private.events e where e.seq = any (old_seqs) for update skip locked);

  with gone as materialized (
    select f.event, f.account_key, f.position
    from hookpost_private.events e
    cross join lateral (select * from hookpost_private.feed f where f.event = e.seq offset 0) f
    where e.seq = any (old_seqs) and e.seq not in (select o.event from hookpost_private.open_requests o) and not exists (
      select from unnest(e.webhooks) t (webhook)
      cross join lateral (select * from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = e.seq offset 0) d
      where d.status = 'pending' or d.attempted_at >= cutoff
      offset 0
    )
  ),
  noted as (
    insert into hookpost_private.feed_horizons as h (account_key, position)
    select g.account_key, max(g.position) from gone g group by g.account_key
    on conflict (account_key) do update set position = greatest(h.position, excluded.position)
  )
  select array_agg(g.event) into expired from gone g;
  perform hookpost_private.remove_events(expired);

  insert into hookpost_private.retention_pass (reached, updated_at)
  values (looked_at, clock_timestamp())
  on conflict (singleton) do update set reached = excluded.reached, updated_at = excluded.updated_at;
  return looked_at is not null;
end
$$;

-- Removes a batch of a deleted account's events, and then its last traces. Returns whether it had work.
create or replace function hookpost_private.purge(batch_size integer)
returns boolean
language plpgsql
as $$
declare
  job hookpost_private.purges;
  seqs bigint[];
begin
  select * into job from hookpost_private.purges p
  where p.is_ready and p.account_key not in (select u.account_key from hookpost_private.untaken_deliveries u where u.is_being_sent)
  order by p.id
  limit 1;
  if not found then
    return false;
  end if;
  seqs := array(select f.event from hookpost_private.feed f where f.account_key = job.account_key order by f.position limit batch_size);
  perform hookpost_private.remove_events(seqs);
  if cardinality(seqs) < batch_size then
    perform hookpost_private.remove_webhooks(array(select w.key from hookpost_private.webhooks w where w.account_key = job.account_key));
    delete from hookpost_private.feed_horizons h where h.account_key = job.account_key;
    delete from hookpost_private.purges p where p.id = job.id;
  end if;
  return true;
end
$$;

create or replace function hookpost_private.remove_webhooks(keys integer[])
returns void
language plpgsql
as $$
begin
  delete from hookpost_private.health h where h.webhook = any (keys);
  delete from hookpost_private.allowances a where a.webhook = any (keys);
  delete from hookpost_private.webhooks w where w.key = any (keys);
end
$$;

-- The small tables. Rows that another transaction has locked wait for a later call.
create or replace function hookpost_private.expire_leftovers(retention interval)
returns void
language plpgsql
as $$
begin
  delete from hookpost_private.tests where ctid = any (array(
    select ctid from hookpost_private.tests where created_at < now() - interval '1 hour' for update skip locked
  ));
  delete from hookpost_private.older_secrets where ctid = any (array(
    select ctid from hookpost_private.older_secrets where expires_at < now() for update skip locked
  ));
  -- An expired link is kept for a while, so that the portal can say where to get a new one.
  delete from hookpost_private.tokens where ctid = any (array(
    select ctid from hookpost_private.tokens where expires_at < now() - interval '30 days' limit 10000 for update skip locked
  ));
  delete from hookpost_private.mails where ctid = any (array(
    select ctid from hookpost_private.mails where created_at < now() - interval '30 days' for update skip locked
  ));
  delete from hookpost_private.workers where seen_at < now() - interval '1 day';
  perform hookpost_private.remove_webhooks(array(
    select w.key from hookpost_private.webhooks w
    where w.deleted_at < now() - retention and not exists (select from hookpost_private.deliveries d where d.webhook = w.key offset 0)
      and w.key not in (select o.webhook from hookpost_private.open_requests o)
  ));
end
$$;

-- Every worker calls this again after the milliseconds that it returns. One at a time does the work.
create or replace function hookpost_private.clean_up(worker uuid, version text, environment text)
returns integer
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set lock_timeout = '1s'
as $$
#variable_conflict use_variable
declare
  batch_size constant integer := 1000;
  settings hookpost.settings := hookpost_private.settings_for(environment);
  is_heartbeat boolean := not exists (select from hookpost_private.workers w where w.id = worker and w.seen_at > now() - interval '5 seconds');
  more boolean := false;
begin
  perform set_config('synchronous_commit', 'off', true);
  if is_heartbeat then
    insert into hookpost_private.workers (id, version, started_at, seen_at) values (worker, version, now(), now())
    on conflict (id) do update set seen_at = excluded.seen_at;
  end if;
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'636c6e73'::integer) then
    more := hookpost_private.purge(batch_size);
    more := hookpost_private.expire_events(settings.retention, batch_size) or more;
    if is_heartbeat then
      perform hookpost_private.expire_leftovers(settings.retention);
      perform hookpost_private.warn(settings);
    end if;
  end if;
  return case when more then 0 else 1000 end;
end
$$;
