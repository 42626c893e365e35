-- Removing events, for the retention and for `discard_events`.

-- Removes events with their log. The caller has seen to it that none of their deliveries is pending.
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
  with removed as (
    delete from hookpost_private.events e where e.seq = any (seqs) returning e.seq, e.webhooks
  )
  select array_agg(t.webhook), array_agg(r.seq) into webhook_keys, event_seqs
  from removed r, unnest(r.webhooks) t (webhook);

  delete from hookpost_private.new_events n where n.event = any (seqs);
  delete from hookpost_private.operator_events o where o.event = any (seqs);
  delete from hookpost_private.feed f where f.event = any (seqs);
  delete from hookpost_private.skips s using unnest(webhook_keys, event_seqs) t (webhook, event) where s.webhook = t.webhook and s.event = t.event;
  delete from hookpost_private.deliveries d using unnest(webhook_keys, event_seqs) t (webhook, event) where d.webhook = t.webhook and d.event = t.event;
  delete from hookpost_private.attempts a using unnest(webhook_keys, event_seqs) t (webhook, event) where a.webhook = t.webhook and a.event = t.event;
end
$$;
