-- Generated, so do not edit: REWRITE_TABLES=1 cargo test --workspace --test integration layout::tables
-- The tables and indexes of the schema hookpost_private. `migrate` does not load this file.
CREATE TABLE accounts (
  key integer NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id text COLLATE "C" NOT NULL UNIQUE,
  name text,
  contacts text[] NOT NULL DEFAULT '{}'::text[],
  language text NOT NULL DEFAULT 'en'::text,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  aws_external_id uuid NOT NULL DEFAULT gen_random_uuid()
);
CREATE TABLE allowances (
  webhook integer NOT NULL,
  counted_at timestamptz NOT NULL,
  tokens double precision NOT NULL,
  PRIMARY KEY (webhook, counted_at)
) WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay=0);
CREATE TABLE app_keys (
  id uuid NOT NULL DEFAULT gen_random_uuid() PRIMARY KEY,
  hash bytea NOT NULL UNIQUE,
  name text NOT NULL,
  ending text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE TABLE attempts (
  event bigint NOT NULL,
  started_at timestamptz NOT NULL,
  webhook integer NOT NULL,
  number integer NOT NULL,
  duration_ms integer,
  status_code smallint,
  error text,
  response text,
  revision integer,
  batch uuid,
  PRIMARY KEY (webhook, event, number, started_at)
) WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor=0.05);
CREATE INDEX attempts_succeeded ON attempts (webhook, event) WHERE status_code >= 200 AND status_code <= 299;
CREATE TABLE clock (
  singleton boolean NOT NULL DEFAULT true PRIMARY KEY CHECK (singleton),
  lead bigint NOT NULL
);
CREATE TABLE deleted_accounts (
  id_hash bytea NOT NULL PRIMARY KEY,
  deleted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX deleted_accounts_by_time ON deleted_accounts (deleted_at);
CREATE TABLE deliveries (
  event bigint NOT NULL,
  created_at timestamptz NOT NULL,
  id uuid NOT NULL UNIQUE,
  webhook integer NOT NULL,
  status delivery_status NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  interruptions smallint NOT NULL DEFAULT 0,
  status_code smallint,
  duration_ms integer,
  attempted_at timestamptz,
  type text COLLATE "C" NOT NULL,
  error text,
  revision integer,
  batch uuid,
  PRIMARY KEY (webhook, event)
) WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor=0.05);
CREATE INDEX deliveries_failed ON deliveries (webhook, type, created_at, event) WHERE status = 'failed'::delivery_status;
CREATE INDEX deliveries_missed ON deliveries (webhook, created_at, event) WHERE status = 'failed'::delivery_status AND error IS DISTINCT FROM 'Cancelled.'::text;
CREATE INDEX deliveries_succeeded ON deliveries (webhook, type, created_at, event) WHERE status = 'succeeded'::delivery_status;
CREATE TABLE discards (
  created_at timestamptz NOT NULL,
  discarded_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  account_key integer NOT NULL,
  id_hash bytea NOT NULL,
  PRIMARY KEY (account_key, id_hash)
);
CREATE INDEX discards_expiring ON discards (discarded_at) WHERE discarded_at IS NOT NULL;
CREATE TABLE event_types (
  type text COLLATE "C" NOT NULL,
  version text COLLATE "C" NOT NULL,
  description text,
  schema jsonb,
  example jsonb,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  components json,
  PRIMARY KEY (type, version)
);
CREATE TABLE events (
  seq bigint NOT NULL PRIMARY KEY,
  occurred_at timestamptz NOT NULL,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  account_key integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  webhooks integer[] NOT NULL,
  generations integer[] NOT NULL,
  version text NOT NULL,
  resource_url text,
  data text NOT NULL,
  other_versions jsonb,
  pins jsonb,
  traceparent text,
  ordering_key text,
  former_key text,
  UNIQUE (account_key, id)
) WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor=0.05);
CREATE TABLE feed (
  event bigint NOT NULL PRIMARY KEY,
  position bigint NOT NULL,
  account_key integer NOT NULL
) WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor=0.05);
CREATE INDEX feed_of_account ON feed (account_key, "position");
CREATE TABLE feed_ends (
  position bigint NOT NULL PRIMARY KEY ("position")
) WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay=0);
CREATE TABLE feed_horizons (
  account_key integer NOT NULL PRIMARY KEY,
  position bigint NOT NULL
);
CREATE TABLE health (
  webhook integer NOT NULL PRIMARY KEY,
  generation integer NOT NULL,
  consecutive_failures integer NOT NULL,
  has_timed_out boolean NOT NULL,
  failing_since timestamptz,
  last_failed_at timestamptz
);
CREATE INDEX health_failing ON health (failing_since) WHERE failing_since IS NOT NULL;
CREATE TABLE history (
  webhook integer NOT NULL REFERENCES webhooks(key) ON DELETE CASCADE,
  old_revision integer,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  kept_from timestamptz NOT NULL DEFAULT clock_timestamp(),
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  actor text NOT NULL,
  action text NOT NULL,
  changes jsonb NOT NULL,
  old_fields jsonb,
  shown_actor text,
  PRIMARY KEY (webhook, at, id)
);
CREATE INDEX history_expiring ON history (kept_from) WHERE kept_from IS NOT NULL;
CREATE UNIQUE INDEX history_revisions ON history (webhook, old_revision) WHERE old_revision IS NOT NULL;
CREATE TABLE imports (
  id text NOT NULL PRIMARY KEY
);
CREATE TABLE kept_answers (
  hash bytea NOT NULL PRIMARY KEY,
  account_key integer REFERENCES accounts(key) ON DELETE CASCADE,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  answer bytea,
  request bytea
);
CREATE INDEX kept_answers_expiring ON kept_answers (created_at);
CREATE INDEX kept_answers_of_account ON kept_answers (account_key, created_at);
CREATE TABLE leases (
  id bigint NOT NULL PRIMARY KEY,
  claimed_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL,
  webhooks integer[] NOT NULL,
  events bigint[] NOT NULL,
  batches uuid[],
  follows boolean[],
  only_for integer[]
) WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay=0);
CREATE TABLE mails (
  id uuid NOT NULL DEFAULT gen_random_uuid() PRIMARY KEY,
  account_key integer NOT NULL REFERENCES accounts(key) ON DELETE CASCADE,
  webhook integer NOT NULL,
  topic text NOT NULL,
  recipient text NOT NULL,
  failing_since timestamptz,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  tries integer NOT NULL DEFAULT 0,
  error text
);
CREATE INDEX mails_due ON mails (due_at);
CREATE UNLOGGED TABLE moves (
  scope text COLLATE "C" NOT NULL,
  n bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
  reader text NOT NULL,
  old_key text COLLATE "C" NOT NULL,
  old_account text NOT NULL,
  old_record jsonb NOT NULL,
  new_key text COLLATE "C",
  new_account text,
  new_record jsonb,
  is_emitted boolean NOT NULL DEFAULT false,
  PRIMARY KEY (scope, n)
);
CREATE TABLE new_events (
  event bigint NOT NULL PRIMARY KEY,
  writer xid8 DEFAULT pg_current_xact_id(),
  depth integer DEFAULT pg_trigger_depth()
) WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay=0);
CREATE TABLE older_secrets (
  webhook integer NOT NULL REFERENCES webhooks(key) ON DELETE CASCADE,
  replaced_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL,
  secret jsonb NOT NULL,
  private_key jsonb NOT NULL,
  PRIMARY KEY (webhook, replaced_at)
);
CREATE TABLE operator_events (
  event bigint NOT NULL PRIMARY KEY,
  account_key integer NOT NULL
);
CREATE INDEX operator_events_about ON operator_events (account_key);
CREATE TABLE order_floors (
  webhook integer NOT NULL PRIMARY KEY,
  event bigint NOT NULL
);
CREATE TABLE outage (
  singleton boolean NOT NULL DEFAULT true PRIMARY KEY CHECK (singleton),
  is_ongoing boolean NOT NULL,
  judged_at timestamptz NOT NULL
);
CREATE TABLE outboxes (
  name text NOT NULL PRIMARY KEY,
  reported_at timestamptz NOT NULL DEFAULT now(),
  seen_at timestamptz,
  backlog bigint,
  oldest_seconds double precision,
  refused bigint,
  error text
);
CREATE TABLE purges (
  account_key integer NOT NULL,
  id uuid NOT NULL DEFAULT gen_random_uuid() PRIMARY KEY
);
CREATE TABLE queue (
  event bigint NOT NULL,
  created_at timestamptz NOT NULL,
  due_at timestamptz NOT NULL,
  webhook integer NOT NULL,
  generation integer NOT NULL,
  size integer NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  interruptions smallint NOT NULL DEFAULT 0,
  type text COLLATE "C" NOT NULL,
  id uuid,
  attempted_at timestamptz,
  error text,
  order_group text COLLATE "C",
  failing_since timestamptz,
  former_group text COLLATE "C",
  batch uuid,
  PRIMARY KEY (webhook, event)
) WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor=0.05);
CREATE INDEX queue_due ON queue (webhook, generation, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX queue_failing_in_order ON queue (webhook, failing_since) WHERE failing_since IS NOT NULL AND order_group IS NOT NULL;
CREATE INDEX queue_former_groups ON queue (former_group) WHERE former_group IS NOT NULL;
CREATE UNIQUE INDEX queue_ids ON queue (id) WHERE id IS NOT NULL;
CREATE INDEX queue_order_groups ON queue (order_group, generation, event) WHERE order_group IS NOT NULL;
CREATE INDEX queue_without_id ON queue (event) WHERE id IS NULL;
CREATE TABLE receipts (
  batch uuid NOT NULL PRIMARY KEY,
  arrived_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  acknowledged_at timestamptz,
  done integer NOT NULL DEFAULT 0,
  refusals jsonb NOT NULL DEFAULT '{}'::jsonb
) WITH (vacuum_truncate=off);
CREATE INDEX receipts_expiring ON receipts (acknowledged_at) WHERE acknowledged_at IS NOT NULL;
CREATE TABLE recoveries (
  webhook integer NOT NULL PRIMARY KEY,
  generation integer NOT NULL,
  since timestamptz NOT NULL,
  from_event bigint NOT NULL,
  seen_by_all_at timestamptz
);
CREATE TABLE refused_contacts (
  account_key integer NOT NULL REFERENCES accounts(key) ON DELETE CASCADE,
  contact text NOT NULL,
  error text NOT NULL,
  refused_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (account_key, contact)
);
CREATE TABLE replays (
  event bigint NOT NULL,
  webhook integer NOT NULL,
  version text NOT NULL,
  PRIMARY KEY (event, webhook)
) WITH (vacuum_truncate=off);
CREATE TABLE retention_pass (
  singleton boolean NOT NULL DEFAULT true PRIMARY KEY CHECK (singleton),
  reached bigint,
  updated_at timestamptz NOT NULL
);
CREATE TABLE skips (
  event bigint NOT NULL,
  created_at timestamptz NOT NULL,
  webhook integer NOT NULL,
  type text COLLATE "C" NOT NULL,
  PRIMARY KEY (webhook, event)
) WITH (vacuum_truncate=off);
CREATE TABLE stored_settings (
  singleton boolean NOT NULL DEFAULT true PRIMARY KEY CHECK (singleton),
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
  operator_account text,
  portal_frame_origins text[],
  display_name text,
  logo_url text,
  accent_color text,
  webhook_defaults jsonb,
  respect_retry_after boolean,
  aws_principal text
);
CREATE TABLE test_quotas (
  account_key integer NOT NULL PRIMARY KEY REFERENCES accounts(key) ON DELETE CASCADE,
  ends_at timestamptz NOT NULL,
  used integer NOT NULL
);
CREATE TABLE tests (
  id uuid NOT NULL DEFAULT gen_random_uuid() PRIMARY KEY,
  webhook integer NOT NULL REFERENCES webhooks(key) ON DELETE CASCADE,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  data text NOT NULL,
  expires_at timestamptz,
  revision integer,
  outcome hookpost.test_outcome
);
CREATE INDEX tests_of_webhook ON tests (webhook, created_at);
CREATE INDEX tests_waiting ON tests (created_at) WHERE expires_at IS NULL;
CREATE TABLE tokens (
  id uuid NOT NULL DEFAULT gen_random_uuid() PRIMARY KEY,
  hash bytea NOT NULL UNIQUE,
  kind text NOT NULL CHECK (kind = ANY (ARRAY['link'::text, 'api_key'::text, 'operator'::text])),
  account_key integer REFERENCES accounts(key) ON DELETE CASCADE,
  webhook integer REFERENCES webhooks(key) ON DELETE CASCADE,
  rights text NOT NULL CHECK (rights = ANY (ARRAY['read'::text, 'repair'::text, 'manage'::text])),
  name text,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  expires_at timestamptz,
  ending text,
  actor text,
  shown_actor text,
  parent uuid REFERENCES tokens(id) ON DELETE CASCADE,
  CHECK ((account_key IS NULL) = (kind = 'operator'::text))
);
CREATE INDEX tokens_expiring ON tokens (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX tokens_of_account ON tokens (account_key);
CREATE INDEX tokens_of_parent ON tokens (parent) WHERE parent IS NOT NULL;
CREATE INDEX tokens_of_webhook ON tokens (webhook) WHERE webhook IS NOT NULL;
CREATE TABLE uncleaned_responses (
  webhook integer NOT NULL PRIMARY KEY REFERENCES webhooks(key) ON DELETE CASCADE,
  from_event bigint NOT NULL
);
CREATE UNLOGGED TABLE wakeups (
  wake_at timestamptz NOT NULL,
  due_from timestamptz NOT NULL,
  webhook integer NOT NULL,
  account_key integer NOT NULL,
  class class NOT NULL
) WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay=0);
CREATE INDEX wakeups_due ON wakeups (class, wake_at) WHERE class IS NOT NULL;
CREATE INDEX wakeups_of_webhook ON wakeups (webhook, wake_at) WHERE webhook IS NOT NULL;
CREATE TABLE warnings (
  webhook integer NOT NULL PRIMARY KEY,
  generation integer NOT NULL,
  failing_since timestamptz NOT NULL,
  topic text NOT NULL DEFAULT 'failing'::text
);
CREATE UNLOGGED TABLE watermark (
  singleton boolean NOT NULL DEFAULT true PRIMARY KEY CHECK (singleton),
  settled_at timestamptz NOT NULL,
  noted_at timestamptz NOT NULL,
  noted_by xid8 NOT NULL
);
CREATE TABLE webhooks (
  key integer NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  account_key integer NOT NULL,
  generation integer NOT NULL DEFAULT 1,
  open_generation integer NOT NULL GENERATED ALWAYS AS (CASE WHEN pause_reason IS NULL AND deleted_at IS NULL THEN generation ELSE 0 END) STORED,
  max_in_flight integer NOT NULL,
  id uuid NOT NULL DEFAULT gen_random_uuid() UNIQUE,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  account text COLLATE "C" NOT NULL,
  patterns text[] COLLATE "C" NOT NULL,
  filter jsonb,
  rate_limit integer,
  pause_reason text CHECK (pause_reason = ANY (ARRAY['manual'::text, 'gone'::text, 'failures'::text, 'lost_secrets'::text])),
  paused_at timestamptz,
  deleted_at timestamptz,
  overlap_until timestamptz,
  signing text NOT NULL,
  url text NOT NULL,
  secret jsonb NOT NULL,
  private_key jsonb NOT NULL,
  headers jsonb NOT NULL,
  events text[] NOT NULL,
  description text,
  revision integer NOT NULL DEFAULT 0,
  filter_changed_at timestamptz,
  public_key bytea,
  template jsonb,
  template_parts template_part[],
  version text,
  oauth jsonb,
  ca_certificate text,
  held_until timestamptz,
  ordered boolean NOT NULL DEFAULT false,
  encrypted_with text COLLATE "C" NOT NULL DEFAULT ''::text,
  given_key text COLLATE "C",
  metadata jsonb,
  batch_size integer NOT NULL DEFAULT 1,
  batch_wait interval NOT NULL DEFAULT '00:00:00'::interval,
  smaller_batch_bytes integer,
  smaller_batches_until timestamptz,
  aws jsonb,
  request_timeout interval,
  retry_schedule interval[],
  filter_path jsonpath
);
CREATE INDEX webhooks_batched ON webhooks (key) WHERE batch_size > 1;
CREATE INDEX webhooks_by_encryption ON webhooks (encrypted_with) WHERE deleted_at IS NULL AND encrypted_with IS NOT NULL;
CREATE UNIQUE INDEX webhooks_by_given_key ON webhooks (account_key, given_key) WHERE given_key IS NOT NULL;
CREATE INDEX webhooks_deleted ON webhooks (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX webhooks_held ON webhooks (held_until) WHERE held_until IS NOT NULL;
CREATE INDEX webhooks_of_account ON webhooks (account) WHERE deleted_at IS NULL;
CREATE INDEX webhooks_of_account_key ON webhooks (account_key);
CREATE INDEX webhooks_paused ON webhooks (paused_at) WHERE pause_reason IS NOT NULL AND deleted_at IS NULL;
CREATE INDEX webhooks_without_public_key ON webhooks (key) WHERE signing = 'ed25519'::text AND public_key IS NULL AND deleted_at IS NULL;
CREATE TABLE workers (
  id uuid NOT NULL PRIMARY KEY,
  version text NOT NULL,
  started_at timestamptz NOT NULL,
  seen_at timestamptz NOT NULL,
  keys text[] NOT NULL DEFAULT '{}'::text[],
  seen_by text,
  has_stopped boolean NOT NULL DEFAULT false
);
