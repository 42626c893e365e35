-- `hookpost import svix`: what becomes of each thing that Svix's API gives. Nothing that is here is changed.

-- grant: app
create or replace function hookpost_private.imported_ids()
returns setof text
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  select i.id from hookpost_private.imports i;
end;

-- Whether this is the first time. A refusal of the thing takes the note back.
create or replace function hookpost_private.note_import(id text)
returns boolean
language plpgsql
as $$
begin
  insert into hookpost_private.imports values (id) on conflict do nothing;
  return found;
end
$$;

-- A note for each of these fields that has a value.
create or replace function hookpost_private.left_behind(thing jsonb, variadic fields text[])
returns text[]
language sql
immutable
return array(select 'its ' || f || ' has no place here' from unnest(fields) f where thing -> f not in ('null', '{}', '[]', '""', 'false'));

-- The headers that a webhook can have, and why each other one is missing.
create or replace function hookpost_private.svix_headers(given jsonb, out headers jsonb, out missing text[])
language plpgsql
as $$
declare
  brand text := (select s.brand from hookpost.settings s);
  header record;
begin
  headers := jsonb_build_object();
  missing := array(
    select format('Svix hides the value of its header %s', hookpost_private.shown(name))
    from jsonb_array_elements_text(nullif(given -> 'sensitive', 'null')) name
  );
  for header in select * from jsonb_each(nullif(given -> 'headers', 'null')) loop
    begin
      perform hookpost_private.check_no_svix_header(jsonb_build_object(header.key, header.value));
      headers := hookpost_private.checked_headers(headers || jsonb_build_object(header.key, header.value), brand);
    exception when invalid_parameter_value then
      missing := missing || sqlerrm;
    end;
  end loop;
end
$$;

-- The endpoint's own authority, or why a webhook cannot have it.
create or replace function hookpost_private.svix_authority(given text, out certificates text, out missing text)
language plpgsql
as $$
begin
  certificates := array_to_string(hookpost_private.checked_certificates(given), '');
exception when invalid_parameter_value then
  missing := sqlerrm;
end
$$;

-- The endpoint's metadata, or why a webhook cannot have it.
create or replace function hookpost_private.svix_metadata(given jsonb, out kept jsonb, out missing text)
language plpgsql
as $$
begin
  kept := hookpost_private.checked_metadata(nullif(nullif(given, 'null'), '{}'));
exception when invalid_parameter_value then
  missing := 'it comes without its metadata. ' || sqlerrm;
end
$$;

-- What an endpoint has in Svix and a webhook would lack. A destination has a `type`, and an endpoint none.
create or replace function hookpost_private.svix_losses(endpoint jsonb)
returns text[]
language sql
stable
return array_remove(array[
  case endpoint ->> 'type'
    when 'fifoEndpoint' then 'it is a FIFO endpoint, whose receiver expects batches; here it gets one event in each request, in order'
    when 'pollingEndpoint' then 'it is a polling endpoint; here its events are read with catch-up, while it stays paused'
    else 'it is a destination of the type ' || nullif(hookpost_private.shown(endpoint ->> 'type'), 'null') || ', and has no URL to send to'
  end,
  case when endpoint -> 'channels' not in ('null', '[]') then
    format('without its channels %s it would get more events', hookpost_private.shown(endpoint ->> 'channels'))
  end,
  case when endpoint #> '{transformation, enabled}' = 'true' then 'its transformation cannot run here; give it a template' end,
  case when endpoint #> '{oauth-config, enabled}' = 'true' then 'it logs in with OAuth, and Svix hides the client secret; give it oauth' end,
  case when endpoint #> '{mtls-config, enabled}' = 'true' then
    'it has a client certificate, whose key Svix hides; its receiver must accept that of the workers'
  end,
  case when endpoint -> 'disabled' = 'true' or endpoint ->> 'status' = 'disabled' then 'it is disabled in Svix' end
], null);

-- `endpoint` has the answers about its `secret`, `headers`, `transformation`, `oauth-config`, `mtls-config` and `ca`
-- under those keys. If the secret and the headers' values are encrypted, it also has `prepared`, as for `add_webhook`.
create or replace function hookpost_private.import_svix_endpoint(account text, endpoint jsonb)
returns hookpost_private.imported
language plpgsql
as $$
declare
  -- A paused webhook keeps its events for catch-up, so a destination without a URL becomes one too.
  nowhere constant jsonb := '"https://no-url.invalid/"'::jsonb;
  name text := format('%s of the account %s', hookpost_private.shown(endpoint ->> 'id'), hookpost_private.shown(account));
  secret jsonb := nullif(endpoint #> '{secret, key}', 'null');
  events jsonb := coalesce(nullif(endpoint -> 'filterTypes', 'null'), endpoint -> 'eventTypes');
  description text := hookpost_private.shortened(endpoint ->> 'description', 1000);
  headers record := hookpost_private.svix_headers(endpoint -> 'headers');
  -- As for an application, the uid is the id that its owner knows it by.
  key text := coalesce(nullif(endpoint ->> 'uid', ''), endpoint ->> 'id');
  metadata record := hookpost_private.svix_metadata(endpoint -> 'metadata');
  authority record := hookpost_private.svix_authority(endpoint #>> '{ca, cert}');
  reasons_to_pause text[] := array_remove(headers.missing || hookpost_private.svix_losses(endpoint) || authority.missing
    -- For a destination, none means all.
    || case when events = '[]' and not endpoint ? 'type' then 'it takes no event type, and would get all' end, null);
  webhook uuid;
begin
  if not hookpost_private.note_import(endpoint ->> 'id') then
    return ('webhook'::text, name, 'known'::text, null::text[]);
  elsif endpoint ? 'url' and hookpost_private.is_standard_secret(secret) is not true then
    perform hookpost_private.refuse('secret', 'is not whsec_ and base64, and Svix''s Ed25519 signatures cannot be made here');
  end if;
  perform hookpost_private.check_workers_have(endpoint #>> '{prepared, secret, key}');
  webhook := (hookpost_private.add_webhook(account, jsonb_build_object(
    'url', coalesce(endpoint -> 'url', nowhere), 'description', description, 'events', nullif(events, '[]'), 'headers', headers.headers,
    'rate_limit', nullif(coalesce(nullif(endpoint -> 'throttleRate', 'null'), endpoint -> 'rateLimit'), '0'),
    'secret', coalesce(secret, endpoint #> '{prepared, secret}'), 'signing', 'svix', 'template', '{{data}}', 'version', null,
    'ca_certificate', authority.certificates, 'key', key, 'metadata', metadata.kept, 'request_timeout', '30 seconds'
  ) || case when endpoint ->> 'type' = 'fifoEndpoint' then '{"ordered": true}'::jsonb else '{}' end, endpoint -> 'prepared')).id;
  if reasons_to_pause <> '{}' then
    perform hookpost.pause_webhook(webhook);
  end if;
  return (
    'webhook'::text, format('%s, here %s', name, webhook), case when reasons_to_pause = '{}' then 'added' else 'paused' end,
    array_remove(reasons_to_pause || metadata.missing
      || case when description <> endpoint ->> 'description' then 'its description is shortened to 1000 characters' end, null)
  );
exception when invalid_parameter_value or object_not_in_prerequisite_state then
  return ('webhook'::text, name, 'skipped'::text, array[sqlerrm]);
end
$$;

-- An application's uid is the id that its owner knows it by, so that becomes the account.
-- grant: app
create or replace function hookpost_private.import_svix_app(app jsonb, endpoints jsonb)
returns setof hookpost_private.imported
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  account text := coalesce(nullif(app ->> 'uid', ''), app ->> 'id');
  result hookpost_private.imported := ('account'::text, hookpost_private.shown(account), 'known'::text, null::text[]);
begin
  set local hookpost.actor = 'import from Svix';
  begin
    if hookpost_private.note_import(app ->> 'id') and not exists (select from hookpost_private.accounts a where a.id = account) then
      perform hookpost.set_account(account, left(regexp_replace(app ->> 'name', '[[:cntrl:]]+', ' ', 'g'), 255));
      result.outcome := 'added';
      result.notes := hookpost_private.left_behind(app, 'metadata', 'rateLimit', 'throttleRate');
    end if;
  exception when invalid_parameter_value then
    result.outcome := 'skipped';
    result.notes := array[sqlerrm];
  end;
  return next result;
  if exists (select from hookpost_private.accounts a where a.id = account) then
    return query select i.* from jsonb_array_elements(endpoints) e, hookpost_private.import_svix_endpoint(account, e) i;
  end if;
end
$$;

-- One result for each version.
-- grant: app
create or replace function hookpost_private.import_svix_event_type(event_type jsonb)
returns setof hookpost_private.imported
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  event text := event_type ->> 'name';
  description text := hookpost_private.shortened(event_type ->> 'description', 10000);
  version record;
  result hookpost_private.imported;
begin
  for version in
    select * from jsonb_each(case when event_type -> 'schemas' not in ('null', '{}') then event_type -> 'schemas' else '{"1": null}' end)
  loop
    result := (
      'event type'::text, format('%s in version %s', hookpost_private.shown(event), hookpost_private.shown(version.key)), 'skipped'::text, null::text[]
    );
    if exists (select from hookpost_private.event_types t where t.type = event and t.version = version.key)
      or exists (select from hookpost_private.imports i where i.id = event || ' ' || version.key)
    then
      result.outcome := 'known';
    elsif event_type -> 'archived' = 'true' then
      result.notes := array['it is archived in Svix'];
    elsif hookpost_private.left_behind(event_type, 'featureFlag', 'featureFlags') <> '{}' then
      result.notes := array['a feature flag hides it in Svix, and here every customer would see it'];
    else
      begin
        perform hookpost.declare_event_type(event, description, version => version.key);
        perform hookpost_private.note_import(event || ' ' || version.key);
        result.outcome := 'added';
        result.notes := array_remove(hookpost_private.left_behind(event_type, 'deprecated', 'groupName')
          || case when description <> event_type ->> 'description' then 'its description is shortened to 10000 characters' end, null);
        begin
          perform hookpost.declare_event_type(event, description, version.value, version.value #> '{examples, 0}', version.key);
        exception when invalid_parameter_value then
          result.notes := result.notes || ('it comes without its schema and example. ' || sqlerrm);
        end;
      exception when invalid_parameter_value then
        result.notes := array[sqlerrm];
      end;
    end if;
    return next result;
  end loop;
end
$$;
