-- Templates. One is split at its placeholders when it is saved, and filled in when a body is read. The
-- log fills it in again to show an attempt's body, so what these return must never change.

-- The path of a placeholder, as it stands in JSON text.
-- grant: app, reader
create or replace function hookpost_private.placeholder_path(placeholder text)
returns text[]
language sql
immutable
return string_to_array(hookpost_private.trimmed(('"' || btrim(placeholder, '{}') || '"')::jsonb #>> '{}'), '.');

-- A placeholder counts in a string that is a value, and not in a key.
-- grant: app, reader
create or replace function hookpost_private.template_parts(template jsonb)
returns hookpost_private.template_part[]
language plpgsql
stable
strict
as $$
declare
  placeholder constant text := E'[{][{](?:[^{}"\\\\]|\\\\.)*[}][}]';
  token text;
  piece record;
  literal text := '';
  parts hookpost_private.template_part[];
begin
  -- A token is a string, a key with its colon, or what lies between.
  for token in select m[1] from regexp_matches(hookpost_private.compact_json(template), E'"(?:[^"\\\\]|\\\\.)*":?|[^"]+', 'g') m loop
    if token not like '"%{{%}}%"' then
      literal := literal || token;
    elsif token ~ ('^"' || placeholder || '"$') then
      parts := array_append(parts, (literal, hookpost_private.placeholder_path(substr(token, 2, length(token) - 2)), true)::hookpost_private.template_part);
      literal := '';
    else
      for piece in select * from rows from (regexp_split_to_table(token, placeholder), regexp_matches(token, placeholder, 'g')) p (before, found) loop
        literal := literal || piece.before;
        continue when piece.found is null;
        parts := array_append(parts, (literal, hookpost_private.placeholder_path(piece.found[1]), false)::hookpost_private.template_part);
        literal := '';
      end loop;
    end if;
  end loop;
  return array_append(parts, (literal, null::text[], null::boolean)::hookpost_private.template_part);
end
$$;

create or replace function hookpost_private.checked_template(template jsonb)
returns jsonb
language plpgsql
as $$
declare
  fields constant text[] := '{id, event, version, occurredAt, accountId, resourceUrl, data}'::text[];
  part hookpost_private.template_part;
  shown text;
begin
  if template is not null and coalesce(octet_length(hookpost_private.compact_json(template)) > 8192, true) then
    perform hookpost_private.refuse('template', 'is over its limit of 8 KiB');
  elsif jsonb_typeof(template) = 'string' and template #>> '{}' ~ '^[[:space:]]*[{][[:space:]]*"' then
    raise warning using column = 'template', message = 'template: is a string that holds JSON, so the body will be a string too',
      hint = 'It may have been encoded twice.';
  end if;
  for part in select * from unnest(hookpost_private.template_parts(template)) p where p.path is not null loop
    shown := hookpost_private.shown('{{' || array_to_string(part.path, '.') || '}}');
    if coalesce(part.path[1] <> all (fields), true) then
      perform hookpost_private.refuse('template', shown || ' starts with no field of the envelope', 'The fields are ' || array_to_string(fields, ', ') || '.');
    elsif exists (select from unnest(part.path) step where step ~ '^$|^ | $|[][|]') then
      perform hookpost_private.refuse('template', shown || ' is not a path', 'Join keys and indexes by dots, as in {{data.lines.0.sku}}. There is no logic.');
    end if;
  end loop;
  return template;
end
$$;

-- grant: app, reader
create or replace function hookpost_private.most_body_bytes()
returns integer
language sql
immutable
return 2097152;

create or replace function hookpost_private.too_large_error()
returns text
language sql
immutable
return 'The template would make a body of over 2 MiB.';

-- The body: the envelope, or the template with the envelope's values. Null if that would be too large.
-- grant: app, reader
create or replace function hookpost_private.filled(parts hookpost_private.template_part[], envelope text)
returns text
language plpgsql
stable
as $$
declare
  data_at integer;
  data text;
  fields jsonb;
  part hookpost_private.template_part;
  value jsonb;
  piece text;
  pieces text[];
  bytes integer := 0;
begin
  if parts is null then
    return envelope;
  end if;
  -- The data comes last and is compact already, so it is parsed only for a path that leads into it.
  data_at := strpos(envelope, ',"data":');
  data := left(substr(envelope, data_at + length(',"data":')), -1);
  fields := (left(envelope, data_at - 1) || '}')::jsonb;
  begin
    foreach part in array parts loop
      if part.path = '{data}' and left(data, 1) in ('{', '[') then
        piece := data;
      else
        if part.path[1] = 'data' and not fields ? 'data' then
          fields := envelope::jsonb;
        end if;
        value := fields #> part.path;
        piece := case when jsonb_typeof(value) in ('object', 'array') then hookpost_private.without_spaces(value::text) end;
      end if;
      piece := part.literal || case
        when part.is_whole_string then coalesce(piece, value::text, 'null')
        else right(left(to_json(coalesce(piece, value #>> '{}', ''))::text, -1), -1)
      end;
      bytes := bytes + octet_length(piece);
      if bytes > hookpost_private.most_body_bytes() then
        return null;
      end if;
      pieces := array_append(pieces, piece);
    end loop;
    return array_to_string(pieces, '');
  -- Data that was nested just short of the stack's limit must not fail the lease that it is in.
  exception when statement_too_complex then
    return null;
  end;
end
$$;

-- What a claim counts for a body that is not yet made. Each placeholder may bring all of the data.
create or replace function hookpost_private.expected_size(data_size integer, template_parts integer)
returns integer
language sql
immutable
return case
  when template_parts is null then data_size
  else least(2048 + (template_parts - 1) * (data_size + 512)::bigint, hookpost_private.most_body_bytes())::integer
end;

-- Libraries recognise a CloudEvent by its media type.
create or replace function hookpost_private.content_type(template jsonb)
returns text
language sql
immutable
return case when template -> 'specversion' is not null then 'application/cloudevents+json; charset=utf-8' end;
