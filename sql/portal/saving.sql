-- Saving a webhook for its account.

-- The host of a URL that may be saved as `url` or `oauth.token_url`, or null if it is an address.
create or replace function hookpost_private.host_name(argument text, url text)
returns text
language sql
return (
  select case when hookpost_private.host_address(argument, h.host) is null then h.host end
  from hookpost.settings s, hookpost_private.url_host(hookpost_private.checked_url(argument, url, s.allowed_networks)) h (host)
);

-- The token, if it may change this webhook or, for a null, create one.
create or replace function hookpost_private.authorized_to_save(token bytea, webhook uuid)
returns hookpost_private.tokens
language plpgsql
stable
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
begin
  if webhook is not null then
    perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  elsif t.webhook is not null then
    raise sqlstate 'HP403' using message = 'the link or key is for one webhook, and cannot create another';
  end if;
  return t;
end
$$;

-- The name to resolve before this URL is saved, if any. Asking first keeps those who may not save
-- from causing look-ups.
-- grant: portal
create or replace function hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, argument text, url text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  if exists (select from hookpost_private.webhooks w where w.id = webhook and url = case argument when 'url' then w.url else w.oauth ->> 'token_url' end) then
    return null;
  end if;
  return to_json(hookpost_private.host_name(argument, url));
end
$$;

-- A name needs one address that workers will dial. The error is the same for none and for refused
-- ones, so that it says nothing about the names of the operator's network.
create or replace function hookpost_private.check_resolved(argument text, url text, addresses inet[])
returns void
language plpgsql
as $$
declare
  name text := hookpost_private.host_name(argument, url);
begin
  if name is not null and not exists (
    select from hookpost.settings s, unnest(addresses) address where hookpost_private.address_refusal(address, s.allowed_networks) is null
  ) then
    perform hookpost_private.refuse_for('unresolved', name, argument, format('%s does not resolve to a public address', name),
      'Check its spelling and its DNS records.');
  end if;
end
$$;

-- The certificates for the portal to read before they are saved, by their number in the text. One that
-- the webhook has already is left out: it may have expired since, and stays.
-- grant: portal
create or replace function hookpost_private.portal_new_certificates(token bytea, webhook uuid, pem text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  return (
    select coalesce(json_object_agg(c.number, c.block), '{}')
    from unnest(hookpost_private.checked_certificates(pem)) with ordinality c (block, number)
    where not exists (select from hookpost_private.webhooks w where w.id = webhook and strpos(w.ca_certificate, c.block) > 0)
  );
end
$$;

create or replace function hookpost_private.refuse_depth(argument text)
returns json
language sql
begin atomic
  select null::json from hookpost_private.refuse_for('too_deep', '', argument, 'is nested too deeply');
end;

-- JSON comes as text, since what `jsonb` cannot hold would fail before any function could name the field.
create or replace function hookpost_private.parsed_json(argument text, value text)
returns jsonb
language plpgsql
as $$
begin
  return value::jsonb;
exception
  when numeric_value_out_of_range then
    perform hookpost_private.refuse_for('long_number', '', argument, 'has a number with too many digits');
    return null;
  when statement_too_complex then
    return hookpost_private.refuse_depth(argument)::jsonb;
  when invalid_text_representation or untranslatable_character then
    perform hookpost_private.refuse_for('bad_escape', '', argument, 'has an escape that stands for no character, such as half of a surrogate pair');
    return null;
end
$$;

-- Refuses a filter that cannot be saved, while it is still text.
-- grant: portal
create or replace function hookpost_private.portal_check_filter(token bytea, webhook uuid, filter text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  perform hookpost_private.checked_filter(nullif(hookpost_private.parsed_json('filter', filter), 'null'));
  return null;
-- Walking a value takes more stack than parsing it.
exception when statement_too_complex then
  return hookpost_private.refuse_depth('filter');
end
$$;

-- Refuses a new entry that misses the declared types only by its letter case: it would get nothing.
create or replace function hookpost_private.check_letter_case(webhook uuid, kept text[])
returns void
language plpgsql
as $$
declare
  slip record;
begin
  select e.entry, min(t.type) as meant into slip
  from hookpost_private.webhooks w
  cross join unnest(w.events, w.patterns) e (entry, pattern)
  join hookpost_private.event_types t on t.type ilike e.pattern
  where w.id = check_letter_case.webhook and e.entry <> all (coalesce(kept, '{}'))
  group by e.entry
  having not bool_or(t.type like e.pattern);
  if found then
    perform hookpost_private.refuse_for('letter_case', slip.meant, 'events',
      format('%s does not match %s, since letter case counts', hookpost_private.shown(slip.entry), slip.meant), 'Write it as it is declared.');
  end if;
end
$$;

-- Refuses to replace a value that someone has changed since the form showed it as `seen`.
create or replace function hookpost_private.check_seen(seen jsonb, stored jsonb, saved jsonb)
returns void
language plpgsql
as $$
declare
  field text := (select min(s.key) from jsonb_each(seen) s where stored -> s.key not in (s.value, saved -> s.key));
begin
  if field is not null then
    perform hookpost_private.refuse_for('changed', '', field, 'has been changed since it was read', 'Read it again.');
  end if;
end
$$;

-- The same for credentials, which a form cannot show. `seen` has the revisions that it was drawn from.
create or replace function hookpost_private.check_credentials_seen(webhook integer, seen jsonb, changes jsonb)
returns void
language plpgsql
as $$
#variable_conflict use_variable
declare
  names text;
  secret text;
begin
  select string_agg(given.key, ', ') into names
  from hookpost_private.json_entries(changes -> 'headers') given
  where lower(hookpost_private.trimmed(given.key) collate "C") in (
    select lower(name collate "C") from hookpost_private.history h, jsonb_array_elements_text(h.changes #> '{headers, names}') name
    where h.webhook = webhook and h.old_revision >= (seen -> 'headersRevision')::integer
  );
  if names is not null then
    perform hookpost_private.refuse_for('changed', names, 'headers', names || ' has been changed since it was read', 'Read it again.');
  end if;
  select s.owner || '.' || s.name into secret
  from (values ('oauth', 'client_secret', 'clientSecretRevision'), ('aws', 'secret_access_key', 'secretAccessKeyRevision')) s (owner, name, revision)
  -- A role takes the place of an access key.
  where (changes -> s.owner = 'null' or changes -> s.owner ?| array[s.name, 'role_arn']) and exists (
    select from hookpost_private.history h where h.webhook = webhook and h.old_revision >= (seen -> s.revision)::integer and h.changes ? s.name
  );
  if found then
    perform hookpost_private.refuse_for('changed', '', secret, 'has been changed since it was read', 'Read it again.');
  end if;
end
$$;

create or replace function hookpost_private.snake_case(name text)
returns text
language sql
immutable
return lower(regexp_replace(name collate "C", '[A-Z]', E'_\\&', 'g'));

-- The HTTP API's fields, as `update_webhook` names them. The others, such as the secret and
-- `request_timeout`, stay the application's to choose.
create or replace function hookpost_private.as_changes(fields jsonb)
returns jsonb
language sql
stable
return (
  select coalesce(jsonb_object_agg(hookpost_private.snake_case(f.key), case
    when f.key in ('oauth', 'aws') and jsonb_typeof(f.value) = 'object' then
      (select coalesce(jsonb_object_agg(hookpost_private.snake_case(o.key), o.value), '{}') from jsonb_each(jsonb_strip_nulls(f.value)) o)
    else f.value
  end), '{}')
  from jsonb_each(fields) f
  where f.key in (
    'url', 'description', 'events', 'filter', 'headers', 'signing', 'rateLimit', 'template', 'version', 'ordered', 'oauth', 'caCertificate',
    'batchSize', 'batchWait', 'aws'
  )
);

-- Changes the webhook or, for a null, creates one. The addresses are those of `portal_name_to_resolve`.
-- A portal with a key has encrypted the credentials in `fields`, and gives `prepared` as for `add_webhook`.
-- grant: portal
create or replace function hookpost_private.portal_save_webhook(
  token bytea, webhook uuid, fields jsonb, addresses inet[], token_addresses inet[], seen jsonb, prepared jsonb
)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized_to_save(token, webhook);
  w hookpost_private.webhooks;
  wanted hookpost_private.webhooks;
  changes jsonb := hookpost_private.as_changes(fields);
begin
  perform hookpost_private.check_workers_have(prepared #>> '{secret, key}');
  if webhook is not null then
    w := hookpost_private.find_webhook(webhook, for_change => true);
  end if;
  if changes ->> 'url' = w.url then
    changes := changes - 'url';
  elsif changes ? 'url' then
    perform hookpost_private.check_resolved('url', changes ->> 'url', addresses);
  end if;
  if changes #>> '{oauth, token_url}' <> coalesce(w.oauth ->> 'token_url', '') then
    perform hookpost_private.check_resolved('oauth.token_url', changes #>> '{oauth, token_url}', token_addresses);
  end if;
  if jsonb_typeof(changes -> 'headers') = 'object' then
    changes := changes || jsonb_build_object('headers', hookpost_private.merged_headers(w.headers, changes -> 'headers'));
  end if;
  if webhook is null then
    webhook := (hookpost_private.add_webhook(hookpost_private.account_id(t), changes, prepared)).id;
  else
    wanted := hookpost_private.with_changes(w, changes);
    perform hookpost_private.check_seen(hookpost_private.as_changes(seen), hookpost_private.open_fields(w), hookpost_private.open_fields(wanted));
    perform hookpost_private.check_credentials_seen(w.key, seen, hookpost_private.as_changes(fields));
    perform hookpost_private.check_not_widened(w, wanted) where t.webhook is not null;
    perform hookpost_private.check_credentials_given(w, hookpost_private.as_changes(fields))
    where hookpost_private.target(wanted) <> hookpost_private.target(w);
    perform hookpost_private.save_webhook(w, wanted);
  end if;
  perform hookpost_private.check_letter_case(webhook, w.events);
  return hookpost_private.webhook_json(t, webhook)::json;
end
$$;
