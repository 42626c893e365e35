-- What Hookpost asks of Citus.

-- grant: app
create or replace function hookpost_private.has_citus()
returns boolean
language sql
stable
return to_regclass('pg_catalog.pg_dist_partition') is not null;

-- Also true of a reference table, and of a local one that Citus manages.
-- grant: app
create or replace function hookpost_private.is_distributed(relation regclass)
returns boolean
language plpgsql
stable
as $$
declare
  is_listed boolean := false;
begin
  if hookpost_private.has_citus() then
    execute 'select exists (select from pg_catalog.pg_dist_partition where logicalrelid = $1)' into is_listed using relation;
  end if;
  return is_listed;
end
$$;
