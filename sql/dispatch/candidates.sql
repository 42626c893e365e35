-- What a claim chooses from: the webhooks that are first in line, and their oldest due deliveries.

-- The lines that a worker has room for, with what is free for each.
create or replace function hookpost_private.open_lines(room hookpost_private.room)
returns table (class hookpost_private.class, floor regclass, free_requests integer, free_bytes integer)
language sql
stable
begin atomic
  select *
  from (
    select l.class, l.floor,
      hookpost_private.free_for(l.number, room.class_requests[l.number], room.free_requests) as free_requests,
      hookpost_private.free_for(l.number, room.class_bytes[l.number], room.free_bytes) as free_bytes
    from hookpost_private.lines l
  ) l
  where l.free_requests > 0 and l.free_bytes > 0;
end;

-- Takes the first wake-ups of each open line, merged with the other due ones of their webhooks. Those of
-- an account that may take no more keep their place. `is_cut_short` says that a line may have more.
create or replace function hookpost_private.take_wakeups(
  room hookpost_private.room, moment timestamptz,
  out woken hookpost_private.wakeups[], out webhooks integer[], out accounts integer[], out is_cut_short boolean
)
language plpgsql
as $$
begin
  with lines as materialized (
    select l.class, hookpost_private.time_of(hookpost_private.floor_of(l.floor)) as floor, l.free_requests, l.free_bytes,
      least(l.free_requests, hookpost_private.most_requests_per_claim()) as most
    from hookpost_private.open_lines(room) l
  ),
  first_in_line as materialized (
    select l.floor, l.most, array(
      select k.webhook from hookpost_private.wakeups k
      where k.class = l.class and k.wake_at between l.floor and moment
        and k.account_key <> all (room.reading || array(
          select a.key
          from (
            select unnest(room.accounts), unnest(room.account_requests), unnest(room.account_bytes),
              unnest(room.doubtful_requests), unnest(room.doubtful_bytes)
          ) a (key, requests, bytes, doubtful_requests, doubtful_bytes)
          where not hookpost_private.may_take(a.requests, a.bytes, room.free_requests, room.free_bytes)
            or not hookpost_private.may_take(a.doubtful_requests, a.doubtful_bytes, l.free_requests, l.free_bytes)
        ))
      order by k.wake_at
      limit l.most
      for update skip locked
    ) as webhooks
    from lines l
  ),
  taken as (
    delete from hookpost_private.wakeups k
    where k.ctid = any (array(
      select k.ctid from first_in_line f, lateral (
        select k.ctid from hookpost_private.wakeups k
        where k.webhook = any (f.webhooks) and k.wake_at between f.floor and moment
        for update skip locked
      ) k
    ))
    returning k.*
  )
  select array_agg(t.merged), array_agg(t.webhook), array_agg(t.account_key),
    exists (select from first_in_line f where cardinality(f.webhooks) = f.most)
  into woken, webhooks, accounts, is_cut_short
  from (
    select (min(t.wake_at), min(t.due_from), t.webhook, t.account_key, null)::hookpost_private.wakeups as merged,
      t.webhook, t.account_key
    from taken t
    group by t.webhook, t.account_key
  ) t;
end
$$;

-- Puts the `busy` webhooks, which others hold, back in line, and returns the rest. A worker's lock is soon
-- gone and the application's may last, so the wait is a tenth of how long the deliveries have been due.
create or replace function hookpost_private.without_busy(woken hookpost_private.wakeups[], busy integer[], moment timestamptz)
returns hookpost_private.wakeups[]
language plpgsql
as $$
begin
  perform hookpost_private.wake(array_agg(k.webhook), array_agg(k.due_from), moment, array_agg(
    moment + (moment - greatest(k.due_from, moment - 10 * hookpost_private.idle_interval())) / 10
  ))
  from unnest(woken) k
  where k.webhook = any (busy);
  return array(select k from unnest(woken) k where k.webhook <> all (busy));
end
$$;

-- The woken webhooks that may send, each with room for up to `share` requests.
--
-- The caller has locked the webhooks. Only the snapshot of a later statement has the last holder's lease.
create or replace function hookpost_private.claimants(
  woken hookpost_private.wakeups[], accounts integer[], share integer, moment timestamptz, lease_floor bigint
)
returns setof hookpost_private.claimant
language sql
stable
begin atomic
  select k.webhook, w.account, w.class, w.open_generation, w.ordered, w.is_batched, w.template_parts, w.rate_limit, w.tokens, w.request_timeout,
    k.wake_at, k.due_from, k.open_events, k.open_requests, w.most,
    case
      when w.most = floor(w.tokens) then 'rate_limit'::hookpost_private.obstacle
      when w.most >= w.free_requests then 'open_requests'
      else 'claim_limit'
    end
  from (
    -- A full join is never a nested loop, whatever the planner guesses about its two sides.
    select k.*, coalesce(o.events, '{}') as open_events, coalesce(o.requests, 0)::integer as open_requests
    from unnest(woken) k
    full join (
      select o.webhook, array_agg(o.event) as events, count(*) filter (where o.follows is not true) as requests
      from hookpost_private.open_requests o
      -- Other webhooks' batches can have thousands of items.
      where o.lease >= lease_floor and (o.only_for is null or o.only_for && array(select k.webhook from unnest(woken) k))
      group by o.webhook
    ) o on o.webhook = k.webhook
    offset 0
  ) k
  cross join lateral (
    select w.*, greatest(least(share, w.free_requests, floor(w.tokens)), 0)::integer as most
    from (
      select w.open_generation, w.ordered, w.batch_size > 1 as is_batched, w.rate_limit, w.request_timeout,
        case
          when w.ordered and cardinality(k.open_events) - k.open_requests >= hookpost_private.most_open_followers() then 0
          else w.max_in_flight - k.open_requests
        end as free_requests,
        cardinality(w.template_parts) as template_parts,
        hookpost_private.tokens_left(w.key, w.rate_limit, moment) as tokens,
        array_position(accounts, w.account_key) as account,
        array_position(
          hookpost_private.classes(),
          hookpost_private.class_of((select h.has_timed_out from hookpost_private.health h where h.webhook = w.key))
        ) as class
      from hookpost_private.webhooks w
      where w.key = k.webhook and (w.held_until > moment) is not true
      offset 0
    ) w
    offset 0
  ) w;
end;

-- The due deliveries of each claimant without batches: those that it has room for, and then one more, to learn where it
-- goes on. Each webhook's first comes in the order of waking, and the rest by how many their webhook then has open.
create or replace function hookpost_private.read_candidates(
  woken hookpost_private.wakeups[], accounts integer[], share integer, moment timestamptz
)
returns hookpost_private.candidate[]
language plpgsql
as $$
declare
  lease_floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
begin
  return array(
    select (
      w.key, w.account, w.class, w.is_ordered, w.rate_limit, w.tokens, w.woken_at,
      q.event, q.due_at, hookpost_private.expected_size(q.size, w.template_parts),
      case when q.nth <= w.most then q.obstacle else w.limit_met end,
      false, false, t.turn, w.timeout, null, null, null
    )::hookpost_private.candidate
    from hookpost_private.claimants(woken, accounts, share, moment, lease_floor) w
    cross join lateral (
      (
        select q.event, q.due_at, q.size, row_number() over (order by q.due_at rows unbounded preceding) as nth,
          null::hookpost_private.obstacle
        from hookpost_private.queue q
        where not w.is_ordered and not w.is_batched and q.webhook = w.key and q.generation = w.generation
          and q.due_at between w.due_from and moment and q.event not in (select unnest(w.open_events))
        order by q.due_at
        limit w.most + 1
      )
      union all
      select * from hookpost_private.next_in_order(
        w.key, w.generation, w.due_from, moment, w.open_events, w.most,
        most_to_park => hookpost_private.most_parked_per_claim() / cardinality(woken) + 1
      )
      where w.is_ordered and not w.is_batched
    ) q
    cross join lateral (select case when q.nth > 1 then w.open_requests + q.nth end) t (turn)
    order by t.turn nulls first, w.woken_at, w.key
  );
end
$$;
