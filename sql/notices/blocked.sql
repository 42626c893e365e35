-- Ordering keys that a failing delivery blocks. A success of another key hides that from a webhook's health.

-- The deliveries after this event in its group, and in the groups that a change of a primary key leads to. Those
-- of its own batch go with it.
create or replace function hookpost_private.deliveries_behind(order_group text, generation integer, event bigint)
returns setof bigint
language sql
stable
begin atomic
  select q.event from hookpost_private.queue q
  where q.order_group = deliveries_behind.order_group and q.generation = deliveries_behind.generation and q.event > deliveries_behind.event
    and (q.batch is null or q.batch is distinct from (
      select own.batch from hookpost_private.queue own
      where (own.order_group, own.generation, own.event) = (deliveries_behind.order_group, deliveries_behind.generation, deliveries_behind.event)
    ))
  union all
  select later.event from hookpost_private.queue q, lateral (
    select l.event from hookpost_private.queue l where l.order_group = q.order_group and l.generation = q.generation and l.event >= q.event offset 0
  ) later
  where q.former_group = deliveries_behind.order_group and q.generation = deliveries_behind.generation and q.event > deliveries_behind.event;
end;

-- The failing deliveries that have a later one of their key behind them; of a batch, the first of each key. The
-- conditions admit the index queue_failing_in_order.
create or replace view hookpost_private.blockers as
select q.webhook, q.generation, q.event, q.order_group, q.failing_since, q.attempted_at as last_failed_at
from hookpost_private.queue q
where q.failing_since is not null and q.order_group is not null and q.due_at < 'infinity'
  and q.generation = (select w.open_generation from hookpost_private.webhooks w where w.key = q.webhook)
  and (q.batch is null or q.batch is distinct from (
    select earlier.batch from hookpost_private.queue earlier
    where earlier.order_group = q.order_group and earlier.generation = q.generation and earlier.event < q.event
    order by earlier.event desc
    limit 1
  ))
  and exists (select from hookpost_private.deliveries_behind(q.order_group, q.generation, q.event) offset 0);

-- Each such webhook's oldest blocker. It skips through the index from one webhook to the next.
create or replace view hookpost_private.blocked_webhooks as
with recursive ordered (webhook) as (
  select 0
  union all
  select next.webhook from ordered o, lateral (
    select q.webhook from hookpost_private.queue q
    where q.webhook > o.webhook and q.failing_since is not null and q.order_group is not null
    order by q.webhook, q.failing_since
    limit 1
  ) next
)
select o.webhook, b.generation, b.failing_since, b.last_failed_at
from ordered o, lateral (select * from hookpost_private.blockers b where b.webhook = o.webhook order by b.failing_since limit 1) b;

-- The deliveries that wait for the end of a Retry-After, or else behind a failing one.
create or replace function hookpost_private.blocked_deliveries(w hookpost_private.webhooks)
returns setof bigint
language sql
stable
begin atomic
  select q.event from hookpost_private.queue q
  where w.held_until > (select hookpost_private.steady_time()) and q.webhook = w.key and q.generation = w.open_generation
    and q.due_at <= (select hookpost_private.steady_time())
  union all
  select q.event from hookpost_private.queue q
  where w.held_until > (select hookpost_private.steady_time()) and q.webhook = w.key and q.generation = w.open_generation and q.due_at = 'infinity'
  union all
  select q.event from hookpost_private.blockers b, lateral (
    select * from hookpost_private.deliveries_behind(b.order_group, b.generation, b.event) offset 0
  ) q (event)
  where b.webhook = w.key and (w.held_until > (select hookpost_private.steady_time())) is not true;
end;

-- When a Retry-After ends, by the server's clock. Null if none holds the webhook.
create or replace function hookpost_private.held_until(w hookpost_private.webhooks)
returns timestamptz
language sql
stable
return case when w.open_generation > 0 and w.held_until > hookpost_private.steady_time() then w.held_until - hookpost_private.steady_lead() end;
