-- Putting deliveries back into the queue, for `resend`, `recover` and `replay`. The caller has locked the
-- webhook and the events.

-- Makes the webhook's deliveries of these events due now, and returns how many there were.
create or replace function hookpost_private.make_due(w hookpost_private.webhooks, seqs bigint[])
returns integer
language plpgsql
as $$
declare
  moment timestamptz := hookpost_private.steady_now();
  hurried integer;
  revived integer;
begin
  update hookpost_private.queue q
  set generation = greatest(q.generation, w.generation), due_at = moment, batch = null,
    failing_since = case when q.generation = w.generation then q.failing_since end
  where q.webhook = w.key and q.event = any (seqs) and q.generation <> hookpost_private.discarded();
  get diagnostics hurried = row_count;

  with ended as (
    delete from hookpost_private.deliveries d where d.webhook = w.key and d.event = any (seqs) returning d.*
  ),
  successes as (
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, revision, batch)
    select d.event, d.attempted_at, d.webhook, d.attempts, d.duration_ms, d.status_code, d.revision, d.batch
    from ended d
    where d.status = 'succeeded'
  )
  insert into hookpost_private.queue (
    event, created_at, due_at, webhook, generation, size, attempts, interruptions, type, id, attempted_at, error, order_group
  )
  select d.event, d.created_at, moment, d.webhook, w.generation, octet_length(hookpost_private.data_for(e, w.key)),
    d.attempts, d.interruptions, d.type, d.id, d.attempted_at, case when not hookpost_private.is_cut_off_error(d.error) then d.error end,
    case when w.ordered then hookpost_private.order_group(w.key, e.ordering_key) end
  from ended d
  join hookpost_private.events e on e.seq = d.event
  order by d.event;
  get diagnostics revived = row_count;

  delete from hookpost_private.order_floors f where f.webhook = w.key;
  perform hookpost_private.wake(array[w.key], array[moment], moment);
  return hurried + revived;
end
$$;

-- The same for `again`, and makes the deliveries of the `unsent` events, which have none yet, as after a pause.
create or replace function hookpost_private.requeue(w hookpost_private.webhooks, again bigint[], unsent bigint[])
returns integer
language plpgsql
as $$
declare
  -- First, so that its wake-up finds the others too.
  made_due integer := hookpost_private.make_due(w, again);
  moment timestamptz := hookpost_private.steady_now();
begin
  delete from hookpost_private.skips s where s.webhook = w.key and s.event = any (unsent);
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, id, order_group)
  select e.seq, e.created_at, moment, w.key, w.generation, octet_length(hookpost_private.data_for(e, w.key)), e.type,
    hookpost_private.delivery_id(w.id, e.id), case when w.ordered then hookpost_private.order_group(w.key, e.ordering_key) end
  from unnest(unsent) wanted (event)
  join hookpost_private.events e on e.seq = wanted.event
  order by e.seq;
  return made_due + coalesce(cardinality(unsent), 0);
end
$$;
