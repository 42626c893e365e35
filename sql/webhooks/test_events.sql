-- Test events. They pass the queue and the log by, and are kept for an hour.

create or replace function hookpost_private.queue_test(webhook integer, data text)
returns uuid
language sql
begin atomic
  select hookpost_private.check_nothing_lost(webhook);
  select pg_notify('hookpost', '') from hookpost.settings s where s.notify;
  insert into hookpost_private.tests (webhook, data) values (queue_test.webhook, queue_test.data) returning id;
end;

-- grant: app
create or replace function hookpost.send_test(
  webhook uuid, example_of text default null, version text default null, account text default hookpost_private.left_out()
)
returns uuid
language sql
security definer
set search_path = pg_catalog, pg_temp
return hookpost_private.queue_test((hookpost_private.find_webhook(webhook, account)).key, hookpost_private.test_data(example_of, version));

-- No row until a worker has sent it.
-- grant: app
create or replace function hookpost.test_result(test uuid, account text default hookpost_private.left_out())
returns setof hookpost.test_outcome
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  owner text := hookpost_private.only_account(account);
  t hookpost_private.tests;
begin
  select s.* into t
  from hookpost_private.tests s
  join hookpost_private.webhooks w on w.key = s.webhook
  where s.id = test and w.account = coalesce(owner, w.account);
  if not found then
    raise no_data_found using message = format('test: there is none with the id %s', coalesce(test::text, 'null')),
      hint = 'A test is kept for an hour, or until its webhook is deleted.';
  elsif (t.outcome).duration_ms is not null then
    return next t.outcome;
  elsif t.expires_at < clock_timestamp() then
    return next (null, null, 'interrupted', null)::hookpost.test_outcome;
  end if;
end
$$;

-- Whether a test is made of the example itself. Otherwise that is wrapped, so that no program takes it for a real change.
create or replace function hookpost_private.shows_bare_example(data text, template jsonb, url text)
returns boolean
language sql
immutable
return hookpost_private.is_chat(template, url) and data::jsonb ? 'example';

create or replace function hookpost_private.test_body(
  t hookpost_private.tests, account text, template jsonb, parts hookpost_private.template_part[], url text
)
returns text
language sql
stable
return hookpost_private.filled(parts, hookpost_private.envelope(t.id, 'webhook.test', '1', t.created_at, account, null, case
  when hookpost_private.shows_bare_example(t.data, template, url) then hookpost_private.compact_json(t.data::jsonb -> 'example') else t.data
end));

-- A batched webhook gets a test as a batch of one, with this id.
create or replace function hookpost_private.test_batch(test uuid)
returns uuid
language sql
stable
return hookpost_private.delivery_id(test, 'batch');

-- Hands out waiting tests, in the columns of `leased_requests`. Only the current secret signs one, but
-- the older ones are hidden in its response too. They have 64 slots of their own in each worker, so
-- that a backlog never delays one.
-- grant: worker
create or replace function hookpost_private.claim_tests(environment text, open integer)
returns table (
  delivery uuid, attempt integer, type text, traceparent text, body text, refusal text, batch uuid, ordering_key text, stored_on text,
  webhook_id uuid, url text, signing text, content_type text, headers jsonb, secrets jsonb[], most_signing integer, private_keys jsonb[],
  oauth jsonb, ca_certificate text, aws jsonb, timeout_ms integer, most_bytes integer
)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
begin
  return query
  with claimed as (
    update hookpost_private.tests t
    set (expires_at, revision) = (
      select clock_timestamp() + coalesce(w.request_timeout, settings.request_timeout) + hookpost_private.lease_margin(), w.revision
      from hookpost_private.webhooks w
      where w.key = t.webhook
    )
    where t.id = any (array(
      select t.id from hookpost_private.tests t
      where t.expires_at is null and not settings.hold_sending
      order by t.created_at
      limit greatest(64 - open, 0)
      for no key update skip locked
    ))
    returning t.id, t.webhook, t.created_at, t as test
  )
  select t.id, 1, 'webhook.test', null, b.body collate "default", case when b.body is null then hookpost_private.too_large_error() end,
    case when w.batch_size > 1 then hookpost_private.test_batch(t.id) end, null, hookpost_private.day_of(t.created_at),
    w.id, w.url, w.signing, w.content_type, w.headers, w.secrets, 1, w.private_keys[:1], w.oauth, w.ca_certificate, w.aws,
    hookpost_private.milliseconds(coalesce(w.request_timeout, settings.request_timeout)), hookpost_private.most_request_bytes(w.aws)
  from claimed t
  join hookpost_private.destinations w on w.key = t.webhook
  cross join hookpost_private.test_body(t.test, w.account, w.template, w.template_parts, w.url) b (body);
end
$$;

-- False while another transaction holds the test. The worker then brings the result again.
-- grant: worker
create or replace function hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  update hookpost_private.tests set outcome = (status_code, duration_ms, error, response)::hookpost.test_outcome
  where id = (select t.id from hookpost_private.tests t where t.id = test for no key update skip locked);
  return found or not exists (select from hookpost_private.tests t where t.id = test);
end
$$;
