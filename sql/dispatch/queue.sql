-- What all steps know about the queue. A delivery is pending exactly while it has a row there.
--
-- Whoever leases, moves or removes a webhook's rows holds the lock on that webhook's own row. A worker
-- never waits for it. Times are those of the steady clock.

-- A delivery is sent only in the generation that it was queued in, and a pause closes that.
-- grant: app, reader
create or replace function hookpost_private.is_open(w hookpost_private.webhooks, generation integer)
returns boolean
language sql
immutable
return w.open_generation = generation;

-- A delivery that waits in a closed generation has failed, though the sweep may not have moved it yet.
-- grant: app, reader
create or replace function hookpost_private.is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean)
returns boolean
language sql
immutable
return not hookpost_private.is_open(w, generation) and not is_being_sent;

-- grant: app, reader
create or replace function hookpost_private.disabled_error()
returns text
language sql
immutable
return 'Webhook is disabled or deleted.';

-- The generation of a delivery whose event was discarded while its request was open. None is open in it.
create or replace function hookpost_private.discarded()
returns integer
language sql
immutable
return -1;

-- The same of a delivery that was cancelled while its request was open.
-- grant: app, reader
create or replace function hookpost_private.cancelled()
returns integer
language sql
immutable
return -2;

-- The index deliveries_missed has this text too.
-- grant: app, reader
create or replace function hookpost_private.cancelled_error()
returns text
language sql
immutable
return 'Cancelled.';

-- The error of a delivery that is cut off in this generation.
-- grant: app, reader
create or replace function hookpost_private.cut_off_error(generation integer)
returns text
language sql
immutable
return case generation when hookpost_private.cancelled() then hookpost_private.cancelled_error() else hookpost_private.disabled_error() end;

-- Whether a delivery's error says what ended it, and not what came of an attempt.
create or replace function hookpost_private.is_cut_off_error(error text)
returns boolean
language sql
immutable
return error in (hookpost_private.disabled_error(), hookpost_private.cancelled_error());

-- The deliveries that are being sent. Those of one `batch` share a request, and each but its first `follows`.
create or replace view hookpost_private.open_requests as
select l.id as lease, l.claimed_at, unnest(l.webhooks) as webhook, unnest(l.events) as event, unnest(l.batches) as batch,
  unnest(l.follows) as follows, l.only_for
from hookpost_private.leases l;

-- The earliest due time of each webhook and generation. It skips through the index, so a backlog
-- costs no more than one row. The condition on due_at admits that index.
create or replace view hookpost_private.queue_heads as
with recursive heads (webhook, generation, due_at) as (
  select 0, 0, null::timestamptz
  union all
  select next.*
  from heads h, lateral (
    select q.webhook, q.generation, q.due_at
    from hookpost_private.queue q
    where (q.webhook, q.generation) > (h.webhook, h.generation) and q.due_at > '-infinity'
    order by q.webhook, q.generation, q.due_at
    limit 1
  ) next
)
select h.*, coalesce(w.is_open, false) as is_open,
  (w.held_until > (select hookpost_private.steady_time())) is true as is_held, w.batch_wait
from heads h
left join lateral (
  select hookpost_private.is_open(w, h.generation) as is_open, w.held_until, case when w.batch_size > 1 then w.batch_wait else '0' end as batch_wait
  from hookpost_private.webhooks w where w.key = h.webhook offset 0
) w on true
where h.due_at is not null;

-- When a reported request ended, by the steady clock. If the server's clock has stepped back since `started_at` was
-- read, the lead is too large for it, and the sum would lie in the future.
create or replace function hookpost_private.ended_at(started_at timestamptz, duration_ms integer, lead interval, moment timestamptz)
returns timestamptz
language sql
stable
return least(started_at + lead + duration_ms * interval '1 millisecond', moment);

-- Locks these webhooks, and returns those that others hold.
create or replace function hookpost_private.lock_webhooks(keys integer[])
returns integer[]
language plpgsql
as $$
begin
  return array(
    select wanted.key from unnest(keys) wanted (key)
    where (select true from hookpost_private.webhooks w where w.key = wanted.key for no key update skip locked) is null
      and (select true from hookpost_private.webhooks w where w.key = wanted.key)
  );
end
$$;

-- Locks these webhooks for a call of the application's, which may wait. The order keeps two calls from a deadlock.
create or replace function hookpost_private.wait_for_webhooks(keys integer[])
returns void
language plpgsql
as $$
begin
  perform from hookpost_private.webhooks w where w.key = any (keys) order by w.key for no key update;
end
$$;
