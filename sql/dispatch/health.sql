-- A webhook's health: whether it answers, its run of failures, and the pause that those lead to.
-- It changes only under the webhook's lock.

-- Whether a request held its slot in vain. One that fails at once, as on a closed port, harms nobody.
create or replace function hookpost_private.has_timed_out(status_code smallint, duration_ms integer)
returns boolean
language sql
immutable
return status_code is null and duration_ms >= 1000;

-- Closing the generation is all that it takes: from then on no waiting delivery is claimed, and the
-- views show each as failed. The sweep moves them to the log later.
create or replace function hookpost_private.pause(webhook integer, reason text)
returns void
language plpgsql
as $$
declare
  active hookpost_private.webhooks := (select w from hookpost_private.webhooks w where w.key = webhook);
begin
  update hookpost_private.webhooks w set pause_reason = reason, paused_at = clock_timestamp() where w.key = webhook;
  perform hookpost_private.record_change(webhook, 'paused', active, actor => case when reason <> 'manual' then 'hookpost' end);
end
$$;

create or replace function hookpost_private.pause_for(settings hookpost.settings, health hookpost_private.health, reason text, topic text)
returns void
language plpgsql
as $$
begin
  perform hookpost_private.pause(health.webhook, reason);
  perform hookpost_private.queue_mails(w.account_key, w.key, topic, health.failing_since) from hookpost_private.webhooks w where w.key = health.webhook;
  perform hookpost_private.tell_operator(settings, 'webhook.paused', health.webhook, health.generation::text, jsonb_build_object(
    'reason', reason, 'failingSince', hookpost_private.utc(health.failing_since)
  ));
end
$$;

-- Counts these results in their order, up to a pause. Those of a closed generation do not count, and the
-- failed deliveries of a batch count as one.
create or replace function hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[])
returns void
language plpgsql
as $$
declare
  webhook record;
  result hookpost_private.result;
  health hookpost_private.health;
  changed hookpost_private.health[];
  counted_batch uuid;
begin
  for webhook in
    select r.*, (select h from hookpost_private.health h where h.webhook = r.key) as health
    from (
      select (r.result).webhook as key, (r.result).generation, array_agg(r.result order by r.nth) as results
      from (select unnest(results) as result, generate_subscripts(results, 1) as nth) r
      where (r.result).verdict in ('succeeded', 'failed')
      group by 1, 2
    ) r
    where (select hookpost_private.is_open(w, r.generation) from hookpost_private.webhooks w where w.key = r.key)
  loop
    health := webhook.health;
    if health.generation is distinct from webhook.generation then
      health := (webhook.key, webhook.generation, 0, false, null::timestamptz, null::timestamptz);
    end if;

    foreach result in array webhook.results loop
      health.has_timed_out := coalesce(hookpost_private.has_timed_out(result.status_code, result.duration_ms), health.has_timed_out);
      if result.verdict = 'succeeded' then
        health := (webhook.key, webhook.generation, 0, false, null::timestamptz, null::timestamptz);
      else
        health.failing_since := coalesce(health.failing_since, result.started_at);
        health.last_failed_at := result.started_at;
        if result.due_at is null and (result.batch = counted_batch) is not true then
          health.consecutive_failures := health.consecutive_failures + 1;
          counted_batch := result.batch;
        end if;
      end if;
      if result.is_gone or (result.due_at is null and health.consecutive_failures >= settings.pause_after) then
        perform hookpost_private.pause_for(settings, health,
          reason => case when result.is_gone then 'gone' else 'failures' end,
          topic => case when result.status_code = 410 then 'gone' when result.is_gone then 'disabled' else 'failures' end
        );
        exit;
      end if;
    end loop;

    if health is distinct from webhook.health then
      changed := array_append(changed, health);
    end if;
  end loop;

  insert into hookpost_private.health select * from unnest(changed)
  on conflict on constraint health_pkey do update
  set generation = excluded.generation, consecutive_failures = excluded.consecutive_failures, has_timed_out = excluded.has_timed_out,
    failing_since = excluded.failing_since, last_failed_at = excluded.last_failed_at;
end
$$;
