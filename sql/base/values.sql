-- Small tools that every topic uses.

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

-- A refusal whose cure is a setting. It names that table, so the portal keeps the hint from customers.
create or replace function hookpost_private.refuse_by_setting(reason text, value text, argument text, cause text, hint text)
returns boolean
language plpgsql
as $$
begin
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint, constraint = reason, detail = coalesce(value, ''),
    schema = 'hookpost', table = 'settings';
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

-- The error for an unknown id. The portal gives it also for what is out of a token's reach,
-- so that the two cannot be told apart.
create or replace function hookpost_private.report_missing(argument text, id uuid)
returns void
language plpgsql
as $$
begin
  raise no_data_found using message = format('%s: there is none with the id %s', argument, coalesce(id::text, 'null'));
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

-- At most so many characters, the last of which is then an ellipsis.
-- grant: app, reader
create or replace function hookpost_private.shortened(value text, most integer)
returns text
language sql
immutable
return case when substr(value, most + 1, 1) <> '' then left(value, most - 1) || '…' else value end;

-- The first character that `trimmed` would take from the ends, as U+200E.
create or replace function hookpost_private.first_invisible(value text)
returns text
language sql
stable
return (
  select 'U+' || lpad(upper(to_hex(ascii(c.found[1]))), 4, '0')
  from regexp_matches(value, '[^[:ascii:]]', 'g') c (found)
  where hookpost_private.trimmed(c.found[1]) = ''
  limit 1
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

-- The default of a condition, where a null must not stand for it. It is too long to be an id.
-- grant: app, reader
create or replace function hookpost_private.left_out()
returns text
language sql
immutable
return rpad('(left out)', 256);

-- The account that a call keeps within, or null if it names none. A variable without a value arrives as a null.
create or replace function hookpost_private.only_account(account text)
returns text
language plpgsql
as $$
begin
  if account is null then
    perform hookpost_private.refuse('account', 'must not be null, which would reach every account', 'To do without it, leave it out.');
  end if;
  return nullif(account, hookpost_private.left_out());
end
$$;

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

create or replace function hookpost_private.check_range(since timestamptz, until timestamptz)
returns boolean
language plpgsql
as $$
begin
  if until < since then
    perform hookpost_private.refuse_for('backwards', '', 'until', 'must not lie before since');
  end if;
  return null;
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

-- Workers' calls start with this, and `migrate` takes the same lock exclusively. A call that waited
-- for an upgrade later, with locks in hand, would stand in its way, and a busy worker always has one.
create or replace function hookpost_private.wait_for_upgrade()
returns void
language sql
return pg_advisory_xact_lock_shared(x'686f6f6b'::integer, x'75706772'::integer);

-- The text of a JSON string; null for no value.
create or replace function hookpost_private.json_text(argument text, value jsonb)
returns text
language plpgsql
as $$
begin
  if jsonb_typeof(value) <> 'string' then
    perform hookpost_private.refuse(argument, format('must be a string, not a JSON %s', jsonb_typeof(value)));
  end if;
  return value #>> '{}';
end
$$;

create or replace function hookpost_private.json_count(argument text, value jsonb)
returns integer
language plpgsql
as $$
declare
  digits text := hookpost_private.trimmed(value #>> '{}');
begin
  if (case when digits ~ '^[0-9]{1,7}([.]0+)?$' then digits::numeric not between 1 and 1000000 else digits is not null end) then
    perform hookpost_private.refuse_for('not_a_count', '', argument, format('%s is not a whole number from 1 to 1000000', hookpost_private.shown(digits)));
  end if;
  return digits::numeric::integer;
end
$$;

create or replace function hookpost_private.json_flag(argument text, value jsonb)
returns boolean
language plpgsql
as $$
declare
  word text := lower(hookpost_private.trimmed(value #>> '{}') collate "C");
begin
  if word not in ('true', 'false') then
    perform hookpost_private.refuse(argument, format('%s is neither true nor false', hookpost_private.shown(word)));
  end if;
  return word::boolean;
end
$$;

-- A time as the envelope writes it.
create or replace function hookpost_private.utc(moment timestamptz)
returns text
language sql
stable
return to_char(moment at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"');
