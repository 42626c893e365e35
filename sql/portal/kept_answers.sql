-- A form, or a POST with an Idempotency-Key, acts once. The portal runs its action as
--
--   coalesce(portal_recall(token, once, request), portal_remember(once, <action>))
--
-- so the action and the record of it commit together. `once` is a key that only the sender can make. It
-- encrypts the answer, and only its hash is stored. `request` is a digest of the POST, and null for a form.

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

-- An answer to the HTTP API is promised for 24 hours, so past the limit the new request gives way.
create or replace function hookpost_private.check_room_for_answer(account_key integer)
returns void
language plpgsql
as $$
begin
  if (
    select count(*) > 10000 or sum(octet_length(k.answer)) >= 64 * 1048576
    from hookpost_private.kept_answers k
    where k.account_key = check_room_for_answer.account_key and k.request is not null and k.created_at >= now() - interval '24 hours'
  ) then
    raise sqlstate 'HP429' using message = 'the account has reached its limit of 10,000 answers or 64 MiB that are kept for an Idempotency-Key',
      hint = 'Each is kept for 24 hours. Wait, or send the request without that header.';
  end if;
end
$$;

-- The first answer, or null if the request has yet to act. While it acts, a repeat waits at the insert.
-- grant: portal
create or replace function hookpost_private.portal_recall(token bytea, once bytea, request bytea)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  account_key integer;
  kept hookpost_private.kept_answers;
begin
  if not exists (select from hookpost_private.app_keys k where k.hash = token) then
    account_key := (hookpost_private.authorized(token, 'repair')).account_key;
  end if;
  delete from hookpost_private.kept_answers k where k.hash = sha256(once) and k.created_at < now() - interval '24 hours';
  insert into hookpost_private.kept_answers (hash, account_key, request) values (sha256(once), account_key, request) on conflict do nothing;
  select * into kept from hookpost_private.kept_answers k where k.hash = sha256(once);
  if kept.request <> request then
    perform hookpost_private.refuse('idempotency_key', 'was used for another request in the last 24 hours', 'Give each request a key of its own.');
  elsif kept.answer is null and request is not null and account_key is not null then
    perform hookpost_private.check_room_for_answer(account_key);
  end if;
  return convert_from(hookpost_private.pgp('pgp_sym_decrypt_bytea', kept.answer, once), 'UTF8')::json;
end
$$;

-- Passes the answer on. An account keeps those of its newest 200 forms, and upkeep removes all after 24 hours.
-- grant: portal
create or replace function hookpost_private.portal_remember(once bytea, answer json)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  kept record;
begin
  update hookpost_private.kept_answers k
  set answer = hookpost_private.pgp('pgp_sym_encrypt_bytea', convert_to(coalesce(answer::text, 'null'), 'UTF8'), once)
  where k.hash = sha256(once) and k.answer is null
  returning k.account_key, k.request into kept;
  if not found then
    raise sqlstate 'HP401' using message = 'no link or key has begun this request';
  elsif kept.request is null then
    delete from hookpost_private.kept_answers k where k.hash = any (array(
      select older.hash from hookpost_private.kept_answers older
      where older.account_key = kept.account_key and older.request is null and older.created_at < (
        select newer.created_at from hookpost_private.kept_answers newer where newer.account_key = kept.account_key and newer.request is null
        order by newer.created_at desc offset 199 limit 1
      )
      for update skip locked
    ));
  end if;
  return answer;
end
$$;
