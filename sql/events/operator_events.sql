-- Hookpost's own events, for the webhooks of the account that the setting operator_account names.

-- Emits hookpost.<topic> about a webhook. `occasion` tells it from others of its kind, so that work
-- which a crash undid gives the same id again. The operator's own webhooks cause none: that would never end.
create or replace function hookpost_private.tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb)
returns void
language plpgsql
as $$
declare
  about record;
begin
  if settings.operator_account is null then
    return;
  end if;
  select w.account_key, hookpost_private.delivery_id(w.id, topic || ' ' || occasion)::text as event_id,
    details || jsonb_build_object('accountId', w.account, 'webhookId', w.id) as data
  into about
  from hookpost_private.webhooks w
  where w.key = webhook and w.account <> settings.operator_account and w.deleted_at is null
    and (select true from hookpost_private.accounts a where a.key = w.account_key);
  if not found then
    return;
  end if;
  if hookpost_private.store_event(
    settings.operator_account, about.event_id, 'hookpost.' || topic, about.data, hookpost_private.compact_json(about.data), null, '1', null
  ) then
    -- So that `delete_account` finds it.
    insert into hookpost_private.operator_events (event, account_key)
    select e.seq, about.account_key from hookpost_private.events e
    where e.account_key = (select a.key from hookpost_private.accounts a where a.id = settings.operator_account) and e.id = about.event_id;
  end if;
end
$$;
