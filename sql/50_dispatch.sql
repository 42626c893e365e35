-- What a worker calls to send. Intake, results and claims run under one lock, so caps hold across
-- workers and nothing among them can deadlock. Each call is one statement with a small answer: a
-- worker that freezes cannot keep the lock. A call gives up waiting before its worker does, so that
-- nothing is leased to a worker that no longer listens.
--
-- Their plans are cached, perhaps while the tables are empty. So the entry points rule out scans,
-- and the queries reach rows by ctid or through lateral subqueries fenced with `offset 0`.

-- Takes the dispatch lock and returns the state. `tick` is then free to use, and so is all above it.
create or replace function hookpost_private.begin_dispatch()
returns hookpost_private.dispatch_states
language plpgsql
as $$
declare
  state hookpost_private.dispatch_states;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'workers need the isolation level read committed',
      hint = 'Run: alter role <worker role> set default_transaction_isolation = ''read committed''';
  end if;
  perform hookpost_private.wait_for_upgrade();
  perform pg_advisory_xact_lock(x'686f6f6b'::integer, x'64697370'::integer);
  select * into state from hookpost_private.dispatch_state;
  state.tick := greatest(state.tick + 1, hookpost_private.microseconds(clock_timestamp()));
  return state;
end
$$;

create or replace function hookpost_private.save_dispatch(state hookpost_private.dispatch_states)
returns void
language plpgsql
as $$
begin
  with replaced as (
    delete from hookpost_private.dispatch_states s
    where s.ctid = (select s.ctid from hookpost_private.dispatch_states s order by s.tick desc limit 1)
  )
  insert into hookpost_private.dispatch_states values (state.*);
end
$$;

-- Asks the next commit with an event for a notification, and returns how long to sleep at most.
create or replace function hookpost_private.fall_asleep(state hookpost_private.dispatch_states, notify boolean)
returns integer
language plpgsql
as $$
declare
  poll_ms constant integer := 250;
  moment bigint := hookpost_private.microseconds(clock_timestamp());
  asked_at bigint := coalesce(pg_sequence_last_value('hookpost_private.bell'), 0);
begin
  if not notify then
    return poll_ms;
  elsif asked_at = 0 then
    asked_at := setval('hookpost_private.bell', moment);
  end if;
  -- A transaction that passed the bell just before has drawn its seq, and commits in a moment
  -- without ringing. While one may exist, look again soon, and then ever less often.
  if pg_sequence_last_value('hookpost_private.event_seq') > state.taken_through
    or exists (select from hookpost_private.unseen u where u.horizon >= pg_snapshot_xmin(state.snapshot))
  then
    return least(greatest((moment - asked_at) / 1000, 1), poll_ms);
  end if;
  return poll_ms;
end
$$;

-- One turn of a worker: it reports results and states its room, and gets a lease and the settings.
-- It comes back after `wait_ms` or when woken, and with `report_early` as soon as it has results.
create or replace function hookpost_private.exchange(
  environment text,
  slots integer,
  free_slots integer,
  bytes bigint,
  free_bytes bigint,
  leases bigint[],
  webhooks integer[],
  events bigint[],
  started_ago_us bigint[],
  durations_ms integer[],
  status_codes smallint[],
  errors text[],
  responses text[],
  out lease bigint,
  out lease_size integer,
  out lease_bytes bigint,
  out deferred integer[],
  out wait_ms integer,
  out report_early boolean,
  out tests_waiting boolean,
  out brand text,
  out request_timeout_ms integer,
  out allowed_networks text
)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set plan_cache_mode = force_generic_plan
set lock_timeout = '5s'
set work_mem = '32MB'
as $$
declare
  state hookpost_private.dispatch_states := hookpost_private.begin_dispatch();
  unchanged constant text := state::text;
  settings hookpost.settings := hookpost_private.settings_for(environment);
  last_seq bigint := hookpost_private.last_drawn(state);
  room hookpost_private.room := (slots, case when settings.hold_sending then 0 else free_slots end, bytes, free_bytes, 0);
  -- What is left to idle webhooks alone.
  reserve integer := hookpost_private.reserved(slots, slots);
  leased hookpost_private.leases := (state.tick, null, null, '{}', '{}', '{}');
  is_held_up boolean := false;
  claim record;
  intake record;
  made record;
  opened boolean := false;
begin
  if cardinality(leases) > 0 then
    deferred := hookpost_private.finish(settings, leases, webhooks, events, started_ago_us, durations_ms, status_codes, errors, responses);
  else
    -- If a crash loses a mere claim, its requests were in flight and are simply made again.
    perform set_config('synchronous_commit', 'off', true);
  end if;

  leased.claimed_at := clock_timestamp();
  claim := hookpost_private.claim(state, room, leased);
  state := claim.state;
  room := claim.room;
  leased := claim.lease;

  -- Intake keeps pace with sending, so that most deliveries never wait in a lane. But it always
  -- moves, and hurries while slow receivers hold the room: a later event may be for an idle webhook.
  if last_seq > state.taken_through then
    if cardinality(leases) > 0 then
      is_held_up := (select avg(d) >= 100 from unnest(durations_ms) d);
    elsif room.free_slots <= reserve then
      is_held_up := room.free_slots = 0 or exists (
        select from hookpost_private.leases l where l.id >= state.lease_floor and l.claimed_at < leased.claimed_at - interval '1 second'
      );
    end if;
  end if;
  intake := hookpost_private.take_in(state, last_seq, greatest(room.free_slots - reserve, case when is_held_up then 2000 else 32 end));
  state := intake.state;
  if intake.seqs is not null then
    made := hookpost_private.expand(state, room, leased, intake.seqs);
    state := made.state;
    room := made.room;
    leased := made.lease;
    opened := made.opened;
  end if;

  if leased.events <> '{}' then
    lease := leased.id;
    lease_size := cardinality(leased.events);
    lease_bytes := room.leased_bytes;
    leased.expires_at := clock_timestamp() + settings.request_timeout + interval '20 seconds';
    insert into hookpost_private.leases values (leased.*);
  end if;
  if state::text <> unchanged then
    perform hookpost_private.save_dispatch(state);
  end if;

  report_early := claim.backlog or opened or intake.more or intake.drawn < 2;
  if intake.more and not is_held_up and room.free_slots < 2 * reserve and room.free_slots < slots then
    wait_ms := 100;
  elsif intake.more or opened or (claim.backlog and claim.moved and lease is null) then
    wait_ms := 0;
  elsif intake.drawn >= 2 then
    -- Events come faster than turns. Letting a batch gather is far cheaper than a notification each.
    wait_ms := least(2 * intake.drawn, 15);
  else
    wait_ms := hookpost_private.fall_asleep(state, settings.notify);
  end if;
  if claim.backlog and not settings.hold_sending then
    -- Room may come from a rate limit, or from another worker's results.
    wait_ms := least(wait_ms, case when claim.moved then 20 else 100 end);
  end if;

  tests_waiting := not settings.hold_sending and exists (select from hookpost_private.tests t where t.expires_at is null);
  brand := settings.brand;
  request_timeout_ms := date_part('epoch', settings.request_timeout) * 1000;
  allowed_networks := array_to_string(settings.allowed_networks, ' ');
end
$$;

-- The networks that a worker must not dial unless they are allowed.
create or replace function hookpost_private.networks_to_refuse()
returns text
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (select string_agg(r.network::text, ' ') from hookpost_private.refused_networks() r);

-- Where and how a webhook's requests go. The current secret and key come first.
create or replace view hookpost_private.destinations as
select
  w.key, w.id, w.account, w.open_generation, w.url, w.signing,
  case when w.headers <> '{}' then array(select unnest(array[h.key, h.value]) from jsonb_each_text(w.headers) h) end as headers,
  w.secret || case when w.overlap_until > statement_timestamp() then array(
    select o.secret from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > statement_timestamp() order by o.replaced_at desc
  ) end as secrets,
  w.private_key || case when w.overlap_until > statement_timestamp() then array(
    select o.private_key from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > statement_timestamp() order by o.replaced_at desc
  ) end as private_keys
from hookpost_private.webhooks w;

-- The requests of a lease, read outside the lock. They come grouped by webhook, and only the first
-- of each group carries the destination.
create or replace function hookpost_private.leased_requests(lease bigint)
returns table (
  webhook integer, event bigint, delivery uuid, attempt integer, type text, body text,
  webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[]
)
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set plan_cache_mode = force_generic_plan
set work_mem = '32MB'
as $$
begin
  perform hookpost_private.wait_for_upgrade();
  return query
  select w.key, r.event, r.id, r.attempts + 1, r.type collate "default",
    hookpost_private.envelope(r.id, r.type, r.version, r.occurred_at, w.account, r.resource_url, r.data) collate "default",
    case when r.is_first then w.id end, case when r.is_first then w.url end, case when r.is_first then w.signing end,
    case when r.is_first then w.headers end, case when r.is_first then w.secrets end, case when r.is_first then w.private_keys end
  from (
    select held.webhook, array_agg(held.event) as events, array_agg(held.unwritten) as unwritten
    from (
      select unnest(l.webhooks) as webhook, unnest(l.events) as event, unnest(l.unwritten) as unwritten
      from hookpost_private.leases l
      where l.id = lease and l.expires_at > statement_timestamp()
    ) held
    group by held.webhook
  ) held
  cross join lateral (select * from hookpost_private.destinations w where w.key = held.webhook and w.url <> '' offset 0) w
  cross join lateral (
    select wanted.event, coalesce(wanted.unwritten, d.id) as id, coalesce(d.attempts, 0) as attempts,
      e.type, e.version, e.occurred_at, e.resource_url, e.data, row_number() over () = 1 as is_first
    from (select unnest(held.events), unnest(held.unwritten)) wanted (event, unwritten)
    left join lateral (
      select d.id, d.attempts from hookpost_private.deliveries d
      where wanted.unwritten is null and d.webhook = w.key and d.event = wanted.event
      offset 0
    ) d on true
    cross join lateral (
      select e.type, e.version, e.occurred_at, e.resource_url, e.data from hookpost_private.events e where e.seq = wanted.event offset 0
    ) e
  ) r;
end
$$;
