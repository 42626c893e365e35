-- The history as users see it.

-- grant: app
create or replace view hookpost.webhook_changes as
select w.id as webhook_id, w.account collate "default" as account, h.at, h.actor, h.action, h.changes
from hookpost_private.history h
join hookpost_private.webhooks w on w.key = h.webhook
join hookpost_private.accounts a on a.key = w.account_key;

-- A webhook's newest rows before a time, or of all for a null, as customers see them: without the
-- fields that are the application's own.
create or replace function hookpost_private.history_page(webhook integer, before timestamptz, most integer)
returns table (at timestamptz, actor text, action text, changes jsonb)
language sql
stable
set enable_sort = off
begin atomic
  select h.at, coalesce(h.shown_actor, h.actor), h.action, c.changes
  from hookpost_private.history h, lateral (select h.changes - '{key, metadata, request_timeout, retry_schedule}'::text[]) c (changes)
  where h.webhook = history_page.webhook and h.at < coalesce(before, 'infinity') and (c.changes <> '{}' or h.changes = '{}')
  order by h.at desc
  limit most;
end;
