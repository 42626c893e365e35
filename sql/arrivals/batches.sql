-- Batches from outboxes. An outbox hands out the same batch until it gets the receipt, and a batch that has a
-- receipt is not stored again. So each event arrives once, whichever side crashes and whatever becomes of it here.

-- The events of a batch. `heads` has them without their data.
create or replace function hookpost_private.events_of(heads json, data text[])
returns hookpost_private.outbox_event[]
language sql
stable
return array(
  select (
    e.account, e.event, e.event_id, coalesce(e.occurred_at, e.emitted_at), e.version, e.resource_url, e.other_versions, e.ordering_key,
    e.traceparent, e.unnest
  )::hookpost_private.outbox_event
  from rows from (
    json_to_recordset(heads) as (
      account text, event text, event_id text, emitted_at timestamptz, occurred_at timestamptz, version text, resource_url text,
      other_versions text, ordering_key text, traceparent text
    ),
    unnest(data)
  ) e
);

-- How many of the first events one call stores. Their cost grows with their accounts' webhooks, and other outboxes wait meanwhile.
create or replace function hookpost_private.slice_size(events hookpost_private.outbox_event[])
returns integer
language plpgsql
as $$
declare
  most_deliveries constant integer := 10000;
begin
  return (
    select count(*) from (
      select sum((
        select count(*) from hookpost_private.webhooks w where w.account = e.account and w.deleted_at is null
      )) over (order by e.ordinality rows between unbounded preceding and 1 preceding)
      from unnest(events) with ordinality e
    ) e (deliveries_before)
    where coalesce(e.deliveries_before, 0) < most_deliveries
  );
end
$$;

-- Emits the events in their order. Returns the reasons for those that are refused, by their place in the batch.
create or replace function hookpost_private.emit_each(events hookpost_private.outbox_event[], places_before integer)
returns jsonb
language plpgsql
as $$
declare
  e record;
  refusals jsonb := jsonb_build_object();
begin
  for e in select * from unnest(events) with ordinality loop
    begin
      perform hookpost.emit(
        e.account, e.event, e.data::jsonb, e.event_id, e.occurred_at, e.version, e.resource_url, e.other_versions::jsonb, e.ordering_key, e.traceparent
      );
    exception when data_exception or program_limit_exceeded then
      refusals := refusals || jsonb_build_object(places_before + e.ordinality, sqlerrm);
    end;
  end loop;
  return refusals;
end
$$;

-- Stores the batch's next slice. Returns the receipt, or a JSON null if the worker must call again. `follows` is the
-- outbox's batch before this one.
-- grant: worker
create or replace function hookpost_private.store_batch(environment text, batch uuid, follows uuid, heads json, data text[])
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  receipt hookpost_private.receipts;
  slice hookpost_private.outbox_event[];
begin
  -- The outbox drops its copy on the receipt.
  perform hookpost_private.begin_step(environment), hookpost_private.require_flush();
  -- A repeated call writes too, so that its commit waits for a standby. The first may have been ended while it did.
  insert into hookpost_private.receipts as r (batch) values (batch)
  on conflict on constraint receipts_pkey do update set done = r.done
  returning * into receipt;

  if receipt.done < cardinality(data) then
    slice := (hookpost_private.events_of(heads, data))[receipt.done + 1:];
    slice := slice[:hookpost_private.slice_size(slice)];
    if not hookpost_private.store_usual_events(slice) then
      receipt.refusals := receipt.refusals || hookpost_private.emit_each(slice, receipt.done);
    end if;
    receipt.done := receipt.done + cardinality(slice);
    update hookpost_private.receipts r set done = receipt.done, refusals = receipt.refusals where r.batch = batch;
    update hookpost_private.receipts r set acknowledged_at = clock_timestamp() where r.batch = follows and r.acknowledged_at is null;
  end if;
  return case when receipt.done < cardinality(data) then json 'null'
    else json_build_object('batch', batch, 'arrived_at', receipt.arrived_at, 'refusals', nullif(receipt.refusals, '{}'))
  end;
end
$$;

-- A procedure for the same reason as `poll`.
-- grant: worker
create or replace procedure hookpost_private.arrive(environment text, batch uuid, follows uuid, heads json, data text[], out receipt json)
language plpgsql
as $$
begin
  receipt := hookpost_private.store_batch(environment, batch, follows, heads, data);
  commit;
end
$$;

-- Another worker may still hold a batch that its outbox has dropped, though for a minute at most. Returns whether more are left.
create or replace function hookpost_private.expire_receipts(batch_size integer)
returns boolean
language plpgsql
as $$
declare
  removed integer;
begin
  delete from hookpost_private.receipts r where r.batch = any (array(
    select r.batch from hookpost_private.receipts r where r.acknowledged_at < now() - interval '1 hour' limit batch_size
  ));
  get diagnostics removed = row_count;
  return removed = batch_size;
end
$$;
