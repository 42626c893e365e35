-- What time alone brings about: retries fall due, leases run out, pauses are carried through.

-- Logs the requests of vanished workers as interrupted.
create or replace function hookpost_private.expire_leases(state hookpost_private.dispatch_states, settings hookpost.settings)
returns void
language plpgsql
as $$
declare
  lease hookpost_private.leases;
  size integer[];
begin
  for lease in
    select * from hookpost_private.leases l where l.id >= state.lease_floor and l.expires_at <= statement_timestamp() order by l.id
  loop
    size := array[cardinality(lease.events)];
    perform hookpost_private.finish(
      settings, array_fill(lease.id, size), lease.webhooks, lease.events,
      array_fill(hookpost_private.microseconds(statement_timestamp()) - hookpost_private.microseconds(lease.claimed_at), size),
      null, null, array_fill('interrupted'::text, size), null
    );
  end loop;
end
$$;

-- Puts due retries and resends at the end of their lanes.
create or replace function hookpost_private.admit_due(inout state hookpost_private.dispatch_states, batch_size integer, out admitted integer)
language plpgsql
as $$
declare
  before bigint := state.tick;
  moment timestamptz := clock_timestamp();
  webhooks integer[];
  generations integer[];
begin
  with due as materialized (
    select d.place, row_number() over () as nth,
      exists (select from hookpost_private.webhooks w where w.key = d.webhook and w.open_generation = d.generation offset 0) as is_open
    from (
      select d.ctid as place, d.webhook, d.generation
      from hookpost_private.deliveries d
      where d.status = 'pending' and d.position is null and d.due_at <= moment
      order by d.due_at
      limit batch_size
      for no key update skip locked
    ) d
  ),
  changed as (
    update hookpost_private.deliveries d
    set position = case when due.is_open then before + due.nth end,
      status = case when due.is_open then d.status else 'failed' end,
      due_at = case when due.is_open then d.due_at end,
      error = case when due.is_open then d.error else hookpost_private.disabled_error() end
    from due
    where d.ctid = due.place
    returning d.webhook, d.generation, due.is_open
  )
  select (select count(*) from due), array_agg(c.webhook), array_agg(c.generation) into admitted, webhooks, generations
  from (select distinct c.webhook, c.generation from changed c where c.is_open) c;

  state.tick := before + admitted;
  state := hookpost_private.open_lanes(state, webhooks, generations, before);
end
$$;

-- Marks waiting deliveries of closed generations as failed. Returns whether more are left.
create or replace function hookpost_private.sweep(batch_size integer)
returns boolean
language plpgsql
as $$
declare
  job hookpost_private.sweeps;
  waiting tid[];
  swept integer;
  postponed record;
begin
  if not exists (select from hookpost_private.sweeps) then
    return false;
  end if;

  with taken as (
    delete from hookpost_private.sweeps s
    where s.ctid = any (array(select s.ctid from hookpost_private.sweeps s where s.event is not null order by s.id limit batch_size))
    returning s.webhook, s.event
  )
  select array_agg(t.webhook) as webhooks, array_agg(t.event) as seqs into postponed from taken t;
  perform hookpost_private.cut_off(postponed.webhooks, postponed.seqs);

  for job in select * from hookpost_private.sweeps s where s.event is null order by s.id limit batch_size loop
    waiting := array(
      select d.ctid
      from hookpost_private.deliveries d
      where d.webhook = job.webhook and d.status = 'pending'
        and d.generation <> (select w.open_generation from hookpost_private.webhooks w where w.key = job.webhook)
        and d.event not in (select o.event from hookpost_private.open_requests o where o.webhook = job.webhook)
      order by d.type, d.created_at
      limit batch_size
    );
    update hookpost_private.deliveries d
    set status = 'failed', due_at = null, position = null, error = hookpost_private.disabled_error()
    where d.ctid = any (array(select d.ctid from hookpost_private.deliveries d where d.ctid = any (waiting) for no key update skip locked));
    get diagnostics swept = row_count;

    delete from hookpost_private.sweeps s where s.id = job.id;
    -- Rows that are left or locked get another turn, after the other webhooks'.
    if swept < cardinality(waiting) or swept = batch_size then
      insert into hookpost_private.sweeps (webhook) values (job.webhook);
    end if;
    batch_size := batch_size - swept - 10;
    if batch_size <= 0 then
      return true;
    end if;
  end loop;
  return false;
end
$$;

-- Every worker calls this again after `wait_ms`. `any_due` tells it to claim now.
create or replace function hookpost_private.tend(environment text, out any_due boolean, out mail_waiting boolean, out wait_ms integer)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
set plan_cache_mode = force_generic_plan
set lock_timeout = '5s'
as $$
declare
  batch_size constant integer := 2000;
  state hookpost_private.dispatch_states := hookpost_private.begin_dispatch();
  settings hookpost.settings := hookpost_private.settings_for(environment);
  last_saved hookpost_private.dispatch_states;
  due record;
  more boolean;
begin
  perform hookpost_private.expire_leases(state, settings);
  perform hookpost_private.apply_pauses();
  update hookpost_private.purges set is_ready = true where not is_ready;
  more := hookpost_private.sweep(batch_size);
  due := hookpost_private.admit_due(state, batch_size);
  state := due.state;
  any_due := due.admitted > 0;

  -- With nothing live, the floors stop at the last save, so an idle database is not written to.
  select * into last_saved from hookpost_private.dispatch_state;
  state.lane_floor := coalesce((select min(l.turn) from hookpost_private.lanes l where l.turn >= state.lane_floor), state.tick);
  state.lease_floor := coalesce((select min(l.id) from hookpost_private.leases l where l.id >= state.lease_floor), state.tick);
  if any_due
    or least(state.lane_floor, last_saved.tick) > last_saved.lane_floor
    or least(state.lease_floor, last_saved.tick) > last_saved.lease_floor
  then
    perform hookpost_private.save_dispatch(state);
  end if;

  mail_waiting := not settings.hold_sending and exists (select from hookpost_private.mails m where m.due_at <= statement_timestamp());
  wait_ms := case
    when more or due.admitted = batch_size then 0
    when any_due or last_saved.tick > state.tick - 5000000 then 250
    else 1000
  end;
end
$$;
