-- A worker's poll: it reports what has ended, takes in new events, and leases what it has room for.

-- When the first wake-up comes due in a line that has room.
create or replace function hookpost_private.next_wakeup(room hookpost_private.room)
returns timestamptz
language plpgsql
as $$
begin
  return (
    select min((
      select min(k.wake_at) from hookpost_private.wakeups k
      where k.class = l.class and k.wake_at >= hookpost_private.time_of((select hookpost_private.floor_of(l.floor)))
    ))
    from hookpost_private.open_lines(room) l
  );
end
$$;

-- The worker polls again after `wait_ms`. A notification brings that forward, but not to before `rest_ms`.
-- grant: worker
create or replace function hookpost_private.dispatch(environment text, room hookpost_private.room, reports json)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
  moment timestamptz;
  deferred integer[];
  new_events integer;
  claimed record;
  is_idle boolean;
  wait interval := hookpost_private.poll_interval();
begin
  if reports is null then
    perform hookpost_private.skip_flush();
  else
    deferred := hookpost_private.finish(
      settings, array(select r from json_populate_recordset(null::hookpost_private.report, reports) r), hookpost_private.steady_now()
    );
  end if;

  moment := hookpost_private.steady_now();
  new_events := hookpost_private.take_in(moment);
  if settings.hold_sending then
    room.free_requests := 0;
  end if;
  claimed := hookpost_private.claim(settings, room, moment);

  -- An event that was emitted just before a worker began to ask is not notified, so it waits longer
  -- only from the next poll on.
  is_idle := new_events <= 1;
  is_idle := hookpost_private.ask_for_notifications(is_idle, moment) and is_idle;
  if claimed.has_more or new_events = hookpost_private.most_events_per_intake() then
    wait := '0';
  elsif is_idle then
    wait := greatest(wait, least(hookpost_private.next_wakeup(room) - moment, hookpost_private.idle_interval()));
  end if;

  return json_build_object(
    'leases', coalesce(claimed.leases, '[]'),
    'awaited', coalesce(claimed.awaited, '{}'),
    'deferred', coalesce(deferred, '{}'),
    'is_behind', new_events = hookpost_private.most_events_per_intake(),
    'wait_ms', hookpost_private.milliseconds(wait),
    'rest_ms', hookpost_private.milliseconds(hookpost_private.poll_interval()),
    'start_within_ms', hookpost_private.milliseconds(hookpost_private.start_within()),
    'tests_waiting', not settings.hold_sending and exists (select from hookpost_private.tests t where t.expires_at is null),
    'brand', settings.brand,
    'allowed_networks', array_to_string(settings.allowed_networks, ' ')
  );
end
$$;

-- A procedure, since it commits by itself: its locks never wait for the worker or the network.
-- grant: worker
create or replace procedure hookpost_private.poll(environment text, room hookpost_private.room, reports json, out answer json)
language plpgsql
as $$
begin
  answer := hookpost_private.dispatch(environment, room, reports);
  commit;
end
$$;
