-- Intake: committed events become deliveries and get their place in the feed.
--
-- Events are never marked, so the state remembers which seqs are done. Transactions commit out of
-- order: a seq that was drawn and is not visible is kept in `unseen` with a horizon, and is looked
-- at again only when a transaction below that horizon has ended. Once all have, it was rolled back.
-- So an open transaction holds nothing up, and costs nothing while it stays open.

-- Makes sure that each webhook has a lane. A new one starts at `after` and goes last in turn.
-- The generation is that of the queued deliveries: the webhook may have been paused since.
create or replace function hookpost_private.open_lanes(
  inout state hookpost_private.dispatch_states, webhooks integer[], generations integer[], after bigint
)
language plpgsql
as $$
#variable_conflict use_variable
declare
  opened integer;
begin
  insert into hookpost_private.lanes (turn, after, webhook, generation)
  select state.tick + row_number() over (), after, w.key, w.generation
  from unnest(webhooks, generations) w (key, generation)
  where not exists (
    select from hookpost_private.lanes l
    where l.webhook = w.key and l.turn + 0 >= state.lane_floor and l.generation = w.generation
    offset 0
  );
  get diagnostics opened = row_count;
  state.tick := state.tick + opened;
end
$$;

-- Writes the failed deliveries of events that were paused out before intake. A resend or recover
-- may have written the row already, and holds the event's lock until it commits. Waiting for that
-- would hold up every worker, so such a delivery is left to a later sweep.
create or replace function hookpost_private.cut_off(webhooks integer[], seqs bigint[])
returns void
language plpgsql
as $$
#variable_conflict use_variable
begin
  with wanted as materialized (
    select t.webhook, e.*, exists (select from hookpost_private.events free where free.seq = t.event for update skip locked) as is_free
    from unnest(webhooks, seqs) t (webhook, event)
    cross join lateral (
      select e.seq, e.id, e.type, e.created_at, octet_length(e.data) as size, e.generations[array_position(e.webhooks, t.webhook)] as generation
      from hookpost_private.events e
      where e.seq = t.event
      offset 0
    ) e
  ),
  postponed as (
    insert into hookpost_private.sweeps (webhook, event) select t.webhook, t.seq from wanted t where not t.is_free
  )
  insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, error)
  select t.seq, t.created_at, hookpost_private.delivery_id(w.id, t.id), t.webhook, t.generation, 'failed', t.size, t.type,
    hookpost_private.disabled_error()
  from wanted t
  cross join lateral (select w.id from hookpost_private.webhooks w where w.key = t.webhook offset 0) w
  where t.is_free
  on conflict do nothing;
end
$$;

-- Writes the feed and the deliveries of these committed events.
create or replace function hookpost_private.expand(inout state hookpost_private.dispatch_states, seqs int8multirange)
language plpgsql
as $$
declare
  before bigint := state.tick;
  made record;
begin
  with batch as materialized (
    select e.*, before + row_number() over () as position
    from unnest(seqs) span
    cross join lateral (
      select e.seq, e.account_key, e.id, e.type, e.created_at, e.webhooks, e.generations, octet_length(e.data) as size
      from hookpost_private.events e
      where e.seq >= lower(span) and e.seq < upper(span)
      order by e.seq
    ) e
  ),
  fed as (
    insert into hookpost_private.feed (event, position, account_key)
    select b.seq, b.position, b.account_key from batch b
  ),
  -- An event can commit after its account was deleted.
  orphaned as (
    insert into hookpost_private.purges (account_key)
    select b.account_key
    from (select distinct b.account_key from batch b) b
    where not exists (select from hookpost_private.accounts a where a.key = b.account_key offset 0)
  ),
  targets as materialized (
    select b.seq, b.type, b.created_at, b.size, b.position, b.webhook, b.generation,
      b.generation = w.open_generation as is_open, hookpost_private.delivery_id(w.id, b.id) as id
    from (
      select b.seq, b.id, b.type, b.created_at, b.size, b.position, unnest(b.webhooks) as webhook, unnest(b.generations) as generation
      from batch b
    ) b
    cross join lateral (select w.id, w.open_generation from hookpost_private.webhooks w where w.key = b.webhook offset 0) w
    where b.generation > 0
  ),
  pending as (
    insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, due_at, position)
    select t.seq, t.created_at, t.id, t.webhook, t.generation, 'pending', t.size, t.type, t.created_at, t.position
    from targets t
    where t.is_open
    returning webhook, generation
  )
  select (select count(*) from batch) as events, queued.*, closed.* into made
  from
    (select array_agg(p.webhook), array_agg(p.generation) from (select distinct * from pending) p) queued (webhooks, generations),
    (select array_agg(t.webhook), array_agg(t.seq) from targets t where not t.is_open) closed (closed_webhooks, closed_seqs);

  if made.closed_seqs is not null then
    perform hookpost_private.cut_off(made.closed_webhooks, made.closed_seqs);
  end if;
  state.tick := before + made.events;
  state := hookpost_private.open_lanes(state, made.webhooks, made.generations, before);
end
$$;

-- Takes in the next batch, and says how many new seqs it covered and whether more are waiting.
-- It must be the transaction's first write: the transaction's own, fresh id is the horizon.
create or replace function hookpost_private.take_in(inout state hookpost_private.dispatch_states, out drawn bigint, out more boolean)
language plpgsql
as $$
declare
  batch_size constant integer := 2000;
  last_seq bigint := coalesce(pg_sequence_last_value('hookpost_private.event_seq'), 0);
  fresh int8multirange;
  own_id xid8;
  look record;
begin
  if last_seq < state.taken_through then
    raise object_not_in_prerequisite_state using
      message = format('hookpost_private.event_seq is at %s, behind the %s events already sent', last_seq, state.taken_through),
      hint = 'The tables were copied without their sequences. Set each sequence to its value in the source.';
  end if;
  drawn := least(last_seq - state.taken_through, batch_size);
  if drawn > 0 then
    fresh := int8multirange(int8range(state.taken_through, state.taken_through + drawn, '(]'));
    own_id := pg_current_xact_id();
  end if;

  -- One statement, so that the snapshot it keeps is the one under which it looked.
  with suspects as materialized (
    select u.*, sum(u.width) over (order by u.horizon) - u.width as ahead
    from (
      select u.ctid as place, u.horizon, u.seqs, (select sum(upper(r) - lower(r)) from unnest(u.seqs) r) as width
      from hookpost_private.unseen u
      where u.horizon >= least(state.recheck_from, pg_snapshot_xmax(state.snapshot), (
        select min(ended) from pg_snapshot_xip(state.snapshot) ended
        where ended not in (select pg_snapshot_xip(pg_current_snapshot()))
      ))
      order by u.horizon
      limit batch_size + 1
    ) u
  ),
  cut as (
    select min(s.horizon) as horizon from suspects s where s.ahead >= batch_size
  ),
  looked as materialized (
    select s.place, s.horizon, s.seqs, v.visible,
      -- A stored horizon in the future comes from another cluster, through a dump.
      s.seqs = v.visible or s.horizon <= pg_snapshot_xmin(pg_current_snapshot())
        or (s.place is not null and s.horizon >= pg_snapshot_xmax(pg_current_snapshot())) as is_settled
    from (
      select s.place, s.horizon, s.seqs from suspects s where s.ahead < batch_size
      union all
      select null, own_id, fresh from cut where cut.horizon is null and fresh is not null
    ) s
    cross join lateral (
      select coalesce(range_agg(int8range(e.seq, e.seq + 1)), '{}')
      from unnest(s.seqs) r
      cross join lateral (select e.seq from hookpost_private.events e where e.seq >= lower(r) and e.seq < upper(r) offset 0) e
    ) v (visible)
  )
  select
    pg_current_snapshot() as snapshot,
    (select cut.horizon from cut) as recheck_from,
    count(*) > 0 as did_look,
    range_agg(l.visible) as visible,
    array_agg(l.place) filter (where l.place is not null and (l.is_settled or l.visible <> '{}')) as outdated,
    array_agg((l.horizon, l.seqs - l.visible)::hookpost_private.unseen)
      filter (where not l.is_settled and (l.place is null or l.visible <> '{}')) as still_unseen
  into look
  from looked l;

  if look.recheck_from is not null then
    drawn := 0;
  end if;
  more := look.recheck_from is not null or state.taken_through + drawn < last_seq;
  if not look.did_look then
    return;
  end if;

  state.taken_through := state.taken_through + drawn;
  state.snapshot := look.snapshot;
  state.recheck_from := look.recheck_from;
  if look.outdated is not null then
    delete from hookpost_private.unseen u where u.ctid = any (look.outdated);
  end if;
  if look.still_unseen is not null then
    insert into hookpost_private.unseen select * from unnest(look.still_unseen);
  end if;
  if look.visible <> '{}' then
    state := hookpost_private.expand(state, look.visible);
  end if;
end
$$;
