-- Test events, and the event reference whose examples they can carry.

create or replace function hookpost_private.use_test_quota(account integer)
returns void
language plpgsql
as $$
declare
  per_minute constant integer := 10;
  moment timestamptz := hookpost_private.steady_now();
begin
  insert into hookpost_private.test_quotas as q (account_key, ends_at, used)
  values (account, moment + interval '1 minute', 1)
  on conflict (account_key) do update
  set ends_at = case when q.ends_at > moment then q.ends_at else excluded.ends_at end,
    used = case when q.ends_at > moment then q.used + 1 else 1 end
  where q.ends_at <= moment or q.used < per_minute;
  if not found then
    raise sqlstate 'HP429' using message = format('an account can send %s test events a minute', per_minute);
  end if;
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_test(token bytea, test uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, 'read'));
  webhook_id uuid;
begin
  select w.id into webhook_id
  from hookpost_private.tests t
  join hookpost_private.webhooks w on w.key = t.webhook
  where t.id = test and t.webhook = any (reach);
  if not found then
    perform hookpost_private.report_missing('test', test);
  end if;
  return (
    select json_build_object(
      'id', test, 'webhookId', webhook_id,
      'status', case when r.status_code between 200 and 299 then 'succeeded' when r is null then 'pending' else 'failed' end,
      'statusCode', r.status_code, 'durationMs', r.duration_ms, 'error', r.error, 'response', r.response
    )
    from (select) one
    left join hookpost.test_result(test) r on true
  );
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_send_test(token bytea, webhook uuid, event text, version text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  data text;
begin
  if event is null and version is not null then
    perform hookpost_private.refuse('version', 'needs an event');
  end if;
  begin
    data := hookpost_private.test_data(event, version);
  exception when no_data_found then
    -- As a 404 it would say that the webhook is gone.
    raise invalid_parameter_value using message = sqlerrm, column = 'event';
  end;
  perform hookpost_private.use_test_quota(w.account_key);
  return hookpost_private.portal_test(token, hookpost_private.queue_test(w.key, data));
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_event_types(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return to_json(array(
    select json_build_object('event', e.event, 'version', e.version, 'description', e.description, 'schema', e.schema, 'example', e.example)
    from hookpost.event_types e
    order by e.event collate "C", e.created_at desc
  ));
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_event_document(token bytea)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return hookpost.openapi()::json;
end
$$;
