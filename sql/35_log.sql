-- The log: events, deliveries and attempts as users see them.

-- The dispatcher's state, or the one that it starts from.
create or replace view hookpost_private.dispatch_state as
(select * from hookpost_private.dispatch_states order by tick desc limit 1)
union all
select 0, 0, '1:1:', null, 0, 0
limit 1;

-- Committed events that no worker has yet turned into deliveries.
create or replace view hookpost_private.untaken_events as
select e.*
from hookpost_private.dispatch_state s
cross join lateral (
  select s.taken_through + 1, 9223372036854775807
  union all
  -- Through an array, the planner guesses ten spans. Otherwise it guesses tens of thousands, and
  -- every reader of the log waits for the JIT compiler.
  select lower(r), upper(r)
  from unnest(array(
    select unnest(u.seqs) from hookpost_private.unseen u where u.horizon >= least(s.recheck_from, pg_snapshot_xmin(s.snapshot))
  )) r
) span (first, beyond)
-- The offset keeps this a range scan, whatever the planner guesses about the span.
cross join lateral (select * from hookpost_private.events e where e.seq >= span.first and e.seq < span.beyond offset 0) e;

create or replace view hookpost_private.open_requests as
select r.webhook, r.event, r.unwritten
from hookpost_private.leases l, unnest(l.webhooks, l.events, l.unwritten) r (webhook, event, unwritten)
where l.id >= (select s.lease_floor from hookpost_private.dispatch_state s);

create or replace function hookpost_private.disabled_error()
returns text
language sql
immutable
return 'Webhook is disabled or deleted.';

-- The deliveries that exist since their event's commit, and have no row yet: they are not taken in,
-- or went out at once and are not reported. Each is pending, or else cut off by a pause.
create or replace view hookpost_private.untaken_deliveries as
select u.*
from (
  select
    hookpost_private.delivery_id(w.id, e.id) as id, w.key as webhook, w.id as webhook_id, w.open_generation, t.generation,
    t.generation = w.open_generation as is_pending, false as is_being_sent,
    e.seq as event, e.account_key, e.id as event_id, e.type, e.version, e.occurred_at, e.created_at, e.resource_url, e.data
  from hookpost_private.untaken_events e
  cross join unnest(e.webhooks, e.generations) t (webhook, generation)
  join hookpost_private.webhooks w on w.key = t.webhook
  where t.generation > 0
  union all
  select
    o.unwritten, w.key, w.id, w.open_generation, e.generations[array_position(e.webhooks, w.key)], true, true,
    e.seq, e.account_key, e.id, e.type, e.version, e.occurred_at, e.created_at, e.resource_url, e.data
  from hookpost_private.open_requests o
  join hookpost_private.webhooks w on w.key = o.webhook
  cross join lateral (select * from hookpost_private.events e where e.seq = o.event offset 0) e
  where o.unwritten is not null
) u
where not exists (select from hookpost_private.deliveries d where d.webhook = u.webhook and d.event = u.event offset 0);

create or replace view hookpost.events as
select
  a.id collate "default" as account, e.id collate "default" as id, e.type collate "default" as event, e.data::jsonb as data,
  e.occurred_at, e.created_at, e.version, e.resource_url
from hookpost_private.events e
join hookpost_private.accounts a on a.key = e.account_key;

-- A delivery that waits in a closed generation is failed, though its row may not say so yet.
create or replace view hookpost.deliveries as
select
  d.id,
  w.id as webhook_id,
  a.id collate "default" as account,
  d.type collate "default" as event,
  e.id collate "default" as event_id,
  case when c.cut_off then 'failed' else d.status::text end as status,
  d.attempts + (d.interruptions > 0)::integer as attempts,
  case when d.generation = w.open_generation then d.due_at end as next_attempt_at,
  case when c.cut_off then hookpost_private.disabled_error() else d.error end as error,
  hookpost_private.envelope(d.id, e.type, e.version, e.occurred_at, a.id, e.resource_url, e.data) collate "default" as body,
  d.created_at
from hookpost_private.deliveries d
join hookpost_private.webhooks w on w.key = d.webhook
join hookpost_private.accounts a on a.key = w.account_key
join hookpost_private.events e on e.seq = d.event and e.account_key = a.key
cross join lateral (
  select d.status = 'pending' and d.generation <> w.open_generation
    and (d.webhook, d.event) not in (select o.webhook, o.event from hookpost_private.open_requests o)
) c (cut_off)
union all
select
  u.id,
  u.webhook_id,
  a.id collate "default",
  u.type collate "default",
  u.event_id collate "default",
  case when u.is_pending then 'pending' else 'failed' end,
  0,
  case when u.generation = u.open_generation then u.created_at end,
  case when not u.is_pending then hookpost_private.disabled_error() end,
  hookpost_private.envelope(u.id, u.type, u.version, u.occurred_at, a.id, u.resource_url, u.data) collate "default",
  u.created_at
from hookpost_private.untaken_deliveries u
join hookpost_private.accounts a on a.key = u.account_key;

create or replace view hookpost.attempts as
select d.id as delivery_id, t.number, t.started_at, t.duration_ms, t.status_code::integer, t.error, t.response
from hookpost_private.deliveries d
join hookpost_private.webhooks w on w.key = d.webhook
join hookpost_private.accounts a on a.key = w.account_key
cross join lateral (
  select t.number, t.started_at, t.duration_ms, t.status_code, t.error, t.response
  from hookpost_private.attempts t
  where t.webhook = d.webhook and t.event = d.event
  union all
  select d.attempts, d.attempted_at, d.duration_ms, d.status_code, null, null
  where d.status = 'succeeded'
) t;
