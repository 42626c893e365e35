-- What a filter matches. One without operators is plain containment. Any other is translated into a jsonpath when it
-- is saved, since doing that for each event would double the cost of `emit`.
--
-- The jsonpath is strict, so it looks into no array by itself. There a missing key, or a comparison of unlike types,
-- makes a predicate unknown and raises no error. A filter's keys and values enter it only as JSON literals.

-- True where the predicate is false or unknown. A plain ! would leave it unknown.
create or replace function hookpost_private.negated(predicate text)
returns text
language sql
immutable
return '!exists(@ ? (' || predicate || '))';

-- A checked condition as a predicate on the value @, and whether it holds where there is no value.
create or replace function hookpost_private.translated_condition(condition jsonb, out predicate text, out if_missing boolean)
language plpgsql
immutable
as $$
begin
  if jsonb_typeof(condition) <> 'object' then
    select '@ == ' || condition::text, false into predicate, if_missing;
  elsif condition = '{}' then
    select '@.type() == "object"', false into predicate, if_missing;
  else
    select string_agg('(' || t.predicate || ')', ' && '), bool_and(t.if_missing) into predicate, if_missing
    from jsonb_each(condition) e, hookpost_private.translated_entry(e.key, e.value) t;
  end if;
end
$$;

-- The same for one entry of a condition's object.
create or replace function hookpost_private.translated_entry(key text, operand jsonb, out predicate text, out if_missing boolean)
language plpgsql
immutable
as $$
declare
  comparisons constant jsonb := '{"$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<=", "$startsWith": "starts with"}'::jsonb;
  member constant text := '@.' || to_json(hookpost_private.data_key(key))::text;
begin
  if_missing := false;
  if member is not null then
    select * into predicate, if_missing from hookpost_private.translated_condition(operand);
    predicate := format('exists(%s ? (%s))', member, predicate) || case when if_missing then format(' || (exists(%s)) is unknown', member) else '' end;
  elsif comparisons ? key then
    predicate := format('@ %s %s', comparisons ->> key, operand);
  elsif key in ('$eq', '$ne', '$in', '$nin') then
    -- To these, a missing key is null.
    select string_agg('@ == ' || item::text, ' || '), bool_or(item = 'null') into predicate, if_missing
    from jsonb_array_elements(jsonb_build_array() || operand) item;
  elsif key = '$exists' then
    predicate := 'exists(@)';
  elsif key = '$contains' then
    predicate := format('exists(@[*] ? (@ == %s))', operand);
  elsif key = '$or' then
    select string_agg('(' || t.predicate || ')', ' || '), bool_or(t.if_missing) into predicate, if_missing
    from jsonb_array_elements(operand) branch, hookpost_private.translated_condition(branch) t;
  elsif key = '$not' then
    select * into predicate, if_missing from hookpost_private.translated_condition(operand);
  end if;

  if key in ('$ne', '$nin', '$not') or (key = '$exists' and operand = 'false') then
    predicate := hookpost_private.negated(predicate);
    if_missing := not if_missing;
  end if;
end
$$;

-- A checked filter as a jsonpath, or null if no key starts with $.
create or replace function hookpost_private.filter_path(filter jsonb)
returns jsonpath
language plpgsql
immutable
strict
as $$
begin
  if not exists (select from hookpost_private.filter_keys(filter) key where starts_with(key, '$')) then
    return null;
  end if;
  return format('strict $ ? (%s)', (hookpost_private.translated_condition(filter)).predicate)::jsonpath;
end
$$;

-- `path` is the filter's `filter_path`. A null filter lets everything pass.
create or replace function hookpost_private.passes_filter(data jsonb, filter jsonb, path jsonpath)
returns boolean
language sql
immutable
return filter is null or coalesce(data @? path, data @> filter);

create or replace function hookpost_private.translate_filter()
returns trigger
language plpgsql
as $$
begin
  new.filter_path := hookpost_private.filter_path(new.filter);
  return new;
end
$$;

create or replace trigger translate_filter
before insert or update of filter on hookpost_private.webhooks
for each row execute function hookpost_private.translate_filter();

-- For the filters that were stored before this file was loaded.
update hookpost_private.webhooks w set filter = w.filter
where w.filter is not null and w.filter_path::text is distinct from hookpost_private.filter_path(w.filter)::text;
