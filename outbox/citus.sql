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

-- Ends every migration and `grant_access`.
create or replace function hookpost_outbox.fit_into_citus()
returns void
language plpgsql
as $$
declare
  functions oid[];
begin
  if not hookpost_outbox.has_citus() then
    return;
  end if;
  if not hookpost_outbox.is_distributed('hookpost_outbox.events') then
    -- With one shard, Citus would not commit the sealing of a batch in two phases.
    perform set_config('citus.shard_count', greatest(current_setting('citus.shard_count')::integer, 2)::text, true);
    perform hookpost_outbox.run_on_citus(array[
      'select create_distributed_table(''hookpost_outbox.events'', ''account'')',
      'select truncate_local_data_after_distributing_table(''hookpost_outbox.events'')'
    ]);
  end if;

  -- Citus lets only one role write to an account's shards in a transaction. So here `emit` has its caller's rights,
  -- and the application gets those that it needs. Citus copies a function to its nodes when that is replaced.
  alter function hookpost.emit security invoker;
  functions := array(select hookpost_outbox.functions_of_emit());
  perform hookpost_outbox.run_on_citus(array(select pg_get_functiondef(f) from unnest(functions) f) || array(
    select format('grant %s to %s', p.privilege, g.role::regrole)
    from hookpost_outbox.grantees() g, (
      select 'execute on function ' || f::regprocedure from unnest(functions) f
      union all values ('usage on schema hookpost, hookpost_outbox'), ('insert on hookpost_outbox.events'), ('usage on sequence hookpost_outbox.event_seq')
    ) p (privilege)
    where g.part = 'app'
  ));
end
$$;
