-- Claiming: which due deliveries a worker sends next.
--
-- A request's level is the number of requests that its webhook then has open, plus one if the
-- webhook is slow. Lower levels go first, and higher ones must leave more of the worker's room
-- free, up to a quarter. So the last slots and bytes always go to idle, quick webhooks.

create or replace function hookpost_private.reserved(capacity bigint, level bigint)
returns bigint
language sql
immutable
return case when capacity > 1 then ((capacity + 3) / 4 * (level - 1) + level - 1) / level else 0 end;

-- Whether a request of this level may start, if it brings the turn's totals to these.
create or replace function hookpost_private.fits(room hookpost_private.room, level bigint, requests bigint, bytes bigint)
returns boolean
language sql
immutable
return requests <= (room).free_slots - hookpost_private.reserved((room).slots, level)
  and (room).leased_bytes + bytes <= (room).free_bytes - hookpost_private.reserved((room).bytes, level);

-- Whether the turn's lease can take this many more bytes. One that its worker cannot read in time
-- would be leased again and again, and never sent.
create or replace function hookpost_private.lease_holds(room hookpost_private.room, bytes bigint)
returns boolean
language sql
immutable
return (room).leased_bytes + bytes <= 4 * 1024 * 1024;

-- How many requests each webhook has open, with those of a lease that is not stored yet.
-- A map, since a join could become a nested loop over both sides.
create or replace function hookpost_private.count_open(state hookpost_private.dispatch_states, lease hookpost_private.leases)
returns jsonb
language plpgsql
stable
as $$
begin
  return (
    select coalesce(jsonb_object_agg(o.webhook, o.open), '{}')
    from (
      select r.webhook, count(*) as open
      from (
        select unnest(l.webhooks) from hookpost_private.leases l where l.id >= state.lease_floor
        union all
        select unnest(lease.webhooks)
      ) r (webhook)
      group by r.webhook
    ) o
  );
end
$$;

-- Fills the empty lease from the lanes, within the worker's room. `backlog` says whether due
-- deliveries are left.
create or replace function hookpost_private.claim(
  inout state hookpost_private.dispatch_states, inout room hookpost_private.room, inout lease hookpost_private.leases,
  out backlog boolean, out moved boolean
)
language plpgsql
as $$
declare
  moment timestamptz := lease.claimed_at;
  free_slots integer := room.free_slots;
  open_by_webhook jsonb;
  made record;
begin
  backlog := exists (select from hookpost_private.lanes l where l.turn >= state.lane_floor);
  moved := false;
  if not backlog or free_slots <= 0 then
    return;
  end if;
  open_by_webhook := hookpost_private.count_open(state, lease);

  -- Read lazily: with enough idle lanes at the front, the rest are never looked at.
  with ready as materialized (
    select l.*, w.is_open, a.tokens, o.open + coalesce(h.slow, false)::integer as handicap,
      case when w.is_open then least(w.max_in_flight - o.open, floor(a.tokens)::integer) else 0 end as most
    from (select l.ctid as place, l.* from hookpost_private.lanes l where l.turn >= state.lane_floor order by l.turn) l
    cross join lateral (select coalesce((open_by_webhook -> l.webhook::text)::integer, 0) offset 0) o (open)
    left join lateral (
      select w.max_in_flight, w.rate_limit, true as is_open
      from hookpost_private.webhooks w
      where w.key = l.webhook and w.open_generation = l.generation
      offset 0
    ) w on true
    left join lateral (
      select h.slow, h.pause_due from hookpost_private.health h where h.webhook = l.webhook and h.generation = l.generation offset 0
    ) h on true
    left join lateral (
      select least(w.rate_limit, (
        select a.tokens + w.rate_limit * greatest(date_part('epoch', moment - a.counted_at), 0)
        from hookpost_private.allowances a
        where a.webhook = l.webhook
        order by a.counted_at desc
        limit 1
      ))
      where w.rate_limit is not null
      offset 0
    ) a (tokens) on true
    where w.is_open is null or h.pause_due is null
  ),
  chosen as materialized (
    (select * from ready r where r.is_open is null or (r.handicap = 0 and r.most > 0))
    union all
    (
      select * from ready r
      where r.handicap > 0 and r.most > 0 and free_slots > hookpost_private.reserved(room.slots, r.handicap + 1)
      order by r.handicap, r.turn
    )
    limit free_slots
  ),
  -- One more than its share is read of each lane, to learn whether any are left.
  heads as materialized (
    select c.place, c.turn, c.webhook, c.generation, c.tokens, d.nth, c.handicap + d.nth as level, d.nth <= c.share as is_offered,
      d.event, d.position, d.size
    from (select c.*, least(c.most, (free_slots - 1) / count(*) over () + 1) as share from chosen c) c
    left join lateral (
      select d.*, row_number() over () as nth
      from (
        select d.event, d.position, d.size
        from hookpost_private.deliveries d
        where d.webhook = c.webhook and d.position > c.after and c.is_open
        order by d.position
        limit c.share + 1
      ) d
    ) d on true
  ),
  -- The sums only grow along this order and the next, so what is taken of a lane is its front.
  fitting as (
    select h.*, coalesce(
      h.is_offered and hookpost_private.fits(
        room, h.level, count(*) filter (where h.is_offered) over so_far, sum(h.size) filter (where h.is_offered) over so_far
      ),
      false
    ) as has_room
    from heads h
    window so_far as (order by h.level, h.turn rows unbounded preceding)
  ),
  -- The lease is filled in turn. By level, a few idle webhooks with large payloads would fill every one.
  picked as materialized (
    select f.*, f.has_room and hookpost_private.lease_holds(room, sum(f.size) filter (where f.has_room) over so_far) as is_taken
    from fitting f
    window so_far as (order by f.nth, f.turn rows unbounded preceding)
  ),
  served as materialized (
    select p.place, min(p.turn) as turn, min(p.webhook) as webhook, min(p.generation) as generation, min(p.tokens) as tokens,
      count(*) filter (where p.is_taken) as taken, max(p.position) filter (where p.is_taken) as after,
      bool_or(p.event is not null and not p.is_taken) as has_more
    from picked p
    group by p.place
    having bool_or(p.is_taken or p.event is null)
  ),
  left_lanes as (
    delete from hookpost_private.lanes l where l.ctid = any (array(select s.place from served s))
  ),
  requeued as (
    insert into hookpost_private.lanes (turn, after, webhook, generation)
    select state.tick + row_number() over (order by s.turn), s.after, s.webhook, s.generation
    from served s
    where s.has_more
  ),
  outdated_allowances as (
    delete from hookpost_private.allowances a
    where a.ctid = any (array(
      select (select a.ctid from hookpost_private.allowances a where a.webhook = s.webhook order by a.counted_at desc limit 1)
      from served s
      where s.tokens is not null
    ))
  ),
  spent as (
    insert into hookpost_private.allowances (webhook, counted_at, tokens)
    select s.webhook, moment, s.tokens - s.taken from served s where s.tokens is not null
  )
  select (select count(*) from served) as lanes, array_agg(p.webhook) as webhooks, array_agg(p.event) as events, sum(p.size) as bytes
  into made
  from picked p
  where p.is_taken;

  if made.events is not null then
    lease.webhooks := made.webhooks;
    lease.events := made.events;
    lease.unwritten := array_fill(null::uuid, array[cardinality(made.events)]);
    room.free_slots := free_slots - cardinality(made.events);
    room.leased_bytes := room.leased_bytes + made.bytes;
  end if;
  moved := made.lanes > 0;
  state.tick := state.tick + made.lanes;
  backlog := exists (select from hookpost_private.lanes l where l.turn >= state.lane_floor);
end
$$;
