-- Test events. They pass the queue and the log by, and are kept for an hour.

create or replace function hookpost_private.queue_test(webhook integer, data text)
returns uuid
language sql
begin atomic
  select pg_notify('hookpost', '') from hookpost.settings s where s.notify;
  insert into hookpost_private.tests (webhook, data) values (queue_test.webhook, queue_test.data) returning id;
end;

create or replace function hookpost.send_test(webhook uuid, example_of text default null, version text default null)
returns uuid
language sql
security definer
set search_path = pg_catalog, pg_temp
return hookpost_private.queue_test((hookpost_private.find_webhook(webhook)).key, hookpost_private.test_data(example_of, version));

-- No row until a worker has sent it.
create or replace function hookpost.test_result(test uuid)
returns setof hookpost.test_outcome
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  t hookpost_private.tests;
begin
  select * into t from hookpost_private.tests where id = test;
  if not found then
    raise no_data_found using message = format('test: there is none with the id %s', coalesce(test::text, 'null')),
      hint = 'A test is kept for an hour.';
  elsif (t.outcome).duration_ms is not null then
    return next t.outcome;
  elsif t.expires_at < clock_timestamp() then
    return next (null, null, 'interrupted', null)::hookpost.test_outcome;
  end if;
end
$$;

-- Hands out waiting tests, in the columns of `leased_requests`. Only the current secret signs one.
create or replace function hookpost_private.claim_tests(environment text, most integer)
returns table (
  delivery uuid, attempt integer, type text, body text,
  webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[]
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
    set expires_at = clock_timestamp() + settings.request_timeout + interval '20 seconds'
    where t.id = any (array(
      select t.id from hookpost_private.tests t
      where t.expires_at is null and not settings.hold_sending
      order by t.created_at
      limit most
      for no key update skip locked
    ))
    returning t.*
  )
  select t.id, 1, 'webhook.test',
    hookpost_private.envelope(t.id, 'webhook.test', '1', t.created_at, w.account, null, t.data) collate "default",
    w.id, w.url, w.signing, w.headers, w.secrets[:1], w.private_keys[:1]
  from claimed t
  join hookpost_private.destinations w on w.key = t.webhook;
end
$$;

create or replace function hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text)
returns void
language sql
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  update hookpost_private.tests set outcome = (status_code, duration_ms, error, response)::hookpost.test_outcome where id = test;
end;
