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
  kept constant name[] := '{accounts, event_types, stored_settings, two_phase}'::name[];
begin
  environment := hookpost_private.checked_copy(
    environment, (select s.environment from hookpost.settings s),
    exists (select from hookpost_private.recent_workers w where w.seen_by = hookpost_private.this_database())
  );
  execute format('truncate %s restart identity', (
    select string_agg(c.oid::regclass::text, ', ')
    from pg_class c
    where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind in ('r', 'p') and c.relname <> all (kept)
  ));
  update hookpost_private.accounts set contacts = '{}', aws_external_id = default;
  update hookpost.settings set environment = environment;
  return true;
end
$$;
