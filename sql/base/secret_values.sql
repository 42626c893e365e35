-- How signing secrets, Ed25519 keys, header values, client secrets and AWS's secret keys are stored. Each is one of:
--
--   "…"                            in the clear
--   {"key": id, "data": …, facts}  encrypted by a worker, the portal or an import, with what the checks need to know
--   {"is_lost": true}              what `forget_key` leaves
--
-- No encryption key ever reaches the database, which knows them by their ids.

create or replace function hookpost_private.clear_text(value jsonb)
returns text
language sql
immutable
return case jsonb_typeof(value) when 'string' then value #>> '{}' end;

create or replace function hookpost_private.is_lost(value jsonb)
returns boolean
language sql
immutable
return value -> 'is_lost' is not null;

-- In characters.
create or replace function hookpost_private.value_length(value jsonb)
returns integer
language sql
immutable
return coalesce(length(hookpost_private.clear_text(value)), (value ->> 'length')::integer, 0);

-- Whether it is all printable `ascii`, has a `control` character, or is `other` text.
create or replace function hookpost_private.value_characters(value jsonb)
returns text
language sql
immutable
return case
  when jsonb_typeof(value) <> 'string' then value ->> 'characters'
  when value #>> '{}' ~ E'[\\x01-\\x1f\\x7f]' then 'control'
  when value #>> '{}' ~ '[^ -~]' then 'other'
  else 'ascii'
end;

-- Every secret of every webhook. Its ciphertext is bound to the webhook's id and the `field`, so a
-- rotation can keep the present secret as an older one. `place` is unique within a webhook.
create or replace view hookpost_private.secret_values as
select w.key as webhook, v.field, concat_ws(' ', v.field, hookpost_private.microseconds(v.replaced_at)) as place, v.value
from hookpost_private.webhooks w, lateral (
  values ('secret', null::timestamptz, w.secret), ('private_key', null, w.private_key), ('client_secret', null, w.oauth -> 'client_secret'),
    ('secret_access_key', null, w.aws -> 'secret_access_key')
  union all
  select 'header ' || lower(h.key collate "C"), null, h.value from jsonb_each(w.headers) h
  union all
  select f.field, o.replaced_at, f.value
  from hookpost_private.older_secrets o, lateral (values ('secret', o.secret), ('private_key', o.private_key)) f (field, value)
  where w.overlap_until > statement_timestamp() and o.webhook = w.key and o.expires_at > statement_timestamp()
) v (field, replaced_at, value)
where w.deleted_at is null and v.value is not null;

-- A worker, a portal and an import start with this. The SQLSTATE makes them stop.
-- grant: app, worker, portal
create or replace function hookpost_private.check_keys(keys text[])
returns void
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  lacking text := (select string_agg(distinct v.value ->> 'key', ', ') from hookpost_private.secret_values v where v.value ->> 'key' is not null and v.value ->> 'key' <> all (keys));
begin
  if lacking is not null then
    raise sqlstate 'HP001' using
      message = format('--encryption-key: secrets are encrypted with the key %s, and this process has %s',
        lacking, coalesce('only ' || nullif(array_to_string(keys, ', '), ''), 'none')),
      hint = 'Add that key. If it is lost for good, the owner can call hookpost.forget_key.';
  end if;
end
$$;

create or replace function hookpost_private.all_workers_have(key text)
returns boolean
language sql
stable
return not exists (select from hookpost_private.live_workers w where key <> all (w.keys));

-- Refuses what was encrypted with a key that a worker lacks, since that worker could not start again.
create or replace function hookpost_private.check_workers_have(key text)
returns void
language plpgsql
stable
as $$
begin
  if key is not null and not hookpost_private.all_workers_have(key) then
    raise sqlstate 'HP001' using
      message = format('--encryption-key: nothing is saved with the key %s while a running worker lacks it', key),
      hint = 'Give it to all workers first.';
  end if;
end
$$;

create or replace function hookpost_private.check_nothing_lost(webhook integer)
returns void
language plpgsql
stable
as $$
declare
  lost text := (
    select string_agg(v.field, ', ' order by v.field) from hookpost_private.secret_values v
    where v.webhook = check_nothing_lost.webhook and hookpost_private.is_lost(v.value)
  );
begin
  if lost is not null then
    raise object_not_in_prerequisite_state using
      message = format('webhook: has lost these with their encryption key: %s', lost), constraint = 'lost_secrets',
      hint = 'Rotate the secret, and give each header, client secret and secret access key again or remove it.';
  end if;
end
$$;

-- A worker that encrypts them sets `encrypted_with`. Any other change leaves it work to do.
create or replace function hookpost_private.note_new_secrets()
returns trigger
language plpgsql
as $$
begin
  new.encrypted_with := '';
  if new.private_key <> old.private_key or new.signing <> old.signing then
    new.public_key := null;
  end if;
  return new;
end
$$;

create or replace trigger note_new_secrets
before update of secret, private_key, headers, oauth, aws, signing on hookpost_private.webhooks
for each row when (new.encrypted_with = old.encrypted_with)
execute function hookpost_private.note_new_secrets();
