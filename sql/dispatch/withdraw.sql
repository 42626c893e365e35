-- Taking deliveries out of the queue, for `discard_events`.

-- Locks these events' webhooks and then the events, in the order that others do. A replay can add a webhook
-- in between. Waiting for that one with the events in hand could be a deadlock, so it lets go and starts again.
create or replace function hookpost_private.lock_with_webhooks(seqs bigint[])
returns void
language plpgsql
as $$
begin
  loop
    begin
      perform hookpost_private.wait_for_webhooks(hookpost_private.webhooks_of(seqs));
      perform from hookpost_private.events e where e.seq = any (seqs) order by e.seq for update;
      exit when hookpost_private.lock_webhooks(hookpost_private.webhooks_of(seqs)) = '{}';
      raise sqlstate 'HP002';
    exception when sqlstate 'HP002' then
      null;
    end;
  end loop;
end
$$;

-- A delivery whose request is open keeps its row, so that its group waits for that request. The sweep
-- removes it afterwards.
create or replace function hookpost_private.withdraw(seqs bigint[])
returns void
language plpgsql
set enable_seqscan = off
set enable_mergejoin = off
set enable_hashjoin = off
as $$
declare
  webhooks integer[];
  events bigint[];
  gone record;
begin
  perform hookpost_private.lock_with_webhooks(seqs);
  select array_agg(t.webhook), array_agg(t.event) into webhooks, events from hookpost_private.targets t where t.event = any (seqs);

  with pending as materialized (
    select q.*, (q.webhook, q.event) in (select o.webhook, o.event from hookpost_private.open_requests o) as is_open
    from unnest(webhooks, events) t (webhook, event)
    cross join lateral (
      select q.webhook, q.event, q.generation, q.order_group from hookpost_private.queue q
      where q.webhook = t.webhook and q.event = t.event offset 0
    ) q
  ),
  removed as (
    delete from hookpost_private.queue q using pending p where not p.is_open and q.webhook = p.webhook and q.event = p.event
  ),
  kept as (
    update hookpost_private.queue q
    set generation = hookpost_private.discarded(), id = null,
      order_group = hookpost_private.order_group(q.webhook, (select e.ordering_key from hookpost_private.events e where e.seq = q.event))
    from pending p
    where p.is_open and q.webhook = p.webhook and q.event = p.event
  )
  select array_agg(p.order_group) as order_groups, array_agg(p.generation) as generations, array_agg(p.event) as events into gone
  from pending p
  where p.order_group is not null;
  perform hookpost_private.release_next(gone.order_groups, gone.generations, gone.events, hookpost_private.steady_now());
end
$$;
