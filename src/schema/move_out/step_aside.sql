-- Before the outbox is installed: the tables become read-only, and `emit` is all that stays in the schema hookpost.
declare
  watched text := (select string_agg(distinct w.source, ', ') from hookpost.watches w);
  name regclass;
begin
  if watched is not null then
    raise object_not_in_prerequisite_state using
      message = format('An outbox has no watches, and these tables have one: %s', watched),
      hint = 'Have the application emit their events, and call hookpost.unwatch for each.';
  elsif exists (select from hookpost_private.live_workers) then
    raise object_not_in_prerequisite_state using
      message = 'A worker is sending from this database',
      hint = 'If this is the application''s database, stop the workers first. One that was killed counts for 30 seconds.';
  end if;

  -- It waits for every transaction that has emitted, so no event of the old tables comes after one of the outbox.
  lock table hookpost_private.stored_settings;

  -- Only on Citus. The new database has no such table to restore into.
  drop table if exists hookpost_private.two_phase;

  create function hookpost_private.refuse_writing() returns trigger language plpgsql as $$
  begin
    raise object_not_in_prerequisite_state using
      message = 'Hookpost has been moved out of this database', hint = 'Make this call in Hookpost''s own database.';
  end
  $$;
  for name in select c.oid from pg_class c where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind = 'r' loop
    execute format('create trigger moved_out before insert or update or delete on %s execute function hookpost_private.refuse_writing()', name);
  end loop;

  alter schema hookpost rename to hookpost_moved;
  create schema hookpost;
  -- The outbox replaces its body, so it keeps its grants and whatever depends on it.
  alter function hookpost_moved.emit set schema hookpost;
end
