-- Refusing a value, and the checks of ids and lines.

-- Raises the error for a bad value: the argument, the cause and, if there is one, the way out.
-- grant: app
create or replace function hookpost_private.refuse(argument text, cause text, hint text default null)
returns boolean
language plpgsql
as $$
begin
  if hint is null then
    raise invalid_parameter_value using message = argument || ': ' || cause, column = argument;
  end if;
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint;
end
$$;

-- A refusal that the portal has words or a status of its own for. It knows it by `reason`, and fills in `value`.
create or replace function hookpost_private.refuse_for(reason text, value text, argument text, cause text, hint text default null)
returns void
language plpgsql
as $$
begin
  if hint is null then
    raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, constraint = reason, detail = coalesce(value, '');
  end if;
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint, constraint = reason, detail = coalesce(value, '');
end
$$;

-- A value as an error message shows it: quoted, on one line and short.
create or replace function hookpost_private.shown(value text)
returns text
language sql
stable
return coalesce(to_json(left(value, 80) || case when length(value) > 80 then '...' else '' end)::text, 'null');

-- Without the white space and the invisible marks that pasting and files add.
-- grant: app, reader
create or replace function hookpost_private.trimmed(value text)
returns text
language sql
immutable
return btrim(value,
  E' \t\r\n\u00A0\u00AD\u2007\u2009\u200B\u200C\u200D\u200E\u200F\u2028\u2029\u202A\u202B\u202C\u202D\u202E\u202F\u2060\u2066\u2067\u2068\u2069\u3000\uFEFF'
);

create or replace function hookpost_private.refuse_id(argument text, value text)
returns text
language plpgsql
as $$
begin
  return hookpost_private.refuse(argument, case
    when octet_length(value) > 255 then format('is %s bytes long; the limit is 255', octet_length(value))
    else 'must not be null or empty'
  end);
end
$$;

-- Refuses an id of the application's that is missing, blank or too long. Ids are never altered.
create or replace function hookpost_private.checked_id(argument text, value text)
returns text
language sql
return case when octet_length(value) <= 255 and hookpost_private.trimmed(value) <> '' then value else hookpost_private.refuse_id(argument, value) end;

-- Refuses a line that is too long, or else for its characters.
create or replace function hookpost_private.refuse_line(argument text, length integer, max_length integer)
returns void
language plpgsql
as $$
begin
  if length > max_length then
    perform hookpost_private.refuse_for('too_many_characters', max_length::text, argument,
      format('is %s characters long; the limit is %s', length, max_length));
  end if;
  perform hookpost_private.refuse_for('control_character', '', argument, 'must not contain line breaks or other control characters');
end
$$;

-- One line of text for people to read, or null if it is blank.
create or replace function hookpost_private.checked_line(argument text, value text, max_length integer)
returns text
language plpgsql
as $$
begin
  value := nullif(hookpost_private.trimmed(value), '');
  if length(value) > max_length or value ~ E'[\\x01-\\x1f\\x7f]' then
    perform hookpost_private.refuse_line(argument, length(value), max_length);
  end if;
  return value;
end
$$;

-- For a call that must see what others commit while it runs.
create or replace function hookpost_private.require_read_committed(subject text, need text)
returns void
language plpgsql
as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using message = format('%s needs the isolation level read committed, to see %s', subject, need);
  end if;
end
$$;
