-- Keys that hold in a copy of the rows alone. Logical replication copies no sequence.

-- Events and leases are keyed by their steady time. This is the lowest key of a moment.
create or replace function hookpost_private.first_key(moment timestamptz)
returns bigint
language sql
stable
return hookpost_private.microseconds(moment) * 1024;

create or replace function hookpost_private.time_of_key(key bigint)
returns timestamptz
language sql
stable
return hookpost_private.time_of(key / 1024);

-- The sequence only tells keys of the same microsecond apart, so it may start anywhere.
create or replace function hookpost_private.new_key(moment timestamptz)
returns bigint
language sql
return hookpost_private.first_key(moment) + nextval('hookpost_private.event_seq') % 1024;

-- Moves the sequence of a table's column `key` past the highest key in use, if it is behind.
create or replace function hookpost_private.skip_used_keys(keyed text, highest integer)
returns void
language plpgsql
as $$
declare
  keys regclass := pg_get_serial_sequence(keyed, 'key')::regclass;
begin
  if highest > coalesce(pg_sequence_last_value(keys), 0) then
    perform setval(keys, highest);
  end if;
end
$$;
