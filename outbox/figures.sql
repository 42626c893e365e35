-- How the outbox is doing, in figures whose cost does not grow with its backlog.

-- Rows are counted up to a limit, and estimated past it. Nothing that was refused is older than `refused_since`.
-- grant: app, worker
create or replace function hookpost_outbox.figures(out backlog bigint, out oldest_seconds double precision, out refused bigint, out refused_since timestamptz)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set enable_bitmapscan = off
set jit = off
as $$
declare
  most constant integer := 50000;
  last hookpost_outbox.last_batch;
  floor bigint;
  oldest timestamptz;
begin
  select * into last from hookpost_outbox.last_batch;
  floor := hookpost_outbox.floor_of(last.floor);
  select count(*), least(min(e.emitted_at), last.oldest_emitted_at) into backlog, oldest
  from (select e.emitted_at from hookpost_outbox.events e where e.seq > floor order by e.seq limit most) e;
  if backlog = most then
    backlog := greatest(backlog, pg_stat_get_live_tuples('hookpost_outbox.events'::regclass));
  end if;
  backlog := backlog + coalesce(last.size, 0);
  oldest_seconds := greatest(date_part('epoch', clock_timestamp() - oldest), 0);

  select count(*), least(min(r.refused_at), min(r.emitted_at)) into refused, refused_since
  from (select r.refused_at, r.emitted_at from hookpost_outbox.refused r order by r.refused_at limit most) r;
end
$$;

-- `verdict` is what Hookpost's database answered to the last figures. `has_served` says that an installation has had
-- this database's events before: through the outbox, or before it was moved out.
-- grant: worker
create or replace function hookpost_outbox.note_and_measure(environment text, verdict json)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_outbox.begin_step(environment);
  perform hookpost_outbox.note_visit(environment), hookpost_outbox.forget_refused(verdict);
  return (
    select to_json(f) from (
      select *, exists (select from hookpost_outbox.last_batch) or to_regnamespace('hookpost_private') is not null as has_served
      from hookpost_outbox.figures()
    ) f
  );
end
$$;

-- Each worker calls it before its first batch, and then every five seconds. A procedure for the same reason as `take`.
-- grant: worker
create or replace procedure hookpost_outbox.visit(environment text, verdict json, out figures json)
language plpgsql
as $$
begin
  figures := hookpost_outbox.note_and_measure(environment, verdict);
  commit;
end
$$;
