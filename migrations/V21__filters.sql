-- The filter as `emit` matches it, if it has a key that starts with $. sql/filters/matching.sql fills it.
alter table hookpost_private.webhooks add filter_path jsonpath;

-- A key that starts with $ is now an operator, unless the $ is doubled. Stored filters have no arrays, and a quote
-- inside a string is escaped, so in their text only a key starts in one of these two ways.
create function hookpost_private.with_doubled_dollars(filter jsonb)
returns jsonb
language sql
return replace(replace(filter::text, '{"$', '{"$$'), ', "$', ', "$$')::jsonb;

update hookpost_private.webhooks set filter = hookpost_private.with_doubled_dollars(filter)
where filter <> hookpost_private.with_doubled_dollars(filter);

update hookpost_private.history set old_fields = jsonb_set(old_fields, '{filter}', hookpost_private.with_doubled_dollars(old_fields -> 'filter'))
where old_fields -> 'filter' <> hookpost_private.with_doubled_dollars(old_fields -> 'filter');

update hookpost_private.history set changes = jsonb_set(changes, '{filter}', hookpost_private.with_doubled_dollars(changes -> 'filter'))
where changes -> 'filter' <> hookpost_private.with_doubled_dollars(changes -> 'filter');

drop function hookpost_private.with_doubled_dollars;
drop routine if exists hookpost_private.filter_operator, hookpost_private.checked_watch;
-- With what calls it, which sql/ makes again.
drop routine if exists hookpost_private.subscribes cascade;

-- `watch` gains an argument. It is made here without a body, so that it keeps its grants.
do $$
declare
  old record;
  grantee regrole;
  dependents text;
begin
  for old in
    select p.oid::regprocedure as signature, p.proacl, format('hookpost.watch(%s, jsonb)', pg_get_function_identity_arguments(p.oid)) as successor
    from pg_catalog.pg_proc p
    where p.pronamespace = to_regnamespace('hookpost') and p.proname = 'watch'
  loop
    execute format('drop function %s', old.signature);
    execute format('create function %s returns boolean language plpgsql as ''begin end''', old.successor);
    for grantee in select acl.grantee from aclexplode(old.proacl) acl where acl.grantee <> 0 loop
      execute format('grant execute on function %s to %s', old.successor, grantee);
    end loop;
  end loop;
exception when dependent_objects_still_exist then
  get stacked diagnostics dependents = pg_exception_detail;
  raise dependent_objects_still_exist using
    message = 'Objects of yours depend on functions that this release replaces, so nothing was changed',
    detail = dependents,
    hint = 'Drop these objects, run this again, and then make them anew.';
end
$$;
