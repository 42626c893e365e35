-- Templates. One is split at its placeholders when it is saved, and filled in when a body is read. The
-- log fills it in again to show an attempt's body, so what these return must never change.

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
return 'The template would make a body of over 2 MiB, or cut one from over 4 MiB of values.';

-- A placeholder's text after its filters, from left to right.
-- grant: app, reader
create or replace function hookpost_private.filtered(value text, filters text[])
returns text
language plpgsql
immutable
as $$
declare
  filter text;
  is_escaped boolean := false;
begin
  foreach filter in array filters loop
    case split_part(filter, ' ', 1)
      when 'default' then
        value := coalesce(nullif(value, ''), substr(filter, length('default ') + 1));
      when 'slack' then
        value := replace(replace(replace(value, '&', '&amp;'), '<', '&lt;'), '>', '&gt;');
        is_escaped := true;
      when 'max' then
        value := hookpost_private.shortened(value, split_part(filter, ' ', 2)::integer);
        value := case when is_escaped then regexp_replace(value, '&[a-z]*…$', '…') else value end;
    end case;
  end loop;
  return value;
end
$$;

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
  as_json text;
  as_text text;
  piece text;
  pieces text[];
  bytes integer := 0;
  bytes_read integer := 0;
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
        as_json := data;
        as_text := data;
      else
        if part.path[1] = 'data' and not fields ? 'data' then
          fields := envelope::jsonb;
        end if;
        value := fields #> part.path;
        as_json := case when jsonb_typeof(value) in ('object', 'array') then hookpost_private.without_spaces(value::text) else value::text end;
        as_text := case when jsonb_typeof(value) in ('string', 'null') then value #>> '{}' else as_json end;
      end if;
      -- A value that is cut has cost its whole length.
      bytes_read := bytes_read + coalesce(octet_length(as_text), 0);
      if bytes_read > 2 * hookpost_private.most_body_bytes() then
        return null;
      end if;
      -- A default alone leaves a value its JSON type.
      if part.filters is not null and (coalesce(as_text, '') = '' or exists (select from unnest(part.filters) f where f not like 'default %')) then
        as_text := hookpost_private.filtered(as_text, part.filters);
        as_json := to_json(as_text)::text;
      end if;
      piece := part.literal || case
        when part.is_whole_string then coalesce(as_json, 'null') else hookpost_private.json_escaped(coalesce(as_text, ''))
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

-- Libraries recognise a CloudEvent by its media type, and receivers written for Svix may compare it as a whole.
create or replace function hookpost_private.content_type(template jsonb, signing text)
returns text
language sql
immutable
return case
  when template -> 'specversion' is not null then 'application/cloudevents+json; charset=utf-8'
  when signing = 'svix' then 'application/json'
  else 'application/json; charset=utf-8'
end;
