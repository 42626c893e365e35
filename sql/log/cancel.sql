-- Cancelling: pending deliveries fail, and their log stays.

-- Under the webhook's lock.
create or replace function hookpost_private.cancel_and_record(w hookpost_private.webhooks, seqs bigint[])
returns integer
language plpgsql
as $$
declare
  cancelled integer := hookpost_private.cancel(w, seqs);
begin
  if cancelled > 0 then
    perform hookpost_private.record_action(w.key, 'cancelled', jsonb_build_object('cancelled', cancelled));
  end if;
  return cancelled;
end
$$;

-- grant: app
create or replace function hookpost.cancel_delivery(delivery uuid, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  d hookpost_private.log_entry;
  state record;
begin
  perform hookpost_private.require_read_committed('cancel_delivery', 'whether a worker is sending it');
  d := hookpost_private.lock_delivery(delivery, account);
  select a.status, a.error into state from hookpost_private.all_deliveries a where a.webhook = d.webhook and a.event = d.event;
  if state.status <> 'pending' then
    raise object_not_in_prerequisite_state using message = 'delivery: is not pending, since it ' || case
      when state.error = hookpost_private.cancelled_error() then 'was cancelled' else 'has ' || state.status
    end;
  end if;
  return hookpost_private.cancel_and_record((select w from hookpost_private.webhooks w where w.key = d.webhook), array[d.event]) > 0;
end
$$;

-- What `cancel` would take of the events that meet the conditions: up to `most`, or all for a null. A webhook's
-- newest come first, so that no batch releases a delivery of an ordered line that the next would cancel. With sorting
-- off, it reads them from the index and stops at `most`.
create or replace function hookpost_private.to_cancel(c hookpost_private.conditions, most integer)
returns table (webhook integer, event bigint)
language sql
stable
begin atomic
  select w.key, d.event
  from (select * from hookpost_private.webhooks w where c.account_key is null or w.account_key = c.account_key order by w.key offset 0) w
  cross join lateral (
    (
      select q.event, q.created_at from hookpost_private.queue q
      where q.webhook = w.key and q.generation > 0
        and (q.generation = w.open_generation or (q.webhook, q.event) in (select o.webhook, o.event from hookpost_private.open_requests o))
      order by q.event desc
    )
    union all
    select s.event, s.created_at from hookpost_private.skips s where s.webhook = w.key and w.deleted_at is null
  ) d
  where d.created_at >= c.since and d.created_at < c.until
    and (select hookpost_private.meets(e, c) from hookpost_private.events e where e.seq = d.event)
  limit most;
end;

-- Cancels up to `batch_size` deliveries of the events that meet every given condition, and returns how many. A dry
-- run counts them all.
-- grant: app
create or replace function hookpost.cancel_deliveries(
  since timestamptz default '-infinity',
  until timestamptz default 'infinity',
  events text[] default array[hookpost_private.left_out()],
  account text default hookpost_private.left_out(),
  containing jsonb default to_jsonb(hookpost_private.left_out()),
  dry_run boolean default false,
  batch_size integer default 10000,
  event_ids text[] default array[hookpost_private.left_out()]
)
returns bigint
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
set enable_seqscan = off
set enable_sort = off
set plan_cache_mode = force_custom_plan
as $$
declare
  conditions hookpost_private.conditions :=
    hookpost_private.checked_conditions(since, until, events, account, containing, event_ids, dry_run, batch_size);
  batch record;
  w hookpost_private.webhooks;
  cancelled bigint := 0;
begin
  if dry_run then
    return (select count(*) from hookpost_private.to_cancel(conditions, null));
  end if;
  perform hookpost_private.require_read_committed('cancel_deliveries', 'the deliveries that workers write meanwhile');
  -- Zero must mean that none is left, and not that the whole batch has ended meanwhile.
  while cancelled = 0 loop
    for batch in
      select d.webhook, array_agg(d.event) as seqs from hookpost_private.to_cancel(conditions, batch_size) d group by d.webhook order by d.webhook
    loop
      select * into w from hookpost_private.webhooks where key = batch.webhook for no key update;
      cancelled := cancelled + hookpost_private.cancel_and_record(w, batch.seqs);
    end loop;
    exit when not found;
  end loop;
  return cancelled;
end
$$;
