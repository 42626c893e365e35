-- What every step of a worker starts with. A step is one short transaction. It skips the rows that the
-- application holds, and waits only for a whole table or an upgrade.

-- Returns the settings, if the worker is meant for this database.
create or replace function hookpost_private.begin_step(environment text)
returns hookpost.settings
language plpgsql
as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'workers need the isolation level read committed',
      hint = 'Run: alter role <worker role> set default_transaction_isolation = ''read committed''';
  end if;
  -- Plans are cached, often while the queue is empty and reading all of it looks free. Without these
  -- three ways to do so, a join reaches each row through its index.
  perform set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true),
    -- Sooner than the worker would give up on the call.
    set_config('lock_timeout', '5s', true);
  return hookpost_private.settings_for(environment);
end
$$;

-- For a step that is simply done again if a crash loses it.
create or replace function hookpost_private.skip_flush()
returns text
language sql
return set_config('synchronous_commit', 'off', true);
