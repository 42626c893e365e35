-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

drop trigger if exists ring_bell on hookpost_private.events;

drop routine if exists
  hookpost_private.ring_bell, hookpost_private.ask_for_bell, hookpost_private.take_turn, hookpost_private.report,
  hookpost_private.lease, hookpost_private.notice, hookpost_private.tend, hookpost_private.lane,
  hookpost_private.release_lanes, hookpost_private.settle_lanes, hookpost_private.redraw_lanes,
  hookpost_private.lock_health, hookpost_private.is_slow, hookpost_private.accept, hookpost_private.without_last,
  hookpost_private.wakeup_floor, hookpost_private.minus, hookpost_private.targets,
  -- sql/ makes these again, with other arguments or results.
  hookpost_private.claim, hookpost_private.take_wakeups, hookpost_private.next_in_order, hookpost_private.wake,
  hookpost_private.move_floors, hookpost_private.leased_requests, hookpost_private.finish,
  hookpost_private.record_setbacks, hookpost_private.update_health, hookpost_private.hold_as_asked,
  hookpost_private.expire_leases, hookpost_private.verdict_on, hookpost_private.without_spaces;

-- The steady clock: the last time that it gave, and its lead over the server's clock, in microseconds.
create sequence hookpost_private.clock_seen minvalue 0;
create sequence hookpost_private.clock_lead minvalue 0;

-- The lead again, since logical replication copies no sequence.
create table hookpost_private.clock (
  singleton boolean primary key default true check (singleton),
  lead bigint not null
);

-- Every transaction that took a key before `settled_at` has ended. `noted_at` takes its place once all
-- transactions before `noted_by` have.
create unlogged table hookpost_private.watermark (
  singleton boolean primary key default true check (singleton),
  settled_at timestamptz not null,
  noted_at timestamptz not null,
  noted_by xid8 not null
);

-- Until when, in microseconds, an idle worker wants to be notified of events.
alter sequence hookpost_private.bell rename to notify_until;

alter table hookpost_private.unnoticed rename to new_events;
alter index hookpost_private.unnoticed_pkey rename to new_events_pkey;
alter sequence hookpost_private.unnoticed_floor rename to new_event_floor;

-- Unique, so that a planner without statistics knows that an id names one row.
drop index hookpost_private.queue_ids;
create unique index queue_ids on hookpost_private.queue (id) where id is not null;

-- Deliveries whose id no worker has stored yet.
create index queue_without_id on hookpost_private.queue (event) where id is null;
create unlogged sequence hookpost_private.without_id_floor minvalue 0;

-- Order.

alter table hookpost_private.queue rename lane to order_group;
alter index hookpost_private.queue_lanes rename to queue_order_groups;
alter type hookpost_private.result rename attribute lane to order_group;
alter type hookpost_private.result drop attribute place;

-- From here on, a parked delivery always has an earlier one in its group.
update hookpost_private.queue q set due_at = q.created_at
where q.due_at = 'infinity' and (q.webhook, q.event) in (
  select min(q.webhook), min(q.event) from hookpost_private.queue q where q.order_group is not null group by q.order_group, q.generation
);
drop table hookpost_private.unsettled_lanes;

-- No pending delivery of this ordered webhook has a lower event, and no open transaction can add one.
create table hookpost_private.order_floors (
  webhook integer primary key,
  event bigint not null
);

-- Sharing. A webhook without a row in `health` is untried.

create type hookpost_private.class as enum ('responsive', 'untried', 'timed_out');

alter table hookpost_private.health rename slow to has_timed_out;
update hookpost_private.health set has_timed_out = false where has_timed_out and failing_since is null;

-- The sweep makes these again as they come due.
truncate hookpost_private.wakeups;
alter table hookpost_private.wakeups
  drop is_quick, add account_key integer not null, add class hookpost_private.class not null;
create index wakeups_due on hookpost_private.wakeups (class, wake_at) where class is not null;

alter sequence hookpost_private.quick_floor rename to responsive_floor;
alter sequence hookpost_private.slow_floor rename to timed_out_floor;
create unlogged sequence hookpost_private.untried_floor minvalue 0;

-- What a worker has free, and who holds the rest: each class, in the order of that type, and each of
-- `accounts`. Of an account's holding, the `doubtful` part is for webhooks that are not responsive.
-- `reading` names the accounts that have a bulky lease still to be read.
create type hookpost_private.room as (
  free_requests integer,
  free_bytes integer,
  class_requests integer[],
  class_bytes integer[],
  accounts integer[],
  account_requests integer[],
  account_bytes integer[],
  doubtful_requests integer[],
  doubtful_bytes integer[],
  reading integer[]
);

drop type hookpost_private.load;

-- Why a due delivery is left for a later claim: this claim has enough of its webhook, or the webhook
-- may have no further request open, or it has used up its rate.
create type hookpost_private.obstacle as enum ('batch', 'open_requests', 'rate_limit');

-- A due delivery, as a claim sees it. `account` and `class` are places in the room's arrays, and `tokens`
-- are those that its webhook's rate limit has left.
create type hookpost_private.candidate as (
  webhook integer,
  account integer,
  class integer,
  is_ordered boolean,
  rate_limit integer,
  tokens double precision,
  woken_at timestamptz,
  event bigint,
  due_at timestamptz,
  size integer,
  obstacle hookpost_private.obstacle,
  is_taken boolean,
  is_bulky boolean
);
