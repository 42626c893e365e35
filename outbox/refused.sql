-- The events that Hookpost's database has refused.

-- Its owner can delete from it.
-- grant: app
create or replace view hookpost.refused_events as
select r.account, r.event, r.data::jsonb as data, r.event_id, r.occurred_at, r.version, r.resource_url, r.other_versions::jsonb as other_versions,
  r.ordering_key, r.traceparent, r.emitted_at, r.refused_at, r.reason
from hookpost_outbox.refused r;

-- The receipt has the reasons by the events' places in the batch.
create or replace function hookpost_outbox.keep_refused(number bigint, receipt json)
returns void
language plpgsql
as $$
begin
  insert into hookpost_outbox.refused (
    batch, place, emitted_at, refused_at, occurred_at, account, account_hash, event, event_id, version, resource_url, ordering_key, traceparent,
    other_versions, data, reason
  )
  select b.number, e.ordinality, e.emitted_at, (receipt ->> 'arrived_at')::timestamptz, coalesce(e.occurred_at, e.emitted_at),
    e.account, hookpost_outbox.id_hash(e.account), e.event, e.event_id, e.version, e.resource_url, e.ordering_key, e.traceparent,
    e.other_versions, e.unnest, r.reason
  from hookpost_outbox.batches b
  cross join rows from (json_populate_recordset(null::hookpost_outbox.events, b.heads), unnest(b.data)) with ordinality e
  join json_each_text(receipt -> 'refusals') r (place, reason) on r.place::integer = e.ordinality
  where b.number = keep_refused.number;
end
$$;

-- Applies the retention and `delete_account` of Hookpost's database, to as many rows as is quick.
create or replace function hookpost_outbox.forget_refused(verdict json)
returns void
language plpgsql
as $$
begin
  delete from hookpost_outbox.refused where ctid = any (array(
    select r.ctid from hookpost_outbox.refused r
    where r.ctid = any (array(
      select r.ctid from hookpost_outbox.refused r where r.refused_at < (verdict ->> 'refused_before')::timestamptz
      union all
      -- Also what was still waiting here when its account was deleted.
      select r.ctid from json_to_recordset(verdict -> 'deleted_accounts') d (id_hash bytea, deleted_at timestamptz)
      join hookpost_outbox.refused r on r.account_hash = d.id_hash and least(r.emitted_at, r.refused_at) <= d.deleted_at
      limit 10000
    ))
    for update skip locked
  ));
end
$$;
