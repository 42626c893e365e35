-- Resuming a paused webhook, with or without what it has missed.

-- The new generation leaves the old one's deliveries and failure count behind.
-- grant: app
create or replace function hookpost.resume_webhook(webhook uuid, recover boolean default false, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  stored hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
  w hookpost_private.webhooks := stored;
  has_changed boolean := stored.pause_reason is not null;
begin
  perform hookpost_private.require_read_committed('recover:', 'all that was missed') where recover;
  if stored.pause_reason is not null then
    perform hookpost_private.check_nothing_lost(w.key);
    update hookpost_private.webhooks set pause_reason = null, paused_at = null, generation = generation + 1 where key = stored.key returning * into w;
    perform hookpost_private.record_change(w.key, 'resumed', stored);
  end if;
  if recover then
    -- A request that is still open from before the pause is retried if it fails, and keeps its place in the order.
    perform hookpost_private.make_due(w, array(
      select q.event from hookpost_private.open_requests o
      join hookpost_private.queue q on (q.webhook, q.event) = (o.webhook, o.event)
      where o.webhook = w.key and q.generation <> hookpost_private.cancelled()
    ));
    has_changed := hookpost.recover(webhook) > 0 or has_changed;
  end if;
  return has_changed;
end
$$;
