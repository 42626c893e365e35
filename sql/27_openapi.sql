-- The event reference as an OpenAPI 3.1 document.

-- The name of a version's schema. Where OpenAPI's alphabet could make two alike, a hash keeps them apart.
create or replace function hookpost_private.component_name(type text, version text)
returns text
language sql
stable
return regexp_replace(type || '.v' || version, '[^A-Za-z0-9._-]', '_', 'g') || case
  when type ~ '[:/]' or version !~ '^[0-9.-]+$' then '-' || left(encode(sha256(convert_to(type || ' ' || version, 'UTF8')), 'hex'), 8)
  else ''
end;

create or replace function hookpost_private.component_ref(name text)
returns jsonb
language sql
stable
return jsonb_build_object('$ref', '#/components/schemas/' || name);

-- A data schema as components: itself under `root`, and each definition beside it. Inside the
-- document `#` means the document, so its references are pointed at the new places. So are
-- those in a discriminator's mapping, which have no `$ref` to mark them.
create or replace function hookpost_private.data_components(root text, schema jsonb)
returns table (name text, schema jsonb)
language sql
stable
begin atomic
  with moved (schema) as (
    select regexp_replace(
      regexp_replace(data_components.schema::text, '([{ ]"\$ref": "#|": "#(?=/(\$defs|definitions)/))', '\1/components/schemas/' || root, 'g'),
      '(": "#/components/schemas/[^/"]+)/(\$defs|definitions)/', '\1.', 'g'
    )::jsonb
  )
  select root, m.schema - '{$schema, $id, $defs, definitions}'::text[] from moved m
  union all
  select root || '.' || d.name, d.definition from moved m, hookpost_private.schema_definitions(m.schema) d;
end;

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

create or replace function hookpost.openapi()
returns jsonb
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  with versions as (
    select t.*, hookpost_private.component_name(t.type, t.version) as name
    from (
      select t.type, t.version, t.description, t.schema, t.example, t.created_at from hookpost_private.event_types t
      union all
      select 'webhook.test', '1', 'Sent on request, to try a webhook out. It may carry the example of another type.',
        '{"type": "object", "required": ["message"], "properties": {
          "message": {"type": "string"}, "event": {"type": "string"}, "version": {"type": "string"}, "example": {}
        }}', null, null
    ) t
  ),
  components as (
    select v.name, hookpost_private.envelope_schema(v.type, v.version, v.description, hookpost_private.component_ref(v.name || '.data')) as schema
    from versions v
    union all
    select c.name, c.schema
    from versions v, hookpost_private.data_components(v.name || '.data', coalesce(v.schema, '{}')) c
  ),
  webhooks as (
    select
      v.type,
      (array_agg(v.description order by v.created_at desc))[1] as description,
      jsonb_build_object(
        'schema', jsonb_build_object('oneOf', jsonb_agg(hookpost_private.component_ref(v.name) order by v.created_at)),
        'examples', coalesce(jsonb_object_agg(v.name, jsonb_build_object('value', hookpost_private.envelope(
          '2ed6657d-e927-568b-95e1-2665a8aea6a2', v.type, v.version, '2030-01-01Z', 'acme', null, v.example::text
        )::jsonb)) filter (where v.example is not null), '{}')
      ) as body
    from versions v
    group by v.type
  )
  select jsonb_build_object(
    'openapi', '3.1.0',
    'info', jsonb_build_object('title', s.brand || ' webhooks', 'version', '1'),
    'webhooks', (
      select jsonb_object_agg(w.type, jsonb_build_object('post', jsonb_build_object(
        'summary', w.type,
        'description', coalesce(w.description, ''),
        'parameters', hookpost_private.header_parameters(s.brand),
        'requestBody', jsonb_build_object('required', true, 'content', jsonb_build_object('application/json', w.body)),
        'responses', '{
          "2XX": {"description": "The delivery has succeeded."},
          "410": {"description": "The delivery has failed, and the webhook is paused."},
          "default": {"description": "The attempt has failed."}
        }'::jsonb
      )))
      from webhooks w
    ),
    'components', jsonb_build_object('schemas', (select jsonb_object_agg(c.name, c.schema) from components c))
  )
  from hookpost.settings s;
end;
