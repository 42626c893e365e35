-- A full installation on the coordinator of a Citus. Its tables stay there, and Citus does not know of them.
--
-- So Citus would commit a transaction that writes to one shard and emits on the node first and here afterwards, and a
-- crash between the two would lose the event. An `insert … select` into a distributed table makes it commit in two
-- phases instead, even if it has no rows and so reaches no node.

create or replace function hookpost_private.commit_in_two_phases()
returns trigger
language plpgsql
as $$
begin
  insert into hookpost_private.two_phase select n from generate_series(1, 0) n;
  return null;
end
$$;

-- Ends every migration and `grant_access`. Without Citus there is no such table or trigger.
create or replace function hookpost_private.fit_into_citus()
returns void
language plpgsql
as $$
begin
  if not hookpost_private.has_citus() then
    return;
  end if;
  if to_regclass('hookpost_private.two_phase') is null then
    create table hookpost_private.two_phase (n integer primary key);
  end if;
  if not hookpost_private.is_distributed(to_regclass('hookpost_private.two_phase')) then
    perform hookpost_private.run_on_citus(array['select create_distributed_table(''hookpost_private.two_phase'', ''n'', shard_count => 1)']);
  end if;
  if not exists (select from pg_catalog.pg_trigger t where t.tgfoid = 'hookpost_private.commit_in_two_phases'::regproc) then
    execute format(
      'create trigger commit_in_two_phases after insert on %s execute function hookpost_private.commit_in_two_phases()', 'hookpost_private.events'::regclass
    );
  end if;
end
$$;
