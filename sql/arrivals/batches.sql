-- Batches from outboxes. An outbox hands out the same batch until it gets the receipt, and a batch that has a
-- receipt is not stored again. So each event arrives once, whichever side crashes and whatever becomes of it here.

-- Emits the events in their order. Returns the reasons for those that are refused, by their place in the batch.
create or replace function hookpost_private.emit_each(batch hookpost_private.outbox_event[])
returns jsonb
language plpgsql
as $$
declare
  e record;
  refusals jsonb;
begin
  for e in select * from unnest(batch) with ordinality loop
    begin
      perform hookpost.emit(
        e.account, e.event, e.data::jsonb, e.event_id, e.occurred_at, e.version, e.resource_url, e.other_versions::jsonb, e.ordering_key, e.traceparent
      );
    exception when data_exception or program_limit_exceeded then
      refusals := coalesce(refusals, '{}') || jsonb_build_object(e.ordinality, sqlerrm);
    end;
  end loop;
  return refusals;
end
$$;

-- `follows` is the outbox's batch before this one. `heads` has the events without their data. Returns the receipt.
-- grant: worker
create or replace function hookpost_private.store_batch(environment text, batch uuid, follows uuid, heads json, data text[])
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  events hookpost_private.outbox_event[];
  refused jsonb;
begin
  -- The outbox drops its copy on the receipt.
  perform hookpost_private.begin_step(environment), hookpost_private.require_flush();
  insert into hookpost_private.receipts (batch) values (batch) on conflict do nothing;
  if found then
    events := array(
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
    if not hookpost_private.store_usual_events(events) then
      refused := hookpost_private.emit_each(events);
      update hookpost_private.receipts r set refusals = refused where r.batch = batch and refused is not null;
    end if;
    update hookpost_private.receipts r set acknowledged_at = clock_timestamp() where r.batch = follows;
  else
    -- The first call may have been ended while it waited for a standby. Only a commit that has written waits again.
    update hookpost_private.receipts r set arrived_at = r.arrived_at where r.batch = batch;
  end if;
  return (select json_build_object('batch', r.batch, 'arrived_at', r.arrived_at, 'refusals', r.refusals) from hookpost_private.receipts r where r.batch = batch);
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
