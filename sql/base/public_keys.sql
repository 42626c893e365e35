-- Ed25519 public keys. PostgreSQL has no curves and the portal never sees a private key, so a worker
-- derives them. Until it has, a webhook has none.

create or replace function hookpost_private.forget_public_key()
returns trigger
language plpgsql
as $$
begin
  new.public_key := null;
  return new;
end
$$;

create or replace trigger forget_public_key
before update of private_key, signing on hookpost_private.webhooks
for each row when (new.private_key <> old.private_key or new.signing <> old.signing)
execute function hookpost_private.forget_public_key();

-- As receivers take it, or null.
create or replace function hookpost_private.public_key(w hookpost_private.webhooks)
returns text
language sql
stable
return case when w.signing = 'ed25519' then 'whpk_' || encode(w.public_key, 'base64') end;
