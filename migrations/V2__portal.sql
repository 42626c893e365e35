alter table hookpost_private.stored_settings add portal_frame_origins text[];

-- An API key's last characters, by which people tell it from the others.
alter table hookpost_private.tokens add ending text;

-- The test events that an account has sent through the portal in its current minute. The tests
-- themselves cannot be counted, since they go with their webhook.
create table hookpost_private.test_quotas (
  account_key integer primary key references hookpost_private.accounts on delete cascade,
  ends_at timestamptz not null,
  used integer not null
);

-- Where recovering should start, from a customer's resuming until their recovering.
create table hookpost_private.unrecovered (
  webhook integer primary key references hookpost_private.webhooks on delete cascade,
  since timestamptz not null
);

create type hookpost.catch_up_page as (events text[], next_cursor text, has_more boolean);

-- A delivery's place in the log, which is in this type's descending order.
create type hookpost_private.log_entry as (created_at timestamptz, event bigint, webhook integer, id uuid);
