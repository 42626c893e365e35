-- Test events, for their account.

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
  reader hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  t hookpost_private.tests;
  w hookpost_private.webhooks;
  batch uuid;
begin
  select * into t from hookpost_private.tests s where s.id = test and s.webhook = any (hookpost_private.reach(reader));
  if not found then
    perform hookpost_private.report_missing('test', test);
  end if;
  select * into w from hookpost_private.webhooks k where k.key = t.webhook;
  if (t.revision = w.revision and w.batch_size > 1) or exists (
    select from hookpost_private.history h where h.webhook = w.key and h.old_revision = t.revision and (h.old_fields ->> 'batch_size')::integer > 1
  ) then
    batch := hookpost_private.test_batch(test);
  end if;
  return (
    select json_build_object(
      'id', test, 'webhookId', w.id,
      'status', case when r.status_code between 200 and 299 then 'succeeded' when r is null then 'pending' else 'failed' end,
      'statusCode', r.status_code, 'durationMs', r.duration_ms, 'error', r.error,
      'response', case when hookpost_private.may_see_answer(reader, w.key, t.revision) then r.response end,
      'url', hookpost_private.visible_url(reader, v.url),
      'headers', hookpost_private.request_headers(w, t.revision, test, 'webhook.test', 1, null, batch),
      'batchId', batch, 'aws', hookpost_private.request_aws(reader, w.key, t.revision),
      'body', case when batch is not null and v.aws is null then '{"data":[' || item.body || ']}' else item.body end,
      'example', case
        when hookpost_private.shows_bare_example(t.data, v.template, v.url) then 'bare'
        when not t.data::jsonb ? 'example' then null
        when exists (select from unnest(filling.parts) p where cardinality(p.path) > 1) then 'wrapped_and_templated'
        else 'wrapped'
      end
    )
    from (select) one
    left join hookpost.test_result(test) r on true
    left join hookpost_private.revisions v on v.webhook = w.key and v.revision = t.revision
    cross join hookpost_private.template_parts(v.template) filling (parts)
    left join lateral (select hookpost_private.test_body(t, w.account, v.template, filling.parts, v.url) where v.url is not null) item (body) on true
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
