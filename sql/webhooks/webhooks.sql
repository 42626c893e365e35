-- A webhook's life: create, pause, delete.

-- grant: app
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
  w.created_at,
  w.template,
  w.version,
  w.ordered,
  w.oauth - 'client_secret' as oauth,
  w.ca_certificate,
  w.given_key collate "default" as key,
  w.metadata,
  hookpost_private.public_key(w) as public_key,
  w.batch_size,
  w.batch_wait,
  w.aws - 'secret_access_key' as aws,
  w.request_timeout,
  w.retry_schedule
from hookpost_private.webhooks w
left join hookpost_private.health h on h.webhook = w.key and h.generation = w.generation
where w.deleted_at is null;

-- The webhook with this id, unless `account` names another than its own. With `for_change` it is locked
-- until the transaction ends.
create or replace function hookpost_private.find_webhook(
  webhook uuid, account text default hookpost_private.left_out(), for_change boolean default false
)
returns hookpost_private.webhooks
language plpgsql
as $$
declare
  owner text := hookpost_private.only_account(account);
  w hookpost_private.webhooks;
begin
  if webhook is null then
    perform hookpost_private.refuse('webhook', 'must not be null');
  elsif for_change then
    perform from hookpost_private.webhooks k where k.id = webhook and k.account = coalesce(owner, k.account) for no key update;
  end if;
  select * into w from hookpost_private.webhooks k where k.id = webhook and k.account = coalesce(owner, k.account) and k.deleted_at is null;
  if not found then
    perform hookpost_private.report_missing('webhook', webhook);
  end if;
  return w;
end
$$;

-- The index decides, since it also knows of a key that is yet to commit.
create or replace function hookpost_private.set_given_key(webhook integer, given text)
returns void
language plpgsql
as $$
begin
  update hookpost_private.webhooks w set given_key = given where w.key = webhook;
exception when unique_violation then
  raise object_not_in_prerequisite_state using column = 'key',
    message = format('key: the account already has a webhook with the key %s', hookpost_private.shown(given)),
    hint = 'To create or change the webhook of a key, call put_webhook.';
end
$$;

-- `fields` are as the changes of `update_webhook`. Those left out get their defaults. Whoever has encrypted
-- any of them gives `prepared`: the `id` that they are bound to, and an encrypted `secret` and `private_key`.
create or replace function hookpost_private.add_webhook(account text, fields jsonb, prepared jsonb default null)
returns hookpost.created_webhook
language plpgsql
as $$
declare
  required constant jsonb := '{"url": null, "events": null, "headers": null, "signing": null, "max_in_flight": null, "ordered": null,
    "batch_size": null, "batch_wait": null}'::jsonb;
  w hookpost_private.webhooks;
begin
  w.account_key := hookpost_private.ensure_account(account);
  w.id := coalesce((prepared ->> 'id')::uuid, gen_random_uuid());
  w := hookpost_private.with_changes(
    w, required || (select s.webhook_defaults from hookpost.settings s) || jsonb_build_object('secret', prepared -> 'secret') || fields
  );
  w.private_key := coalesce(prepared -> 'private_key', w.private_key);
  if (select count(*) from hookpost_private.webhooks other where other.account = add_webhook.account and other.deleted_at is null) >= 100 then
    perform hookpost_private.refuse('account', 'has 100 webhooks, which is the limit', 'Delete one first.');
  end if;
  perform hookpost_private.skip_used_keys('hookpost_private.webhooks', (select max(used.key) from hookpost_private.webhooks used));
  insert into hookpost_private.webhooks (
    id, account_key, account, url, events, patterns, filter, headers, secret, private_key, description, signing, max_in_flight, rate_limit,
    template, template_parts, version, ordered, oauth, ca_certificate, metadata, batch_size, batch_wait, aws, request_timeout, retry_schedule
  )
  values (
    w.id, w.account_key, account, w.url, w.events, w.patterns, w.filter, w.headers, w.secret, w.private_key, w.description, w.signing,
    w.max_in_flight, w.rate_limit, w.template, w.template_parts, w.version, w.ordered, w.oauth, w.ca_certificate, w.metadata,
    w.batch_size, w.batch_wait, w.aws, w.request_timeout, w.retry_schedule
  )
  returning key into w.key;
  perform hookpost_private.set_given_key(w.key, w.given_key) where w.given_key is not null;
  perform hookpost_private.record_change(w.key, 'created', null);
  return (w.id, hookpost_private.clear_text(w.secret));
end
$$;

-- grant: app
create or replace function hookpost.create_webhook(
  account text,
  url text,
  events text[] default '{*}',
  headers jsonb default '{}',
  secret text default null,
  description text default null,
  signing text default null,
  max_in_flight integer default null,
  rate_limit integer default null,
  filter jsonb default null,
  template jsonb default null,
  version text default null,
  ordered boolean default null,
  oauth jsonb default null,
  ca_certificate text default null,
  key text default null,
  metadata jsonb default null,
  batch_size integer default null,
  batch_wait interval default null,
  aws jsonb default null,
  request_timeout interval default null,
  retry_schedule interval[] default null
)
returns hookpost.created_webhook
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
begin
  return hookpost_private.add_webhook(account, (
    select hookpost_private.given_in_clear(jsonb_object_agg(f.key, f.value))
    from jsonb_each(jsonb_build_object(
      'url', url, 'events', events, 'headers', headers, 'secret', secret, 'description', description,
      'signing', signing, 'max_in_flight', max_in_flight, 'rate_limit', rate_limit, 'filter', filter,
      'template', template, 'version', version, 'ordered', ordered, 'oauth', oauth, 'ca_certificate', ca_certificate,
      'key', key, 'metadata', metadata, 'batch_size', batch_size, 'batch_wait', batch_wait, 'aws', aws,
      'request_timeout', request_timeout, 'retry_schedule', retry_schedule
    )) f
    -- A template that is JSON's null asks for the envelope, whatever `webhook_defaults` has.
    where f.value <> 'null' or f.key = 'url' or (f.key = 'template' and template is not null)
  ));
end
$$;

-- grant: app
create or replace function hookpost.pause_webhook(webhook uuid, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
begin
  if w.pause_reason is null then
    perform hookpost_private.pause(w.key, 'manual');
  end if;
  return w.pause_reason is null;
end
$$;

-- The row stays, emptied, for as long as the log has deliveries of it.
-- grant: app
create or replace function hookpost.delete_webhook(webhook uuid, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
begin
  -- First, since the operator is told nothing of a deleted webhook.
  perform hookpost_private.record_change(w.key, 'deleted', w);
  update hookpost_private.webhooks
  set deleted_at = clock_timestamp(), url = '', secret = '""', private_key = '""', headers = '{}', filter = null, description = null,
    template = null, template_parts = null, oauth = null, ca_certificate = null, given_key = null, metadata = null, aws = null
  where key = w.key;
  delete from hookpost_private.older_secrets o where o.webhook = w.key;
  delete from hookpost_private.tokens t where t.webhook = w.key and t.kind = 'api_key';
  -- Its links expire, so that their page still leads to the application.
  update hookpost_private.tokens t set expires_at = t.created_at where t.webhook = w.key;
  delete from hookpost_private.tests t where t.webhook = w.key;
  delete from hookpost_private.mails m where m.account_key = w.account_key and m.webhook = w.key;
  return true;
end
$$;
