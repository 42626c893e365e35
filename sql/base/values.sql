-- Small tools that every topic uses.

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

create or replace function hookpost_private.seconds(duration interval)
returns numeric
language sql
immutable
return trim_scale(extract(epoch from duration));

-- A time as the envelope writes it.
create or replace function hookpost_private.utc(moment timestamptz)
returns text
language sql
stable
return to_char(moment at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"');
