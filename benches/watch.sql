-- Compares a watched update with the same update and as many calls of `emit`: for 100,000 rows in
-- one statement, and for 2,000 rows in a statement each.
-- Run it with psql -f as a superuser, on a scratch database after `hookpost migrate`, with no worker.
-- It empties Hookpost's events there.
\set ON_ERROR_STOP on
\set QUIET on

select hookpost.create_webhook('account' || n, 'https://example.com/') from generate_series(0, 99) n \g /dev/null
create table entries (id bigint primary key, account text, minutes integer, note text, started_at timestamptz);
create temporary table timings (statements integer, way text, ms double precision);

do $$
declare
  way text;
  start timestamptz;
  entry entries;
begin
  for round in 1..3 loop
    foreach way in array '{update alone, update and emit, watched update}'::text[] loop
      truncate entries, hookpost_private.events, hookpost_private.queue, hookpost_private.new_events;
      insert into entries select n, 'account' || n % 100, 90, 'Wrote the report for week ' || n, now() from generate_series(1, 100000) n;
      if way = 'watched update' then
        perform hookpost.watch('entries', 'entry', 'account', '{id, minutes, note, started_at}');
      end if;
      commit;

      start := clock_timestamp();
      update entries set minutes = minutes + 1;
      if way = 'update and emit' then
        perform hookpost.emit(account, 'entry.updated', jsonb_build_object(
          'record', jsonb_build_object('id', id, 'minutes', minutes, 'note', note, 'started_at', started_at),
          'previous', jsonb_build_object('minutes', minutes - 1)
        )) from entries;
      end if;
      commit;
      insert into timings values (1, way, date_part('epoch', clock_timestamp() - start) * 1000);

      start := clock_timestamp();
      for n in 1..2000 loop
        update entries set minutes = minutes + 1 where id = n returning * into entry;
        if way = 'update and emit' then
          perform hookpost.emit(entry.account, 'entry.updated', jsonb_build_object(
            'record', jsonb_build_object('id', entry.id, 'minutes', entry.minutes, 'note', entry.note, 'started_at', entry.started_at),
            'previous', jsonb_build_object('minutes', entry.minutes - 1)
          ));
        end if;
      end loop;
      commit;
      insert into timings values (2000, way, date_part('epoch', clock_timestamp() - start) * 1000);

      assert (select count(*) from hookpost.events) = case way when 'update alone' then 0 else 102000 end;
      perform hookpost.unwatch('entries');
      commit;
    end loop;
  end loop;
end
$$;

select statements, way, round(percentile_cont(0.5) within group (order by ms)) as median_ms, round(min(ms)) as min_ms, round(max(ms)) as max_ms
from timings group by 1, 2 order by 1, 2;
drop table entries;
