-- What a link or key may reach. Each function that the portal's role can call takes the SHA-256 of
-- a token, so that no token is in a statement log, and answers in the HTTP API's JSON.

-- The account's link or key, if it is valid and has the rights. What the transaction goes on to change
-- is put down to its name.
create or replace function hookpost_private.authorized(token bytea, needed text)
returns hookpost_private.tokens
language plpgsql
stable
as $$
declare
  ranks constant text[] := array['read', 'repair', 'manage'];
  t hookpost_private.tokens;
begin
  select * into t from hookpost_private.tokens where hash = token and kind <> 'operator';
  if not found or t.expires_at <= statement_timestamp() then
    raise sqlstate 'HP401' using message = 'the link or key is unknown, expired or revoked';
  elsif array_position(ranks, t.rights) < array_position(ranks, needed) then
    raise sqlstate 'HP403' using message = 'the link or key does not allow this';
  elsif needed <> 'read' then
    perform hookpost_private.act_as(coalesce(t.name, case t.kind when 'api_key' then concat('hpk_…', t.ending) else 'link' end));
  end if;
  return t;
end
$$;

-- The keys of the webhooks that a token reaches.
create or replace function hookpost_private.reach(t hookpost_private.tokens)
returns integer[]
language plpgsql
stable
as $$
begin
  return array(
    select w.key from hookpost_private.webhooks w
    where w.account_key = t.account_key and w.deleted_at is null and w.key = coalesce(t.webhook, w.key)
  );
end
$$;

create or replace function hookpost_private.authorized_webhook(token bytea, needed text, webhook uuid)
returns hookpost_private.webhooks
language plpgsql
stable
as $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  w hookpost_private.webhooks;
begin
  select * into w from hookpost_private.webhooks where id = webhook and key = any (reach);
  if not found then
    perform hookpost_private.report_missing('webhook', webhook);
  end if;
  return w;
end
$$;

create or replace function hookpost_private.visible_url(t hookpost_private.tokens, url text)
returns text
language sql
stable
return case when t.rights = 'manage' then url else hookpost_private.shortened_url(url) end;

-- One from before the upgrade may repeat a credential, until a worker has cleaned it.
create or replace function hookpost_private.visible_response(t hookpost_private.tokens, webhook integer, response text)
returns text
language sql
stable
return case when t.rights = 'manage' or not exists (select from hookpost_private.uncleaned_responses u where u.webhook = visible_response.webhook)
  then response
end;

create or replace function hookpost_private.account_id(t hookpost_private.tokens)
returns text
language sql
stable
return (select a.id from hookpost_private.accounts a where a.key = t.account_key);

-- What every page needs, and the token's `standing`. A key is no link, and a link is no key.
-- grant: portal
create or replace function hookpost_private.portal_session(token bytea, is_link boolean)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  return (
    select json_build_object(
      'standing', case
        when t.id is null then 'unknown'
        when w.deleted_at is not null then 'orphaned'
        when not v.is_valid then 'expired'
        when t.kind = 'operator' then 'operator'
        else 'valid'
      end,
      'rights', coalesce(t.rights, 'read'),
      'account', case when v.is_valid then coalesce(a.name, a.id collate "default") end,
      'accountKey', t.account_key,
      'webhook', w.id,
      'language', a.language,
      'renewalUrl', case when a.id is not null then hookpost_private.webhook_page(a.id, case when w.deleted_at is null then w.id end) end,
      'brand', s.display_name,
      'headerBrand', s.brand,
      'logoUrl', s.logo_url,
      'accentColor', s.accent_color,
      'portalUrl', s.portal_url,
      'frameOrigins', s.portal_frame_origins
    )
    from hookpost.settings s
    left join hookpost_private.tokens t on t.hash = token and (t.kind <> 'api_key') = is_link
    left join hookpost_private.accounts a on a.key = t.account_key
    left join hookpost_private.webhooks w on w.key = t.webhook
    cross join lateral (select coalesce(t.expires_at > statement_timestamp(), true)) v (is_valid)
  );
end
$$;

-- The portal starts each transaction with this. Both settings end with the transaction, so behind
-- PgBouncer they reach no other client.
-- grant: portal
create or replace function hookpost_private.portal_limit_time(timeout_ms integer, check_interval_ms integer)
returns void
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
begin
  perform set_config('statement_timeout', timeout_ms::text, true);
  begin
    -- A query then ends when its connection is closed.
    perform set_config('client_connection_check_interval', check_interval_ms::text, true);
  exception when invalid_parameter_value then
    null; -- A server on Windows cannot check, and has only the timeout.
  end;
end
$$;

-- The one answer that needs no token.
-- grant: portal
create or replace function hookpost_private.portal_url()
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (select to_json(s.portal_url) from hookpost.settings s);
