-- Sending again, on request. `resend` and `recover` do what `emit` does: they put a row into the queue.
--
-- They run in the caller's transaction, and lock each event to keep retention away.

-- Why a delivery cannot be resent now, or null if it can: `inactive`, `sending` or `pending`.
create or replace function hookpost_private.resend_obstacle(d hookpost_private.log_entry)
returns text
language sql
stable
return (
  select case
    when w.open_generation = 0 then 'inactive'
    when q.event is null then null
    when exists (select from hookpost_private.open_requests o where o.webhook = q.webhook and o.event = q.event) then 'sending'
    when hookpost_private.is_open(w, q.generation) and q.due_at >= hookpost_private.steady_time() - interval '1 hour' then 'pending'
  end
  from hookpost_private.webhooks w
  left join hookpost_private.queue q on q.webhook = w.key and q.event = d.event
  where w.key = d.webhook
);

-- The delivery with this id, unless `account` names another than its own. Its webhook and its event are locked.
create or replace function hookpost_private.lock_delivery(delivery uuid, account text)
returns hookpost_private.log_entry
language plpgsql
as $$
declare
  owner text := hookpost_private.only_account(account);
  d hookpost_private.log_entry := hookpost_private.find_delivery(delivery, case when owner is not null then array(
    select w.key from hookpost_private.webhooks w join hookpost_private.accounts a on a.key = w.account_key where a.id = owner
  ) end);
begin
  if delivery is null then
    perform hookpost_private.refuse('delivery', 'must not be null');
  end if;
  perform hookpost_private.wait_for_webhooks(array[d.webhook]);
  perform from hookpost_private.events e join hookpost_private.accounts a on a.key = e.account_key where e.seq = d.event for key share of e;
  if not found then
    perform hookpost_private.report_missing('delivery', delivery);
  end if;
  return d;
end
$$;

-- grant: app
create or replace function hookpost.resend(delivery uuid, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  -- Of two calls at once, the second waits here and then finds it pending.
  d hookpost_private.log_entry := hookpost_private.lock_delivery(delivery, account);
  w hookpost_private.webhooks := (select k from hookpost_private.webhooks k where k.key = d.webhook);
  obstacle text;
begin
  -- Under REPEATABLE READ, these fail a call whose snapshot has the delivery where it no longer is.
  perform from hookpost_private.queue q where q.webhook = d.webhook and q.event = d.event for update;
  perform from hookpost_private.deliveries l where l.webhook = d.webhook and l.event = d.event for update;

  obstacle := hookpost_private.resend_obstacle(d);
  if obstacle is not null then
    raise object_not_in_prerequisite_state using message = 'delivery: ' || case obstacle
      when 'inactive' then 'its webhook is paused or deleted'
      when 'sending' then 'is being sent right now'
      else 'is still pending, and its next attempt is scheduled'
    end;
  end if;
  return hookpost_private.make_due(w, array[d.event]) > 0;
end
$$;
