-- Removing events, for the retention and for `discard_events`.

-- The webhooks that may have a delivery of each event. A stored event is never updated, so those that
-- `replay` has added stand apart. Give it the events as a condition: a join would read all of them.
create or replace view hookpost_private.targets as
select e.seq as event, t.webhook from hookpost_private.events e, unnest(e.webhooks) t (webhook)
union all
select r.event, r.webhook from hookpost_private.replays r;

create or replace function hookpost_private.webhooks_of(seqs bigint[])
returns integer[]
language sql
stable
return array(select distinct t.webhook from hookpost_private.targets t where t.event = any (seqs));

-- Removes events with their log. The caller has locked them, and seen to it that none of their deliveries is pending.
create or replace function hookpost_private.remove_events(seqs bigint[])
returns void
language plpgsql
set enable_seqscan = off
set enable_mergejoin = off
set enable_hashjoin = off
as $$
declare
  webhook_keys integer[];
  event_seqs bigint[];
begin
  select array_agg(t.webhook), array_agg(t.event) into webhook_keys, event_seqs from hookpost_private.targets t where t.event = any (seqs);

  delete from hookpost_private.events e where e.seq = any (seqs);
  delete from hookpost_private.replays r where r.event = any (seqs);
  delete from hookpost_private.new_events n where n.event = any (seqs);
  delete from hookpost_private.operator_events o where o.event = any (seqs);
  delete from hookpost_private.feed f where f.event = any (seqs);
  delete from hookpost_private.skips s using unnest(webhook_keys, event_seqs) t (webhook, event) where s.webhook = t.webhook and s.event = t.event;
  delete from hookpost_private.deliveries d using unnest(webhook_keys, event_seqs) t (webhook, event) where d.webhook = t.webhook and d.event = t.event;
  delete from hookpost_private.attempts a using unnest(webhook_keys, event_seqs) t (webhook, event) where a.webhook = t.webhook and a.event = t.event;
end
$$;
