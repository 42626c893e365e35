-- What is malformed in a declared JSON Schema, and the form in which it enters the OpenAPI document.

create or replace function hookpost_private.is_set_of_strings(value jsonb)
returns boolean
language sql
immutable
return case jsonb_typeof(value)
  when 'array' then jsonb_array_length(value) = (select count(distinct e) from jsonb_array_elements(value) e where jsonb_typeof(e) = 'string')
  else false
end;

-- Whether the value is an object whose keys are extensions, or have the JSON type that `types` gives them.
create or replace function hookpost_private.has_only(value jsonb, types jsonb)
returns boolean
language sql
immutable
return jsonb_typeof(value) = 'object' and not exists (
  select from hookpost_private.json_entries(value) e where e.key not like 'x-%' and jsonb_typeof(e.value) is distinct from types ->> e.key
);

-- What the keyword's value should be, or null if it is that. The forms of older drafts pass.
create or replace function hookpost_private.keyword_fault(keyword text, value jsonb)
returns text
language plpgsql
immutable
as $$
declare
  types constant jsonb := '["object", "array", "string", "number", "integer", "boolean", "null"]'::jsonb;
  type text := jsonb_typeof(value);
  number numeric := case type when 'number' then value::numeric end;
  layout text := hookpost_private.subschema_layout(keyword, value);
begin
  case
    when keyword = 'type' then
      if not (types @> value and value <> '[]') or (type = 'array' and not hookpost_private.is_set_of_strings(value)) then
        return 'must be a type of JSON Schema, or a list of different ones';
      end if;
    when keyword = 'required' then
      return case when not hookpost_private.is_set_of_strings(value) then 'must be a list of different names' end;
    when keyword in ('dependentRequired', 'dependencies') then
      if type <> 'object' or exists (
        select from hookpost_private.json_entries(value) e
        where (keyword = 'dependentRequired' or jsonb_typeof(e.value) = 'array') and not hookpost_private.is_set_of_strings(e.value)
      ) then
        return 'must be an object of lists of different names';
      end if;
    when layout = 'object' then
      return case when type <> 'object' then 'must be an object' end;
    when layout = 'array' then
      return case when type <> 'array' or value = '[]' then 'must be a list of at least one schema' end;
    when keyword in ('enum', 'examples') then
      return case when type <> 'array' then 'must be a list' end;
    when keyword in (
      '$ref', '$dynamicRef', '$recursiveRef', '$id', '$anchor', '$dynamicAnchor', '$schema', '$comment', 'title', 'description',
      'format', 'pattern', 'contentEncoding', 'contentMediaType'
    ) then
      return case when type <> 'string' then 'must be a string' end;
    when keyword in ('uniqueItems', 'deprecated', 'readOnly', 'writeOnly') then
      return case when type <> 'boolean' then 'must be true or false' end;
    when keyword in ('minimum', 'maximum') then
      return case when type <> 'number' then 'must be a number' end;
    when keyword in ('exclusiveMinimum', 'exclusiveMaximum') then
      return case when type not in ('number', 'boolean') then 'must be a number' end;
    when keyword = 'multipleOf' then
      return case when (number > 0) is not true then 'must be a number above zero' end;
    when keyword ~ '^(min|max)(Length|Items|Properties|Contains)$' then
      return case when (number >= 0 and number = trunc(number)) is not true then 'must be a whole number, zero or more' end;
    when keyword = 'externalDocs' then
      if not (value ? 'url' and hookpost_private.has_only(value, '{"url": "string", "description": "string"}')) then
        return 'must be an object with a url, and perhaps a description';
      end if;
    when keyword = 'xml' then
      if not hookpost_private.has_only(value, '{"name": "string", "namespace": "string", "prefix": "string", "attribute": "boolean", "wrapped": "boolean"}') then
        return 'must be an XML object of OpenAPI';
      end if;
    when keyword = 'discriminator' then
      if not (value ? 'propertyName' and hookpost_private.has_only(value, '{"propertyName": "string", "mapping": "object"}'))
        or value @? 'strict $.mapping.* ? (@.type() != "string")'
      then
        return 'must be an object with a propertyName, and perhaps a mapping to strings';
      end if;
    else
      null;
  end case;
  return null;
end
$$;

-- Why a subschema cannot stand at all, or null.
create or replace function hookpost_private.part_fault(part jsonb, path text[])
returns text
language sql
immutable
return case
  when jsonb_typeof(part) not in ('object', 'boolean') then 'must be a schema: an object, true or false'
  when cardinality(path) > 200 then 'is nested too deeply'
end;

-- `dangling` is the text of a `$ref` that points to nothing.
create or replace function hookpost_private.schema_faults(schema jsonb)
returns table (place text[], cause text, dangling text)
language sql
stable
begin atomic
  select distinct f.place, f.cause, f.dangling
  from hookpost_private.schema_parts(schema) p, lateral (
    select p.path, hookpost_private.part_fault(schema #> p.path, p.path), null
    union all
    select p.path || k.key, hookpost_private.keyword_fault(k.key, k.value), null from hookpost_private.json_entries(schema #> p.path) k
    union all
    select p.path || p.steps, p.fault, case when p.steps = '{$ref}' and p.target is null then p.written end
  ) f (place, cause, dangling)
  where f.cause is not null;
end;

-- OpenAPI 3.0's `nullable`, which JSON Schema lacks and would ignore.
create or replace function hookpost_private.without_nullable(part jsonb)
returns jsonb
language sql
immutable
return case
  when jsonb_typeof(part -> 'nullable') is distinct from 'boolean' then part
  when part -> 'nullable' = 'false' then part - 'nullable'
  when part ?| '{$ref, $dynamicRef, allOf, anyOf, oneOf, not, if, const}' then
    jsonb_build_object('anyOf', jsonb_build_array(part - '{nullable, title, description}'::text[], '{"type": "null"}'::jsonb))
      || jsonb_strip_nulls(jsonb_build_object('title', part -> 'title', 'description', part -> 'description'))
  else part - 'nullable'
    || case when not (part -> 'type') @> '"null"' then jsonb_build_object('type', '[]' || (part -> 'type') || '"null"') else '{}' end
    || case when not (part -> 'enum') @> '[null]' then jsonb_build_object('enum', (part -> 'enum') || '[null]') else '{}' end
end;

-- A subschema's own keywords in the spelling of draft 2020-12, which is OpenAPI's.
create or replace function hookpost_private.in_current_draft(part jsonb)
returns jsonb
language plpgsql
immutable
as $$
declare
  exclusive text;
  bound text;
  entry record;
  keyword text;
begin
  if jsonb_typeof(part -> 'items') = 'array' then
    part := part - '{items, additionalItems}'::text[] || jsonb_build_object('prefixItems', part -> 'items')
      || case when part ? 'additionalItems' then jsonb_build_object('items', part -> 'additionalItems') else '{}' end;
  end if;
  if part ? '$recursiveRef' then
    part := part - '$recursiveRef' || jsonb_build_object('$dynamicRef', part -> '$recursiveRef');
  end if;
  foreach exclusive in array '{exclusiveMinimum, exclusiveMaximum}'::text[] loop
    bound := 'm' || right(exclusive, 6);
    if part -> exclusive = 'true' and part ? bound then
      part := part - bound || jsonb_build_object(exclusive, part -> bound);
    elsif jsonb_typeof(part -> exclusive) = 'boolean' then
      part := part - exclusive;
    end if;
  end loop;
  for entry in select * from jsonb_each(part -> 'dependencies') loop
    keyword := case jsonb_typeof(entry.value) when 'array' then 'dependentRequired' else 'dependentSchemas' end;
    part := part || jsonb_build_object(keyword, coalesce(part -> keyword, '{}') || jsonb_build_object(entry.key, entry.value));
  end loop;
  return hookpost_private.without_nullable(part - 'dependencies');
end
$$;

-- The subschema at `path` as it can stand among those of other types: its references replaced by
-- `links`, which has them by place, and without definitions, names for references, or faults.
create or replace function hookpost_private.portable_schema(part jsonb, path text[], links jsonb)
returns jsonb
language plpgsql
stable
as $$
declare
  keyword text;
  value jsonb;
  portable jsonb := jsonb_build_object();
  reference record;
  link jsonb;
begin
  if hookpost_private.part_fault(part, path) is not null then
    return portable;
  elsif jsonb_typeof(part) = 'boolean' then
    -- openapi-typescript fails on a boolean in allOf.
    return case when path[cardinality(path) - 1] is distinct from 'allOf' then part when part = 'true' then '{}' else '{"not": {}}' end;
  end if;

  for keyword, value in select * from jsonb_each(part) loop
    continue when hookpost_private.keyword_fault(keyword, value) is not null
      or keyword in ('$defs', 'definitions', '$schema', '$vocabulary', '$id', '$anchor', '$dynamicAnchor', '$recursiveAnchor')
      or (keyword = 'id' and jsonb_typeof(value) = 'string');
    case hookpost_private.subschema_layout(keyword, value)
      when 'single' then
        value := hookpost_private.portable_schema(value, path || keyword, links);
      when 'array' then
        select jsonb_agg(hookpost_private.portable_schema(e.item, path || keyword || (e.n - 1)::text, links) order by e.n) into value
        from jsonb_array_elements(value) with ordinality e (item, n);
      when 'object' then
        select coalesce(jsonb_object_agg(e.name, case
          when keyword = 'dependencies' and jsonb_typeof(e.item) = 'array' then e.item
          else hookpost_private.portable_schema(e.item, path || keyword || e.name, links)
        end), '{}') into value
        from jsonb_each(value) e (name, item);
      else
        null;
    end case;
    portable := portable || jsonb_build_object(keyword, value);
  end loop;

  for reference in select * from hookpost_private.written_references(portable) loop
    link := links -> (path || reference.steps)::text;
    portable := case when link is null then portable #- reference.steps else jsonb_set(portable, reference.steps, link) end;
  end loop;
  return hookpost_private.in_current_draft(portable);
end
$$;
