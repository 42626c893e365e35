-- API keys, for their account. A token for one webhook sees and makes only keys for that webhook.

create or replace function hookpost_private.api_key_json(api_key uuid)
returns jsonb
language sql
stable
return (
  select jsonb_build_object(
    'id', k.id, 'name', k.name, 'ending', k.ending, 'webhookId', k.webhook_id, 'readOnly', k.read_only, 'createdAt', k.created_at,
    'createdBy', coalesce(t.shown_actor, k.created_by), 'createdByKey', k.created_by_key
  )
  from hookpost.api_keys k
  join hookpost_private.tokens t on t.id = k.id
  where k.id = api_key
);

-- The ids of the keys that a token manages, oldest first.
create or replace function hookpost_private.managed_keys(token bytea)
returns uuid[]
language plpgsql
stable
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
begin
  return array(
    select k.id from hookpost_private.tokens k
    where k.kind = 'api_key' and k.account_key = t.account_key and (t.webhook is null or k.webhook = t.webhook)
    order by k.created_at
  );
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_api_keys(token bytea)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return to_json(array(select hookpost_private.api_key_json(id) from unnest(hookpost_private.managed_keys(token)) id));

-- grant: portal
create or replace function hookpost_private.portal_create_api_key(token bytea, name text, webhook uuid, read_only boolean)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
  made text;
  made_id uuid;
begin
  webhook := coalesce(webhook, (select w.id from hookpost_private.webhooks w where w.key = t.webhook));
  if webhook is not null then
    perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  end if;
  made := hookpost.create_api_key(hookpost_private.account_id(t), name, webhook, read_only);
  -- A key ends with the key that made it. A link lasts an hour, so its keys outlast it.
  update hookpost_private.tokens k set parent = case t.kind when 'api_key' then t.id end
  where k.hash = sha256(convert_to(made, 'UTF8'))
  returning k.id into made_id;
  return (hookpost_private.api_key_json(made_id) || jsonb_build_object('key', made))::json;
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_revoke_api_key(token bytea, api_key uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  if api_key <> all (hookpost_private.managed_keys(token)) then
    perform hookpost_private.report_missing('api_key', api_key);
  end if;
  return to_json(hookpost.revoke_api_key(api_key));
end
$$;
