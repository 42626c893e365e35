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
    execute format('select exists (select from pg_catalog.pg_dist_partition where logicalrelid::oid = %s)', relation::oid) into is_listed;
  end if;
  return is_listed;
end
$$;

-- Runs statements so that Citus repeats them on its nodes, which a migration otherwise keeps it from doing.
create or replace function hookpost_private.run_on_citus(statements text[])
returns void
language plpgsql
as $$
declare
  propagation constant text := current_setting('citus.enable_ddl_propagation');
  statement text;
begin
  perform set_config('citus.enable_ddl_propagation', 'on', true), set_config('citus.multi_shard_modify_mode', 'sequential', true);
  foreach statement in array statements loop
    execute statement;
  end loop;
  perform set_config('citus.enable_ddl_propagation', propagation, true);
end
$$;
