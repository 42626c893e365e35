-- Floors. Deleted rows stay in an index until vacuum comes, which an old snapshot can put off for
-- hours. So busy tables are read from a floor upwards, and a floor stays below the rows of open
-- transactions.

create or replace function hookpost_private.floor_of(floor regclass)
returns bigint
language sql
return coalesce(pg_sequence_last_value(floor), 0);

-- No transaction that took a key before this time is still open.
create or replace function hookpost_private.watermark()
returns timestamptz
language plpgsql
stable
as $$
begin
  return coalesce((select m.settled_at from hookpost_private.watermark m where m.singleton), 'epoch');
end
$$;

create or replace function hookpost_private.raise_watermark(moment timestamptz)
returns void
language plpgsql
as $$
declare
  snapshot pg_snapshot := pg_current_snapshot();
begin
  -- The second allows for a transaction that gets its id just after it has read the clock.
  insert into hookpost_private.watermark as m (settled_at, noted_at, noted_by)
  values ('epoch', moment - interval '1 second', pg_current_xact_id())
  on conflict (singleton) do update
  set settled_at = case when m.noted_by < pg_snapshot_xmin(snapshot) then m.noted_at else m.settled_at end,
    noted_at = excluded.noted_at, noted_by = excluded.noted_by
  -- An id from the future is another server's, and came with a dump.
  where m.noted_by not between pg_snapshot_xmin(snapshot) and pg_snapshot_xmax(snapshot);
end
$$;

-- Sets each floor to its table's first live row, and at most to the watermark.
--
-- An open transaction holds them back only for the lease margin. A lease that commits later than that is
-- never started, and other rows are found when the sweep next looks from the bottom.
create or replace function hookpost_private.move_floors(moment timestamptz, from_bottom boolean)
returns void
language plpgsql
as $$
declare
  highest timestamptz := greatest(hookpost_private.watermark(), moment - hookpost_private.lease_margin());
  highest_key bigint := hookpost_private.first_key(highest);
  new_events_from bigint := 0;
  without_id_from bigint := 0;
  leases_from bigint := 0;
begin
  if not from_bottom then
    new_events_from := hookpost_private.floor_of('hookpost_private.new_event_floor');
    without_id_from := hookpost_private.floor_of('hookpost_private.without_id_floor');
    leases_from := hookpost_private.floor_of('hookpost_private.lease_floor');
  end if;

  perform
    setval('hookpost_private.new_event_floor', least(highest_key, (
      select min(n.event) from hookpost_private.new_events n where n.event >= new_events_from
    ))),
    setval('hookpost_private.without_id_floor', least(highest_key, (
      select min(q.event) from hookpost_private.queue q where q.id is null and q.event >= without_id_from
    ))),
    setval('hookpost_private.lease_floor', least(highest_key, (
      select min(l.id) from hookpost_private.leases l where l.id >= leases_from
    )));

  perform setval(l.floor, hookpost_private.microseconds(least(highest, (
    select min(k.wake_at) from hookpost_private.wakeups k
    where k.class = l.class
      and k.wake_at >= hookpost_private.time_of((select case when from_bottom then 0 else hookpost_private.floor_of(l.floor) end))
  ))))
  from hookpost_private.lines l;
end
$$;
