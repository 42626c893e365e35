-- This installation: telling it from a copy, standing aside while it is upgraded, and committing for good.

-- The same after a restart, and another in a database that was restored from a dump.
create or replace function hookpost_private.this_database()
returns text
language sql
stable
return (select concat_ws(' ', d.oid, 'hookpost_private.stored_settings'::regclass::oid) from pg_catalog.pg_database d where d.datname = current_database());

-- Whether a worker's report still counts. They come every five seconds, and one from the future was made before
-- the clock was set back.
-- grant: app, reader
create or replace function hookpost_private.is_recent(seen_at timestamptz)
returns boolean
language sql
stable
return seen_at between statement_timestamp() - interval '30 seconds' and statement_timestamp() + interval '30 seconds';

-- The new environment of `strip_copy`, unless this database may be the original.
create or replace function hookpost_private.checked_copy(environment text, old_environment text, is_in_use boolean)
returns text
language plpgsql
as $$
begin
  environment := lower(hookpost_private.checked_line('environment', environment, 255));
  if environment is null then
    perform hookpost_private.refuse('environment', 'must name what the copy is for, such as staging');
  elsif environment = old_environment then
    perform hookpost_private.refuse('environment', format('the database is already for %s', hookpost_private.shown(environment)),
      'Give the name of the copy, which differs from that of its source.');
  elsif is_in_use then
    raise object_not_in_prerequisite_state using
      message = 'a worker has used this database in the last 30 seconds, so it may not be a copy',
      hint = 'Check which database this is. If it is the copy, stop its workers and wait.';
  end if;
  return environment;
end
$$;

-- Workers' calls start with this, and `migrate` takes the same lock exclusively. A call that waited
-- for an upgrade later, with locks in hand, would stand in its way, and a busy worker always has one.
create or replace function hookpost_private.wait_for_upgrade()
returns void
language sql
return pg_advisory_xact_lock_shared(x'686f6f6b'::integer, x'75706772'::integer);

-- For a commit that another database relies on. It keeps a stricter setting, such as one that waits for a standby.
create or replace function hookpost_private.require_flush()
returns text
language sql
return case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end;
