-- Keys for the HTTP API.

-- grant: app
create or replace view hookpost.api_keys as
select t.id, a.id collate "default" as account, t.name, t.ending, w.id as webhook_id, t.rights = 'read' as read_only, t.created_at,
  t.actor as created_by, t.parent as created_by_key
from hookpost_private.tokens t
join hookpost_private.accounts a on a.key = t.account_key
left join hookpost_private.webhooks w on w.key = t.webhook
where t.kind = 'api_key';

-- grant: app
create or replace function hookpost.create_api_key(
  account text, name text default null, webhook uuid default null, read_only boolean default false
)
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  holder integer := hookpost_private.ensure_account(account);
  token text;
begin
  if (select count(*) from hookpost_private.tokens t where t.account_key = holder and t.kind = 'api_key') >= 200 then
    perform hookpost_private.refuse('account', 'has 200 API keys, which is the limit', 'Revoke one first.');
  end if;
  token := hookpost_private.new_token(
    'api_key', holder, hookpost_private.own_webhook(holder, webhook), case when read_only then 'read' else 'manage' end, null,
    hookpost_private.checked_line('name', name, 255)
  );
  update hookpost_private.tokens t set actor = hookpost_private.actor(), shown_actor = hookpost_private.shown_actor()
  where t.hash = sha256(convert_to(token, 'UTF8'));
  return token;
end
$$;

-- The keys that it has made go with it.
-- grant: app
create or replace function hookpost.revoke_api_key(api_key uuid, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  owner text := hookpost_private.only_account(account);
begin
  delete from hookpost_private.tokens t using hookpost_private.accounts a
  where t.id = api_key and t.kind = 'api_key' and a.key = t.account_key and a.id = coalesce(owner, a.id);
  if not found then
    perform hookpost_private.report_missing('api_key', api_key);
  end if;
  return true;
end
$$;
