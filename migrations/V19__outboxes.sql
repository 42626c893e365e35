-- sql/ makes it again, with another name for its argument.
drop routine if exists hookpost_private.id_hash;

-- An event as it comes from an outbox. `data` and `other_versions` are as PostgreSQL prints a jsonb.
create type hookpost_private.outbox_event as (
  account text, event text, event_id text, occurred_at timestamptz, version text, resource_url text, other_versions text,
  ordering_key text, traceparent text, data text
);

-- The batches that have come from outboxes. `done` counts the events that were stored or refused, and `acknowledged_at` is
-- when the outbox was first known to have dropped the batch.
create table hookpost_private.receipts (
  batch uuid primary key,
  arrived_at timestamptz not null default clock_timestamp(),
  acknowledged_at timestamptz,
  done integer not null default 0,
  refusals jsonb not null default '{}'
) with (vacuum_truncate = off);
create index receipts_expiring on hookpost_private.receipts (acknowledged_at) where acknowledged_at is not null;

-- What workers have last seen of each outbox. The figures are those of `seen_at`.
create table hookpost_private.outboxes (
  name text primary key,
  reported_at timestamptz not null default now(),
  seen_at timestamptz,
  backlog bigint,
  oldest_seconds double precision,
  refused bigint,
  error text
);

-- So that outboxes, which may be away at the time, forget these accounts' refused events.
create table hookpost_private.deleted_accounts (
  id_hash bytea primary key,
  deleted_at timestamptz not null default clock_timestamp()
);
create index deleted_accounts_by_time on hookpost_private.deleted_accounts (deleted_at);
