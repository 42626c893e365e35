-- One delivery, resending, cancelling and catching up, for their account.

create or replace function hookpost_private.authorized_delivery(token bytea, needed text, delivery uuid)
returns hookpost_private.log_entry
language plpgsql
stable
as $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  d hookpost_private.log_entry := hookpost_private.find_delivery(delivery, reach);
begin
  if d.webhook is null then
    perform hookpost_private.report_missing('delivery', delivery);
  end if;
  return d;
end
$$;

-- A success is kept in its delivery's own row.
create or replace function hookpost_private.revision_of_attempt(d hookpost_private.log_entry, number integer, started_at timestamptz)
returns integer
language sql
stable
return (
  select t.revision from hookpost_private.attempts t
  where (t.webhook, t.event, t.number, t.started_at) = (d.webhook, d.event, revision_of_attempt.number, revision_of_attempt.started_at)
  union all
  select l.revision from hookpost_private.deliveries l where (l.webhook, l.event) = (d.webhook, d.event)
  limit 1
);

-- grant: portal
create or replace function hookpost_private.portal_delivery(token bytea, delivery uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  entry hookpost_private.log_entry := hookpost_private.authorized_delivery(token, 'read', delivery);
  obstacle text := hookpost_private.resend_obstacle(entry);
  w hookpost_private.webhooks := (select k from hookpost_private.webhooks k where k.key = entry.webhook);
  traceparent text := (select e.traceparent from hookpost_private.events e where e.seq = entry.event);
begin
  return (
    select hookpost_private.delivery_json(
        d.webhook, d.event, d.id, d.webhook_id, d.type, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at
      ) || jsonb_build_object(
        'body', e.envelope,
        'waitsFor', d.waits_for,
        'resendObstacle', case obstacle when 'inactive' then 'paused' else obstacle end,
        'attempts', array(
          select jsonb_build_object(
            'number', a.number, 'startedAt', a.started_at, 'durationMs', a.duration_ms, 'statusCode', a.status_code,
            'url', hookpost_private.visible_url(t, a.url), 'body', nullif(a.body, e.envelope),
            'headers', case when a.body is not null then hookpost_private.request_headers(w, r.revision, d.id, d.type, a.number, traceparent, a.batch_id) end,
            'batchId', a.batch_id, 'aws', hookpost_private.request_aws(t, w.key, r.revision),
            'hasBody', a.body is not null,
            'error', a.error,
            'response', case when hookpost_private.may_see_answer(t, w.key, r.revision) then hookpost_private.visible_response(t, w.key, a.response) end
          )
          from hookpost.attempts a, hookpost_private.revision_of_attempt(entry, a.number, a.started_at) r (revision)
          where a.delivery_id = delivery
          order by a.number, a.started_at
        )
      )
    from hookpost_private.all_deliveries d,
      lateral (select hookpost_private.envelope(d.id, d.type, d.version, d.occurred_at, d.account, d.resource_url, d.data) collate "default" offset 0) e (envelope)
    where d.webhook = entry.webhook and d.event = entry.event
  )::json;
end
$$;

-- A page says how many attempts it has shown. If there are more by now, its reader has yet to see their result.
-- grant: portal
create or replace function hookpost_private.portal_resend(token bytea, delivery uuid, seen_attempts integer)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_delivery(token, 'repair', delivery);
  if (select count(*) from hookpost.attempts a where a.delivery_id = delivery) > seen_attempts then
    raise object_not_in_prerequisite_state using message = 'delivery: has had another attempt meanwhile';
  end if;
  perform hookpost.resend(delivery);
  return hookpost_private.portal_delivery(token, delivery);
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_cancel(token bytea, delivery uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_delivery(token, 'repair', delivery);
  perform hookpost.cancel_delivery(delivery);
  return hookpost_private.portal_delivery(token, delivery);
end
$$;

-- Each envelope keeps its exact text. A token for one webhook gets no event that was not meant for it.
-- grant: portal
create or replace function hookpost_private.portal_catch_up(token bytea, webhook uuid, cursor text, since timestamptz, page_size integer)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (
  select json_build_object('data', p.events::json[], 'nextCursor', p.next_cursor, 'hasMore', p.has_more)
  from hookpost_private.feed_page(
    hookpost_private.authorized_webhook(token, 'read', webhook), cursor, since, page_size,
    subscribed_then => (hookpost_private.authorized(token, 'read')).webhook is not null
  ) p
);
