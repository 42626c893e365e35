-- What is kept in place of an id whose event or account is gone.
create or replace function hookpost_private.id_hash(id text)
returns bytea
language sql
stable
return sha256(convert_to(id, 'UTF8'));
