-- The steady clock. The server's clock can be set back, which would reorder events and stall what is
-- due. So keys and schedules use this one, which then goes on from where it was, with a lead over the
-- server's. A step forward counts as time that has passed. Times that users see are the server's.

create or replace function hookpost_private.microseconds(moment timestamptz)
returns bigint
language sql
stable
return (date_part('epoch', moment) * 1000000)::bigint;

create or replace function hookpost_private.time_of(microseconds bigint)
returns timestamptz
language sql
stable
return timestamptz 'epoch' + microseconds * interval '1 microsecond';

create or replace function hookpost_private.milliseconds(span interval)
returns integer
language sql
immutable
return ceil(date_part('epoch', span) * 1000)::integer;

-- Its state is in sequences, which no open transaction can hold.
create or replace function hookpost_private.steady_now()
returns timestamptz
language plpgsql
as $$
declare
  -- The server's clock is read last, so only a step can make it the earlier.
  seen bigint := pg_sequence_last_value('hookpost_private.clock_seen');
  lead bigint := coalesce(pg_sequence_last_value('hookpost_private.clock_lead'), 0);
  clock bigint := hookpost_private.microseconds(clock_timestamp());
begin
  if clock + lead < seen then
    lead := setval('hookpost_private.clock_lead', seen - clock + 1);
  end if;
  return hookpost_private.time_of(setval('hookpost_private.clock_seen', clock + lead));
end
$$;

-- How far the steady clock is ahead of the server's, for those who only read.
-- grant: app, reader
create or replace function hookpost_private.steady_lead()
returns interval
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  seen bigint := pg_sequence_last_value('hookpost_private.clock_seen');
  lead bigint := pg_sequence_last_value('hookpost_private.clock_lead');
begin
  return greatest(lead, seen - hookpost_private.microseconds(clock_timestamp()), 0) * interval '1 microsecond';
end
$$;

-- The steady time, for those who only read.
create or replace function hookpost_private.steady_time()
returns timestamptz
language sql
stable
return greatest(
  statement_timestamp() + coalesce(pg_sequence_last_value('hookpost_private.clock_lead'), 0) * interval '1 microsecond',
  hookpost_private.time_of(pg_sequence_last_value('hookpost_private.clock_seen'))
);

-- Keeps the lead in a row too, and takes it from there in a copy that has only the rows.
create or replace function hookpost_private.keep_clock_lead()
returns void
language plpgsql
as $$
declare
  lead bigint := coalesce(pg_sequence_last_value('hookpost_private.clock_lead'), 0);
  stored bigint := coalesce((select c.lead from hookpost_private.clock c where c.singleton), 0);
begin
  if lead < stored then
    perform setval('hookpost_private.clock_lead', stored);
  elsif lead > stored then
    insert into hookpost_private.clock (lead) values (lead) on conflict (singleton) do update set lead = excluded.lead;
  end if;
end
$$;
