-- The log: events, deliveries and attempts as users see them.

-- grant: app
create or replace view hookpost.events as
select
  a.id collate "default" as account, e.id collate "default" as id, e.type collate "default" as event, e.data::jsonb as data,
  e.occurred_at, e.created_at, e.version, e.resource_url, e.other_versions, e.ordering_key, e.traceparent
from hookpost_private.events e
join hookpost_private.accounts a on a.key = e.account_key;

-- The deliveries that were resent after a success. They have arrived, whatever has come of them since.
create or replace view hookpost_private.resent_successes as
select t.webhook, t.event from hookpost_private.attempts t where t.status_code between 200 and 299;

-- The queue and the log as one.
create or replace view hookpost_private.all_deliveries as
with queued as not materialized (
  select
    q.id as stored_id, q.webhook, q.event, w.id as webhook_id, a.id as account, e.id as event_id, q.type, q.created_at,
    case when c.is_cut_off then 'failed' else 'pending' end as status,
    q.attempts + (q.interruptions > 0)::integer as attempts,
    case when hookpost_private.is_open(w, q.generation) and q.due_at < 'infinity'
      then greatest(
        greatest(q.due_at, w.held_until) - (select hookpost_private.steady_lead()),
        case when w.batch_size > 1 and q.attempts + q.interruptions = 0 and not c.is_being_sent then q.created_at + w.batch_wait end
      )
    end as next_attempt_at,
    case when c.is_cut_off then hookpost_private.cut_off_error(q.generation) else q.error end as error,
    hookpost_private.version_for(e, w.key) as version, e.occurred_at, e.resource_url, hookpost_private.data_for(e, w.key) as data,
    case when w.ordered and hookpost_private.is_open(w, q.generation) and not c.is_being_sent then (
      select hookpost_private.delivery_id(w.id, (select e.id from hookpost_private.events e where e.seq = earlier.event))
      from unnest(array[q.order_group, q.former_group]) g (name), lateral (
        (
          select earlier.event, earlier.batch from hookpost_private.queue earlier
          where earlier.order_group = g.name and earlier.generation = q.generation and earlier.event < q.event
          order by earlier.event
          limit 1
        )
        union all
        select earlier.event, earlier.batch from hookpost_private.queue earlier
        where earlier.former_group = g.name and earlier.generation = q.generation and earlier.event < q.event
      ) earlier
      -- Those of one batch go again together.
      where (earlier.batch = q.batch) is not true
      order by earlier.event
      limit 1
    ) end as waits_for
  from hookpost_private.queue q
  join hookpost_private.webhooks w on w.key = q.webhook
  join hookpost_private.accounts a on a.key = w.account_key
  join hookpost_private.events e on e.seq = q.event and e.account_key = a.key
  cross join lateral (
    select hookpost_private.is_cut_off(w, q.generation, s.is_being_sent) as is_cut_off, s.is_being_sent
    from (select (q.webhook, q.event) in (select o.webhook, o.event from hookpost_private.open_requests o)) s (is_being_sent)
  ) c
)
-- Apart, so that a stored id is found through its index.
select q.stored_id as id, q.* from queued q where q.stored_id is not null
union all
-- From the queue's row alone, so that a condition on the id is checked before any join.
select
  hookpost_private.delivery_id(
    (select w.id from hookpost_private.webhooks w where w.key = q.webhook), (select e.id from hookpost_private.events e where e.seq = q.event)
  ),
  q.*
from queued q where q.stored_id is null
union all
select
  d.id, d.id, d.webhook, d.event, w.id, a.id, e.id, d.type, d.created_at, d.status::text, d.attempts + (d.interruptions > 0)::integer, null, d.error,
  hookpost_private.version_for(e, w.key), e.occurred_at, e.resource_url, hookpost_private.data_for(e, w.key), null
from hookpost_private.deliveries d
join hookpost_private.webhooks w on w.key = d.webhook
join hookpost_private.accounts a on a.key = w.account_key
join hookpost_private.events e on e.seq = d.event and e.account_key = a.key;

-- grant: app
create or replace view hookpost.deliveries as
select
  d.id, d.webhook_id, d.account collate "default" as account, d.type collate "default" as event, d.event_id collate "default" as event_id,
  d.status, d.attempts, d.next_attempt_at, d.error,
  hookpost_private.envelope(d.id, d.type, d.version, d.occurred_at, d.account, d.resource_url, d.data) collate "default" as body,
  d.created_at, d.waits_for
from hookpost_private.all_deliveries d;

-- grant: app
create or replace view hookpost.attempts as
select d.id as delivery_id, t.number, t.started_at, t.duration_ms, t.status_code::integer, t.error, t.response,
  (select r.url from hookpost_private.revisions r where r.webhook = d.webhook and r.revision = t.revision) as url,
  (
    select hookpost_private.filled(
      (select hookpost_private.template_parts(r.template) from hookpost_private.revisions r where r.webhook = d.webhook and r.revision = t.revision),
      hookpost_private.envelope(
        d.id, e.type, hookpost_private.version_for(e, d.webhook), e.occurred_at, a.id, e.resource_url, hookpost_private.data_for(e, d.webhook)
      )
    )
    from hookpost_private.events e
    where e.seq = d.event
  ) collate "default" as body,
  t.batch as batch_id
from (
  select d.id, d.webhook, d.event, d.status = 'succeeded' as has_succeeded, d.attempts, d.attempted_at, d.duration_ms, d.status_code, d.revision,
    d.batch
  from hookpost_private.deliveries d
  union all
  select q.id, q.webhook, q.event, false, null, null, null, null, null, null from hookpost_private.queue q where q.id is not null
) d
join hookpost_private.webhooks w on w.key = d.webhook
join hookpost_private.accounts a on a.key = w.account_key
cross join lateral (
  select t.number, t.started_at, t.duration_ms, t.status_code, t.error, t.response, t.revision, t.batch
  from hookpost_private.attempts t
  where t.webhook = d.webhook and t.event = d.event
  union all
  select d.attempts, d.attempted_at, d.duration_ms, d.status_code, null, null, d.revision, d.batch
  where d.has_succeeded
) t;

-- The delivery with this id among those of these webhooks, or of all; null if there is none. The ids that
-- no worker has stored yet are worked out one after the other, newest first.
create or replace function hookpost_private.find_delivery(delivery uuid, webhooks integer[] default null)
returns hookpost_private.log_entry
language plpgsql
stable
as $$
declare
  entry hookpost_private.log_entry;
begin
  select * into entry
  from (
    select d.created_at, d.event, d.webhook, d.id from hookpost_private.deliveries d
    union all
    select q.created_at, q.event, q.webhook, q.id from hookpost_private.queue q
  ) d
  where d.id = delivery and (webhooks is null or d.webhook = any (webhooks));
  if not found and delivery is not null then
    select q.created_at, q.event, w.key, delivery into entry
    from (select * from hookpost_private.queue q where q.id is null order by q.event desc offset 0) q
    cross join lateral (select w.key, w.id from hookpost_private.webhooks w where w.key = q.webhook offset 0) w
    where (webhooks is null or q.webhook = any (webhooks))
      and hookpost_private.delivery_id(w.id, (select e.id from hookpost_private.events e where e.seq = q.event)) = delivery
    limit 1;
  end if;
  return entry;
end
$$;
