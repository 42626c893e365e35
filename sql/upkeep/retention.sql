-- Removing what is past the retention. It goes in small batches, since dropping partitions would lock `emit` out.

-- Removes those of these events that are in the feed, and have no delivery that is pending or was attempted
-- since `cutoff`. Returns how many.
create or replace function hookpost_private.remove_settled(seqs bigint[], cutoff timestamptz)
returns integer
language plpgsql
as $$
begin
  -- Resend, recover and replay lock the event. What they committed before this lock shows in the next statement.
  seqs := array(select e.seq from hookpost_private.events e where e.seq = any (seqs) for update skip locked);

  with settled as materialized (
    select f.event, f.account_key, f.position
    from hookpost_private.feed f
    where f.event = any (seqs) and f.event not in (
      select t.event from hookpost_private.targets t
      where t.event = any (seqs) and (
        (select true from hookpost_private.queue q where q.webhook = t.webhook and q.event = t.event)
        or (select d.attempted_at >= cutoff from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = t.event)
      )
    )
  ),
  noted as (
    insert into hookpost_private.feed_horizons as h (account_key, position)
    select s.account_key, max(s.position) from settled s group by s.account_key
    on conflict (account_key) do update set position = greatest(h.position, excluded.position)
  )
  select coalesce(array_agg(s.event), '{}') into seqs from settled s;
  perform hookpost_private.remove_events(seqs);
  return cardinality(seqs);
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
begin
  select * into pass from hookpost_private.retention_pass;
  -- Each pass walks again over the old events that something keeps, so passes are spaced.
  if pass.reached is null and pass.updated_at > hookpost_private.steady_now() - least(retention / 10, interval '1 minute') then
    return false;
  end if;

  -- It steps over the events that were stored while the clock was ahead.
  select array_agg(e.seq) filter (where e.created_at < cutoff), max(e.seq) into old_seqs, looked_at
  from (
    select e.seq, e.created_at from hookpost_private.events e where e.seq > coalesce(pass.reached, 0) order by e.seq limit batch_size
  ) e
  where e.created_at not between cutoff and clock_timestamp();
  perform hookpost_private.remove_settled(old_seqs, cutoff);

  insert into hookpost_private.retention_pass (reached, updated_at)
  values (looked_at, hookpost_private.steady_now())
  on conflict (singleton) do update set reached = excluded.reached, updated_at = excluded.updated_at;
  return looked_at is not null;
end
$$;

create or replace function hookpost_private.remove_webhooks(keys integer[])
returns void
language plpgsql
as $$
begin
  delete from hookpost_private.health h where h.webhook = any (keys);
  delete from hookpost_private.order_floors f where f.webhook = any (keys);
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
  delete from hookpost_private.kept_answers where hash = any (array(
    select hash from hookpost_private.kept_answers where created_at < now() - interval '24 hours' limit 10000 for update skip locked
  ));
  -- An expired link is kept for a while, so that the portal can say where to get a new one.
  delete from hookpost_private.tokens where ctid = any (array(
    select ctid from hookpost_private.tokens where expires_at < now() - interval '30 days' limit 10000 for update skip locked
  ));
  delete from hookpost_private.mails where ctid = any (array(
    select ctid from hookpost_private.mails where created_at < now() - interval '30 days' for update skip locked
  ));
  delete from hookpost_private.deleted_accounts where id_hash = any (array(
    select id_hash from hookpost_private.deleted_accounts where deleted_at < now() - retention limit 10000 for update skip locked
  ));
  -- A URL that has never led to an outbox, and that no worker has any more.
  delete from hookpost_private.outboxes where name = any (array(
    select name from hookpost_private.outboxes where seen_at is null and reported_at < now() - interval '1 minute' for update skip locked
  ));
  -- A statement removes its own, unless it wrote to a partition that its watch does not cover.
  delete from hookpost_private.moves;
  delete from hookpost_private.workers where seen_at not between now() - interval '1 day' and now() + interval '1 minute';
  perform hookpost_private.remove_webhooks(array(
    select w.key from hookpost_private.webhooks w
    where w.deleted_at < now() - retention
      and (select true from hookpost_private.deliveries d where d.webhook = w.key limit 1) is null
      and (select true from hookpost_private.queue q where q.webhook = w.key limit 1) is null
  ));
end
$$;
