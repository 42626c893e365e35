-- Hookpost's own events, for the webhooks of the account that the setting operator_account names.

-- Emits hookpost.<topic> about a webhook. `occasion` tells it from others of its kind, so that work
-- which a crash undid gives the same id again. The operator's own webhooks cause none: that would never end.
create or replace function hookpost_private.tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb)
returns void
language plpgsql
as $$
begin
  if settings.operator_account is null then
    return;
  end if;
  perform hookpost_private.store_event(
    settings.operator_account, hookpost_private.delivery_id(w.id, topic || ' ' || occasion)::text, 'hookpost.' || topic,
    d.data, hookpost_private.compact_json(d.data), null, '1', null
  )
  from hookpost_private.webhooks w
  cross join lateral (select details || jsonb_build_object('accountId', w.account, 'webhookId', w.id)) d (data)
  where w.key = webhook and w.account <> settings.operator_account and w.deleted_at is null;
end
$$;
