-- The event reference: what the application has declared of its event types.
create table hookpost_private.event_types (
  type text collate "C" not null,
  version text collate "C" not null,
  description text,
  schema jsonb,
  example jsonb,
  created_at timestamptz not null default clock_timestamp(),
  primary key (type, version)
);

-- The run of failures of which a webhook's contacts have been warned.
create table hookpost_private.warnings (
  webhook integer primary key,
  generation integer not null,
  failing_since timestamptz not null
);

-- At most one row: the latest time at which the workers could not reach receivers, or were held.
create table hookpost_private.outage (
  singleton boolean primary key default true check (singleton),
  is_ongoing boolean not null,
  judged_at timestamptz not null
);

create index webhooks_paused on hookpost_private.webhooks (paused_at) where pause_reason is not null and deleted_at is null;
