-- How much goes into a batch.

-- These services give each item a result of its own.
create or replace function hookpost_private.has_entries(aws jsonb)
returns boolean
language sql
immutable
return (aws ->> 'service' in ('sqs', 'eventbridge')) is true;

-- A claim fills a batch by estimates. The worker has the bodies, and leaves those unsent that are past this.
create or replace function hookpost_private.most_request_bytes(aws jsonb)
returns integer
language sql
immutable
return case aws ->> 'service' when 'sqs' then 1048576 when 'eventbridge' then 1048575 else hookpost_private.most_body_bytes() end;

create or replace function hookpost_private.batch_rules_of(webhook integer, moment timestamptz)
returns hookpost_private.batch_rules
language plpgsql
stable
as $$
begin
  return (
    select (
      w.id, w.batch_wait,
      case when hookpost_private.has_entries(w.aws) then least(w.batch_size, 10) else w.batch_size end,
      least(hookpost_private.most_request_bytes(w.aws), case when w.smaller_batches_until > moment then w.smaller_batch_bytes end),
      -- Even a body without the data has cost the reading of it.
      greatest(t.data_copies, 1), hookpost_private.envelope_bytes() + coalesce(t.other_bytes, 0),
      -- An entry that succeeds would overtake one that fails beside it.
      w.ordered and not hookpost_private.has_entries(w.aws)
    )::hookpost_private.batch_rules
    from hookpost_private.webhooks w, lateral (
      -- Placeholders under different keys of the data bring one copy of it between them.
      select coalesce(sum(g.into_data) filter (where g.key is null), 0) + coalesce(max(g.into_data) filter (where g.key is not null), 0) as data_copies,
        sum(g.bytes) as other_bytes
      from (
        select p.path[2] as key, count(*) filter (where p.path[1] = 'data') as into_data, sum(octet_length(p.literal) + 64) as bytes
        from unnest(w.template_parts) p
        group by 1
      ) g
    ) t
    where w.key = webhook
  );
end
$$;

-- What a claim counts for an item.
create or replace function hookpost_private.item_size(rules hookpost_private.batch_rules, data_size integer)
returns integer
language sql
immutable
return least((rules).data_copies * data_size::bigint + (rules).other_bytes, hookpost_private.most_body_bytes())::integer;

-- A 413 to a single delivery is a failure like any other.
create or replace function hookpost_private.is_too_large_a_batch(status_code smallint, batch_items integer)
returns boolean
language sql
immutable
return (status_code = 413 and batch_items > 1) is true;

-- For an hour, a webhook's batches are half as large as one that its receiver has found too large. Going by bytes
-- and not by items keeps one large event from making all batches tiny. The caller holds the webhooks' locks.
create or replace function hookpost_private.shrink_batches(reports hookpost_private.report[], moment timestamptz)
returns void
language plpgsql
as $$
declare
  refused record;
begin
  for refused in
    select b.webhook, (
      select sum(hookpost_private.item_size(b.rules, q.size)) from hookpost_private.queue q where q.webhook = b.webhook and q.event = any (b.events)
    ) as bytes
    from (
      select r.webhook, array_agg(r.event) as events, hookpost_private.batch_rules_of(r.webhook, moment) as rules
      from unnest(reports) r
      where hookpost_private.is_too_large_a_batch(r.status_code, r.batch_items)
      group by r.webhook, r.batch
      offset 0
    ) b
  loop
    update hookpost_private.webhooks w
    set smaller_batch_bytes = least(refused.bytes / 2, case when w.smaller_batches_until > moment then w.smaller_batch_bytes end),
      smaller_batches_until = moment + interval '1 hour'
    where w.key = refused.webhook;
  end loop;
end
$$;
