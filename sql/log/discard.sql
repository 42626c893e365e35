-- Withdrawing events: from the queue, the log, `recover` and catch-up.

-- Removes up to `batch_size` events that meet every given condition, newest first, and returns how
-- many. A dry run counts them all.
-- grant: app
create or replace function hookpost.discard_events(
  since timestamptz default '-infinity',
  until timestamptz default 'infinity',
  events text[] default array[hookpost_private.left_out()],
  account text default hookpost_private.left_out(),
  containing jsonb default to_jsonb(hookpost_private.left_out()),
  dry_run boolean default false,
  batch_size integer default 10000,
  event_ids text[] default array[hookpost_private.left_out()]
)
returns bigint
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
set plan_cache_mode = force_custom_plan
as $$
#variable_conflict use_variable
declare
  conditions hookpost_private.conditions :=
    hookpost_private.checked_conditions(since, until, events, account, containing, event_ids, dry_run, batch_size);
  seqs bigint[];
begin
  if dry_run then
    return (select count(*) from hookpost_private.events e where hookpost_private.meets(e, conditions));
  end if;
  perform hookpost_private.require_read_committed('discard_events', 'the deliveries that workers write meanwhile');
  seqs := array(select e.seq from hookpost_private.events e where hookpost_private.meets(e, conditions) order by e.seq desc limit batch_size);

  if seqs <> '{}' then
    insert into hookpost_private.discards (account_key, id_hash, created_at)
    select e.account_key, hookpost_private.id_hash(e.id), e.created_at from hookpost_private.events e where e.seq = any (seqs) order by e.seq
    on conflict on constraint discards_pkey do update set created_at = excluded.created_at, discarded_at = excluded.discarded_at;
    perform hookpost_private.withdraw(seqs);
    perform hookpost_private.remove_events(seqs);
  end if;
  return cardinality(seqs);
end
$$;
