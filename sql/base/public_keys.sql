-- Ed25519 public keys. PostgreSQL has no curves and the portal never sees a private key, so a worker
-- derives them. Until it has, a webhook has none.

-- As receivers take it, or null.
-- grant: app, reader
create or replace function hookpost_private.public_key(w hookpost_private.webhooks)
returns text
language sql
stable
return case when w.signing = 'ed25519' then 'whpk_' || encode(w.public_key, 'base64') end;
