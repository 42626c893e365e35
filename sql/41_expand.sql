-- Expanding: events that intake found become deliveries and get their place in the feed.
--
-- A delivery for which the worker has room is leased at once, and its row is written only when the
-- attempt is reported. That is one write in place of three. The others wait in their webhook's lane.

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

-- Writes the feed for these committed events, and leases or queues their deliveries.
-- `opened` says whether there are new lanes to claim from.
create or replace function hookpost_private.expand(
  inout state hookpost_private.dispatch_states, inout room hookpost_private.room, inout lease hookpost_private.leases,
  seqs int8multirange, out opened boolean
)
language plpgsql
as $$
declare
  before bigint := state.tick;
  open_by_webhook jsonb := hookpost_private.count_open(state, lease);
  made record;
begin
  with batch as materialized (
    select e.*, before + row_number() over () as position
    from unnest(seqs) span
    cross join lateral (
      select e.seq, e.account_key, e.id, e.webhooks, e.generations, octet_length(e.data) as size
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
  -- Grouped, so that each webhook is looked up once.
  targets as (
    select g.webhook, g.generation, w.id as webhook_id, w.is_open, w.open, w.most,
      unnest(g.seqs) as seq, unnest(g.ids) as event_id, unnest(g.sizes) as size, unnest(g.positions) as position,
      generate_series(w.open + 1, w.open + cardinality(g.seqs)) as level
    from (
      select b.webhook, b.generation,
        array_agg(b.seq) as seqs, array_agg(b.id) as ids, array_agg(b.size) as sizes, array_agg(b.position) as positions
      from (select b.seq, b.id, b.size, b.position, unnest(b.webhooks) as webhook, unnest(b.generations) as generation from batch b) b
      where b.generation > 0
      group by b.webhook, b.generation
    ) g
    cross join lateral (
      select w.id, w.open_generation = g.generation as is_open, coalesce((open_by_webhook -> w.key::text)::integer, 0) as open,
        -- Rate limits and handicaps are for `claim` to apply.
        case when w.open_generation = g.generation and w.rate_limit is null and not exists (
          select from hookpost_private.health h where h.webhook = w.key and (h.slow or h.pause_due is not null) offset 0
        ) then w.max_in_flight else 0 end as most
      from hookpost_private.webhooks w
      where w.key = g.webhook
      offset 0
    ) w
  ),
  judged as materialized (
    select t.webhook, t.generation, t.seq, t.size, t.position, t.is_open, hookpost_private.delivery_id(t.webhook_id, t.event_id) as id,
      t.level <= t.most and hookpost_private.fits(
        room, t.level, count(*) filter (where t.level <= t.most) over so_far, sum(t.size) filter (where t.level <= t.most) over so_far
      ) and hookpost_private.lease_holds(room, sum(t.size) filter (where t.level <= t.most) over so_far) as is_taken
    from targets t
    window so_far as (order by t.level, t.position rows unbounded preceding)
  ),
  queued as (
    insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, due_at, position)
    select j.seq, e.created_at, j.id, j.webhook, j.generation, 'pending', j.size, e.type, e.created_at, j.position
    from judged j
    cross join lateral (select e.created_at, e.type from hookpost_private.events e where e.seq = j.seq offset 0) e
    where j.is_open and not j.is_taken
    returning webhook, generation
  )
  select (select count(*) from batch) as events, taken.*, waiting.*, closed.* into made
  from
    (select array_agg(j.webhook), array_agg(j.seq), array_agg(j.id), sum(j.size) from judged j where j.is_taken) taken (webhooks, seqs, ids, bytes),
    (select array_agg(q.webhook), array_agg(q.generation) from (select distinct * from queued) q) waiting (lane_webhooks, lane_generations),
    (select array_agg(j.webhook), array_agg(j.seq) from judged j where not j.is_open) closed (closed_webhooks, closed_seqs);

  if made.seqs is not null then
    lease.webhooks := lease.webhooks || made.webhooks;
    lease.events := lease.events || made.seqs;
    lease.unwritten := lease.unwritten || made.ids;
    room.free_slots := room.free_slots - cardinality(made.seqs);
    room.leased_bytes := room.leased_bytes + made.bytes;
  end if;
  if made.closed_seqs is not null then
    perform hookpost_private.cut_off(made.closed_webhooks, made.closed_seqs);
  end if;
  state.tick := before + made.events;
  if made.lane_webhooks is not null then
    state := hookpost_private.open_lanes(state, made.lane_webhooks, made.lane_generations, before);
  end if;
  opened := state.tick > before + made.events;
end
$$;
