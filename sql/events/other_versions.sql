-- Checks `emit`'s argument `other_versions`, and returns the size of its largest version as sent. `room` is what the
-- event's own data leaves of the limit.
create or replace function hookpost_private.measure_versions(other_versions jsonb, event text, own_version text, room integer)
returns integer
language plpgsql
as $$
declare
  argument constant text := 'other_versions';
  version text;
  data jsonb;
  bytes integer;
  largest integer := 0;
begin
  if jsonb_typeof(other_versions) <> 'object' then
    perform hookpost_private.refuse(argument, 'must be a JSON object of versions and their data', 'For example {"2": {"id": 42}}');
  elsif (select count(*) from jsonb_object_keys(other_versions)) > 100 then
    perform hookpost_private.refuse(argument, 'has more than 100 versions');
  elsif other_versions ? own_version then
    perform hookpost_private.refuse(argument, format('%s is the event''s own version', hookpost_private.shown(own_version)), 'Its data is the argument data.');
  elsif other_versions @? 'strict $.**{1001}' then
    perform hookpost_private.refuse(argument, 'is nested more than 1000 levels deep');
  end if;
  for version, data in select * from jsonb_each(other_versions) loop
    perform hookpost_private.checked_id('other_versions: a version', version), hookpost_private.require_declared(event, version);
    bytes := octet_length(hookpost_private.compact_json(data));
    room := room - bytes;
    if coalesce(room < 0, true) then
      perform hookpost_private.refuse_for('too_large', '', argument, 'takes the data of all versions together over the limit of 1 MiB as sent',
        'Send the record''s id and a resource_url.');
    end if;
    largest := greatest(largest, bytes);
  end loop;
  return largest;
end
$$;
