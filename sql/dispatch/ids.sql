-- Delivery ids. `emit` does not work them out, and most deliveries are in the log before anyone asks.
-- Those that wait get theirs here, so that a look-up by id never has to hash a backlog.

-- Returns whether more are left. It needs no webhook's lock, since it moves nothing.
-- grant: worker
create or replace function hookpost_private.store_delivery_ids(environment text)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  batch_size constant integer := 1000;
  floor bigint := hookpost_private.floor_of('hookpost_private.without_id_floor');
  waiting_before bigint;
  stored integer;
begin
  perform hookpost_private.begin_step(environment), hookpost_private.skip_flush();
  waiting_before := hookpost_private.first_key(hookpost_private.steady_now() - interval '1 second');
  update hookpost_private.queue q
  set id = hookpost_private.delivery_id(
    (select w.id from hookpost_private.webhooks w where w.key = q.webhook),
    (select e.id from hookpost_private.events e where e.seq = q.event)
  )
  where q.ctid = any (array(
    select q.ctid from hookpost_private.queue q
    where q.id is null and q.event >= floor and q.event < waiting_before and q.generation <> hookpost_private.discarded()
    order by q.event
    limit batch_size
    for update skip locked
  ));
  get diagnostics stored = row_count;
  return stored = batch_size;
end
$$;
