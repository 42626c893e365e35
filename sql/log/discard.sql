-- Withdrawing events: from the queue, the log, `recover` and catch-up.

create or replace function hookpost_private.id_hash(event_id text)
returns bytea
language sql
stable
return sha256(convert_to(event_id, 'UTF8'));

-- Removes up to `batch_size` events that meet every given condition, newest first, and returns how
-- many. A dry run counts them all. Plans are made for each call, since they depend on what is given.
-- grant: app
create or replace function hookpost.discard_events(
  since timestamptz default null,
  until timestamptz default null,
  events text[] default null,
  account text default null,
  containing jsonb default null,
  dry_run boolean default false,
  batch_size integer default 10000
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
  account_key integer := case when account is not null then hookpost_private.account_key(account) end;
  patterns text[];
  matches bigint;
  seqs bigint[];
begin
  perform hookpost_private.check_range(since, until);
  if num_nonnulls(since, until, events, account, containing) = 0 then
    perform hookpost_private.refuse('since', 'no condition is given', 'Give since, until, events, account or containing. For all events, give events => ''{*}''.');
  elsif containing in ('{}', '[]') or jsonb_typeof(containing) not in ('object', 'array') then
    -- JSON that was encoded twice is a string, and would quietly match nothing.
    perform hookpost_private.refuse('containing', 'must be a JSON object or array with something in it', 'For example {"user": {"id": 7}}');
  elsif batch_size not between 1 and 1000000 then
    perform hookpost_private.refuse('batch_size', 'must be from 1 to 1000000');
  elsif dry_run is not true and current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'discard_events needs the isolation level read committed, to see the deliveries that workers write meanwhile';
  end if;
  if events is not null then
    patterns := hookpost_private.like_patterns(hookpost_private.checked_subscription(to_jsonb(events)));
  end if;

  select count(*), array_agg(e.seq) filter (where dry_run is not true) into matches, seqs
  from (
    select e.seq
    from hookpost_private.events e
    where (since is null or e.created_at >= since)
      and (until is null or e.created_at < until)
      and (patterns is null or e.type like any (patterns))
      and (account_key is null or e.account_key = account_key)
      and (containing is null or e.data::jsonb @> containing or exists (select from jsonb_each(e.other_versions) v where v.value @> containing))
    order by case when dry_run is not true then e.seq end desc
    limit case when dry_run is not true then coalesce(batch_size, 10000) end
  ) e;

  if seqs is not null then
    insert into hookpost_private.discards (account_key, id_hash, created_at)
    select e.account_key, hookpost_private.id_hash(e.id), e.created_at from hookpost_private.events e where e.seq = any (seqs) order by e.seq
    on conflict on constraint discards_pkey do update set created_at = excluded.created_at, discarded_at = excluded.discarded_at;
    perform hookpost_private.withdraw(seqs);
    perform hookpost_private.remove_events(seqs);
  end if;
  return matches;
end
$$;
