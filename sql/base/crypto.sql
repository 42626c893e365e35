-- Hashes and random keys. Only SHA-1 needs pgcrypto.

-- Bound to pgcrypto wherever that was installed, so that no function named like its own can stand in.
do $$
begin
  execute format(
    $f$
      -- grant: app, reader
      create or replace function hookpost_private.pgcrypto_sha1(data bytea) returns bytea
      language sql immutable parallel safe return %s.digest(data, 'sha1');
    $f$,
    (select extnamespace::regnamespace from pg_catalog.pg_extension where extname = 'pgcrypto')
  );
end
$$;

-- A body in quotes records no dependency, so dropping pgcrypto's schema cascades no further than the
-- function above. The planner inlines both.
-- grant: app, reader
create or replace function hookpost_private.sha1(data bytea)
returns bytea
language sql
immutable
parallel safe
as 'select hookpost_private.pgcrypto_sha1(data)';

-- 32 random bytes. Each UUID has 122 bits from the server's cryptographic source.
create or replace function hookpost_private.random_key()
returns bytea
language sql
return sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- grant: app
create or replace function hookpost_private.short_hash(value text)
returns text
language sql
stable
return left(encode(sha256(convert_to(value, 'UTF8')), 'hex'), 8);
