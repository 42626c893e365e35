-- Claim: leasing due deliveries to a worker that has room for them.

-- Makes a lease for each class and timeout, and one for each account's bulky requests, and describes them to the worker.
create or replace function hookpost_private.write_leases(
  settings hookpost.settings, candidates hookpost_private.candidate[], accounts integer[], moment timestamptz
)
returns json
language plpgsql
as $$
declare
  described json;
begin
  with items as (
    select c.class, case when c.is_bulky then accounts[c.account] end as bulky_account, coalesce(c.timeout, settings.request_timeout) as timeout,
      c.webhook, c.batch, c.size, c.event as first_event, unnest(coalesce(c.events, array[c.event])) as event
    from unnest(candidates) c
    where c.is_taken
  ),
  leases as materialized (
    select hookpost_private.new_key(moment) as id, i.class, i.bulky_account, i.timeout,
      array_agg(i.webhook) as webhooks, array_agg(i.event) as events, array_agg(i.batch) as batches, array_agg(i.event <> i.first_event) as follows,
      array_agg(i.webhook) filter (where i.event = i.first_event) as request_webhooks,
      count(*) filter (where i.event = i.first_event) as requests, sum(i.size) filter (where i.event = i.first_event) as bytes
    from items i
    group by i.class, i.bulky_account, i.timeout
  ),
  stored as (
    insert into hookpost_private.leases (id, claimed_at, expires_at, webhooks, events, batches, follows, only_for)
    select l.id, moment, moment + l.timeout + hookpost_private.lease_margin(), l.webhooks, l.events, l.batches, l.follows,
      case when l.requests < cardinality(l.events) then l.request_webhooks end
    from leases l
  )
  select json_agg(json_build_object(
    'id', l.id, 'class', (hookpost_private.classes())[l.class], 'bulky_account', l.bulky_account, 'requests', l.requests, 'bytes', l.bytes
  ))
  into described
  from leases l;
  return described;
end
$$;

-- Spends the tokens of what was taken, and puts each webhook that has more back in line. `awaited` are
-- the webhooks whose next delivery may wait for one that is open. `has_more` says that another claim
-- may get more at once.
create or replace function hookpost_private.put_back(
  candidates hookpost_private.candidate[], moment timestamptz, out awaited integer[], out has_more boolean
)
language plpgsql
as $$
declare
  waiting record;
begin
  with webhooks as materialized (
    select c.webhook, bool_or(c.is_ordered) as is_ordered, min(c.woken_at) as woken_at, bool_or(c.is_taken) as was_served,
      min(c.due_at) filter (where not c.is_taken) as due_from,
      bool_or(not c.is_taken and coalesce(c.obstacle, 'claim_limit') = 'claim_limit') as could_go_on,
      min(coalesce(c.leaves_at, moment + hookpost_private.idle_interval())) filter (where not c.is_taken) as look_again_at,
      hookpost_private.keep_tokens(c.webhook, min(c.rate_limit), moment, min(c.tokens) - count(*) filter (where c.is_taken)) as next_token_at
    from unnest(candidates) c
    group by c.webhook
  )
  select
    array_agg(w.webhook) filter (where w.due_from is not null) as webhooks,
    array_agg(w.due_from) filter (where w.due_from is not null) as due_from,
    array_agg(case
      when w.next_token_at is not null then w.next_token_at
      when not w.could_go_on then w.look_again_at
      -- Going to the back of the line is what makes webhooks take turns.
      when w.was_served then moment
      else w.woken_at
    end) filter (where w.due_from is not null) as wake_at,
    array_agg(w.webhook) filter (where w.next_token_at is null and (w.due_from is not null or w.is_ordered)) as awaited,
    bool_or(w.could_go_on) as has_more
  into waiting
  from webhooks w;
  perform hookpost_private.wake(waiting.webhooks, waiting.due_from, moment, waiting.wake_at);
  awaited := waiting.awaited;
  has_more := waiting.has_more;
end
$$;

create or replace function hookpost_private.claim(
  settings hookpost.settings, room hookpost_private.room, moment timestamptz, out leases json, out awaited integer[], out has_more boolean
)
language plpgsql
as $$
declare
  first record := hookpost_private.take_wakeups(room, moment);
  woken hookpost_private.wakeups[] := first.woken;
  busy integer[];
  accounts integer[];
  share integer;
  candidates hookpost_private.candidate[];
  shared record;
begin
  if woken is not null then
    busy := hookpost_private.lock_webhooks(first.webhooks);
  end if;
  if busy <> '{}' then
    woken := hookpost_private.without_busy(woken, busy, moment);
  end if;
  if coalesce(cardinality(woken), 0) = 0 then
    has_more := first.is_cut_short;
    return;
  end if;

  accounts := room.accounts || first.accounts;
  share := (least(room.free_requests, hookpost_private.most_requests_per_claim()) - 1) / cardinality(woken) + 1;
  candidates := hookpost_private.read_candidates(woken, accounts, share, moment);
  if exists (select from hookpost_private.webhooks w where w.key = any (first.webhooks) and w.batch_size > 1) then
    candidates := array(
      select c from unnest(candidates || hookpost_private.read_batches(woken, accounts, share, moment)) c order by c.turn nulls first, c.woken_at, c.webhook
    );
  end if;
  shared := hookpost_private.share_room(candidates, room);
  leases := hookpost_private.write_leases(settings, shared.candidates, accounts, moment);
  if not shared.is_all then
    select * into awaited, has_more from hookpost_private.put_back(shared.candidates, moment);
  end if;
  if first.is_cut_short then
    -- Webhooks that are still in line wait for the room that these hold.
    awaited := awaited || array(select distinct c.webhook from unnest(shared.candidates) c where c.is_taken);
  end if;
  has_more := (has_more or first.is_cut_short) and shared.has_room_left;
end
$$;
