-- The event reference, for an account.

create or replace function hookpost_private.example_envelope(account text, t hookpost_private.event_types)
returns text
language sql
stable
return hookpost_private.envelope(
  '2ed6657d-e927-568b-95e1-2665a8aea6a2', coalesce(t.type, 'webhook.test'), coalesce(t.version, '1'), date_trunc('day', now(), 'UTC'),
  account, null, hookpost_private.compact_json(coalesce(t.example, '{}'))
);

-- The names of a request's headers, and a body.
-- grant: portal
create or replace function hookpost_private.portal_example_request(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  account text := hookpost_private.account_id(hookpost_private.authorized(token, 'read'));
begin
  return (
    select json_build_object(
      'headers', jsonb_path_query_array(hookpost_private.header_parameters(s.brand), '$[*].name'),
      'body', hookpost_private.example_envelope(account, (
        select t from hookpost_private.event_types t where t.example is not null order by t.type, t.created_at desc limit 1
      ))
    )
    from hookpost.settings s
  );
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_event_types(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return to_json(array(
    select json_build_object('event', e.event, 'version', e.version, 'description', e.description, 'schema', e.schema, 'example', e.example)
    from hookpost.event_types e
    order by e.event collate "C", e.created_at desc
  ));
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_event_document(token bytea)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return hookpost_private.openapi_document();
end
$$;

-- After an upgrade, types lack their components. This makes a few, and says whether it has.
-- grant: portal
create or replace function hookpost_private.portal_make_components(token bytea)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return to_json(hookpost_private.make_components(array(select t.type from hookpost_private.event_types t where t.components is null limit 20)));
end
$$;

-- Each version of each type, without what is large.
-- grant: portal
create or replace function hookpost_private.portal_declared(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'read');
  return to_json(array(
    select json_build_object('event', t.type, 'version', t.version, 'description', t.description, 'hasExample', t.example is not null)
    from hookpost_private.event_types t
    order by t.type, t.created_at desc
  ));
end
$$;

-- Each version of these types, with its schema also as the OpenAPI document has it: `root` among `components`.
-- grant: portal
create or replace function hookpost_private.portal_reference(token bytea, events jsonb)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  types text[] := array(select jsonb_array_elements_text(events));
begin
  perform hookpost_private.authorized(token, 'read');
  perform hookpost_private.make_components(types);
  return to_json(array(
    select json_build_object(
      'declared', json_build_object('event', t.type, 'version', t.version, 'description', t.description, 'schema', t.schema, 'example', t.example),
      'root', hookpost_private.component_name(t.type, t.version) || '.data',
      'components', coalesce(t.components, hookpost_private.components_of(t.type, t.version, t.schema))
    )
    from hookpost_private.event_types t
    where t.type = any (types)
    order by t.type, t.created_at desc
  ));
end
$$;
