-- What a filter may hold.
--
-- A condition is a value that must be equal, or an object whose entries must all hold. An entry is an operator with
-- its operand, or a key of the data with a condition on its value. A filter is a condition on the whole data.

-- The key of the data that a filter's key names, or null for an operator.
create or replace function hookpost_private.data_key(key text)
returns text
language sql
immutable
return case when not starts_with(key, '$') then key when starts_with(substr(key, 2), '$') then substr(key, 2) end;

-- The keys of all of a filter's objects, from the outside in.
create or replace function hookpost_private.filter_keys(filter jsonb)
returns setof text
language sql
immutable
begin atomic
  select jsonb_object_keys(object) from jsonb_path_query(filter, 'strict $.** ? (@.type() == "object")') object;
end;

create or replace function hookpost_private.is_list_of(list jsonb, types text[])
returns boolean
language sql
immutable
return case when jsonb_typeof(list) <> 'array' or list = '[]' then false
  else (select bool_and(jsonb_typeof(item) = any (types)) from jsonb_array_elements(list) item)
end;

-- `is_on_key` is false for a condition on the whole data.
create or replace function hookpost_private.check_operator(operator text, operand jsonb, is_on_key boolean)
returns void
language plpgsql
as $$
declare
  scalars constant text[] := array['string', 'number', 'boolean', 'null'];
  conditions constant text[] := array['object'] || case when is_on_key then scalars end;
  type constant text := jsonb_typeof(operand);
  is_valid boolean;
  kind text;
  wanted text;
begin
  if operator in ('$eq', '$ne', '$contains') then
    select type = any (scalars), 'value', 'a string, a number, true, false or null' into is_valid, kind, wanted;
  elsif operator in ('$gt', '$gte', '$lt', '$lte') then
    select type in ('number', 'string'), 'ordered', 'a number or a string' into is_valid, kind, wanted;
  elsif operator in ('$in', '$nin') then
    select hookpost_private.is_list_of(operand, scalars), 'list', 'a list of one or more strings, numbers, true, false or null'
    into is_valid, kind, wanted;
  elsif operator = '$startsWith' then
    select type = 'string', 'string', 'a string' into is_valid, kind, wanted;
  elsif operator = '$exists' then
    select type = 'boolean', 'flag', 'true or false' into is_valid, kind, wanted;
  elsif operator = '$or' then
    select hookpost_private.is_list_of(operand, conditions) and not operand @? 'strict $[*] ? (@.type() == "object" && !exists(@.*))',
      'conditions', 'a list of one or more conditions'
    into is_valid, kind, wanted;
  elsif operator = '$not' then
    select type = any (conditions) and operand <> '{}', 'condition', 'a condition' into is_valid, kind, wanted;
  else
    perform hookpost_private.refuse_for('unknown_operator', left(operator, 80), 'filter', hookpost_private.shown(operator) || ' is not an operator',
      'The operators are $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $startsWith, $exists, $contains, $or and $not. '
      'For a key that starts with $, double the $.');
  end if;

  if not is_on_key and operator not in ('$or', '$not') then
    perform hookpost_private.refuse_for('operator_without_key', operator, 'filter',
      operator || ' needs a key around it, as in {"amount": {"$gte": 100}}');
  elsif not is_valid then
    perform hookpost_private.refuse_for('operand_' || kind, operator, 'filter', format('%s takes %s', operator, wanted));
  end if;
end
$$;

create or replace function hookpost_private.check_condition(condition jsonb, is_on_key boolean)
returns void
language plpgsql
as $$
declare
  key text;
  value jsonb;
begin
  if jsonb_typeof(condition) = 'array' then
    perform hookpost_private.refuse_for('array', '', 'filter', 'has a list that is not the value of $in, $nin or $or',
      'For one of several values, use {"$in": ["a", "b"]}. For an array that has a value, use {"$contains": "a"}.');
  elsif jsonb_typeof(condition) <> 'object' then
    return;
  end if;
  for key, value in select * from jsonb_each(condition) loop
    if hookpost_private.data_key(key) is not null then
      perform hookpost_private.check_condition(value, true);
      continue;
    end if;
    perform hookpost_private.check_operator(key, value, is_on_key);
    if key = '$not' then
      perform hookpost_private.check_condition(value, is_on_key);
    elsif key = '$or' then
      perform hookpost_private.check_condition(branch, is_on_key) from jsonb_array_elements(value) branch;
    end if;
  end loop;
end
$$;

-- What is valid but probably not meant: a key such as >= or amount__gt, and a bound such as "100" or "31.01.2030".
create or replace function hookpost_private.warn_of_mistakes(filter jsonb)
returns void
language plpgsql
as $$
declare
  odd_key text := (
    select key from hookpost_private.filter_keys(filter) key
    where not starts_with(key, '$') and hookpost_private.trimmed(key) collate "C" ~* '^[$][a-z]|^[<>=!]+$|(^_?|__)(gte?|lte?|n?eq)$'
    limit 1
  );
  odd_bound text := jsonb_path_query_first(filter,
    'strict $.** ? (@.type() == "object").keyvalue() ? (@.key like_regex "^[$][gl]te?$").value ? (@ like_regex "^-?[0-9][0-9.,/]*$")'
  ) #>> '{}';
begin
  if odd_key is not null then
    raise warning using column = 'filter',
      message = format('filter: %s is not an operator, so it matches only data with that very key', hookpost_private.shown(odd_key)),
      hint = 'To compare, write {"amount": {"$gte": 100}}.';
  elsif odd_bound is not null then
    raise warning using column = 'filter',
      message = format('filter: %s is a string, so it is compared only with strings, character by character', hookpost_private.shown(odd_bound)),
      hint = 'Write a number without quotes, and a date as 2030-01-31.';
  end if;
end
$$;

-- It is matched in the application's transaction. Its size bounds what that costs, except that each $contains reads
-- a whole array. A doubled $ counts as one byte.
create or replace function hookpost_private.checked_filter(filter jsonb)
returns jsonb
language plpgsql
as $$
declare
  max_contains constant integer := 4;
begin
  if filter is null then
    return null;
  elsif jsonb_typeof(filter) <> 'object' then
    perform hookpost_private.refuse_for('not_an_object', '', 'filter', 'must be a JSON object', 'For example {"project": {"id": 7}}');
  elsif coalesce(octet_length(regexp_replace(hookpost_private.compact_json(filter), '([{,]")[$]([$])', E'\\1\\2', 'g')) > 1024, true) then
    perform hookpost_private.refuse_for('too_long', '1 KiB', 'filter', 'is over its limit of 1 KiB');
  end if;
  perform hookpost_private.check_condition(filter, false);
  if (select count(*) from hookpost_private.filter_keys(filter) key where key = '$contains') > max_contains then
    perform hookpost_private.refuse_for('too_many_contains', max_contains::text, 'filter', format('has $contains more than %s times', max_contains));
  end if;
  perform hookpost_private.warn_of_mistakes(filter);
  return nullif(filter, '{}');
end
$$;
