-- Intake: finding the events that have committed since the last look.
--
-- Events are never marked, so the state remembers which seqs are done. Transactions commit out of
-- order: a seq that was drawn and is not visible is kept in `unseen` with a horizon, and is looked
-- at again only when a transaction below that horizon has ended. Once all have, it was rolled back.
-- So an open transaction holds nothing up, and costs nothing while it stays open.

-- The last seq that has been drawn. Call it before the transaction writes: the id that the
-- transaction then gets is above those of all that drew one, and serves as their horizon.
create or replace function hookpost_private.last_drawn(state hookpost_private.dispatch_states)
returns bigint
language plpgsql
as $$
declare
  last_seq bigint := coalesce(pg_sequence_last_value('hookpost_private.event_seq'), 0);
begin
  if last_seq < state.taken_through then
    raise object_not_in_prerequisite_state using
      message = format('hookpost_private.event_seq is at %s, behind the %s events already sent', last_seq, state.taken_through),
      hint = 'The tables were copied without their sequences. Set each sequence to its value in the source.';
  end if;
  return last_seq;
end
$$;

-- Finds new events with about `wanted` deliveries, and late commits of earlier seqs. Says how many
-- new seqs it covered and whether more are waiting.
create or replace function hookpost_private.take_in(
  inout state hookpost_private.dispatch_states, last_seq bigint, wanted integer, out seqs int8multirange, out drawn bigint, out more boolean
)
language plpgsql
as $$
declare
  batch_size constant integer := 2000;
  sample_size constant integer := 16;
  fresh int8multirange;
  own_id xid8;
  look record;
begin
  drawn := least(last_seq - state.taken_through, batch_size);
  if drawn = 0 and not exists (
    select from hookpost_private.unseen u where u.horizon >= least(state.recheck_from, pg_snapshot_xmin(state.snapshot))
  ) then
    more := false;
    return;
  elsif drawn > sample_size then
    select least(drawn, ceil(wanted / nullif(avg(cardinality(e.webhooks)), 0))) into drawn
    from (select e.webhooks from hookpost_private.events e where e.seq > state.taken_through order by e.seq limit sample_size) e;
  end if;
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
  seqs := nullif(look.visible, '{}');
end
$$;
