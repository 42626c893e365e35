-- Finding an account's events by their time of storing. An index for that would cost every `emit`. But keys
-- rise with that time, so a binary search among them bounds the range.

-- The key at which the events' times pass this moment.
create or replace function hookpost_private.key_at(moment timestamptz)
returns bigint
language plpgsql
stable
set enable_seqscan = off
as $$
declare
  low bigint := (select coalesce(min(e.seq), 0) from hookpost_private.events e);
  high bigint := (select coalesce(max(e.seq) + 1, 0) from hookpost_private.events e);
  middle bigint;
  probe record;
begin
  while low < high loop
    middle := low + (high - low) / 2;
    select e.seq, e.created_at into probe from hookpost_private.events e where e.seq >= middle order by e.seq limit 1;
    if probe.created_at < moment then
      low := probe.seq + 1;
    else
      high := middle;
    end if;
  end loop;
  return low;
end
$$;

-- A later key can have an earlier time: by as much as the clock was set back, and since `emit` reads the clock twice.
create or replace function hookpost_private.keys_between(since timestamptz, until timestamptz)
returns int8range
language sql
stable
return (
  select int8range(hookpost_private.key_at(since - s.slack), hookpost_private.key_at(until + s.slack))
  from (select hookpost_private.steady_lead() + interval '1 minute') s (slack)
);

-- `keys` are those of `keys_between`. As an argument, the planner knows them.
create or replace function hookpost_private.events_between(account_key integer, since timestamptz, until timestamptz, keys int8range)
returns setof hookpost_private.events
language sql
stable
begin atomic
  select * from hookpost_private.events e
  where e.account_key = events_between.account_key and e.created_at >= since and e.created_at < until
    and e.seq >= lower(keys) and e.seq < upper(keys);
end;
