-- Sweep: whatever the hints have missed is made again from the queue.

-- Moves the waiting deliveries of a closed generation to the log, where the views have shown them since
-- the pause. Those under way get their true result, and latecomers are to be sent. Returns how many it moved.
create or replace function hookpost_private.cut_off(webhook integer, generation integer, most integer)
returns integer
language plpgsql
as $$
#variable_conflict use_variable
declare
  waiting tid[];
begin
  if hookpost_private.lock_webhooks(array[webhook]) <> '{}' then
    return 0;
  end if;
  waiting := array(
    select q.ctid from hookpost_private.queue q
    where q.webhook = webhook and q.generation = generation and q.due_at > '-infinity'
      and q.event not in (select o.event from hookpost_private.open_requests o where o.webhook = webhook)
      and q.event not in (select l.event from hookpost_private.latecomers l where l.webhook = webhook)
    order by q.due_at
    limit most
  );
  with ended as (delete from hookpost_private.queue q where q.ctid = any (waiting) returning q.*)
  insert into hookpost_private.deliveries (event, created_at, id, webhook, type, status, attempts, interruptions, attempted_at, error)
  select q.event, q.created_at, hookpost_private.delivery_id(w.id, e.id), q.webhook, q.type, 'failed', q.attempts, q.interruptions, q.attempted_at,
    hookpost_private.cut_off_error(generation)
  from ended q
  join hookpost_private.webhooks w on w.key = q.webhook
  join hookpost_private.events e on e.seq = q.event;
  return cardinality(waiting);
end
$$;

-- Every worker calls this at its start, and again after `wait_ms`; while intake is behind, already
-- after `rest_ms`. Both grow with its own time, which an old snapshot lengthens. Of this time and the
-- last, the shorter counts: a stall of the server must not put off the sweep that finds its late commits.
-- grant: worker
create or replace function hookpost_private.sweep(environment text, last_took_ms integer)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  began timestamptz := hookpost_private.steady_now();
  to_cut integer := hookpost_private.most_cut_off_per_sweep();
  head record;
  webhooks integer[];
  due_from timestamptz[];
  took_ms integer;
  cost_ms integer;
begin
  perform hookpost_private.begin_step(environment), hookpost_private.skip_flush();
  perform hookpost_private.move_floors(began, from_bottom => true);

  for head in
    select * from hookpost_private.queue_heads h
    where not h.is_open or (h.due_at <= began - h.batch_wait and not h.is_held and not exists (
      -- One that is about to come due will do, unless it is in a slower line than it should be.
      select from hookpost_private.wakeups k
      where k.webhook = h.webhook and k.wake_at <= began + interval '1 second' and k.due_from <= h.due_at
        -- In this form it does not admit the index of the lines, which would be read once for each webhook.
        and (k.class > hookpost_private.class_of((select t.has_timed_out from hookpost_private.health t where t.webhook = h.webhook))) is not true
      offset 0
    ))
  loop
    if head.is_open then
      webhooks := array_append(webhooks, head.webhook);
      due_from := array_append(due_from, head.due_at);
    elsif to_cut > 0 then
      to_cut := to_cut - hookpost_private.cut_off(head.webhook, head.generation, to_cut);
    end if;
  end loop;
  perform hookpost_private.wake(webhooks, due_from, began);

  -- A step of the clock can make it any length.
  took_ms := hookpost_private.milliseconds(least(hookpost_private.steady_now() - began, interval '1 minute'));
  cost_ms := least(took_ms, last_took_ms);
  return json_build_object(
    'has_woken', webhooks is not null,
    'took_ms', took_ms,
    'rest_ms', greatest(2 * cost_ms, 100),
    'wait_ms', case when to_cut = 0 then 0 else least(greatest(30 * cost_ms, 1000), 60000) end
  );
end
$$;

-- A procedure for the same reason as `poll`.
-- grant: worker
create or replace procedure hookpost_private.sweep_queue(environment text, last_took_ms integer, out answer json)
language plpgsql
as $$
begin
  answer := hookpost_private.sweep(environment, last_took_ms);
  commit;
end
$$;
