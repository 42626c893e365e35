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
      headers := hookpost_private.checked_headers(headers || jsonb_build_object(header.key, header.value), brand);
    exception when invalid_parameter_value then
      missing := missing || sqlerrm;
    end;
  end loop;
end
$$;

-- `endpoint` has the answers about its `secret`, `headers` and `transformation` under those keys. If the
-- secret and the headers' values are encrypted, it also has `prepared`, as for `add_webhook`.
create or replace function hookpost_private.import_svix_endpoint(account text, endpoint jsonb)
returns hookpost_private.imported
language plpgsql
as $$
declare
  name text := format('%s of the account %s', hookpost_private.shown(endpoint ->> 'id'), hookpost_private.shown(account));
  secret jsonb := endpoint #> '{secret, key}';
  events jsonb := coalesce(nullif(endpoint -> 'filterTypes', 'null'), endpoint -> 'eventTypes');
  headers record := hookpost_private.svix_headers(endpoint -> 'headers');
  reasons_to_pause text[] := headers.missing || array_remove(array[
    case when endpoint -> 'channels' not in ('null', '[]') then
      format('without its channels %s it would get more events', hookpost_private.shown(endpoint ->> 'channels'))
    end,
    case when events = '[]' then 'it takes no event type, and would get all' end,
    case when endpoint #> '{transformation, enabled}' = 'true' then 'its transformation cannot run here; give it a template' end,
    case when endpoint -> 'disabled' = 'true' then 'it is disabled in Svix' end
  ], null);
  webhook uuid;
begin
  if not hookpost_private.note_import(endpoint ->> 'id') then
    return ('webhook'::text, name, 'known'::text, null::text[]);
  elsif hookpost_private.is_standard_secret(secret) is not true then
    perform hookpost_private.refuse('secret', 'is not whsec_ and base64, and Svix''s Ed25519 signatures cannot be made here');
  end if;
  perform hookpost_private.check_workers_have(secret ->> 'key');
  webhook := (hookpost_private.add_webhook(account, jsonb_build_object(
    'url', endpoint -> 'url', 'description', endpoint -> 'description', 'events', nullif(events, '[]'), 'headers', headers.headers,
    'rate_limit', nullif(coalesce(nullif(endpoint -> 'throttleRate', 'null'), endpoint -> 'rateLimit'), '0'),
    'secret', secret, 'signing', 'svix', 'template', '{{data}}', 'version', null
  ), endpoint -> 'prepared')).id;
  if reasons_to_pause <> '{}' then
    perform hookpost.pause_webhook(webhook);
  end if;
  return (
    'webhook'::text, format('%s, here %s', name, webhook), case when reasons_to_pause = '{}' then 'added' else 'paused' end,
    reasons_to_pause || hookpost_private.left_behind(endpoint, 'uid', 'metadata')
  );
exception when invalid_parameter_value then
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
        perform hookpost.declare_event_type(event, event_type ->> 'description', version => version.key);
        perform hookpost_private.note_import(event || ' ' || version.key);
        result.outcome := 'added';
        result.notes := hookpost_private.left_behind(event_type, 'deprecated', 'groupName');
        begin
          perform hookpost.declare_event_type(event, event_type ->> 'description', version.value, version.value #> '{examples, 0}', version.key);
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
