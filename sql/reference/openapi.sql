-- The event reference as an OpenAPI 3.1 document.

-- The name of a version's schema. Where OpenAPI's alphabet could make two alike, a hash keeps them apart.
create or replace function hookpost_private.component_name(type text, version text)
returns text
language sql
stable
return regexp_replace(type || '.v' || version, '[^A-Za-z0-9._-]', '_', 'g') || case
  when type ~ '[:/]' or version !~ '^[0-9.-]+$' then '-' || hookpost_private.short_hash(type || ' ' || version)
  else ''
end;

create or replace function hookpost_private.component_ref(name text)
returns jsonb
language sql
stable
return jsonb_build_object('$ref', '#/components/schemas/' || name);

-- The component for the part at `path` of a data schema. A definition at the top keeps its name if
-- OpenAPI allows it and no other has it.
create or replace function hookpost_private.part_name(root text, schema jsonb, path text[])
returns text
language sql
stable
return root || case
  when path = '{}' then ''
  when cardinality(path) = 2 and path[2] ~ '^[A-Za-z0-9._-]+$'
    and (path[1] = '$defs' or (path[1] = 'definitions' and schema #> array['$defs', path[2]] is null))
    then '.' || path[2]
  else format('.%s-%s', regexp_replace(left(path[cardinality(path)], 60), '[^A-Za-z0-9._-]', '_', 'g'), hookpost_private.short_hash(path::text))
end;

-- A data schema as components: itself, each definition, and each other part that a reference points to.
-- An `$id` on each schema would let it stand unchanged, but code generators such as openapi-typescript
-- resolve every reference against the document, and can name only whole components.
create or replace function hookpost_private.data_components(root text, schema jsonb)
returns table (name text, component jsonb)
language plpgsql
stable
as $$
begin
  -- The empty path unpacks the schema once, and not for each part.
  schema := schema #> '{}';
  return query
  with parts as materialized (
    select p.path, p.keyword, p.steps, case when p.fault is null then p.target end as target from hookpost_private.schema_parts(schema) p
  )
  select hookpost_private.part_name(root, schema, c.path), hookpost_private.portable_schema(schema #> c.path, c.path, (
    select jsonb_object_agg((p.path || p.steps)::text, hookpost_private.component_ref(hookpost_private.part_name(root, schema, p.target)) -> '$ref')
    from parts p
    where p.target is not null
  ))
  from (
    select p.path from parts p where p.path = '{}' or p.keyword in ('$defs', 'definitions')
    union
    select p.target from parts p where p.target is not null
  ) c;
end
$$;

create or replace function hookpost_private.components_of(type text, version text, schema jsonb)
returns json
language sql
stable
return (
  select json_object_agg(c.name, c.component)
  from hookpost_private.data_components(hookpost_private.component_name(type, version) || '.data', coalesce(schema, '{}')) c
);

-- Stores the components that these types lack. Making them is nearly all of the document's cost.
-- A release that changes what they are must set them to null in a migration.
create or replace function hookpost_private.make_components(types text[])
returns boolean
language plpgsql
set jit = off
as $$
begin
  update hookpost_private.event_types t set components = hookpost_private.components_of(t.type, t.version, t.schema)
  where (t.type, t.version) in (
    select l.type, l.version from hookpost_private.event_types l
    where l.components is null and l.type = any (types)
    for no key update skip locked
  );
  return found;
end
$$;

create or replace function hookpost_private.envelope_schema(type text, version text, description text, data jsonb)
returns jsonb
language sql
stable
return jsonb_strip_nulls(jsonb_build_object(
  'type', 'object',
  'description', description,
  'required', '["id", "event", "version", "occurredAt", "accountId", "data"]'::jsonb,
  'properties', '{
    "id": {"type": "string", "format": "uuid", "description": "The delivery id. It is the same in every attempt: deduplicate by it."},
    "occurredAt": {"type": "string", "format": "date-time"},
    "accountId": {"type": "string"},
    "resourceUrl": {"type": "string", "description": "A link to the full record."}
  }'::jsonb || jsonb_build_object(
    'event', jsonb_build_object('type', 'string', 'const', type),
    'version', jsonb_build_object('type', 'string', 'const', version),
    'data', data
  )
));

create or replace function hookpost_private.header_parameters(brand text)
returns jsonb
language sql
stable
return (
  select jsonb_agg(jsonb_build_object(
    'name', format('X-%s-%s', brand, h.name), 'in', 'header', 'required', true, 'description', h.description,
    'schema', jsonb_build_object('type', 'string')
  ))
  from (values
    ('Webhook-Id', 'The webhook''s id.'),
    ('Event', 'The event type.'),
    ('Delivery', 'The delivery id.'),
    ('Attempt', 'The attempt''s number, from 1.'),
    ('Signature', '`t=<unix seconds>,v1=<hex>`: the HMAC-SHA256 of `<t>.<body>`, keyed with the secret.')
  ) h (name, description)
);

-- It is put together as text, since `jsonb` would take each part apart again at every level.
create or replace function hookpost_private.openapi_document()
returns json
language sql
stable
set jit = off
begin atomic
  with versions as (
    select t.*, hookpost_private.component_name(t.type, t.version) as name
    from (
      select t.type, t.version, t.description, t.schema, t.example, t.created_at, t.components from hookpost_private.event_types t
      union all
      select 'webhook.test', '1', 'Sent on request, to try a webhook out. It may carry the example of another type.',
        '{"type": "object", "required": ["message"], "properties": {
          "message": {"type": "string"}, "event": {"type": "string"}, "version": {"type": "string"}, "example": {}
        }}', null, null, null
    ) t
  ),
  components as (
    select v.name, hookpost_private.envelope_schema(v.type, v.version, v.description, hookpost_private.component_ref(v.name || '.data'))::json as schema
    from versions v
    union all
    select c.key, c.value
    from versions v, json_each(coalesce(v.components, hookpost_private.components_of(v.type, v.version, v.schema))) c
  ),
  webhooks as (
    select
      v.type,
      (array_agg(v.description order by v.created_at desc))[1] as description,
      json_build_object(
        'schema', json_build_object('oneOf', jsonb_agg(hookpost_private.component_ref(v.name) order by v.created_at)),
        'examples', coalesce(json_object_agg(v.name, json_build_object('value', hookpost_private.envelope(
          '2ed6657d-e927-568b-95e1-2665a8aea6a2', v.type, v.version, '2030-01-01Z', 'acme', null, v.example::text
        )::json)) filter (where v.example is not null), '{}')
      ) as body
    from versions v
    group by v.type
  )
  select json_build_object(
    'openapi', '3.1.0',
    'info', json_build_object('title', s.brand || ' webhooks', 'version', '1'),
    'webhooks', (
      select json_object_agg(w.type, json_build_object('post', json_build_object(
        'summary', w.type,
        'description', coalesce(w.description, ''),
        'parameters', hookpost_private.header_parameters(s.brand),
        'requestBody', json_build_object('required', true, 'content', json_build_object('application/json', w.body)),
        'responses', '{
          "2XX": {"description": "The delivery has succeeded."},
          "410": {"description": "The delivery has failed, and the webhook is paused."},
          "default": {"description": "The attempt has failed."}
        }'::jsonb
      )))
      from webhooks w
    ),
    'components', json_build_object('schemas', (select json_object_agg(c.name, c.schema) from components c))
  )
  from hookpost.settings s;
end;

-- grant: app
create or replace function hookpost.openapi()
returns jsonb
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return hookpost_private.openapi_document()::jsonb;
