-- What time alone brings about. Every worker calls `keep_up` again after the `wait_ms` of its answer.

-- Leases run out, floors rise and recoveries end. Says whether mail is waiting.
-- grant: worker
create or replace function hookpost_private.maintain_queue(environment text)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
  moment timestamptz;
begin
  perform hookpost_private.skip_flush(), hookpost_private.keep_clock_lead();
  moment := hookpost_private.steady_now();
  perform hookpost_private.expire_leases(settings, moment);
  perform hookpost_private.raise_watermark(moment);
  perform hookpost_private.move_floors(moment, from_bottom => false);
  perform hookpost_private.follow_recoveries();
  return not settings.hold_sending and exists (select from hookpost_private.mails m where m.due_at <= moment);
end
$$;

-- Notes that the worker is alive. One worker at a time also removes and warns. Says whether more is left.
-- grant: worker
create or replace function hookpost_private.clean_up(environment text, worker uuid, version text, keys text[])
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  batch_size constant integer := 1000;
  settings hookpost.settings := hookpost_private.begin_step(environment);
  is_heartbeat boolean := not exists (
    select from hookpost_private.workers w where w.id = worker and w.seen_at between now() - interval '5 seconds' and now()
  );
  more boolean := false;
begin
  perform hookpost_private.skip_flush(), set_config('lock_timeout', '1s', true);
  if is_heartbeat then
    insert into hookpost_private.workers (id, version, keys, started_at, seen_at, seen_by)
    values (worker, version, keys, now(), now(), hookpost_private.this_database())
    on conflict (id) do update set seen_at = excluded.seen_at, seen_by = excluded.seen_by;
  end if;
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'636c6e73'::integer) then
    more := hookpost_private.purge(batch_size);
    more := hookpost_private.expire_events(settings.retention, batch_size) or more;
    more := hookpost_private.expire_history(settings.retention, batch_size) or more;
    more := hookpost_private.expire_receipts(batch_size) or more;
    if is_heartbeat then
      perform hookpost_private.expire_leftovers(settings.retention);
      perform hookpost_private.warn(settings);
    end if;
  end if;
  return more;
end
$$;

-- A worker that stops says so, since the others may be waiting for it to get their key.
-- grant: worker
create or replace function hookpost_private.sign_off(worker uuid)
returns void
language sql
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  update hookpost_private.workers w set has_stopped = true where w.id = worker;
end;

-- A procedure for the same reason as `poll`.
-- grant: worker
create or replace procedure hookpost_private.keep_up(environment text, worker uuid, version text, keys text[], out answer json)
language plpgsql
as $$
declare
  mail_waiting boolean := hookpost_private.maintain_queue(environment);
  keys_waiting boolean := exists (select from hookpost_private.keys_to_derive(environment));
  has_more boolean;
  to_encrypt json;
begin
  commit;
  has_more := hookpost_private.store_delivery_ids(environment);
  commit;
  has_more := hookpost_private.clean_up(environment, worker, version, keys) or has_more;
  commit;
  to_encrypt := hookpost_private.secrets_to_encrypt(environment, keys[1]);
  commit;
  answer := json_build_object(
    'mail_waiting', mail_waiting, 'keys_waiting', keys_waiting, 'to_encrypt', coalesce(to_encrypt, '[]'),
    'wait_ms', case when has_more then 0 when to_encrypt is not null then 100 else 1000 end
  );
end
$$;
