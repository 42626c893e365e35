-- Failure counts, and the automatic pause that they lead to.

-- Pauses the webhooks for which a pause is due, and queues their mails. One whose row another
-- transaction holds is left for the next call; it is not claimed meanwhile.
create or replace function hookpost_private.apply_pauses()
returns void
language plpgsql
as $$
declare
  due record;
begin
  for due in
    select h.webhook, h.generation, h.pause_due, h.failing_since, w.account_key, w.open_generation = h.generation as is_open
    from hookpost_private.health h
    cross join lateral (
      select w.account_key, w.open_generation from hookpost_private.webhooks w where w.key = h.webhook for no key update skip locked
    ) w
    where h.pause_due is not null
  loop
    update hookpost_private.health h set pause_due = null where h.webhook = due.webhook;
    if due.is_open then
      perform hookpost_private.pause(due.webhook, due.pause_due);
      perform hookpost_private.queue_mails(due.account_key, due.webhook, due.pause_due, due.failing_since);
      perform hookpost_private.tell_operator(s, 'webhook.paused', due.webhook, due.generation::text, jsonb_build_object(
        'reason', due.pause_due, 'failingSince', hookpost_private.utc(due.failing_since)
      ))
      from hookpost.settings s;
    end if;
  end loop;
end
$$;

-- Counts recorded results, in their order. Those of a closed generation do not count.
create or replace function hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[])
returns void
language plpgsql
as $$
declare
  slow_ms constant integer := 1000;
  webhook_results record;
  result hookpost_private.result;
  stored hookpost_private.health;
  health hookpost_private.health;
  any_pause boolean := false;
begin
  -- Most batches hold only quick successes of healthy webhooks, and end here.
  if not exists (
    select from (select r.webhook, bool_and(r.succeeded and r.duration_ms < slow_ms) as is_well from unnest(results) r group by r.webhook) r
    where not r.is_well or exists (select from hookpost_private.health h where h.webhook = r.webhook offset 0)
  ) then
    return;
  elsif settings.operator_account is not null then
    perform hookpost_private.tell_failures(settings, results);
  end if;

  for webhook_results in
    select r.*, h.health
    from (
      select (r.result).webhook, (r.result).generation, array_agg(r.result order by r.n) as results,
        bool_and((r.result).succeeded and (r.result).duration_ms < slow_ms) as is_well
      from (select unnest(results) as result, generate_subscripts(results, 1) as n) r
      group by 1, 2
    ) r
    left join lateral (select h as health from hookpost_private.health h where h.webhook = r.webhook offset 0) h on true
    where (not r.is_well or (h.health).webhook is not null)
      and exists (select from hookpost_private.webhooks w where w.key = r.webhook and w.open_generation = r.generation offset 0)
  loop
    stored := webhook_results.health;
    health := stored;
    if health.generation is distinct from webhook_results.generation then
      health := null;
      health.webhook := webhook_results.webhook;
      health.generation := webhook_results.generation;
      health.consecutive_failures := 0;
      health.slow := false;
    end if;

    foreach result in array webhook_results.results loop
      exit when health.pause_due is not null;
      -- An interruption that is made up for says nothing about the receiver.
      continue when result.duration_ms is null and result.interruptions < 2;
      health.slow := coalesce(result.duration_ms >= slow_ms, health.slow);
      if result.succeeded then
        health.consecutive_failures := 0;
        health.failing_since := null;
        health.last_failed_at := null;
      else
        health.failing_since := coalesce(health.failing_since, result.started_at);
        health.last_failed_at := result.started_at;
        if result.status_code = 410 or result.number > cardinality(settings.retry_schedule) then
          health.consecutive_failures := health.consecutive_failures + 1;
          health.pause_due := case
            when result.status_code = 410 then 'gone'
            when health.consecutive_failures >= settings.pause_after then 'failures'
          end;
        end if;
      end if;
    end loop;

    any_pause := any_pause or health.pause_due is not null;
    if health.failing_since is null and not health.slow then
      delete from hookpost_private.health h where h.webhook = health.webhook;
    elsif health is distinct from stored then
      insert into hookpost_private.health values (health.*)
      on conflict (webhook) do update
      set generation = excluded.generation, consecutive_failures = excluded.consecutive_failures, slow = excluded.slow,
        failing_since = excluded.failing_since, last_failed_at = excluded.last_failed_at, pause_due = excluded.pause_due;
    end if;
  end loop;

  if any_pause then
    perform hookpost_private.apply_pauses();
  end if;
end
$$;
