-- Making a copy of the production database safe to run workers on.

-- Runs with the caller's rights, so only the owner of the schema can do it. It names what stays,
-- so that a table of a later release is emptied too.
create or replace function hookpost.strip_copy(environment text)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  kept constant name[] := '{accounts, event_types, stored_settings}'::name[];
begin
  environment := lower(hookpost_private.checked_line('environment', environment, 255));
  if environment is null then
    perform hookpost_private.refuse('environment', 'must name what the copy is for, such as staging');
  elsif environment = (select s.environment from hookpost.settings s) then
    perform hookpost_private.refuse('environment', format('the database is already for %s', hookpost_private.shown(environment)),
      'Give the name of the copy, which differs from that of its source.');
  elsif exists (select from hookpost_private.recent_workers w where w.seen_by = hookpost_private.this_database()) then
    raise object_not_in_prerequisite_state using
      message = 'a worker has used this database in the last 30 seconds, so it may not be a copy',
      hint = 'Check which database this is. If it is the copy, stop its workers and wait.';
  end if;

  execute format('truncate %s restart identity', (
    select string_agg(c.oid::regclass::text, ', ')
    from pg_class c
    where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind in ('r', 'p') and c.relname <> all (kept)
  ));
  update hookpost_private.accounts set contacts = '{}' where contacts <> '{}';
  update hookpost.settings set environment = environment;
  return true;
end
$$;
