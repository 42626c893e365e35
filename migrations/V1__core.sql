-- Busy tables have no foreign keys to accounts or webhooks: concurrent inserts under one parent
-- make MultiXacts, and an uncommitted child hides its parent from SKIP LOCKED.
-- No table needs a row to exist, so a copy of the schema alone works.

create schema if not exists hookpost;
create schema if not exists hookpost_private;
create extension if not exists pgcrypto;

create type hookpost.created_webhook as (id uuid, secret text);
create type hookpost.test_outcome as (status_code integer, duration_ms integer, error text, response text);
create type hookpost_private.delivery_status as enum ('pending', 'succeeded', 'failed');

-- At most one row. A null stands for the default, which the view hookpost.settings knows.
create table hookpost_private.stored_settings (
  singleton boolean primary key default true check (singleton),
  brand text,
  retry_schedule interval[],
  retry_jitter double precision,
  request_timeout interval,
  pause_after integer,
  retention interval,
  allowed_networks cidr[],
  portal_url text,
  webhook_page_url text,
  notify boolean,
  hold_sending boolean,
  environment text,
  strict_event_types boolean,
  warn_after interval,
  operator_account text
);

-- An account that is deleted and made again gets a new key, and so none of the old one's events.
create table hookpost_private.accounts (
  key integer generated always as identity primary key,
  id text collate "C" not null unique,
  name text,
  contacts text[] not null default '{}',
  language text not null default 'en',
  created_at timestamptz not null default clock_timestamp()
);

create table hookpost_private.webhooks (
  key integer generated always as identity primary key,
  account_key integer not null,
  -- Resuming raises it. A delivery copies it, and is sent only while the copy is the open one.
  generation integer not null default 1,
  open_generation integer not null generated always as (
    case when pause_reason is null and deleted_at is null then generation else 0 end
  ) stored,
  max_in_flight integer not null,
  id uuid not null unique default gen_random_uuid(),
  created_at timestamptz not null default clock_timestamp(),
  account text collate "C" not null,
  -- `events` as LIKE patterns.
  patterns text[] collate "C" not null,
  filter jsonb,
  rate_limit integer,
  pause_reason text check (pause_reason in ('manual', 'gone', 'failures')),
  paused_at timestamptz,
  deleted_at timestamptz,
  -- Until when some row of older_secrets signs.
  overlap_until timestamptz,
  signing text not null,
  url text not null,
  secret text not null,
  private_key bytea not null,
  headers jsonb not null,
  events text[] not null,
  description text
);
create index webhooks_of_account on hookpost_private.webhooks (account) where deleted_at is null;
create index webhooks_of_account_key on hookpost_private.webhooks (account_key);
create index webhooks_deleted on hookpost_private.webhooks (deleted_at) where deleted_at is not null;

create table hookpost_private.older_secrets (
  webhook integer not null references hookpost_private.webhooks on delete cascade,
  replaced_at timestamptz not null,
  expires_at timestamptz not null,
  secret text not null,
  private_key bytea not null,
  primary key (webhook, replaced_at)
);

-- The one row that `emit` writes. It is never updated: that would make a repeated id wait.
create sequence hookpost_private.event_seq;
create table hookpost_private.events (
  seq bigint primary key default nextval('hookpost_private.event_seq'),
  occurred_at timestamptz not null,
  created_at timestamptz not null default clock_timestamp(),
  account_key integer not null,
  id text collate "C" not null,
  type text collate "C" not null,
  -- The subscribed webhooks and their open generations; 0 for one that a pause skipped.
  webhooks integer[] not null,
  generations integer[] not null,
  version text not null,
  resource_url text,
  -- Compact JSON, exactly as it is sent.
  data text not null,
  unique (account_key, id)
);
alter sequence hookpost_private.event_seq owned by hookpost_private.events.seq;

do $$
begin
  alter table hookpost_private.events alter data set compression lz4;
exception when feature_not_supported then
  null; -- A server built without LZ4 keeps its slower default.
end
$$;

-- Each event's place in the order in which events became visible.
create table hookpost_private.feed (
  event bigint primary key,
  position bigint not null,
  account_key integer not null
);
create index feed_of_account on hookpost_private.feed (account_key, position);

-- The last position that retention has taken from an account's feed.
create table hookpost_private.feed_horizons (
  account_key integer primary key,
  position bigint not null
);

create table hookpost_private.deliveries (
  event bigint not null,
  -- When its event was stored.
  created_at timestamptz not null,
  id uuid not null unique,
  webhook integer not null,
  generation integer not null,
  status hookpost_private.delivery_status not null,
  -- Of the event's data, for the workers' byte budget.
  size integer not null,
  attempts integer not null default 0,
  interruptions smallint not null default 0,
  -- A succeeded delivery holds its last attempt here, which saves most deliveries a second row.
  status_code smallint,
  duration_ms integer,
  attempted_at timestamptz,
  due_at timestamptz,
  -- Its place in the webhook's lane, from falling due until its attempt is reported.
  position bigint,
  type text collate "C" not null,
  error text,
  primary key (webhook, event)
);
create index deliveries_in_lane on hookpost_private.deliveries (webhook, position) where position is not null;
create index deliveries_due on hookpost_private.deliveries (due_at) where status = 'pending' and position is null;
-- The log, under any filter, is a merge of these per event type.
create index deliveries_pending on hookpost_private.deliveries (webhook, type, created_at, event) where status = 'pending';
create index deliveries_succeeded on hookpost_private.deliveries (webhook, type, created_at, event) where status = 'succeeded';
create index deliveries_failed on hookpost_private.deliveries (webhook, type, created_at, event) where status = 'failed';

-- Every attempt that its delivery's own row does not hold.
create table hookpost_private.attempts (
  event bigint not null,
  started_at timestamptz not null,
  webhook integer not null,
  number integer not null,
  duration_ms integer,
  status_code smallint,
  error text,
  response text,
  primary key (webhook, event, number, started_at)
);

-- The tables from here to `health` are written only under the dispatch lock. Their busy rows are
-- replaced by ones with a higher key and read from a floor upwards, so that dead rows which an old
-- snapshot keeps alive are never walked.

-- The newest row is the state.
create table hookpost_private.dispatch_states (
  -- The last number given to a position, turn or lease. It keeps up with the clock in
  -- microseconds, so it still rises after an older backup is restored.
  tick bigint primary key,
  -- Events up to this seq are taken in, but for those in `unseen`.
  taken_through bigint not null,
  -- The transactions that ran at the last look for events.
  snapshot pg_snapshot not null,
  -- Where that look stopped in `unseen`, if it was cut short.
  recheck_from xid8,
  lane_floor bigint not null,
  lease_floor bigint not null
);

-- Seqs that were drawn and not yet visible. Only a transaction below `horizon` can commit them.
create table hookpost_private.unseen (
  horizon xid8 primary key,
  seqs int8multirange not null
);

-- A webhook with due deliveries: those whose position is past `after`. Lanes are served by turn.
create table hookpost_private.lanes (
  turn bigint primary key,
  after bigint not null,
  webhook integer not null,
  generation integer not null
);
-- The expression keeps a plan made on an empty table from answering with the primary key.
create index lanes_of_webhook on hookpost_private.lanes (webhook, (turn + 0));

-- The requests of one claim that are still open.
create table hookpost_private.leases (
  id bigint primary key,
  claimed_at timestamptz not null,
  expires_at timestamptz not null,
  webhooks integer[] not null,
  events bigint[] not null,
  -- The id of each delivery that has no row until its attempt is reported; null for the others.
  unwritten uuid[] not null
);
alter table hookpost_private.leases
  alter webhooks set storage external, alter events set storage external, alter unwritten set storage external;

-- The token bucket of a webhook with a rate limit.
create table hookpost_private.allowances (
  webhook integer not null,
  counted_at timestamptz not null,
  tokens double precision not null,
  primary key (webhook, counted_at)
);

-- Only a webhook that is failing or slow has a row. It counts for one generation.
create table hookpost_private.health (
  webhook integer primary key,
  generation integer not null,
  consecutive_failures integer not null,
  slow boolean not null,
  failing_since timestamptz,
  last_failed_at timestamptz,
  -- Set until the pause is applied, which waits while another transaction has the webhook's row.
  pause_due text
);
create index health_pause_due on hookpost_private.health (webhook) where pause_due is not null;

-- The time at which a worker asked to be woken, or 0. A sequence, since no transaction can hold one.
create unlogged sequence hookpost_private.bell minvalue 0;

-- Paused or deleted webhooks whose waiting deliveries are yet to be marked as failed.
create table hookpost_private.sweeps (
  id bigint generated always as identity primary key,
  webhook integer not null,
  -- Set for a single delivery that has no row yet.
  event bigint
);

-- Deleted accounts whose events are yet to be removed.
create table hookpost_private.purges (
  id bigint generated always as identity primary key,
  account_key integer not null,
  -- Set under the dispatch lock. By then any intake that missed the deletion has committed.
  is_ready boolean not null default false
);

-- At most one row: the pass of retention over the events.
create table hookpost_private.retention_pass (
  singleton boolean primary key default true check (singleton),
  -- The last event looked at, or null between passes.
  reached bigint,
  updated_at timestamptz not null
);

create table hookpost_private.workers (
  id uuid primary key,
  version text not null,
  started_at timestamptz not null,
  seen_at timestamptz not null
);

create table hookpost_private.tests (
  id uuid primary key default gen_random_uuid(),
  webhook integer not null references hookpost_private.webhooks on delete cascade,
  created_at timestamptz not null default clock_timestamp(),
  data text not null,
  -- Set once a worker has it.
  expires_at timestamptz,
  outcome hookpost.test_outcome
);
create index tests_waiting on hookpost_private.tests (created_at) where expires_at is null;
create index tests_of_webhook on hookpost_private.tests (webhook, created_at);

-- Mails that are yet to be sent, one row for each contact.
create table hookpost_private.mails (
  id uuid primary key default gen_random_uuid(),
  account_key integer not null references hookpost_private.accounts on delete cascade,
  webhook integer not null,
  topic text not null,
  recipient text not null,
  failing_since timestamptz,
  created_at timestamptz not null default clock_timestamp(),
  due_at timestamptz not null default clock_timestamp(),
  tries integer not null default 0,
  error text
);
create index mails_due on hookpost_private.mails (due_at);

-- Portal links and API keys. Only a token's SHA-256 is kept.
create table hookpost_private.tokens (
  id uuid primary key default gen_random_uuid(),
  hash bytea not null unique,
  kind text not null check (kind in ('link', 'api_key', 'operator')),
  account_key integer references hookpost_private.accounts on delete cascade,
  webhook integer references hookpost_private.webhooks on delete cascade,
  -- `repair` may also test, resume and recover. Only `manage` may edit or see a secret.
  rights text not null check (rights in ('read', 'repair', 'manage')),
  name text,
  created_at timestamptz not null default clock_timestamp(),
  expires_at timestamptz,
  check ((account_key is null) = (kind = 'operator'))
);
create index tokens_of_account on hookpost_private.tokens (account_key);
create index tokens_of_webhook on hookpost_private.tokens (webhook) where webhook is not null;
create index tokens_expiring on hookpost_private.tokens (expires_at) where expires_at is not null;

-- Truncating takes an exclusive lock, which would stall `emit` or the workers, and the space is
-- needed again at once.
alter table hookpost_private.events set (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.05);
alter table hookpost_private.feed set (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.05);
alter table hookpost_private.deliveries set (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.05);
alter table hookpost_private.attempts set (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.05);
alter table hookpost_private.dispatch_states set (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
alter table hookpost_private.unseen set (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
alter table hookpost_private.lanes set (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
alter table hookpost_private.leases set (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);
alter table hookpost_private.allowances set (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);

-- What a worker can have open, how much of that is free, and how many of the free bytes this turn has leased.
create type hookpost_private.room as (slots integer, free_slots integer, bytes bigint, free_bytes bigint, leased_bytes bigint);

-- A reported attempt, with the delivery's row as it stood; `place` is null if it had none.
-- `duration_ms` is null if the attempt was interrupted.
create type hookpost_private.result as (
  place tid,
  webhook integer,
  event bigint,
  generation integer,
  number integer,
  interruptions smallint,
  succeeded boolean,
  started_at timestamptz,
  duration_ms integer,
  status_code smallint,
  error text,
  response text
);
