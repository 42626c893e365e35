-- What a webhook's `oauth` and `ca_certificate` may hold. No error shows a value that may be a secret.

-- `given` replaces `stored` as a whole, but may leave out the secret, which no view shows. It is
-- kept only for the same token URL, or whoever may edit a webhook could have it sent to them.
create or replace function hookpost_private.checked_oauth(given jsonb, stored jsonb, allowed cidr[])
returns jsonb
language plpgsql
as $$
declare
  required constant text[] := '{token_url, client_id, client_secret}'::text[];
  fields constant text := 'It has token_url, client_id and client_secret, and may have scope, audience, resource and auth.';
  field text;
  value jsonb;
  line text;
  checked jsonb := '{"auth": "basic"}'::jsonb;
begin
  if given is null then
    return null;
  elsif jsonb_typeof(given) <> 'object' then
    perform hookpost_private.refuse('oauth', 'must be a JSON object', fields);
  end if;
  for field, value in select g.key, nullif(g.value, 'null') from jsonb_each(given) g loop
    if field <> all (required || '{scope, audience, resource, auth}'::text[]) then
      perform hookpost_private.refuse('oauth', format('%s is not one of its fields', hookpost_private.shown(field)), fields);
    elsif field = 'client_secret' then
      checked := checked || jsonb_strip_nulls(jsonb_build_object(field, hookpost_private.checked_secret_line('oauth.' || field, value, 2048)));
      continue;
    end if;
    line := hookpost_private.checked_line('oauth.' || field, hookpost_private.json_text('oauth.' || field, value), 2048);
    continue when line is null;
    checked := checked || jsonb_build_object(field, case field
      when 'token_url' then hookpost_private.checked_url('oauth.token_url', line, allowed)
      when 'scope' then regexp_replace(line, ' +', ' ', 'g')
      when 'auth' then lower(line collate "C")
      else line
    end);
  end loop;

  if checked -> 'token_url' = stored -> 'token_url' then
    checked := jsonb_build_object('client_secret', stored -> 'client_secret') || checked;
  end if;
  foreach field in array required loop
    if not checked ? field then
      if field = 'client_secret' and stored is not null then
        perform hookpost_private.refuse_for('new_token_url', '', 'oauth.' || field, 'must be given again when the token URL changes');
      end if;
      perform hookpost_private.refuse_for('missing', '', 'oauth.' || field, 'is missing');
    end if;
  end loop;
  if checked ->> 'auth' not in ('basic', 'post') then
    perform hookpost_private.refuse('oauth.auth', 'must be basic or post');
  end if;
  return checked;
end
$$;

-- A request has one Authorization header, and the token would silently take the custom one's place.
create or replace function hookpost_private.check_one_authorization(oauth jsonb, headers jsonb)
returns void
language plpgsql
as $$
begin
  if oauth is not null and exists (select from jsonb_object_keys(headers) name where lower(name collate "C") = 'authorization') then
    perform hookpost_private.refuse_for('two_authorizations', '', 'oauth', 'cannot go with a custom Authorization header', 'Remove one of the two.');
  end if;
end
$$;

-- Each certificate as plain PEM, or null for a blank text. What a block holds is not read here.
create or replace function hookpost_private.checked_certificates(given text)
returns text[]
language plpgsql
as $$
declare
  argument constant text := 'ca_certificate';
  other_block text;
  block record;
  checked text[];
begin
  if coalesce(hookpost_private.trimmed(given), '') = '' then
    return null;
  elsif octet_length(given) > 32768 then
    perform hookpost_private.refuse_for('too_long', '32 KiB', argument, 'is over its limit of 32 KiB',
      'Give only the authority that signed the receiver''s certificate.');
  elsif given like '%PRIVATE KEY-----%' then
    perform hookpost_private.refuse_for('private_key', '', argument, 'contains a private key',
      'Give the certificate alone, and keep the key to yourself.');
  end if;
  other_block := substring(given from '-----BEGIN (TRUSTED CERTIFICATE|X509 CERTIFICATE|PKCS7)-----');
  if other_block is not null then
    perform hookpost_private.refuse_for('other_block', other_block, argument, format('has a %s, which is not read', other_block),
      'Convert it with openssl x509, or with openssl pkcs7 -print_certs.');
  end if;
  for block in
    -- Line breaks come as spaces from a one-line field, and spelled out from a JSON or .env file.
    select b.n, regexp_replace(b.parts[1], E'[[:space:]\u00A0]|\\\\[rn]', '', 'g') as base64, b.parts[2] is not null as has_end
    from regexp_matches(given, '-----BEGIN CERTIFICATE-----([^-]*)(-----END CERTIFICATE-----)?', 'g') with ordinality b (parts, n)
  loop
    if not block.has_end or block.base64 !~ '^[A-Za-z0-9+/]+={0,2}$' or length(block.base64) % 4 <> 0 then
      perform hookpost_private.refuse_for('damaged', '', argument, format('certificate %s is cut off or damaged', block.n),
        'Copy it again, from BEGIN to END.');
    end if;
    checked := checked || format(E'-----BEGIN CERTIFICATE-----\n%s-----END CERTIFICATE-----\n',
      regexp_replace(block.base64, '.{1,64}', E'\\&\n', 'g'));
  end loop;
  if cardinality(checked) < regexp_count(given, 'END CERTIFICATE') then
    perform hookpost_private.refuse_for('damaged', '', argument, 'has a certificate whose first line is cut off or damaged',
      'Copy it again, from BEGIN to END.');
  elsif checked is null then
    perform hookpost_private.refuse_for('not_pem', '', argument, 'must be PEM text with the line -----BEGIN CERTIFICATE-----',
      'Convert a binary file with: openssl x509 -inform der -in FILE');
  end if;
  return checked;
end
$$;
