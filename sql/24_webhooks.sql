-- A webhook's life: create, change, rotate, pause, resume, delete.

create or replace view hookpost.webhooks as
select
  w.id,
  w.account collate "default" as account,
  w.url,
  w.events,
  case when w.pause_reason is null then 'active' else 'paused' end as status,
  w.pause_reason,
  coalesce(h.consecutive_failures, 0) as consecutive_failures,
  h.failing_since,
  w.paused_at,
  w.description,
  w.filter,
  array(select jsonb_object_keys(w.headers) order by 1) as header_names,
  w.signing,
  w.max_in_flight,
  w.rate_limit,
  w.created_at
from hookpost_private.webhooks w
left join hookpost_private.health h on h.webhook = w.key and h.generation = w.generation
where w.deleted_at is null;

-- The webhook with this id. With `for_change` it is locked until the transaction ends.
create or replace function hookpost_private.find_webhook(webhook uuid, for_change boolean default false)
returns hookpost_private.webhooks
language plpgsql
as $$
declare
  w hookpost_private.webhooks;
begin
  if webhook is null then
    perform hookpost_private.refuse('webhook', 'must not be null');
  elsif for_change then
    perform from hookpost_private.webhooks where id = webhook for no key update;
  end if;
  select * into w from hookpost_private.webhooks where id = webhook and deleted_at is null;
  if not found then
    raise no_data_found using message = format('webhook: there is none with the id %s', webhook);
  end if;
  return w;
end
$$;

create or replace function hookpost.create_webhook(
  account text,
  url text,
  events text[] default '{*}',
  headers jsonb default '{}',
  secret text default null,
  description text default null,
  signing text default 'hmac',
  max_in_flight integer default 32,
  rate_limit integer default null,
  filter jsonb default null
)
returns hookpost.created_webhook
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks;
begin
  w.account_key := hookpost_private.ensure_account(account);
  w := hookpost_private.with_changes(w, jsonb_build_object(
    'url', url, 'events', events, 'headers', headers, 'secret', secret, 'description', description,
    'signing', signing, 'max_in_flight', max_in_flight, 'rate_limit', rate_limit, 'filter', filter
  ));
  if (select count(*) from hookpost_private.webhooks other where other.account_key = w.account_key and other.deleted_at is null) >= 100 then
    perform hookpost_private.refuse('account', 'has 100 webhooks, which is the limit', 'Delete one first.');
  end if;
  insert into hookpost_private.webhooks (
    account_key, account, url, events, patterns, filter, headers, secret, private_key, description, signing, max_in_flight, rate_limit
  )
  values (
    w.account_key, account, w.url, w.events, w.patterns, w.filter, w.headers, w.secret, w.private_key, w.description, w.signing,
    w.max_in_flight, w.rate_limit
  )
  returning id into w.id;
  return (w.id, w.secret);
end
$$;

create or replace function hookpost.update_webhook(webhook uuid, changes jsonb)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  stored hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  w hookpost_private.webhooks;
begin
  if jsonb_typeof(changes) is distinct from 'object' then
    perform hookpost_private.refuse('changes', 'must be a JSON object', 'For example {"url": "https://example.com/hooks"}');
  end if;
  w := hookpost_private.with_changes(stored, changes);
  if w = stored then
    return false;
  end if;
  update hookpost_private.webhooks
  set url = w.url, events = w.events, patterns = w.patterns, filter = w.filter, headers = w.headers, secret = w.secret,
    private_key = w.private_key, overlap_until = w.overlap_until, description = w.description, signing = w.signing,
    max_in_flight = w.max_in_flight, rate_limit = w.rate_limit
  where key = w.key;
  if w.secret <> stored.secret then
    delete from hookpost_private.older_secrets o where o.webhook = w.key;
  end if;
  return true;
end
$$;

-- At most five secrets sign: a further rotation ends the oldest early.
create or replace function hookpost.rotate_secret(webhook uuid, overlap interval default '24 hours')
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  moment timestamptz := clock_timestamp();
begin
  overlap := coalesce(overlap, '24 hours');
  if overlap not between '0' and '10 years' then
    perform hookpost_private.refuse('overlap', 'must be from zero to 10 years');
  end if;
  insert into hookpost_private.older_secrets (webhook, replaced_at, expires_at, secret, private_key)
  values (w.key, moment, moment + overlap, w.secret, w.private_key);
  delete from hookpost_private.older_secrets o
  where o.webhook = w.key and o.replaced_at not in (
    select kept.replaced_at from hookpost_private.older_secrets kept
    where kept.webhook = w.key and kept.expires_at > moment and overlap > '0'
    order by kept.replaced_at desc
    limit 4
  );
  update hookpost_private.webhooks
  set secret = hookpost_private.new_secret(),
    private_key = hookpost_private.random_key(),
    overlap_until = (select max(o.expires_at) from hookpost_private.older_secrets o where o.webhook = w.key)
  where key = w.key
  returning secret into w.secret;
  return w.secret;
end
$$;

-- Closing the generation is all that it takes: from then on no waiting delivery is claimed, and the
-- views show each as failed. Workers bring the rows into line later.
create or replace function hookpost_private.pause(webhook integer, reason text)
returns void
language sql
begin atomic
  update hookpost_private.webhooks w set pause_reason = reason, paused_at = clock_timestamp() where w.key = pause.webhook;
  insert into hookpost_private.sweeps (webhook) values (pause.webhook);
end;

create or replace function hookpost.pause_webhook(webhook uuid)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  if w.pause_reason is null then
    perform hookpost_private.pause(w.key, 'manual');
  end if;
  return w.pause_reason is null;
end
$$;

-- The new generation leaves the old one's deliveries and failure count behind.
create or replace function hookpost.resume_webhook(webhook uuid)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  update hookpost_private.webhooks
  set pause_reason = null, paused_at = null, generation = generation + 1
  where key = w.key and pause_reason is not null;
  return found;
end
$$;

-- The row stays, emptied, for as long as the log has deliveries of it.
create or replace function hookpost.delete_webhook(webhook uuid)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  update hookpost_private.webhooks
  set deleted_at = clock_timestamp(), url = '', secret = '', private_key = '', headers = '{}', filter = null, description = null
  where key = w.key;
  delete from hookpost_private.older_secrets o where o.webhook = w.key;
  delete from hookpost_private.tokens t where t.webhook = w.key;
  delete from hookpost_private.tests t where t.webhook = w.key;
  delete from hookpost_private.mails m where m.account_key = w.account_key and m.webhook = w.key;
  insert into hookpost_private.sweeps (webhook) values (w.key);
  return true;
end
$$;
