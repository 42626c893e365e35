-- A webhook's secret, for its account. It is given as it is stored, and the portal decrypts it.

-- grant: portal
create or replace function hookpost_private.portal_secret(token bytea, webhook uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'manage', webhook);
begin
  perform hookpost_private.check_nothing_lost(w.key) where hookpost_private.is_lost(w.secret);
  perform hookpost_private.record_action(w.key, 'revealed');
  return w.secret::json;
end
$$;

-- A portal with a key brings the new `secret` and `private_key` in `prepared`.
-- grant: portal
create or replace function hookpost_private.portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision, prepared jsonb)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  perform hookpost_private.check_workers_have(prepared #>> '{secret, key}');
  return hookpost_private.rotate(
    hookpost_private.find_webhook(webhook, for_change => true),
    -- What no interval can hold is refused like any other value past the limit.
    case when abs(overlap_seconds) > 1e10 then 1e10 else overlap_seconds end * interval '1 second',
    coalesce(prepared -> 'secret', hookpost_private.new_secret()), coalesce(prepared -> 'private_key', hookpost_private.new_private_key())
  )::json;
end
$$;

-- Whether five secrets sign, so that a further rotation ends the oldest early.
-- grant: portal
create or replace function hookpost_private.portal_is_at_secret_limit(token bytea, webhook uuid)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (select to_json(count(*) >= 4) from hookpost_private.older_secrets o where o.webhook = w.key and o.expires_at > statement_timestamp());
end
$$;

-- Creates a webhook as `portal_save_webhook` does. Its secret is in the same answer, so that a repeat gets that one too.
-- grant: portal
create or replace function hookpost_private.portal_create_webhook(
  token bytea, fields jsonb, addresses inet[], token_addresses inet[], prepared jsonb
)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  created json := hookpost_private.portal_save_webhook(token, null, fields, addresses, token_addresses, null, prepared);
begin
  return json_build_object('webhook', created, 'secret', hookpost_private.portal_secret(token, (created ->> 'id')::uuid));
end
$$;
