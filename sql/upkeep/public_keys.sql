-- A worker derives the public keys that webhooks lack.

-- The conditions are those of the index webhooks_without_public_key.
-- grant: worker
create or replace function hookpost_private.keys_to_derive(environment text)
returns table (webhook integer, revision integer, id uuid, private_key jsonb)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.begin_step(environment);
  return query
  select w.key, w.revision, w.id, w.private_key
  from hookpost_private.webhooks w
  where w.signing = 'ed25519' and w.public_key is null and w.deleted_at is null
  limit 500;
end
$$;

-- Says whether it stored any. A webhook that has changed since, or is locked, is handed out again.
-- Its revision tells, so that no private key comes back as a parameter, which the server may log.
-- grant: worker
create or replace function hookpost_private.store_public_keys(environment text, derived json)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.begin_step(environment);
  update hookpost_private.webhooks w
  set public_key = decode(substring(d.public_key from '^whpk_(.*)'), 'base64')
  from json_to_recordset(derived) d (webhook integer, revision integer, public_key text)
  where w.key = (
    select unchanged.key from hookpost_private.webhooks unchanged
    where unchanged.key = d.webhook and unchanged.revision = d.revision
    for no key update skip locked
  );
  return found;
end
$$;
