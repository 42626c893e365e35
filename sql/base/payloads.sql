-- An event's data as it is sent. Every attempt sends the same bytes, so what these return must never change.

-- A small value can be printed before it is measured, though 1e100000 is stored in a few bytes and printed in
-- 100,001. The empty path unpacks a value that was compressed in a table.
-- grant: app, reader
create or replace function hookpost_private.is_small(data jsonb)
returns boolean
language sql
stable
return pg_column_size(data #> '{}') <= 4096;

-- Printed JSON without its spaces. json_strip_nulls is the one fast way to drop them. Nulls pass it
-- disguised as a number that occurs nowhere in the text.
-- grant: app, reader
create or replace function hookpost_private.without_spaces(printed text)
returns text
language plpgsql
stable
as $$
declare
  stand_in text := '-0e0';
begin
  while strpos(printed, stand_in) > 0 loop
    stand_in := '-0e' || (random() * 1e9)::integer;
  end loop;
  return replace(json_strip_nulls(replace(printed, ': null', ': ' || stand_in)::json)::text, stand_in, 'null');
end
$$;

-- `data` without spaces outside strings, or null if that is over 1 MiB.
-- grant: app, reader
create or replace function hookpost_private.compact_json(data jsonb)
returns text
language plpgsql
stable
as $$
declare
  max_bytes constant integer := 1048576;
  digits bigint := 0;
  number jsonb;
  printed text;
begin
  if not hookpost_private.is_small(data) then
    -- jsonb_path_query takes time that grows with the square of its matches.
    for number in select jsonb_array_elements(jsonb_path_query_array(data, 'strict $.** ? (@.type() == "number")')) loop
      digits := digits + octet_length(number::text);
      if digits > max_bytes then
        return null;
      end if;
    end loop;
  end if;

  printed := data::text;
  if octet_length(printed) > 2 * max_bytes then
    return null;
  end if;
  printed := hookpost_private.without_spaces(printed);
  return case when octet_length(printed) <= max_bytes then printed end;
end
$$;
