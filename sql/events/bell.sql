-- The bell. NOTIFY holds a cluster-wide lock through the commit's flush, so a commit sends one only
-- if a worker has asked since the last. The request is its time, kept in a sequence, which no open
-- transaction can hold.

-- Asks the next commit with an event for a notification, and returns how many milliseconds to wait at most.
create or replace function hookpost_private.ask_for_bell(settings hookpost.settings)
returns integer
language plpgsql
as $$
declare
  moment bigint := hookpost_private.microseconds(clock_timestamp());
  asked_at bigint := coalesce(pg_sequence_last_value('hookpost_private.bell'), 0);
begin
  if settings.notify and asked_at = 0 then
    asked_at := setval('hookpost_private.bell', moment);
  end if;
  -- A transaction that passed the bell just before commits without ringing.
  return case when moment - asked_at < 50000 then 25 else 250 end;
end
$$;

-- Runs as a transaction with an event commits.
create or replace function hookpost_private.ring_bell()
returns trigger
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  -- The floor has passed the events of a long transaction.
  if new.seq < pg_sequence_last_value('hookpost_private.unnoticed_floor') then
    perform setval('hookpost_private.unnoticed_floor', new.seq);
  end if;
  if pg_sequence_last_value('hookpost_private.bell') > 0 then
    perform setval('hookpost_private.bell', 0), case when s.notify then pg_notify('hookpost', '') end
    from hookpost.settings s;
  end if;
  return null;
end
$$;

do $$
begin
  if not exists (select from pg_catalog.pg_trigger where tgrelid = 'hookpost_private.events'::regclass and tgname = 'ring_bell') then
    create constraint trigger ring_bell after insert on hookpost_private.events
    deferrable initially deferred
    for each row execute function hookpost_private.ring_bell();
  end if;
end
$$;

alter table hookpost_private.events enable trigger ring_bell;
