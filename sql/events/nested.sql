-- Events of statements that ran inside a trigger. A watch emits when its statement's other triggers are done, so
-- a change that those make to the same rows would come first.

-- Puts the events behind all others that deeper triggers of this transaction have stored since that time, for keys
-- that start so. Nobody else can see their rows yet. Reading `new_events` makes serializable writers conflict, so
-- call it only if there are such events.
create or replace function hookpost_private.move_nested_events(since timestamptz, key_start text)
returns void
language plpgsql
as $$
declare
  floor bigint := hookpost_private.first_key(since + hookpost_private.steady_lead());
  old_seq bigint;
  moved record;
  moment timestamptz;
begin
  for old_seq in
    select n.event from hookpost_private.new_events n
    where n.event >= floor and n.depth > pg_trigger_depth() and n.writer = pg_current_xact_id_if_assigned()
    order by n.event
  loop
    moment := hookpost_private.steady_now();
    update hookpost_private.events e
    set seq = hookpost_private.new_key(moment), created_at = c.now, occurred_at = case e.occurred_at when e.created_at then c.now else e.occurred_at end
    from clock_timestamp() c (now)
    where e.seq = old_seq and starts_with(e.ordering_key, key_start)
    returning e.seq, e.created_at, e.webhooks into moved;
    continue when not found;
    update hookpost_private.new_events n set event = moved.seq where n.event = old_seq;
    update hookpost_private.queue q set event = moved.seq, created_at = moved.created_at, due_at = moment
    where q.webhook = any (moved.webhooks) and q.event = old_seq;
    update hookpost_private.skips s set event = moved.seq, created_at = moved.created_at where s.webhook = any (moved.webhooks) and s.event = old_seq;
  end loop;
end
$$;
