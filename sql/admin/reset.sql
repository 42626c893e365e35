-- Emptying an installation between tests.

-- It deletes, since that is quicker than truncating small tables and waits for no reader. It names what
-- stays, so that a table of a later release is emptied too.
-- grant: app
create or replace function hookpost.reset_for_tests()
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  kept constant name[] := '{app_keys, event_types, outboxes, stored_settings, two_phase, workers}'::name[];
begin
  if (select s.environment from hookpost.settings s) is distinct from 'test' then
    raise object_not_in_prerequisite_state using
      message = 'reset_for_tests deletes all webhooks and events, so it needs the setting environment to be test',
      hint = 'If this is a test database, first run: update hookpost.settings set environment = ''test''';
  end if;
  -- In one statement, so that foreign keys set no order.
  execute format('with %s select', (
    select string_agg(format('%I as (delete from %s)', c.relname, c.oid::regclass), ', ')
    from pg_class c
    where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind in ('r', 'p') and c.relname <> all (kept)
  ));
  return true;
end
$$;
