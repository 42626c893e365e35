-- Recording what is done to a webhook. Each change ends a revision, and its row in the history keeps
-- that revision's fields. The present revision is the webhook's own row.

-- The fields whose values the history shows and keeps.
create or replace function hookpost_private.open_fields(w hookpost_private.webhooks)
returns jsonb
language sql
stable
return jsonb_build_object(
  'url', w.url,
  'events', w.events,
  'filter', w.filter,
  'description', w.description,
  'signing', w.signing,
  'max_in_flight', w.max_in_flight,
  'rate_limit', w.rate_limit,
  'template', w.template,
  'version', w.version,
  'ordered', w.ordered,
  'oauth', w.oauth - 'client_secret',
  'ca_certificate', w.ca_certificate,
  'key', w.given_key,
  'metadata', w.metadata,
  'batch_size', w.batch_size,
  'batch_wait', hookpost_private.seconds(w.batch_wait),
  'aws', w.aws - 'secret_access_key',
  'request_timeout', hookpost_private.seconds(w.request_timeout),
  'retry_schedule', case when w.retry_schedule is not null then array(select hookpost_private.seconds(delay) from unnest(w.retry_schedule) delay) end,
  'pause_reason', w.pause_reason
);

-- The fields of which it says only that they changed, and of the headers under which names.
create or replace function hookpost_private.secret_fields(w hookpost_private.webhooks)
returns jsonb
language sql
stable
return jsonb_build_object(
  'secret', w.secret,
  'client_secret', w.oauth -> 'client_secret',
  'secret_access_key', w.aws -> 'secret_access_key',
  'headers', nullif(w.headers, '{}')
);

-- grant: app, reader
create or replace function hookpost_private.header_names(headers jsonb)
returns jsonb
language sql
stable
return to_jsonb(array(select jsonb_object_keys(headers) order by 1));

-- What a request of each revision was made from.
create or replace view hookpost_private.revisions as
select w.key as webhook, w.revision, w.url, w.template, w.signing, w.oauth ->> 'token_url' as token_url,
  hookpost_private.header_names(w.headers) as header_names, w.aws - 'secret_access_key' as aws
from hookpost_private.webhooks w
union all
select h.webhook, h.old_revision, h.old_fields ->> 'url', nullif(h.old_fields -> 'template', 'null'), h.old_fields ->> 'signing',
  h.old_fields #>> '{oauth, token_url}', h.old_fields -> 'header_names', nullif(h.old_fields -> 'aws', 'null')
from hookpost_private.history h
where h.old_revision is not null;

-- The revision that a webhook had at a moment within the retention.
create or replace function hookpost_private.revision_at(webhook integer, moment timestamptz)
returns integer
language sql
stable
return coalesce(
  (
    select h.old_revision from hookpost_private.history h
    where h.webhook = revision_at.webhook and h.at > moment and h.old_revision is not null
    order by h.at limit 1
  ),
  (select w.revision from hookpost_private.webhooks w where w.key = revision_at.webhook)
);

-- The keys under which two objects differ. What is no object has no keys.
create or replace function hookpost_private.differences(a jsonb, b jsonb)
returns table (name text, old jsonb, new jsonb)
language sql
immutable
begin atomic
  select key, o.value, n.value
  from jsonb_each(case jsonb_typeof(a) when 'object' then a end) o
  full join jsonb_each(case jsonb_typeof(b) when 'object' then b end) n using (key)
  where nullif(o.value, 'null') is distinct from nullif(n.value, 'null');
end;

-- The column `changes`. A webhook is null before it is created and once it is deleted.
create or replace function hookpost_private.changes_between(old hookpost_private.webhooks, new hookpost_private.webhooks)
returns jsonb
language sql
stable
return (
  select coalesce(jsonb_object_agg(c.name, c.change), '{}')
  from (
    select d.name, jsonb_build_object('old', d.old, 'new', d.new)
    from hookpost_private.differences(hookpost_private.open_fields(old), hookpost_private.open_fields(new)) d
    union all
    select d.name, jsonb_strip_nulls(jsonb_build_object(
      'changed', true,
      'names', (select jsonb_agg(part.name order by part.name collate "C") from hookpost_private.differences(d.old, d.new) part where d.name = 'headers')
    ))
    from hookpost_private.differences(hookpost_private.secret_fields(old), hookpost_private.secret_fields(new)) d
  ) c (name, change)
);

-- Writes a row of the history. The operator's event names the fields and has none of their values.
create or replace function hookpost_private.record_action(
  webhook integer, action text, changes jsonb default '{}', actor text default null, old_revision integer default null, old_fields jsonb default null
)
returns void
language plpgsql
as $$
declare
  recorded hookpost_private.history;
begin
  insert into hookpost_private.history (webhook, action, changes, actor, shown_actor, old_revision, old_fields)
  values (
    webhook, action, changes, coalesce(actor, hookpost_private.actor()), case when actor is null then hookpost_private.shown_actor() end,
    old_revision, old_fields
  )
  returning * into recorded;
  perform hookpost_private.tell_operator(s, 'webhook.changed', webhook, recorded.id::text, jsonb_build_object(
    'action', action, 'actor', recorded.actor,
    'fields', array(select name from jsonb_object_keys(changes) name where old_revision is not null order by name collate "C")
  ))
  from hookpost.settings s
  where action <> 'revealed';
end
$$;

-- Follows every change to a webhook's row, under its lock. `old` is the row as it was, or null for a new one.
create or replace function hookpost_private.record_change(webhook integer, action text, old hookpost_private.webhooks, actor text default null)
returns void
language plpgsql
as $$
declare
  new hookpost_private.webhooks;
begin
  update hookpost_private.webhooks w set revision = w.revision + 1 where w.key = webhook returning w.* into new;
  perform hookpost_private.record_action(
    webhook, action, hookpost_private.changes_between(old, case when action <> 'deleted' then new end), actor,
    new.revision - 1,
    case when action <> 'created' then
      hookpost_private.open_fields(old) || jsonb_build_object('header_names', hookpost_private.header_names(old.headers))
    end
  );
end
$$;

-- Whether its URL has changed since this moment.
create or replace function hookpost_private.has_moved_since(webhook integer, moment timestamptz)
returns boolean
language sql
stable
return (select w.url from hookpost_private.webhooks w where w.key = has_moved_since.webhook) <> (
  select r.url from hookpost_private.revisions r
  where r.webhook = has_moved_since.webhook and r.revision = (select hookpost_private.revision_at(has_moved_since.webhook, moment))
);
