-- Rotating a webhook's signing secret, and with it its Ed25519 key.

-- At most five secrets sign: a further rotation ends the oldest early. The caller has locked the webhook.
create or replace function hookpost_private.rotate(w hookpost_private.webhooks, overlap interval, new_secret jsonb, new_private_key jsonb)
returns jsonb
language plpgsql
as $$
declare
  moment timestamptz := clock_timestamp();
begin
  overlap := coalesce(overlap, '24 hours');
  if overlap not between '0' and '10 years' then
    perform hookpost_private.refuse('overlap', 'must be from zero to 10 years');
  end if;
  insert into hookpost_private.older_secrets (webhook, replaced_at, expires_at, secret, private_key)
  select w.key, moment, moment + overlap, w.secret, w.private_key
  where not hookpost_private.is_lost(w.secret);
  delete from hookpost_private.older_secrets o
  where o.webhook = w.key and o.replaced_at not in (
    select kept.replaced_at from hookpost_private.older_secrets kept
    where kept.webhook = w.key and kept.expires_at > moment and overlap > '0'
    order by kept.replaced_at desc
    limit 4
  );
  update hookpost_private.webhooks
  set secret = new_secret,
    private_key = new_private_key,
    overlap_until = (select max(o.expires_at) from hookpost_private.older_secrets o where o.webhook = w.key)
  where key = w.key;
  perform hookpost_private.record_change(w.key, 'rotated', w);
  return new_secret;
end
$$;

-- grant: app
create or replace function hookpost.rotate_secret(
  webhook uuid, overlap interval default '24 hours', account text default hookpost_private.left_out()
)
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  return hookpost_private.clear_text(hookpost_private.rotate(
    hookpost_private.find_webhook(webhook, account, for_change => true), overlap, hookpost_private.new_secret(), hookpost_private.new_private_key()
  ));
end
$$;
