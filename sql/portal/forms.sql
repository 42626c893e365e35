-- Each form acts once. The portal runs a form's action as
--
--   coalesce(portal_recall_form(token, form), portal_remember_form(form, <action>))
--
-- so the action and the record of it commit together. `form` is a key that only the form's sender can make.

-- Calls pgcrypto wherever that was installed.
create or replace function hookpost_private.pgp(function_name text, data bytea, key bytea)
returns bytea
language plpgsql
as $$
declare
  result bytea;
begin
  execute format('select %s.%I($1, $2)', (select extnamespace::regnamespace from pg_extension where extname = 'pgcrypto'), function_name)
  into result using data, encode(key, 'hex');
  return result;
end
$$;

-- The form's first answer, or null if it has yet to act. While it acts, a repeat waits at the insert.
-- grant: portal
create or replace function hookpost_private.portal_recall_form(token bytea, form bytea)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  sealed bytea;
begin
  insert into hookpost_private.form_answers (hash, account_key)
  values (sha256(form), (hookpost_private.authorized(token, 'repair')).account_key)
  on conflict do nothing;
  select f.answer into sealed from hookpost_private.form_answers f where f.hash = sha256(form);
  return convert_from(hookpost_private.pgp('pgp_sym_decrypt_bytea', sealed, form), 'UTF8')::json;
end
$$;

-- Passes the answer on. An account keeps its newest 200, and upkeep removes them after a day.
-- grant: portal
create or replace function hookpost_private.portal_remember_form(form bytea, answer json)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  account integer;
begin
  update hookpost_private.form_answers f
  set answer = hookpost_private.pgp('pgp_sym_encrypt_bytea', convert_to(coalesce(answer::text, 'null'), 'UTF8'), form)
  where f.hash = sha256(form) and f.answer is null
  returning f.account_key into account;
  if not found then
    raise sqlstate 'HP401' using message = 'no link has begun this form';
  end if;
  delete from hookpost_private.form_answers f where f.hash = any (array(
    select older.hash from hookpost_private.form_answers older
    where older.account_key = account and older.created_at < (
      select newer.created_at from hookpost_private.form_answers newer where newer.account_key = account
      order by newer.created_at desc offset 199 limit 1
    )
    for update skip locked
  ));
  return answer;
end
$$;
