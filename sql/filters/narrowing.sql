-- Whether one filter lets through only what another does. These compare the two as they are written, so they can
-- say no to a filter that is narrower, but never yes to one that is not.

-- The same for two conditions on one value.
create or replace function hookpost_private.implies(wanted jsonb, stored jsonb)
returns boolean
language plpgsql
immutable
strict
as $$
declare
  key text;
  old jsonb;
  new jsonb;
begin
  if wanted = stored or jsonb_typeof(wanted) <> 'object' or jsonb_typeof(stored) <> 'object' then
    return wanted = stored;
  elsif stored = '{}' then
    -- That asks for an object. With an operator, such as $ne, keys can match where there is none.
    return not wanted @? 'strict $.** ? (@.type() == "object").keyvalue() ? (@.key like_regex "^[$][^$]")';
  end if;
  for key, old, new in select s.key, s.value, wanted -> s.key from jsonb_each(stored) s loop
    if (case
      when key in ('$gt', '$gte') then jsonb_path_match(jsonb_build_array(new, old), 'strict $[0] >= $[1]')
      when key in ('$lt', '$lte') then jsonb_path_match(jsonb_build_array(new, old), 'strict $[0] <= $[1]')
      when key = '$startsWith' then starts_with(new #>> '{}', old #>> '{}')
      when key = '$in' then new <@ old
      when key = '$nin' then new @> old
      when key = '$not' then hookpost_private.implies(old, new)
      when key = '$or' then (
        select bool_and(exists (select from jsonb_array_elements(old) o where hookpost_private.implies(n, o))) from jsonb_array_elements(new) n
      )
      else hookpost_private.implies(new, old)
    end) is not true then
      return false;
    end if;
  end loop;
  return true;
end
$$;

-- Both have passed `checked_filter`, and a null is no filter.
create or replace function hookpost_private.is_narrower_filter(wanted jsonb, stored jsonb)
returns boolean
language sql
immutable
return stored is null or hookpost_private.implies(wanted, stored) is true;
