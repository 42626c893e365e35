-- The floor. Deleted rows stay in the index while an old snapshot is held, so the table is read from a floor
-- upwards. A floor is kept with the last batch, and never passes the event of an open transaction.

-- Events' numbers and transaction ids mean nothing in a copy, and may repeat after a failover.
create or replace function hookpost_outbox.this_server()
returns text
language sql
stable
return hookpost_outbox.this_database() || ' ' || extract(epoch from pg_postmaster_start_time())::text;

-- Nor does a floor hold once someone has set the sequence back. With a SQL body, Citus would copy this along with the sequence, and fail.
create or replace function hookpost_outbox.holds(last hookpost_outbox.floor)
returns boolean
language plpgsql
as $$
begin
  return last.server = hookpost_outbox.this_server() and last.noted_seq <= pg_sequence_last_value('hookpost_outbox.event_seq');
end
$$;

create or replace function hookpost_outbox.floor_of(last hookpost_outbox.floor)
returns bigint
language sql
return case when hookpost_outbox.holds(last) then (last).seq else 0 end;

-- The floor that holds once all events are gone that a later statement sees. Call it before the transaction writes.
--
-- `emit` gets its transaction id before its number. So the numbers that a transaction has noted are settled when all
-- transactions up to that one have ended. On Citus the floor stays at 0, since each node has ids of its own.
create or replace function hookpost_outbox.raised(last hookpost_outbox.floor)
returns hookpost_outbox.floor
language plpgsql
as $$
declare
  is_ours boolean := hookpost_outbox.holds(last) and not hookpost_outbox.has_citus();
begin
  if is_ours and last.noted_by >= pg_snapshot_xmin(pg_current_snapshot()) then
    return last;
  end if;
  return row(
    case when is_ours then last.noted_seq else 0 end,
    coalesce(pg_sequence_last_value('hookpost_outbox.event_seq'), 0), null::xid8, hookpost_outbox.this_server()
  );
end
$$;
