-- Making the tokens of links and keys, and the links that mails and the portal hand out.

-- It is safe in a URL.
create or replace function hookpost_private.random_token()
returns text
language sql
return translate(encode(hookpost_private.random_key(), 'base64'), '+/=', '-_');

-- Stores a new token's hash and returns the token.
create or replace function hookpost_private.new_token(
  kind text, account_key integer, webhook integer, rights text, valid_for interval, name text default null
)
returns text
language plpgsql
as $$
declare
  token text := case kind when 'api_key' then 'hpk_' else '' end || hookpost_private.random_token();
begin
  if valid_for <= '0' or valid_for > '10 years' then
    perform hookpost_private.refuse('valid_for', 'must be more than zero and at most 10 years');
  end if;
  insert into hookpost_private.tokens (hash, kind, account_key, webhook, rights, name, ending, expires_at)
  values (
    sha256(convert_to(token, 'UTF8')), kind, account_key, webhook, rights, name, case kind when 'api_key' then right(token, 4) end,
    clock_timestamp() + valid_for
  );
  return token;
end
$$;

create or replace function hookpost_private.new_link(account_key integer, webhook integer, rights text, valid_for interval, actor text default null)
returns text
language sql
return (select s.portal_url from hookpost.settings s) || '/p/' || hookpost_private.new_token('link', account_key, webhook, rights, valid_for, actor);

-- The application's own page for a webhook, or null if the setting is empty.
create or replace function hookpost_private.webhook_page(account text, webhook uuid)
returns text
language sql
stable
return (
  select replace(replace(s.webhook_page_url, '{webhook}', coalesce(webhook::text, '')), '{account}', hookpost_private.url_encoded(account))
  from hookpost.settings s
);
