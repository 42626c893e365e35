-- What a filter may hold.

-- The first key that reads as an operator of a query language, such as $gte, >= or amount__gt, or null.
create or replace function hookpost_private.filter_operator(filter jsonb)
returns text
language sql
immutable
return (
  select k.key
  from jsonb_array_elements(jsonb_path_query_array(filter, 'strict $.** ? (@.type() == "object")')) with ordinality o (object, n),
    jsonb_object_keys(o.object) with ordinality k (key, n)
  where hookpost_private.trimmed(k.key) collate "C" ~* '^[$](?!(ref|id|schema|type|oid|date)$)[a-z]|^[<>=!]+$|(^_?|__)(gte?|lte?|n?eq)$'
  order by o.n, k.n
  limit 1
);

-- It is matched in the application's transaction, where an array could make one match take 80 ms.
create or replace function hookpost_private.checked_filter(filter jsonb)
returns jsonb
language plpgsql
as $$
begin
  if jsonb_typeof(filter) <> 'object' then
    perform hookpost_private.refuse_for('not_an_object', '', 'filter', 'must be a JSON object', 'For example {"project": {"id": 7}}');
  elsif filter is not null and coalesce(octet_length(hookpost_private.compact_json(filter)) > 1024, true) then
    perform hookpost_private.refuse_for('too_long', '1 KiB', 'filter', 'is over its limit of 1 KiB');
  elsif jsonb_path_exists(filter, 'strict $.** ? (@.type() == "array")') then
    perform hookpost_private.refuse_for('array', '', 'filter', 'must not contain arrays',
      'Use nested objects with strings, numbers, booleans or null.');
  elsif hookpost_private.filter_operator(filter) is not null then
    raise warning using column = 'filter',
      message = format('filter: filters have no operators, so %s matches only data with that very key', hookpost_private.shown(hookpost_private.filter_operator(filter))),
      hint = 'A filter matches equal values, such as {"status": "paid"}. Make other comparisons in the receiver.';
  end if;
  return nullif(filter, '{}');
end
$$;
