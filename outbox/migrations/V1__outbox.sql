create schema hookpost_outbox;

create table hookpost_outbox.stored_settings (
  singleton boolean primary key default true check (singleton),
  environment text
);
insert into hookpost_outbox.stored_settings default values;

create sequence hookpost_outbox.event_seq;

-- What `emit` has written and no batch holds yet. `data` and `other_versions` are as PostgreSQL prints a jsonb.
-- Citus needs the account in the key. Vacuum goes by the number of dead rows, however many are waiting.
create table hookpost_outbox.events (
  seq bigint not null default nextval('hookpost_outbox.event_seq'),
  emitted_at timestamptz not null default clock_timestamp(),
  occurred_at timestamptz,
  account text not null,
  event text not null,
  event_id text not null,
  version text not null,
  resource_url text,
  ordering_key text,
  traceparent text,
  other_versions text,
  data text not null,
  primary key (seq, account)
) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000);

-- No event has a number up to `seq`. The transaction `noted_by` on that server saw numbers given out up to `noted_seq`.
create type hookpost_outbox.floor as (seq bigint, noted_seq bigint, noted_by xid8, server text);

-- The batch that is on its way, in one row. Each takes the place of the last; an empty one has no id.
-- It lives for milliseconds, so compressing it would only cost time.
create table hookpost_outbox.batches (
  number bigint primary key,
  id uuid,
  follows uuid,
  handed_out_at timestamptz not null,
  size integer not null,
  oldest_emitted_at timestamptz,
  floor hookpost_outbox.floor not null,
  heads json,
  data text[]
);
alter table hookpost_outbox.batches alter heads set storage external, alter data set storage external;

-- `refused_at` is by the clock of Hookpost's database, as are the times that it is compared with.
create table hookpost_outbox.refused (
  batch bigint not null,
  place integer not null,
  emitted_at timestamptz not null,
  refused_at timestamptz not null,
  occurred_at timestamptz not null,
  account text not null,
  account_hash bytea not null,
  event text not null,
  event_id text not null,
  version text not null,
  resource_url text,
  ordering_key text,
  traceparent text,
  other_versions text,
  data text not null,
  reason text not null,
  primary key (batch, place)
);
create index refused_expiring on hookpost_outbox.refused (refused_at);
create index refused_of_account on hookpost_outbox.refused (account_hash);

-- When a worker last came, and to which database: a restored dump has the row of its source.
create unlogged table hookpost_outbox.visits (
  singleton boolean primary key default true check (singleton),
  seen_at timestamptz not null,
  seen_by text not null
);
