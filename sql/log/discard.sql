-- Withdrawing events: from the queue, the log, `recover` and catch-up.

create or replace function hookpost_private.id_hash(event_id text)
returns bytea
language sql
stable
return sha256(convert_to(event_id, 'UTF8'));

-- The default of a condition, where a null must not stand for it. It is too long to be an id.
-- grant: app
create or replace function hookpost_private.left_out()
returns text
language sql
immutable
return rpad('(left out)', 256);

-- Refuses what would take more events than it seems to. A variable without a value arrives as a null,
-- or leaves an empty object behind.
create or replace function hookpost_private.check_conditions(
  since timestamptz, until timestamptz, events text[], account text, containing jsonb, event_ids text[], dry_run boolean, batch_size integer
)
returns void
language plpgsql
as $$
declare
  left_out constant text := hookpost_private.left_out();
  argument text := case
    when since is null then 'since' when until is null then 'until' when events is null then 'events' when account is null then 'account'
    when containing is null then 'containing' when event_ids is null then 'event_ids' when dry_run is null then 'dry_run'
    when batch_size is null then 'batch_size'
  end;
begin
  if argument is not null then
    perform hookpost_private.refuse(argument, 'must not be null, which could take more events than you mean', 'To do without it, leave it out.');
  elsif (since, until, events, account, containing, event_ids) = ('-infinity', 'infinity', array[left_out], left_out, to_jsonb(left_out), array[left_out]) then
    perform hookpost_private.refuse('since', 'no condition is given',
      'Give since, until, events, account, containing or event_ids. For all events, give events => ''{*}''.');
  elsif jsonb_typeof(containing) not in ('object', 'array') and containing <> to_jsonb(left_out) then
    -- JSON that was encoded twice is a string, and would quietly match nothing.
    perform hookpost_private.refuse('containing', 'must be a JSON object or array', 'For example {"user": {"id": 7}}');
  elsif exists (select from jsonb_path_query(containing, 'strict $.**') part where part in ('{}', '[]')) then
    perform hookpost_private.refuse('containing', 'has an empty object or array, which matches every other one',
      'Check for a variable without a value. For example {"user": {"id": 7}}');
  elsif exists (select from unnest(event_ids) id where id is null) then
    perform hookpost_private.refuse('event_ids', 'must not contain a null');
  elsif batch_size not between 1 and 1000000 then
    perform hookpost_private.refuse('batch_size', 'must be from 1 to 1000000');
  end if;
  perform hookpost_private.check_range(since, until);
end
$$;

-- Removes up to `batch_size` events that meet every given condition, newest first, and returns how
-- many. A dry run counts them all. Plans are made for each call, since they depend on what is given.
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
  left_out constant text := hookpost_private.left_out();
  account_key integer;
  patterns text[];
  matches bigint;
  seqs bigint[];
begin
  perform hookpost_private.check_conditions(since, until, events, account, containing, event_ids, dry_run, batch_size);
  if not dry_run and current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'discard_events needs the isolation level read committed, to see the deliveries that workers write meanwhile';
  end if;
  if account <> left_out then
    account_key := hookpost_private.account_key(account);
  end if;
  if events <> array[left_out] then
    patterns := hookpost_private.like_patterns(hookpost_private.checked_subscription(to_jsonb(events)));
  end if;
  containing := nullif(containing, to_jsonb(left_out));
  event_ids := nullif(event_ids, array[left_out]);

  select count(*), array_agg(e.seq) filter (where not dry_run) into matches, seqs
  from (
    select e.seq
    from hookpost_private.events e
    where e.created_at >= since and e.created_at < until
      and (event_ids is null or e.id = any (event_ids))
      and (patterns is null or e.type like any (patterns))
      and (account_key is null or e.account_key = account_key)
      and (containing is null or e.data::jsonb @> containing or exists (select from jsonb_each(e.other_versions) v where v.value @> containing))
    order by case when not dry_run then e.seq end desc
    limit case when not dry_run then batch_size end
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
