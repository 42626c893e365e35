-- The conditions by which `discard_events` and `cancel_deliveries` choose events.

-- Refuses what would take more events than it seems to. A variable without a value arrives as a null,
-- or leaves an empty object behind.
create or replace function hookpost_private.checked_conditions(
  since timestamptz, until timestamptz, events text[], account text, containing jsonb, event_ids text[], dry_run boolean, batch_size integer
)
returns hookpost_private.conditions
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
  return (
    since, until,
    case when account <> left_out then hookpost_private.account_key(account) end,
    case when events <> array[left_out] then hookpost_private.like_patterns(hookpost_private.checked_subscription(to_jsonb(events))) end,
    nullif(containing, to_jsonb(left_out)), nullif(event_ids, array[left_out])
  )::hookpost_private.conditions;
end
$$;

-- It is inlined, and the best plan depends on what is given, so callers make one for each call.
create or replace function hookpost_private.meets(e hookpost_private.events, c hookpost_private.conditions)
returns boolean
language sql
stable
return e.created_at >= c.since and e.created_at < c.until
  and (c.event_ids is null or e.id = any (c.event_ids))
  and (c.patterns is null or e.type like any (c.patterns))
  and (c.account_key is null or e.account_key = c.account_key)
  and (
    c.containing is null or e.data::jsonb @> c.containing
    or jsonb_path_query_array(e.other_versions, 'strict $.*') @> jsonb_build_array(c.containing)
  );
