-- NOTIFY holds a cluster-wide lock through the commit's flush, so `emit` sends one only while an idle
-- worker asks for it. The request is kept in a sequence, which no open transaction can hold, and runs
-- out by itself if the worker dies.

-- Asks for notifications or stops asking. Says whether they had been asked for already.
create or replace function hookpost_private.ask_for_notifications(is_wanted boolean, moment timestamptz)
returns boolean
language plpgsql
as $$
declare
  was_asked boolean := pg_sequence_last_value('hookpost_private.notify_until') > hookpost_private.microseconds(moment);
  until bigint := case when is_wanted then hookpost_private.microseconds(moment + 2 * hookpost_private.idle_interval()) else 0 end;
begin
  until := setval('hookpost_private.notify_until', until);
  return was_asked is true;
end
$$;
