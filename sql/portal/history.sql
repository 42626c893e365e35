-- Who changed a webhook, and what became of an event, for their account.

create or replace function hookpost_private.camel_case(name text)
returns text
language sql
immutable
return left(name, 1) || substr(replace(initcap(name collate "C"), '_', ''), 2);

-- With the HTTP API's names, and the URLs as this token may see them.
create or replace function hookpost_private.changes_json(t hookpost_private.tokens, changes jsonb)
returns jsonb
language sql
stable
return (
  select coalesce(jsonb_object_agg(hookpost_private.camel_case(c.key), case c.key
    when 'url' then jsonb_build_object('old', hookpost_private.visible_url(t, c.value ->> 'old'), 'new', hookpost_private.visible_url(t, c.value ->> 'new'))
    when 'oauth' then jsonb_build_object('old', hookpost_private.oauth_json(t, c.value -> 'old'), 'new', hookpost_private.oauth_json(t, c.value -> 'new'))
    when 'aws' then jsonb_build_object('old', hookpost_private.aws_json(t, c.value -> 'old'), 'new', hookpost_private.aws_json(t, c.value -> 'new'))
    else c.value
  end), '{}')
  from jsonb_each(changes) c
);

-- What the pages need to put a change into words: the header names before and after it, and a ready template's name.
create or replace function hookpost_private.change_details(webhook integer, at timestamptz, changes jsonb)
returns jsonb
language sql
stable
return (
  select jsonb_build_object(
    'isAutomatic', coalesce(h.shown_actor, h.actor) = 'hookpost',
    'headersBefore', h.old_fields -> 'header_names',
    'headersAfter', (select r.header_names from hookpost_private.revisions r where r.webhook = h.webhook and r.revision = h.old_revision + 1),
    'readyTemplate', (select t.name from hookpost.templates t where t.template = change_details.changes #> '{template, new}')
  )
  from hookpost_private.history h
  where h.webhook = change_details.webhook and h.at = change_details.at
  limit 1
);

-- A page of a webhook's history. Its cursor is the time of the last change on the page before.
-- grant: portal
create or replace function hookpost_private.portal_changes(token bytea, webhook uuid, before timestamptz, page_size integer)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
  most integer := hookpost_private.checked_page_size(page_size);
  items jsonb[];
begin
  items := array(
    select jsonb_build_object('at', hookpost_private.utc(h.at), 'actor', h.actor, 'action', h.action, 'changes', hookpost_private.changes_json(t, h.changes))
      || hookpost_private.change_details(w.key, h.at, h.changes)
    from hookpost_private.history_page(w.key, before, most + 1) h
    order by h.at desc
  );
  return json_build_object(
    'data', items[:most], 'nextCursor', case when cardinality(items) > most then items[most] -> 'at' end, 'hasMore', cardinality(items) > most
  );
end
$$;

-- What became of the event with this id, or of this delivery's event, at each webhook that the token
-- reaches. A token for one webhook learns nothing more of an event that was not meant for it.
-- grant: portal
create or replace function hookpost_private.portal_explain(token bytea, id text)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  -- The deleted ones too.
  webhooks integer[] := array(select w.key from hookpost_private.webhooks w where w.account_key = t.account_key and w.key = coalesce(t.webhook, w.key));
  seq bigint := (select min(e.event) from unnest(hookpost_private.log_search(t.account_key, webhooks, id)) e);
  event_id text := coalesce((select e.id from hookpost_private.events e where e.seq = seq), id);
  answer json;
begin
  select json_build_object(
    'eventId', event_id,
    'event', min(o.type) filter (where v.may_know),
    'createdAt', min(o.stored_at) filter (where v.may_know),
    'outcomes', json_agg(json_build_object(
      'webhookId', o.webhook_id, 'url', case when not o.is_deleted then hookpost_private.visible_url(t, w.url) end,
      'outcome', o.outcome, 'deliveryId', o.delivery_id, 'attemptCount', o.attempts, 'error', o.error, 'nextAttemptAt', o.next_attempt_at,
      'events', o.events, 'filter', o.filter, 'waitsFor', o.waits_for,
      'heldUntil', case when o.outcome = 'pending' then hookpost_private.held_until(w) end,
      'errorBeforePause', hookpost_private.error_before_pause(o.webhook, seq, o.error),
      'hasArrived', hookpost_private.has_arrived(o.webhook, seq, o.outcome),
      'sentTo', (
        select hookpost_private.visible_url(t, a.url) from hookpost.attempts a
        where a.delivery_id = o.delivery_id and not o.is_deleted
        order by (a.status_code between 200 and 299) is true desc, a.number desc, a.started_at desc
        limit 1
      )
    ) order by o.webhook)
  )
  into answer
  from hookpost_private.event_outcomes(t.account_key, event_id) o
  join hookpost_private.webhooks w on w.key = o.webhook and w.key = coalesce(t.webhook, w.key)
  cross join lateral (select t.webhook is null or o.delivery_id is not null or o.outcome = 'paused') v (may_know)
  having count(*) > 0;
  if answer is null then
    raise no_data_found using message = format('search: no stored event or delivery has the id %s', hookpost_private.shown(id)),
      hint = 'Give the whole id. The event may never have been sent, be past the retention, or be from a time when the account had no webhook.';
  end if;
  return answer;
end
$$;
