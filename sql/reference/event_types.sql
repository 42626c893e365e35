-- The event reference: the types and versions that the application declares.

-- grant: app
create or replace view hookpost.event_types as
select t.type collate "default" as event, t.version collate "default" as version, t.description, t.schema, t.example, t.created_at
from hookpost_private.event_types t;

-- The values of `type` in a schema and in the subschemas that give data its shape. Examples and
-- constants are data, whatever keys they have.
create or replace function hookpost_private.schema_types(schema jsonb)
returns setof jsonb
language sql
immutable
begin atomic
  with recursive parts (schema) as (
    select schema_types.schema
    union all
    select jsonb_array_elements(jsonb_path_query_array(k.value, case
      when k.key in ('properties', 'patternProperties', '$defs', 'definitions') then '$.*'::jsonpath else '$[*]'::jsonpath
    end))
    from parts p, jsonb_each(case jsonb_typeof(p.schema) when 'object' then p.schema end) k
    where k.key in ('properties', 'patternProperties', '$defs', 'definitions', 'additionalProperties', 'items', 'prefixItems', 'allOf', 'anyOf', 'oneOf')
  )
  select jsonb_path_query(p.schema, '$.type[*]') from parts p;
end;

-- Refuses a schema with an unknown type or a reference to nothing. Other faults raise a warning, and
-- the OpenAPI document does without the part.
create or replace function hookpost_private.checked_schema(schema jsonb)
returns jsonb
language plpgsql
as $$
declare
  culprit text;
  fault record;
begin
  if jsonb_typeof(schema) not in ('object', 'boolean') then
    perform hookpost_private.refuse('schema', format('must be a JSON object, not a JSON %s', jsonb_typeof(schema)),
      'Give the JSON Schema of the event''s data, such as {"type": "object"}.');
  elsif schema is not null and hookpost_private.compact_json(schema) is null then
    perform hookpost_private.refuse('schema', 'is over its limit of 1 MiB');
  end if;

  select t #>> '{}' into culprit
  from hookpost_private.schema_types(schema) t
  where t not in ('"object"', '"array"', '"string"', '"number"', '"integer"', '"boolean"', '"null"');
  if found then
    perform hookpost_private.refuse('schema', format('%s is not a type of JSON Schema', hookpost_private.shown(culprit)),
      'Use "object", "array", "string", "number", "integer", "boolean" or "null".');
  end if;

  -- The empty path unpacks the schema once, and not for each part.
  for fault in select * from hookpost_private.schema_faults(schema #> '{}') f order by f.dangling, f.place limit 20 loop
    if fault.dangling is not null then
      perform hookpost_private.refuse('schema', format('the $ref %s points to nothing in it', hookpost_private.shown(fault.dangling)),
        'Put what it refers to under $defs, and write #/$defs/Name.');
    end if;
    raise warning using column = 'schema', message = format('schema: %s %s', hookpost_private.json_pointer(fault.place), fault.cause),
      hint = 'The declaration is saved, but the OpenAPI document leaves this part out.';
  end loop;
  return schema;
end
$$;

-- Declaring again replaces the whole declaration, so an application can declare at every start.
-- grant: app
create or replace function hookpost.declare_event_type(
  event text, description text default null, schema jsonb default null, example jsonb default null, version text default '1'
)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  wanted hookpost_private.event_types;
  has_changed boolean;
begin
  wanted.type := hookpost_private.checked_type('event', hookpost_private.trimmed(event));
  wanted.version := hookpost_private.checked_id('version', coalesce(version, '1'));
  wanted.description := nullif(replace(hookpost_private.trimmed(description), E'\r\n', E'\n'), '');
  wanted.schema := nullif(schema, 'null');
  wanted.example := nullif(example, 'null');
  -- Checking a large schema takes a tenth of a second, and the insert would lock its row.
  if exists (
    select from hookpost_private.event_types t
    where t.type = wanted.type and t.version = wanted.version and t.components is not null
      and (t.description, t.schema, t.example) is not distinct from (wanted.description, wanted.schema, wanted.example)
  ) then
    return false;
  end if;
  perform hookpost_private.checked_schema(wanted.schema);
  if length(wanted.description) > 10000 then
    perform hookpost_private.refuse('description', format('is %s characters long; the limit is 10000', length(wanted.description)));
  elsif example is not null and coalesce(octet_length(hookpost_private.compact_json(example)) > 65536, true) then
    perform hookpost_private.refuse('example', 'is over its limit of 64 KiB');
  end if;

  insert into hookpost_private.event_types as t (type, version, description, schema, example)
  values (wanted.type, wanted.version, wanted.description, wanted.schema, wanted.example)
  on conflict on constraint event_types_pkey do update
  set description = excluded.description, schema = excluded.schema, example = excluded.example,
    components = case when t.schema is not distinct from excluded.schema then t.components end
  where (t.description, t.schema, t.example) is distinct from (excluded.description, excluded.schema, excluded.example);
  has_changed := found;
  perform hookpost_private.make_components(array[wanted.type]);
  return has_changed;
end
$$;

-- The declaration of this version, or of the one declared last.
create or replace function hookpost_private.find_event_type(event text, version text)
returns hookpost_private.event_types
language plpgsql
as $$
#variable_conflict use_variable
declare
  declared hookpost_private.event_types;
begin
  select * into declared
  from hookpost_private.event_types t
  where t.type = hookpost_private.trimmed(event) and t.version = coalesce(version, t.version)
  order by t.created_at desc
  limit 1;
  if not found then
    raise no_data_found using message = concat('event: ', hookpost_private.shown(event), ' is not declared',
      case when version is not null then ' in version ' || hookpost_private.shown(version) end,
      '. It is in ' || hookpost_private.declared_versions(hookpost_private.trimmed(event)));
  end if;
  return declared;
end
$$;

-- Without a version, all of them.
-- grant: app
create or replace function hookpost.delete_event_type(event text, version text default null)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  declared hookpost_private.event_types := hookpost_private.find_event_type(event, version);
begin
  delete from hookpost_private.event_types t where t.type = declared.type and t.version = coalesce(version, t.version);
  return found;
end
$$;

-- The data of a test event. An example is wrapped, so that no receiver takes it for a real change.
create or replace function hookpost_private.test_data(event text, version text)
returns text
language plpgsql
as $$
declare
  data jsonb := jsonb_build_object('message', 'This is a test event.');
  declared hookpost_private.event_types;
begin
  if event is not null then
    declared := hookpost_private.find_event_type(event, version);
    if declared.example is null then
      raise object_not_in_prerequisite_state using message = format('event: %s is declared without an example', declared.type);
    end if;
    data := data || jsonb_build_object('event', declared.type, 'version', declared.version, 'example', declared.example);
  end if;
  return hookpost_private.compact_json(data);
end
$$;
