-- Handing events to workers. A batch is *sealed* once: its events leave the table, and it gets an id. It is then
-- handed out until a worker brings its receipt, and only then is the next one sealed. That keeps the events' order.

-- The last batch without its events. There is none before the first.
create or replace view hookpost_outbox.last_batch as
select b.number, b.id, b.follows, b.handed_out_at, b.size, b.oldest_emitted_at, b.floor from hookpost_outbox.batches b order by b.number desc limit 1;

-- The numbers of the events for the next batch. As with every limit in bytes, the last event may pass it.
create or replace function hookpost_outbox.next_events(floor bigint, out seqs bigint[], out is_full boolean)
language plpgsql
as $$
declare
  most_events constant integer := 3000;
  most_bytes constant integer := 1048576;
begin
  select array_agg(e.seq order by e.seq) filter (where e.bytes_before < most_bytes), count(*) = most_events or max(e.bytes_before) >= most_bytes
  into seqs, is_full
  from (
    select e.seq, sum(e.bytes) over (order by e.seq) - e.bytes as bytes_before
    from (
      select e.seq, octet_length(e.data) + coalesce(octet_length(e.other_versions), 0) + coalesce(octet_length(e.resource_url), 0) as bytes
      from hookpost_outbox.events e
      where e.seq > floor
      order by e.seq
      limit most_events
    ) e
  ) e;
end
$$;

-- Puts a batch of these events, or an empty one, in place of the last, which has arrived. Returns its id unless it is empty.
create or replace function hookpost_outbox.seal(last hookpost_outbox.last_batch, seqs bigint[], floor hookpost_outbox.floor)
returns uuid
language plpgsql
as $$
#variable_conflict use_variable
declare
  id uuid;
  size integer := 0;
  oldest timestamptz;
  heads json;
  data text[];
begin
  -- A batch that was handed out and then lost in a crash would come again under another id.
  perform hookpost_outbox.require_flush();
  floor.noted_by := coalesce(floor.noted_by, pg_current_xact_id());
  if seqs is not null then
    with taken as (delete from hookpost_outbox.events e where e.seq = any (seqs) returning e.*)
    select count(*), min(e.emitted_at), json_agg(head), array_agg(e.data) into size, oldest, heads, data
    from (select * from taken e order by e.seq) e, lateral (
      select e.account, e.event, e.event_id, e.emitted_at, e.occurred_at, e.version, e.resource_url, e.ordering_key, e.traceparent, e.other_versions
    ) head;
    id := case when size > 0 then gen_random_uuid() end;
  end if;
  delete from hookpost_outbox.batches b where b.number = last.number;
  insert into hookpost_outbox.batches (number, id, follows, handed_out_at, size, oldest_emitted_at, floor, heads, data)
  values (coalesce(last.number, 0) + 1, id, coalesce(last.id, last.follows), clock_timestamp(), size, oldest, floor, heads, data);
  return id;
end
$$;

-- Takes the worker's receipt, and names a batch for it if it wants one and there is one. It asks again `wait_ms`
-- after it has stored that. While there is nothing to do, this writes nothing.
-- grant: worker
create or replace function hookpost_outbox.next_batch(environment text, receipt json, is_wanted boolean, out id uuid, out wait_ms integer)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  -- How long a batch is left to the worker that has it.
  patience constant interval := interval '3 seconds';
  busy_ms constant integer := 25;
  quiet_ms constant integer := 100;
  last hookpost_outbox.last_batch;
  floor hookpost_outbox.floor;
  seqs bigint[];
  is_full boolean;
  began timestamptz;
  is_busy boolean;
begin
  perform hookpost_outbox.begin_step(environment), pg_advisory_xact_lock(x'686f6f6b'::integer, x'6f757462'::integer);
  select * into last from hookpost_outbox.last_batch;
  began := clock_timestamp();
  is_busy := last.handed_out_at between began - patience and began;
  if last.id is not null and last.id is distinct from (receipt ->> 'batch')::uuid then
    wait_ms := 2 * quiet_ms;
    if is_wanted and not is_busy then
      -- As a write, it also waits for a standby, which the call that sealed the batch may not have done to the end.
      perform hookpost_outbox.require_flush();
      update hookpost_outbox.batches b set handed_out_at = began where b.number = last.number;
      id := last.id;
    end if;
    return;
  end if;

  floor := hookpost_outbox.raised(last.floor);
  if is_wanted then
    select * into seqs, is_full from hookpost_outbox.next_events(hookpost_outbox.floor_of(last.floor));
  end if;
  -- However slow looking gets, it takes a fifth of the time at most.
  wait_ms := case when is_full then 0 else greatest(
    case when is_busy or seqs is not null then busy_ms else quiet_ms end, least(4000 * date_part('epoch', clock_timestamp() - began), 5000)::integer
  ) end;
  if is_full or not is_wanted then
    floor.seq := least(floor.seq, coalesce(seqs[cardinality(seqs)], hookpost_outbox.floor_of(last.floor)));
  end if;

  if last.id is not null and receipt ->> 'refusals' is not null then
    perform hookpost_outbox.keep_refused(last.number, receipt);
  end if;
  if last.id is not null or seqs is not null then
    id := hookpost_outbox.seal(last, seqs, floor);
  end if;
end
$$;

-- A procedure, since it commits by itself: its locks never wait for the worker or the network.
-- grant: worker
create or replace procedure hookpost_outbox.take(environment text, receipt json, is_wanted boolean, out id uuid, out wait_ms integer)
language plpgsql
as $$
begin
  select * into id, wait_ms from hookpost_outbox.next_batch(environment, receipt, is_wanted);
  commit;
end
$$;

-- No row if another worker has brought its receipt meanwhile.
-- grant: worker
create or replace function hookpost_outbox.read_batch(id uuid)
returns table (follows uuid, heads json, data text[])
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
begin atomic
  select b.follows, b.heads, b.data from (select * from hookpost_outbox.batches b order by b.number desc limit 1) b where b.id = read_batch.id;
end;
