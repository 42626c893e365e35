-- PostgreSQL runs a statement when it has arrived, and commits when the message after it has. If
-- the network goes silent between the two, the session keeps its locks, the dispatch lock too, and
-- none of the server's timeouts applies. So workers end such sessions of their own role.

-- Every worker calls this again after `wait_ms`, with its own rights.
create or replace function hookpost_private.end_torn_calls(out ended integer, out wait_ms integer)
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
declare
  torn integer;
begin
  ended := 0;
  wait_ms := 5000;
  for torn in
    select a.pid
    from pg_stat_activity a
    where a.datname = current_database() and a.usename = current_user
      and a.state = 'active' and a.wait_event = 'ClientRead'
      -- By then its worker has given up on the answer.
      and a.query_start < statement_timestamp() - interval '10 seconds'
      and a.query ~ '^select [^;]*hookpost_private\.\w+\(\s*\$1'
  loop
    ended := ended + pg_terminate_backend(torn)::integer;
  end loop;
end
$$;
