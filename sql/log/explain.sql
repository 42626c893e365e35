-- What became of an event at each of its account's webhooks.

-- Why `emit` did not choose this webhook, with the event types and filter that it had then. A change
-- counts only from its commit, so revisions are tried from the event's time backwards.
create or replace function hookpost_private.why_passed_over(
  w hookpost_private.webhooks, e hookpost_private.events, out outcome text, out events text[], out filter jsonb
)
language plpgsql
stable
as $$
declare
  latest integer := hookpost_private.revision_at(w.key, e.created_at);
  fields jsonb;
begin
  if w.created_at > e.created_at then
    outcome := 'created_later';
    return;
  end if;
  for fields in
    select r.fields
    from (
      select w.revision, hookpost_private.open_fields(w) where w.revision = latest
      union all (
        select h.old_revision, h.old_fields from hookpost_private.history h
        where h.webhook = w.key and h.old_revision <= latest
        order by h.old_revision desc limit 100
      )
    ) r (revision, fields)
    order by r.revision desc
  loop
    events := (select array_agg(type) from jsonb_array_elements_text(fields -> 'events') type);
    filter := nullif(fields -> 'filter', 'null');
    outcome := case
      when fields is null then 'created_later'
      when not e.type like any (hookpost_private.like_patterns(events)) then 'not_subscribed'
      when filter is null then null
      when not hookpost_private.passes_filter(hookpost_private.data_for(e, w.key)::jsonb, filter, hookpost_private.filter_path(filter)) then 'filtered'
    end;
    if outcome is not null then
      return;
    end if;
  end loop;
  -- The change is older than the history.
  select 'not_subscribed', null::text[], null::jsonb into outcome, events, filter;
end
$$;

-- The facts behind `explain_event`. A deleted webhook has a row only if the event was meant for it.
-- No rows if the event is neither stored nor known to be discarded.
create or replace function hookpost_private.event_outcomes(account_key integer, event_id text)
returns table (
  webhook integer, webhook_id uuid, is_deleted boolean, outcome text, delivery_id uuid, type text, stored_at timestamptz,
  attempts integer, error text, next_attempt_at timestamptz, events text[], filter jsonb, discarded_at timestamptz, waits_for uuid
)
language plpgsql
stable
set enable_seqscan = off
set jit = off
set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_variable
declare
  spelling text;
  e hookpost_private.events;
  targets integer[];
  w hookpost_private.webhooks;
begin
  foreach spelling in array array[event_id, hookpost_private.trimmed(event_id)] loop
    select * into e from hookpost_private.events s where s.account_key = account_key and s.id = spelling;
    select e.type, e.created_at into type, stored_at;
    exit when stored_at is not null;
    select d.created_at, d.discarded_at into stored_at, discarded_at
    from hookpost_private.discards d
    where d.account_key = account_key and d.id_hash = hookpost_private.id_hash(spelling);
    exit when found;
  end loop;
  targets := array(select t.webhook from hookpost_private.targets t where t.event = e.seq);

  for w in
    select * from hookpost_private.webhooks k
    where k.account_key = account_key and stored_at is not null and (k.deleted_at is null or k.key = any (targets))
    order by k.key
  loop
    select w.key, w.id, w.deleted_at is not null, d.status, d.id, d.attempts, d.error, d.next_attempt_at, d.waits_for, null::text[], null::jsonb
    into webhook, webhook_id, is_deleted, outcome, delivery_id, attempts, error, next_attempt_at, waits_for, events, filter
    from (select) one
    left join hookpost_private.all_deliveries d on d.webhook = w.key and d.event = e.seq;
    if discarded_at is not null then
      outcome := case when w.created_at > stored_at then 'created_later' else 'discarded' end;
    elsif w.key = any (targets) then
      outcome := coalesce(outcome, 'paused');
    else
      select * into outcome, events, filter from hookpost_private.why_passed_over(w, e);
    end if;
    return next;
  end loop;
end
$$;

-- grant: app, reader
create or replace function hookpost.explain_event(account text, event_id text)
returns table (webhook_id uuid, outcome text, delivery_id uuid, detail text)
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  account_key integer := (select a.key from hookpost_private.accounts a where a.id = account);
begin
  perform hookpost_private.checked_id('account', account), hookpost_private.checked_id('event_id', event_id);
  return query
  select o.webhook_id, o.outcome, o.delivery_id, concat_ws(' ',
    case o.outcome
      when 'succeeded' then format('Attempt %s succeeded.', o.attempts)
      when 'failed' then format('Attempts: %s. Error: %s', o.attempts, rtrim(o.error, '.') || '.')
      when 'pending' then concat_ws(' ',
        'Attempt ' || o.attempts || ' failed: ' || rtrim(o.error, '.') || '.',
        coalesce(
          'It waits for the delivery ' || o.waits_for || ', which has the same ordering key.',
          'The next attempt is due at ' || hookpost_private.utc(o.next_attempt_at) || '.',
          'A request is under way.'
        )
      )
      when 'paused' then 'The webhook was paused when the event was stored.'
      when 'not_subscribed' then coalesce(
        'The webhook subscribed to ' || array_to_string(o.events, ', ') || ', and the event is of type ' || o.type || '.',
        'The webhook had other event types or another filter then.'
      )
      when 'filtered' then format('The data does not match the filter %s.', o.filter)
      when 'created_later' then format('The webhook did not exist yet at %s.', hookpost_private.utc(o.stored_at))
      when 'discarded' then format('The event was discarded at %s, with its deliveries.', hookpost_private.utc(o.discarded_at))
    end,
    case when o.outcome in ('failed', 'pending') and exists (
      select from hookpost_private.resent_successes s
      where s.webhook = o.webhook and s.event = (hookpost_private.find_delivery(o.delivery_id, array[o.webhook])).event
    ) then 'It had arrived before it was resent.' end,
    case when o.is_deleted then 'The webhook has been deleted.' end
  ) collate "default"
  from hookpost_private.event_outcomes(account_key, event_id) o;

  if not found and not exists (
    select from hookpost_private.events e where e.account_key = account_key and e.id in (event_id, hookpost_private.trimmed(event_id))
  ) then
    raise no_data_found using
      message = format('event_id: the account %s has no stored event with the id %s', hookpost_private.shown(account), hookpost_private.shown(event_id)),
      hint = 'Its transaction rolled back or is still open, the account had no webhook then, it is past the retention, or an id is spelled differently.'
        || case when exists (select from hookpost_private.outboxes) then ' It may also wait in an outbox, or be among its refused_events.' else '' end;
  end if;
end
$$;
