-- Accounts: the application's customers.

-- grant: app
create or replace view hookpost.accounts as
select a.id collate "default" as id, a.name, a.contacts, a.language, a.created_at, a.aws_external_id::text as aws_external_id
from hookpost_private.accounts a;

-- The account's key. It is made if it is new, and locked against other changes.
create or replace function hookpost_private.ensure_account(account text)
returns integer
language plpgsql
as $$
declare
  account_key integer;
begin
  perform hookpost_private.checked_id('account', account);
  -- Looking first keeps a call for a known account from using up a key.
  while account_key is null loop
    select a.key into account_key from hookpost_private.accounts a where a.id = account for no key update;
    if not found then
      -- A deleted account's key stays in use until its events are removed.
      perform hookpost_private.skip_used_keys('hookpost_private.accounts', greatest(
        (select max(a.key) from hookpost_private.accounts a), (select max(w.account_key) from hookpost_private.webhooks w)
      ));
      insert into hookpost_private.accounts (id) values (account) on conflict do nothing returning key into account_key;
    end if;
  end loop;
  return account_key;
end
$$;

-- Trimmed, and each mailbox once whatever its letter case.
create or replace function hookpost_private.checked_contacts(contacts text[])
returns text[]
language plpgsql
as $$
declare
  word constant text := '[A-Za-z0-9!#$%&''*+/=?^_`{|}~-]+';
  label constant text := E'[^\\x01-\\x2c./:-@\\[-`{-\\x7f]+';
  contact text;
  checked text[] := array[]::text[];
begin
  if cardinality(contacts) > 100 then
    perform hookpost_private.refuse('contacts', format('has %s addresses; the limit is 100', cardinality(contacts)));
  end if;
  foreach contact in array contacts loop
    contact := hookpost_private.trimmed(contact);
    if contact is null or length(contact) > 254 or contact !~ format(E'^%1$s(\\.%1$s)*@%2$s(\\.%2$s)*$', word, label) then
      perform hookpost_private.refuse('contacts', format('%s is not an e-mail address', hookpost_private.shown(contact)),
        'Give one plain address for each element, such as ops@example.com.');
    end if;
    if not exists (select from unnest(checked) known where lower(known) = lower(contact)) then
      checked := checked || contact;
    end if;
  end loop;
  return checked;
end
$$;

-- grant: app
create or replace function hookpost.set_account(
  account text, name text default null, contacts text[] default null, language text default null
)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  is_new boolean := not exists (select from hookpost_private.accounts a where a.id = account);
  ensured integer := hookpost_private.ensure_account(account);
  stored hookpost_private.accounts;
  wanted hookpost_private.accounts;
begin
  select * into stored from hookpost_private.accounts a where a.key = ensured;
  wanted := stored;
  if name is not null then
    wanted.name := hookpost_private.checked_line('name', name, 255);
  end if;
  if contacts is not null then
    wanted.contacts := hookpost_private.checked_contacts(contacts);
  end if;
  if language is not null then
    -- A locale such as de-AT or en_US.UTF-8 gives its language.
    wanted.language := substring(lower(hookpost_private.trimmed(language)) from '^(en|de)(?:[-_].*)?$');
    if wanted.language is null then
      perform hookpost_private.refuse('language', format('%s is not supported', hookpost_private.shown(language)), 'Use en or de.');
    end if;
  end if;
  if wanted = stored then
    return is_new;
  end if;
  update hookpost_private.accounts a
  set name = wanted.name, contacts = wanted.contacts, language = wanted.language
  where a.key = stored.key;
  delete from hookpost_private.refused_contacts r where r.account_key = stored.key and not hookpost_private.is_contact(r.account_key, r.contact);
  return true;
end
$$;

-- Contacts, secrets and keys go now. Workers remove its events, their log and the operator's events about it.
-- grant: app
create or replace function hookpost.delete_account(account text)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  gone integer;
  webhooks uuid[];
begin
  -- Outboxes can have refused events of an account that is unknown here.
  insert into hookpost_private.deleted_accounts (id_hash)
  select hookpost_private.id_hash(hookpost_private.checked_id('account', account)) where exists (select from hookpost_private.outboxes)
  on conflict (id_hash) do update set deleted_at = excluded.deleted_at;
  if found and not exists (select from hookpost_private.accounts a where a.id = account) then
    return false;
  end if;

  gone := hookpost_private.account_key(account);
  perform from hookpost_private.accounts a where a.key = gone for no key update;
  webhooks := array(select w.id from hookpost_private.webhooks w where w.account_key = gone and w.deleted_at is null order by w.key for no key update);
  -- First, so that the operator's events say no more of it.
  delete from hookpost_private.accounts a where a.key = gone;
  perform hookpost.delete_webhook(id) from unnest(webhooks) id;
  insert into hookpost_private.purges (account_key) values (gone);
  return true;
end
$$;

create or replace function hookpost_private.account_key(account text)
returns integer
language plpgsql
as $$
declare
  account_key integer;
begin
  perform hookpost_private.checked_id('account', account);
  select a.key into account_key from hookpost_private.accounts a where a.id = account;
  if not found then
    raise no_data_found using message = format('account: there is none with the id %s', hookpost_private.shown(account));
  end if;
  return account_key;
end
$$;
