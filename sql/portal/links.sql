-- Links that sign their holder in to the portal.

-- The key of the account's webhook, or null for no webhook.
create or replace function hookpost_private.own_webhook(account_key integer, webhook uuid)
returns integer
language plpgsql
as $$
declare
  w hookpost_private.webhooks;
begin
  if webhook is not null then
    w := hookpost_private.find_webhook(webhook);
    if w.account_key <> account_key then
      raise no_data_found using message = format('webhook: the account has none with the id %s', webhook);
    end if;
  end if;
  return w.key;
end
$$;

-- It makes the account if need be, since a customer's first webhook is created in the portal.
-- grant: app
create or replace function hookpost.portal_link(
  account text, valid_for interval default '1 hour', webhook uuid default null, read_only boolean default false, actor text default null
)
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  account_key integer := hookpost_private.ensure_account(account);
begin
  return hookpost_private.new_link(
    account_key, hookpost_private.own_webhook(account_key, webhook),
    case when read_only then 'read' else 'manage' end, coalesce(valid_for, '1 hour'), hookpost_private.checked_line('actor', actor, 255)
  );
end
$$;

-- Ends the account's links, or one actor's, and counts them. They expire, so their page still leads
-- to the application.
-- grant: app
create or replace function hookpost.revoke_portal_links(account text, actor text default null)
returns integer
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  holder text := hookpost_private.checked_line('actor', actor, 255);
  revoked integer;
begin
  perform hookpost_private.checked_id('account', account);
  if holder is null and actor is not null then
    perform hookpost_private.refuse('actor', 'must not be empty', 'Leave it out to end all of the account''s links.');
  end if;
  update hookpost_private.tokens t
  set expires_at = t.created_at
  from hookpost_private.accounts a
  where a.id = account and t.account_key = a.key and t.kind = 'link' and t.expires_at > statement_timestamp()
    and (holder is null or t.name = holder);
  get diagnostics revoked = row_count;
  return revoked;
end
$$;

-- No part is granted this: it shows every account.
create or replace function hookpost.operator_link(valid_for interval default '1 hour')
returns text
language sql
security definer
set search_path = pg_catalog, pg_temp
return (select s.portal_url from hookpost.settings s) || '/p/'
  || hookpost_private.new_token('operator', null, null, 'read', coalesce(valid_for, '1 hour'));
