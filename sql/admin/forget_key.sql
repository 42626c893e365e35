-- Going on after an encryption key is lost.

create or replace function hookpost_private.without_key(value jsonb, key text)
returns jsonb
language sql
immutable
return case when value ->> 'key' = key then '{"is_lost": true}' else value end;

-- Pauses the webhooks that have a secret under this key, and returns how many. A lost header keeps its
-- name, so that nothing is sent until someone has given it again or removed it. Runs with the caller's
-- rights, so only the owner of the schema can do it.
create or replace function hookpost.forget_key(id text)
returns integer
language plpgsql
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  lost constant text := lower(hookpost_private.trimmed(id) collate "C");
  stored hookpost_private.webhooks;
  paused integer := 0;
begin
  if (lost ~ '^[0-9a-f]{8}$') is not true then
    perform hookpost_private.refuse('id', 'must be the 8 characters that name a key, and not the key itself', '`hookpost doctor` lists them.');
  elsif exists (select from hookpost_private.live_workers w where lost = any (w.keys) and w.seen_by = hookpost_private.this_database()) then
    raise object_not_in_prerequisite_state using
      message = format('id: a running worker has the key %s, so it is not lost', lost),
      hint = 'To retire a key, put another before it in --encryption-key.';
  end if;

  for stored in
    select * from hookpost_private.webhooks w
    where w.key in (select v.webhook from hookpost_private.secret_values v where v.value ->> 'key' = lost)
    order by w.key
    for no key update
  loop
    delete from hookpost_private.older_secrets o where o.webhook = stored.key and lost in (o.secret ->> 'key', o.private_key ->> 'key');
    delete from hookpost_private.tests t where t.webhook = stored.key and t.expires_at is null;
    update hookpost_private.webhooks w
    set secret = hookpost_private.without_key(w.secret, lost),
      private_key = case when w.private_key ->> 'key' = lost then hookpost_private.new_private_key() else w.private_key end,
      headers = (select coalesce(jsonb_object_agg(h.key, hookpost_private.without_key(h.value, lost)), '{}') from jsonb_each(w.headers) h),
      oauth = jsonb_set(w.oauth, '{client_secret}', hookpost_private.without_key(w.oauth -> 'client_secret', lost)),
      aws = coalesce(jsonb_set(w.aws, '{secret_access_key}', hookpost_private.without_key(w.aws -> 'secret_access_key', lost)), w.aws),
      overlap_until = (select max(o.expires_at) from hookpost_private.older_secrets o where o.webhook = w.key),
      pause_reason = 'lost_secrets',
      paused_at = coalesce(w.paused_at, clock_timestamp())
    where w.key = stored.key;
    perform hookpost_private.record_change(stored.key, 'paused', stored);
    paused := paused + 1;
  end loop;
  if paused = 0 then
    raise no_data_found using message = format('id: no secret is encrypted with the key %s', lost);
  end if;
  return paused;
end
$$;
