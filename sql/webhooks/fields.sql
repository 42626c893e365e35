-- What each field of a webhook may hold. Creating and updating both go through `with_changes`.

-- Trimmed, each once, in the order given.
create or replace function hookpost_private.checked_subscription(events jsonb)
returns text[]
language plpgsql
as $$
declare
  example constant text := 'Give exact types such as timeEntry.created, a prefix such as timeEntry.*, or * for all.';
  entry jsonb;
  type text;
  checked text[] := array[]::text[];
begin
  if jsonb_typeof(events) <> 'array' or events = '[]' then
    perform hookpost_private.refuse('events', 'must be a list of at least one event type', example);
  elsif jsonb_array_length(events) > 1000 then
    perform hookpost_private.refuse('events', format('has %s entries; the limit is 1000', jsonb_array_length(events)));
  end if;
  for entry in select jsonb_array_elements(events) loop
    type := hookpost_private.trimmed(entry #>> '{}');
    if jsonb_typeof(entry) <> 'string' or length(type) > 255 or type !~ '^([A-Za-z0-9._:/-]+|([A-Za-z0-9._:/-]*[.:/])?[*])$' then
      perform hookpost_private.refuse('events', format('%s is not an event type or pattern', hookpost_private.shown(type)), example);
    end if;
    if type <> all (checked) then
      checked := checked || type;
    end if;
  end loop;
  return checked;
end
$$;

create or replace function hookpost_private.like_patterns(events text[])
returns text[]
language sql
immutable
return array(select replace(replace(type, '_', E'\\_'), '*', '%') from unnest(events) type);

-- Errors name the header and never show its value.
create or replace function hookpost_private.checked_headers(headers jsonb, brand text)
returns jsonb
language plpgsql
as $$
declare
  reserved constant text[] := '{connection, content-encoding, content-length, content-type, expect, host, keep-alive,
    proxy-authorization, proxy-connection, te, trailer, transfer-encoding, upgrade, user-agent,
    webhook-id, webhook-signature, webhook-timestamp}'::text[];
  header record;
  problem text;
  names text[] := array[]::text[];
  bytes integer := 0;
  checked jsonb := jsonb_build_object();
begin
  if jsonb_typeof(headers) <> 'object' then
    perform hookpost_private.refuse('headers', 'must be a JSON object of names and values');
  elsif (select count(*) from jsonb_object_keys(headers)) > 20 then
    perform hookpost_private.refuse('headers', 'has more than 20 headers');
  end if;
  for header in
    select n.name, lower(n.name collate "C") as folded, jsonb_typeof(h.value) as type, hookpost_private.trimmed(h.value #>> '{}') as value
    from jsonb_each(headers) h, hookpost_private.trimmed(h.key) n (name)
  loop
    bytes := bytes + octet_length(header.name) + octet_length(header.value);
    problem := case
      when header.type <> 'string' then 'must have a string as its value'
      when bytes > 8192 then 'takes the headers past their limit of 8 KiB'
      when header.name !~ '^[A-Za-z0-9!#$%&''*+.^_`|~-]+$' then 'is not a valid header name'
      when header.folded = any (reserved) or starts_with(header.folded, lower('x-' || brand || '-' collate "C"))
        then 'is reserved for the request itself'
      when header.folded = any (names) then 'is given twice; header names have no letter case'
      when header.value ~ '[^ -~]' then 'must have a value of printable ASCII on one line'
    end;
    if problem is not null then
      perform hookpost_private.refuse('headers', hookpost_private.shown(header.name) || ' ' || problem);
    end if;
    names := names || header.folded;
    checked := checked || jsonb_build_object(header.name, header.value);
  end loop;
  return checked;
end
$$;

-- The first key that reads as an operator of a query language, such as $gte, >= or amount__gt, or null.
create or replace function hookpost_private.filter_operator(filter jsonb)
returns text
language sql
immutable
return (
  select k.key
  from jsonb_array_elements(jsonb_path_query_array(filter, 'strict $.** ? (@.type() == "object")')) with ordinality o (object, n),
    jsonb_object_keys(o.object) with ordinality k (key, n)
  where hookpost_private.trimmed(k.key) collate "C" ~* '^[$](?!(ref|id|schema|type|oid|date)$)[a-z]|^[<>=!]+$|(^_?|__)(gte?|lte?|n?eq)$'
  order by o.n, k.n
  limit 1
);

-- It is matched in the application's transaction, where an array could make one match take 80 ms.
create or replace function hookpost_private.checked_filter(filter jsonb)
returns jsonb
language plpgsql
as $$
begin
  if jsonb_typeof(filter) <> 'object' then
    perform hookpost_private.refuse('filter', 'must be a JSON object', 'For example {"project": {"id": 7}}');
  elsif filter is not null and coalesce(octet_length(hookpost_private.compact_json(filter)) > 1024, true) then
    perform hookpost_private.refuse('filter', 'is over its limit of 1 KiB');
  elsif jsonb_path_exists(filter, 'strict $.** ? (@.type() == "array")') then
    perform hookpost_private.refuse('filter', 'must not contain arrays', 'Use nested objects with strings, numbers, booleans or null.');
  elsif hookpost_private.filter_operator(filter) is not null then
    raise warning using column = 'filter',
      message = format('filter: filters have no operators, so %s matches only data with that very key', hookpost_private.shown(hookpost_private.filter_operator(filter))),
      hint = 'A filter matches equal values, such as {"status": "paid"}. Make other comparisons in the receiver.';
  end if;
  return nullif(filter, '{}');
end
$$;

create or replace function hookpost_private.new_secret()
returns text
language sql
return 'whsec_' || encode(hookpost_private.random_key(), 'base64');

-- Whether Standard Webhooks libraries can decode it. The last digit's spare bits must be zero.
create or replace function hookpost_private.is_standard_secret(secret text)
returns boolean
language sql
immutable
return secret ~ '^whsec_([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)$';

-- A new secret. Stored ones are not checked again.
create or replace function hookpost_private.checked_secret(secret text)
returns text
language plpgsql
as $$
declare
  hint constant text := 'Leave it out to have one generated.';
begin
  if secret is null then
    perform hookpost_private.refuse('secret', 'must not be empty', hint);
  elsif secret ~ '^whsec_=*$' then
    perform hookpost_private.refuse('secret', 'has an empty key after whsec_', hint);
  elsif secret ~ '^whpk_' then
    perform hookpost_private.refuse('secret', 'starts with whpk_, which marks a public key');
  elsif hookpost_private.is_weak_secret(secret) then
    raise warning using column = 'secret', hint = hint,
      message = 'secret: its key is shorter than 16 bytes, so it may be guessed from one signed request';
  end if;
  return secret;
end
$$;

-- The webhook with the changes checked and applied. A JSON null gives the field's default.
create or replace function hookpost_private.with_changes(w hookpost_private.webhooks, changes jsonb)
returns hookpost_private.webhooks
language plpgsql
as $$
declare
  settings hookpost.settings;
  field text;
  given jsonb;
  secret text;
begin
  select * into settings from hookpost.settings;
  for field, given in select c.key, nullif(c.value, 'null') from jsonb_each(changes) c loop
    case field
      when 'url' then
        w.url := hookpost_private.checked_url(field, hookpost_private.json_text(field, given), settings.allowed_networks);
      when 'events' then
        w.events := hookpost_private.checked_subscription(coalesce(given, '["*"]'));
        w.patterns := hookpost_private.like_patterns(w.events);
      when 'filter' then
        w.filter := hookpost_private.checked_filter(given);
      when 'headers' then
        w.headers := hookpost_private.checked_headers(coalesce(given, '{}'), settings.brand);
      when 'description' then
        w.description := nullif(hookpost_private.trimmed(hookpost_private.json_text(field, given)), '');
        if length(w.description) > 1000 then
          perform hookpost_private.refuse(field, format('is %s characters long; the limit is 1000', length(w.description)));
        end if;
      when 'max_in_flight' then
        w.max_in_flight := coalesce(hookpost_private.json_count(field, given), 32);
      when 'rate_limit' then
        w.rate_limit := hookpost_private.json_count(field, given);
      when 'signing' then
        w.signing := coalesce(lower(hookpost_private.trimmed(hookpost_private.json_text(field, given))), 'hmac');
        if w.signing not in ('hmac', 'standard', 'svix', 'ed25519') then
          perform hookpost_private.refuse(field, format('%s is not a scheme', hookpost_private.shown(w.signing)),
            'Use hmac, standard, svix or ed25519.');
        end if;
      when 'template' then
        w.template := hookpost_private.checked_template(given);
        w.template_parts := hookpost_private.template_parts(w.template);
      when 'version' then
        w.version := hookpost_private.checked_line(field,
          case jsonb_typeof(given) when 'number' then given::text else hookpost_private.json_text(field, given) end, 255);
      when 'ordered' then
        w.ordered := coalesce(hookpost_private.json_flag(field, given), false);
      when 'oauth' then
        w.oauth := hookpost_private.checked_oauth(given, w.oauth, settings.allowed_networks);
      when 'ca_certificate' then
        w.ca_certificate := array_to_string(hookpost_private.checked_certificates(hookpost_private.json_text(field, given)), '');
      when 'secret' then
        secret := hookpost_private.checked_line(field, coalesce(hookpost_private.json_text(field, given), hookpost_private.new_secret()), 255);
        if secret is null or secret is distinct from w.secret then
          w.secret := hookpost_private.checked_secret(secret);
          w.private_key := hookpost_private.random_key();
          w.overlap_until := null;
        end if;
      else
        perform hookpost_private.refuse('changes', format('%s is not a field of a webhook', hookpost_private.shown(field)),
          'The fields are url, events, filter, headers, secret, description, signing, max_in_flight, rate_limit, template, version, ordered, oauth and ca_certificate.');
    end case;
  end loop;

  perform hookpost_private.check_one_authorization(w.oauth, w.headers);
  if w.signing in ('standard', 'svix') and not hookpost_private.is_standard_secret(w.secret) then
    perform hookpost_private.refuse('secret', 'must be whsec_ and base64 for standard signing', 'Have one generated.');
  elsif w.signing in ('standard', 'svix') and w.overlap_until > clock_timestamp() and exists (
    select from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > clock_timestamp() and not hookpost_private.is_standard_secret(o.secret)
  ) then
    perform hookpost_private.refuse('signing', 'an older secret that is not whsec_ and base64 still signs',
      'Wait until its overlap ends, or rotate the secret with an overlap of zero.');
  end if;
  return w;
end
$$;
