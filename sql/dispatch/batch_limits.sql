-- How much goes into a batch.

-- These services give each item a result of its own.
create or replace function hookpost_private.has_entries(aws jsonb)
returns boolean
language sql
immutable
return (aws ->> 'service' in ('sqs', 'eventbridge')) is true;

create or replace function hookpost_private.most_items(batch_size integer, aws jsonb)
returns integer
language sql
immutable
return case when hookpost_private.has_entries(aws) then least(batch_size, 10) else batch_size end;

-- A claim fills a batch by estimates. The worker has the bodies, and leaves those unsent that are past this.
create or replace function hookpost_private.most_request_bytes(aws jsonb)
returns integer
language sql
immutable
return case aws ->> 'service' when 'sqs' then 1048576 when 'eventbridge' then 1048575 else hookpost_private.most_body_bytes() end;

-- What a claim counts for an item, with its envelope.
create or replace function hookpost_private.item_size(data_size integer, template_parts integer)
returns integer
language sql
immutable
return hookpost_private.expected_size(data_size, template_parts) + 512;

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
    select r.webhook, sum((
      select hookpost_private.item_size(q.size, (select cardinality(w.template_parts) from hookpost_private.webhooks w where w.key = q.webhook))
      from hookpost_private.queue q
      where q.webhook = r.webhook and q.event = r.event
    )) as bytes
    from unnest(reports) r
    where hookpost_private.is_too_large_a_batch(r.status_code, r.batch_items)
    group by r.webhook, r.batch
  loop
    update hookpost_private.webhooks w
    set smaller_batch_bytes = least(refused.bytes / 2, case when w.smaller_batches_until > moment then w.smaller_batch_bytes end),
      smaller_batches_until = moment + interval '1 hour'
    where w.key = refused.webhook;
  end loop;
end
$$;
