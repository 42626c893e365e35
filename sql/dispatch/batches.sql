-- Batches: a candidate of a webhook whose `batch_size` is over 1 is one request with several deliveries.

-- Says why the webhook's deliveries from `due_at` on stay behind. `size` is of those that were read in vain.
create or replace function hookpost_private.held_back(
  c hookpost_private.claimant, due_at timestamptz, obstacle hookpost_private.obstacle, size integer default 0, leaves_at timestamptz default null
)
returns hookpost_private.candidate
language sql
immutable
return (
  (c).key, (c).account, (c).class, (c).is_ordered, (c).rate_limit, (c).tokens, (c).woken_at, null, due_at, size, obstacle, false, false,
  null, (c).timeout, null, null, leaves_at
)::hookpost_private.candidate;

-- The webhook's `nth` batch of this claim. Its items are in the order of their events, and its id comes from them, so
-- a retry has the same.
create or replace function hookpost_private.batch_of(
  c hookpost_private.claimant, webhook_id uuid, nth integer, events bigint[], due_at timestamptz, size integer
)
returns hookpost_private.candidate
language plpgsql
stable
as $$
declare
  batch hookpost_private.candidate := hookpost_private.held_back(c, due_at, null, size);
begin
  batch.events := array(select e from unnest(events) e order by e);
  batch.event := batch.events[1];
  -- In a namespace of its own, so that it is no delivery's id.
  batch.batch := hookpost_private.delivery_id(hookpost_private.delivery_id(webhook_id, ''), array_to_string(batch.events, ' '));
  batch.turn := case when nth > 1 then c.open_requests + nth end;
  return batch;
end
$$;

-- Packs the due deliveries, as they come. A batch ends when it is full, and where those of an earlier batch begin or end,
-- so that a retry goes as it was. Only the last one can wait for more.
create or replace function hookpost_private.pack(
  c hookpost_private.claimant, rules hookpost_private.batch_rules, moment timestamptz, most_to_park integer
)
returns setof hookpost_private.candidate
language plpgsql
as $$
declare
  item record;
  following record;
  packed integer := 0;
  packed_bytes integer := 0;
  -- Of the batch that is being filled.
  events bigint[];
  bytes integer := 0;
  due_at timestamptz;
  leaves_at timestamptz;
  earlier_batch uuid;
  is_full boolean := false;
begin
  for item in
    select * from hookpost_private.due_items(
      c, rules, moment, least(c.most * rules.most_items, rules.most_items + hookpost_private.most_requests_per_claim()), most_to_park
    )
  loop
    if item.obstacle = 'open_requests' then
      return next hookpost_private.held_back(c, item.due_at, item.obstacle);
      continue;
    end if;
    if events is not null and (is_full or bytes + item.size > rules.most_bytes or item.batch is distinct from earlier_batch) then
      packed := packed + 1;
      packed_bytes := packed_bytes + bytes;
      return next hookpost_private.batch_of(c, rules.webhook_id, packed, events, due_at, bytes);
      events := null;
      bytes := 0;
      due_at := null;
      leaves_at := null;
    end if;
    due_at := coalesce(due_at, item.due_at);
    if packed = c.most then
      return next hookpost_private.held_back(c, due_at, c.limit_met);
      return;
    elsif item.obstacle is not null or packed_bytes >= hookpost_private.most_account_bytes_per_claim() then
      return next hookpost_private.held_back(c, due_at, 'claim_limit', bytes);
      return;
    end if;

    events := array_append(events, item.event);
    bytes := bytes + item.size;
    leaves_at := least(leaves_at, item.leaves_at);
    earlier_batch := item.batch;
    is_full := cardinality(events) = rules.most_items or bytes >= rules.most_bytes;
    if rules.takes_followers and not is_full then
      following := hookpost_private.followers(c, rules, item.event, rules.most_items - cardinality(events), rules.most_bytes - bytes);
      events := events || following.events;
      bytes := bytes + following.bytes;
      is_full := following.is_full or cardinality(events) = rules.most_items;
    end if;
  end loop;

  if events is not null and (is_full or leaves_at <= moment) then
    return next hookpost_private.batch_of(c, rules.webhook_id, packed + 1, events, due_at, bytes);
  elsif events is not null then
    return next hookpost_private.held_back(c, due_at, 'batch_wait', bytes, leaves_at);
  end if;
end
$$;

-- The claimant's batches, and what holds the rest back.
create or replace function hookpost_private.next_batches(c hookpost_private.claimant, moment timestamptz, most_to_park integer)
returns setof hookpost_private.candidate
language plpgsql
as $$
declare
  rules hookpost_private.batch_rules := hookpost_private.batch_rules_of(c.key, moment);
  few record;
begin
  c.due_from := least(c.due_from, hookpost_private.take_later_wakeups(c.key, moment));
  if c.is_ordered and rules.wait > '0' then
    few := hookpost_private.too_few(c, rules);
    if few.until > moment then
      return next hookpost_private.held_back(c, c.due_from, 'batch_wait', few.bytes, few.until);
      return;
    end if;
  end if;
  return query select * from hookpost_private.pack(c, rules, moment, most_to_park);
end
$$;

-- The batches of the claimants that have them, in the order of waking. Reading stops for an account, and for all, where
-- the claim could take no more. The webhooks that are left keep their place.
create or replace function hookpost_private.read_batches(
  woken hookpost_private.wakeups[], accounts integer[], share integer, moment timestamptz
)
returns hookpost_private.candidate[]
language plpgsql
as $$
declare
  lease_floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
  c hookpost_private.claimant;
  batch hookpost_private.candidate;
  batches hookpost_private.candidate[];
  account_bytes integer[];
  bytes integer := 0;
begin
  for c in
    select * from hookpost_private.claimants(woken, accounts, share, moment, lease_floor) w where w.is_batched order by w.woken_at, w.key
  loop
    if c.most = 0 then
      batches := array_append(batches, hookpost_private.held_back(c, c.due_from, c.limit_met));
    elsif bytes >= hookpost_private.most_bytes_per_claim() or account_bytes[c.account] >= hookpost_private.most_account_bytes_per_claim() then
      batches := array_append(batches, hookpost_private.held_back(c, c.due_from, 'claim_limit'));
    else
      for batch in select * from hookpost_private.next_batches(c, moment, hookpost_private.most_parked_per_claim() / cardinality(woken) + 1) loop
        batches := array_append(batches, batch);
        account_bytes[c.account] := coalesce(account_bytes[c.account], 0) + batch.size;
        bytes := bytes + batch.size;
      end loop;
      -- Each open delivery of an ordered webhook has been read too.
      account_bytes[c.account] := coalesce(account_bytes[c.account], 0)
        + c.is_ordered::integer * cardinality(c.open_events) * hookpost_private.envelope_bytes();
    end if;
  end loop;
  return batches;
end
$$;
