-- On Citus, the table of events is distributed by account and `emit` is on every node. The rest stays on the coordinator.

-- `emit` and the functions that it calls, the innermost first.
create or replace function hookpost_outbox.functions_of_emit()
returns setof oid
language sql
stable
begin atomic
  with recursive reached (oid, depth) as (
    select 'hookpost.emit'::regproc::oid, 0
    union
    select p.oid, r.depth + 1
    from reached r
    join pg_catalog.pg_proc p on p.pronamespace = 'hookpost_outbox'::regnamespace and p.oid <> r.oid
      and strpos(pg_get_functiondef(r.oid), format('hookpost_outbox.%s(', p.proname)) > 0
  )
  select r.oid from reached r group by r.oid order by max(r.depth) desc;
end;

-- Ends every migration, which itself changes only the coordinator.
create or replace function hookpost_outbox.fit_into_citus()
returns void
language plpgsql
as $$
declare
  reached oid;
begin
  if not hookpost_outbox.has_citus() then
    return;
  end if;
  perform set_config('citus.enable_ddl_propagation', 'on', true), set_config('citus.multi_shard_modify_mode', 'sequential', true);
  if not hookpost_outbox.is_distributed('hookpost_outbox.events') then
    -- With one shard, Citus would not commit the sealing of a batch in two phases.
    perform set_config('citus.shard_count', greatest(current_setting('citus.shard_count')::integer, 2)::text, true);
    execute $sql$select create_distributed_table('hookpost_outbox.events', 'account')$sql$;
    -- What was waiting is in the shards now.
    execute $sql$select truncate_local_data_after_distributing_table('hookpost_outbox.events')$sql$;
  end if;
  -- Citus copies a function to its nodes, with its grants, when it is made or replaced.
  for reached in select hookpost_outbox.functions_of_emit() loop
    execute pg_get_functiondef(reached);
  end loop;
  perform set_config('citus.enable_ddl_propagation', 'off', true);
end
$$;
