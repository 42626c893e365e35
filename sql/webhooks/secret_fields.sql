-- What a signing secret and custom headers may hold. No error shows a value.

create or replace function hookpost_private.new_secret()
returns jsonb
language sql
return to_jsonb('whsec_' || encode(hookpost_private.random_key(), 'base64'));

create or replace function hookpost_private.new_private_key()
returns jsonb
language sql
return to_jsonb(encode(hookpost_private.random_key(), 'base64'));

-- How many bytes a secret's key has: without `whsec_`, and decoded if base64 follows that.
create or replace function hookpost_private.key_length(secret jsonb)
returns integer
language sql
immutable
return case
  when jsonb_typeof(secret) <> 'string' then (secret ->> 'key_length')::integer
  when secret #>> '{}' ~ '^whsec_[A-Za-z0-9+/_-]*=*$' then length(rtrim(substr(secret #>> '{}', 7), '=')) * 3 / 4
  else octet_length(regexp_replace(secret #>> '{}', '^whsec_', ''))
end;

create or replace function hookpost_private.is_weak_secret(secret jsonb)
returns boolean
language sql
immutable
return hookpost_private.key_length(secret) < 16;

-- Whether Standard Webhooks libraries can decode it. The last digit's spare bits must be zero.
create or replace function hookpost_private.is_standard_secret(secret jsonb)
returns boolean
language sql
immutable
return coalesce(
  hookpost_private.clear_text(secret) ~ '^whsec_([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)$',
  (secret ->> 'is_standard')::boolean
);

-- Tells whether a secret that is given again is the encrypted one: a new one would end the older secrets
-- and the Ed25519 key. Only a long one in base64 has a digest, since a phrase could be guessed from it.
create or replace function hookpost_private.secret_digest(webhook uuid, secret jsonb)
returns text
language sql
stable
return case when hookpost_private.is_standard_secret(secret) and not hookpost_private.is_weak_secret(secret) then
  coalesce(secret ->> 'digest', encode(sha256(uuid_send(webhook) || convert_to(hookpost_private.clear_text(secret), 'UTF8')), 'base64'))
end;

-- As `checked_line`, for a value that may be encrypted.
create or replace function hookpost_private.checked_secret_line(argument text, value jsonb, max_length integer)
returns jsonb
language plpgsql
as $$
begin
  if jsonb_typeof(value) is distinct from 'object' then
    return to_jsonb(hookpost_private.checked_line(argument, hookpost_private.json_text(argument, value), max_length));
  elsif hookpost_private.value_length(value) > max_length or hookpost_private.value_characters(value) = 'control' then
    perform hookpost_private.refuse_line(argument, hookpost_private.value_length(value), max_length);
  end if;
  return value;
end
$$;

-- A new secret. Stored ones are not checked again.
create or replace function hookpost_private.checked_secret(secret jsonb)
returns jsonb
language plpgsql
as $$
declare
  hint constant text := 'Leave it out to have one generated.';
begin
  if secret is null then
    perform hookpost_private.refuse('secret', 'must not be empty', hint);
  elsif hookpost_private.clear_text(secret) ~ '^whsec_=*$' then
    perform hookpost_private.refuse('secret', 'has an empty key after whsec_', hint);
  elsif hookpost_private.clear_text(secret) ~ '^whpk_' then
    perform hookpost_private.refuse('secret', 'starts with whpk_, which marks a public key');
  elsif hookpost_private.is_weak_secret(secret) then
    raise warning using column = 'secret', hint = hint,
      message = 'secret: its key is shorter than 16 bytes, so it may be guessed from one signed request';
  end if;
  return secret;
end
$$;

create or replace function hookpost_private.checked_headers(headers jsonb, brand text)
returns jsonb
language plpgsql
as $$
declare
  reserved constant text[] := '{connection, content-encoding, content-length, content-type, expect, host, keep-alive,
    proxy-authorization, proxy-connection, te, trailer, transfer-encoding, upgrade, user-agent,
    webhook-id, webhook-signature, webhook-timestamp}'::text[];
  header record;
  names text[] := array[]::text[];
  bytes integer := 0;
  checked jsonb := jsonb_build_object();
begin
  if jsonb_typeof(headers) <> 'object' then
    perform hookpost_private.refuse('headers', 'must be a JSON object of names and values');
  elsif (select count(*) from jsonb_object_keys(headers)) > 20 then
    perform hookpost_private.refuse_for('too_many', '20', 'headers', 'has more than 20 headers');
  end if;
  for header in
    select n.name, lower(n.name collate "C") as folded,
      coalesce(to_jsonb(hookpost_private.trimmed(hookpost_private.clear_text(h.value))), h.value) as value
    from jsonb_each(headers) h, hookpost_private.trimmed(h.key) n (name)
  loop
    bytes := bytes + octet_length(header.name) + hookpost_private.value_length(header.value);
    perform hookpost_private.refuse_for(p.reason, left(header.name, 80), 'headers', hookpost_private.shown(header.name) || ' ' || p.cause)
    from (values
      (1, jsonb_typeof(header.value) not in ('string', 'object'), 'header_value', 'must have a string as its value'),
      (2, bytes > 8192, 'headers_too_long', 'takes the headers past their limit of 8 KiB'),
      (3, header.name !~ '^[A-Za-z0-9!#$%&''*+.^_`|~-]+$', 'header_name', 'is not a valid header name'),
      (4, header.folded = any (reserved) or starts_with(header.folded, lower('x-' || brand || '-' collate "C")),
        'reserved_header', 'is reserved for the request itself'),
      (5, header.folded = any (names), 'header_twice', 'is given twice; header names have no letter case'),
      (6, hookpost_private.value_characters(header.value) <> 'ascii', 'header_value', 'must have a value of printable ASCII on one line')
    ) p (nth, applies, reason, cause)
    where p.applies
    order by p.nth;
    names := names || header.folded;
    checked := checked || jsonb_build_object(header.name, header.value);
  end loop;
  return checked;
end
$$;

-- For svix signing, whose own headers would silently take their place.
create or replace function hookpost_private.check_no_svix_header(headers jsonb)
returns void
language plpgsql
as $$
begin
  perform hookpost_private.refuse_for('reserved_header', name, 'headers',
    hookpost_private.shown(name) || ' is reserved for the request itself under svix signing')
  from jsonb_object_keys(headers) name
  where lower(name collate "C") in ('svix-id', 'svix-timestamp', 'svix-signature');
end
$$;

-- Passes on fields that were given in SQL, where an object must not pass for an encrypted value.
create or replace function hookpost_private.given_in_clear(fields jsonb)
returns jsonb
language plpgsql
as $$
begin
  perform hookpost_private.json_text('secret', nullif(fields -> 'secret', 'null')),
    hookpost_private.json_text('oauth.client_secret', nullif(fields #> '{oauth, client_secret}', 'null')),
    hookpost_private.json_text('aws.secret_access_key', nullif(fields #> '{aws, secret_access_key}', 'null'));
  perform hookpost_private.refuse('headers', hookpost_private.shown(h.key) || ' must have a string as its value')
  from jsonb_each(case jsonb_typeof(fields -> 'headers') when 'object' then fields -> 'headers' end) h
  where jsonb_typeof(h.value) = 'object';
  return fields;
end
$$;

-- Header values cannot be read back, so callers give only what changes: a null removes a header.
create or replace function hookpost_private.merged_headers(stored jsonb, changes jsonb)
returns jsonb
language sql
stable
return (
  select coalesce(jsonb_object_agg(h.key, h.value), '{}')
  from (
    select s.key, s.value from jsonb_each(stored) s
    where lower(s.key collate "C") not in (select lower(hookpost_private.trimmed(name) collate "C") from jsonb_object_keys(changes) name)
    union all
    select c.key, c.value from jsonb_each(changes) c where c.value <> 'null'
  ) h
);
