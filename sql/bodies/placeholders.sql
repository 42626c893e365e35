-- Reading a template: what a placeholder looks like, and what is refused.

-- The regular expression of a `placeholder`, a `path`, a `key` or a `filter`. A key without quotes may have
-- the letters of any script, whatever the database's locale, so it takes all but symbols and punctuation.
-- grant: app, reader
create or replace function hookpost_private.template_syntax(element text)
returns text
language plpgsql
immutable
as $$
declare
  blanks constant text := E'[ \t\r\n\u00A0\u200B\uFEFF]';
  letter constant text := E'[-A-Za-z0-9_\u00C0-\u1FFF\u2070-\uFEFE\uFF00-\U0010FFFF]';
  quoted constant text := E'"(?:[^"\\\\]|\\\\["\\\\])*"';
  key constant text := format('(?:%s|%2$s+(?: +%2$s+)*)', quoted, letter);
  path constant text := format('%1$s(?:[.]%1$s)*', key);
  filter constant text := format('[|]%1$s*(?:(max)%1$s+([1-9][0-9]{0,6})|(default)%1$s*(%2$s)|(slack))', blanks, quoted);
begin
  return case element
    when 'key' then key
    when 'path' then path
    when 'filter' then filter
    when 'placeholder' then format('([{][{]%1$s*%2$s(?:%1$s*%3$s)*%1$s*[}][}])', blanks, path, filter)
  end;
end
$$;

-- grant: app, reader
create or replace function hookpost_private.unquoted(word text)
returns text
language sql
immutable
return case when starts_with(word, '"') then regexp_replace(substr(word, 2, length(word) - 2), E'\\\\(.)', E'\\1', 'g') else word end;

-- A string's placeholders, each with the text before it. The last row has only the text that is left.
-- grant: app, reader
create or replace function hookpost_private.placeholders(string text)
returns table (before text, written text, path text[], filters text[])
language plpgsql
immutable
as $$
declare
  placeholder constant text := hookpost_private.template_syntax('placeholder');
  written_path text;
begin
  for before, written in
    select p.text, p.found[1] from rows from (regexp_split_to_table(string, placeholder), regexp_matches(string, placeholder, 'g')) p (text, found)
  loop
    written_path := substring(written from hookpost_private.template_syntax('path'));
    select array_agg(hookpost_private.unquoted(k.found[1]) order by k.nth) into path
    from regexp_matches(written_path, hookpost_private.template_syntax('key'), 'g') with ordinality k (found, nth);
    select array_agg(concat_ws(' ', f.found[1], f.found[2], f.found[3], hookpost_private.unquoted(f.found[4]), f.found[5]) order by f.nth) into filters
    from regexp_matches(substr(written, strpos(written, written_path) + length(written_path)), hookpost_private.template_syntax('filter'), 'g')
      with ordinality f (found, nth);
    return next;
  end loop;
end
$$;

-- Text as it stands between the quotes of a JSON string.
-- grant: app, reader
create or replace function hookpost_private.json_escaped(value text)
returns text
language sql
stable
return right(left(to_json(value)::text, -1), -1);

-- A placeholder counts in a string that is a value, and not in a key.
-- grant: app, reader
create or replace function hookpost_private.template_parts(template jsonb)
returns hookpost_private.template_part[]
language plpgsql
stable
strict
as $$
declare
  token text;
  string text;
  piece record;
  literal text := '';
  parts hookpost_private.template_part[];
begin
  -- A token is a string, a key with its colon, or what lies between.
  for token in select m[1] from regexp_matches(hookpost_private.compact_json(template), E'"(?:[^"\\\\]|\\\\.)*":?|[^"]+', 'g') m loop
    if token not like '"%{{%}}%"' then
      literal := literal || token;
      continue;
    end if;
    string := token::jsonb #>> '{}';
    for piece in select p.*, bool_or(p.written = string) over () is true as is_alone from hookpost_private.placeholders(string) with ordinality p loop
      literal := concat(literal, case when piece.ordinality = 1 and not piece.is_alone then '"' end, hookpost_private.json_escaped(piece.before));
      exit when piece.written is null;
      parts := array_append(parts, (literal, piece.path, piece.is_alone, piece.filters)::hookpost_private.template_part);
      literal := '';
    end loop;
    literal := concat(literal, case when not piece.is_alone then '"' end);
  end loop;
  return array_append(parts, (literal, null::text[], null::boolean, null::text[])::hookpost_private.template_part);
end
$$;

create or replace function hookpost_private.checked_template(template jsonb)
returns jsonb
language plpgsql
as $$
declare
  fields constant text[] := '{id, event, version, occurredAt, accountId, resourceUrl, data}'::text[];
  piece record;
begin
  if template is not null and coalesce(octet_length(hookpost_private.compact_json(template)) > 8192, true) then
    perform hookpost_private.refuse_for('too_long', '8 KiB', 'template', 'is over its limit of 8 KiB');
  elsif jsonb_typeof(template) = 'string' and template #>> '{}' ~ '^[[:space:]]*[{][[:space:]]*"' then
    raise warning using column = 'template', message = 'template: is a string that holds JSON, so the body will be a string too',
      hint = 'It may have been encoded twice.';
  end if;
  for piece in
    -- A third brace before a placeholder is found as two that open none.
    select p.*, substring(p.before || case when p.before like '%{' then coalesce(p.written, '') else '' end from '[{][{][^}]*[}]*') as stray
    from jsonb_path_query(template, 'strict $.** ? (@.type() == "string")') s, hookpost_private.placeholders(s #>> '{}') p
  loop
    if piece.stray is not null then
      perform hookpost_private.refuse_for('no_placeholder', left(piece.stray, 80), 'template',
        hookpost_private.shown(piece.stray) || ' is not a path in double braces',
        'Join keys and indexes by dots, as in {{data.lines.0.sku}}, and quote an unusual key: {{data."a.b/c"}}. '
        'After the path may come | max 100, | default "text" and | slack. There is no other logic.');
    elsif cardinality(piece.filters) > (select count(distinct split_part(f, ' ', 1)) from unnest(piece.filters) f) then
      perform hookpost_private.refuse_for('filter_twice', left(piece.written, 80), 'template',
        hookpost_private.shown(piece.written) || ' has the same filter twice');
    elsif piece.path[1] <> all (fields) then
      perform hookpost_private.refuse_for('no_field', left(piece.written, 80), 'template',
        hookpost_private.shown(piece.written) || ' starts with no field of the envelope', 'The fields are ' || array_to_string(fields, ', ') || '.');
    elsif piece.path[1] <> 'data' and cardinality(piece.path) > 1 then
      perform hookpost_private.refuse_for('no_value', left(piece.written, 80), 'template',
        format('%s can never have a value, since %s is a string', hookpost_private.shown(piece.written), piece.path[1]),
        format('Write {{%s}}. The payload is under data.', piece.path[1]));
    end if;
  end loop;
  return template;
end
$$;
