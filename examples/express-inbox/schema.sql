-- Every verified delivery. The primary key is what drops duplicates.
create table if not exists inbox (
  id uuid primary key,
  envelope jsonb not null,
  received_at timestamptz not null default now(),
  due_at timestamptz not null default now(),
  processed_at timestamptz,
  error text
);

create index if not exists inbox_due on inbox (due_at) where processed_at is null;

-- This receiver's own data: a copy of the sender's time entries.
create table if not exists time_entries (
  account text,
  id text,
  -- A deleted entry keeps its row, or a late update would bring it back.
  deleted boolean not null,
  data jsonb not null,
  occurred_at timestamptz not null,
  primary key (account, id)
);
