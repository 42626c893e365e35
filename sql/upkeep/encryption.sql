-- Workers encrypt the secrets that are in the clear, and move the others to their first key.

-- A batch for the worker whose first key this is, or null if it has nothing to do. It is empty while
-- others hold the webhooks. Secrets in the clear wait until every worker could read them, and
-- encrypted ones until every worker has this key first.
-- grant: worker
create or replace function hookpost_private.secrets_to_encrypt(environment text, first_key text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  batch_size constant integer := 200;
  is_agreed boolean;
  batch integer[];
begin
  perform hookpost_private.begin_step(environment), hookpost_private.skip_flush();
  if first_key is null or not hookpost_private.all_workers_have(first_key) then
    return null;
  end if;
  is_agreed := not exists (select from hookpost_private.live_workers w where w.keys[1] <> first_key);
  -- As two ranges, so that the webhooks which are done are not read. The empty key sorts first.
  batch := array(
    (
      select w.key from hookpost_private.webhooks w
      where w.deleted_at is null and w.encrypted_with < case when is_agreed then first_key else '0' end
      order by w.encrypted_with
    )
    union all
    select w.key from hookpost_private.webhooks w where w.deleted_at is null and w.encrypted_with > first_key and is_agreed
    limit 10 * batch_size
  );
  if batch = '{}' then
    return null;
  end if;
  return to_json(array(
    select json_build_object('webhook', w.key, 'revision', w.revision, 'id', w.id, 'values', array(
      select json_build_object('place', v.place, 'field', v.field, 'value', v.value)
      from hookpost_private.secret_values v
      where v.webhook = w.key and v.value ->> 'key' is distinct from first_key and not hookpost_private.is_lost(v.value)
    ))
    from (
      select w.* from unnest(batch) b (key), lateral (
        select w.key, w.revision, w.id from hookpost_private.webhooks w where w.key = b.key for no key update skip locked
      ) w
      limit batch_size
    ) w
  ));
end
$$;

-- The value with this `key` and `data`, if there are any, and with the facts that the checks go by.
create or replace function hookpost_private.with_ciphertext(value jsonb, ciphertext jsonb)
returns jsonb
language sql
stable
return case
  when ciphertext is null then value
  when jsonb_typeof(value) = 'object' then value || ciphertext
  else ciphertext || jsonb_build_object('length', hookpost_private.value_length(value), 'characters', hookpost_private.value_characters(value))
end;

create or replace function hookpost_private.secret_with_ciphertext(webhook uuid, secret jsonb, ciphertext jsonb)
returns jsonb
language sql
stable
return hookpost_private.with_ciphertext(secret, ciphertext || jsonb_build_object(
  'key_length', hookpost_private.key_length(secret),
  'is_standard', hookpost_private.is_standard_secret(secret),
  'digest', hookpost_private.secret_digest(webhook, secret)
));

-- Says whether it stored any. A webhook that has changed since, or is locked, is handed out again.
-- Its revision tells, so that no secret comes back as a parameter, which the server may log.
-- grant: worker
create or replace function hookpost_private.store_encrypted(environment text, first_key text, encrypted json)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  done record;
  has_stored boolean := false;
begin
  perform hookpost_private.begin_step(environment);
  if not hookpost_private.all_workers_have(first_key) then
    return false;
  end if;
  for done in
    select e.webhook, e.places, w.id, w.overlap_until
    from json_to_recordset(encrypted) e (webhook integer, revision integer, places jsonb), lateral (
      select w.id, w.overlap_until from hookpost_private.webhooks w
      where w.key = e.webhook and (w.revision = e.revision and w.encrypted_with <> first_key) is true
      for no key update skip locked
    ) w
  loop
    update hookpost_private.webhooks w
    set encrypted_with = first_key,
      secret = hookpost_private.secret_with_ciphertext(w.id, w.secret, done.places -> 'secret'),
      private_key = hookpost_private.with_ciphertext(w.private_key, done.places -> 'private_key'),
      headers = (
        select coalesce(jsonb_object_agg(h.key, hookpost_private.with_ciphertext(h.value, done.places -> ('header ' || lower(h.key collate "C")))), '{}')
        from jsonb_each(w.headers) h
      ),
      oauth = jsonb_set(w.oauth, '{client_secret}', hookpost_private.with_ciphertext(w.oauth -> 'client_secret', done.places -> 'client_secret')),
      aws = coalesce(jsonb_set(
        w.aws, '{secret_access_key}', hookpost_private.with_ciphertext(w.aws -> 'secret_access_key', done.places -> 'secret_access_key')
      ), w.aws)
    where w.key = done.webhook;
    if done.overlap_until is not null then
      update hookpost_private.older_secrets o
      set secret = hookpost_private.secret_with_ciphertext(done.id, o.secret, done.places -> ('secret ' || hookpost_private.microseconds(o.replaced_at))),
        private_key = hookpost_private.with_ciphertext(o.private_key, done.places -> ('private_key ' || hookpost_private.microseconds(o.replaced_at)))
      where o.webhook = done.webhook;
    end if;
    has_stored := true;
  end loop;
  return has_stored;
end
$$;
