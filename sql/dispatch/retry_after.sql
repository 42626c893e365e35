-- The setting respect_retry_after. A claim passes a held webhook over, and leaves it no wake-up.

-- Holds the webhooks whose receivers or token URLs have asked for it. The caller holds their locks.
create or replace function hookpost_private.hold_as_asked(results hookpost_private.result[], moment timestamptz)
returns void
language plpgsql
as $$
declare
  lead interval := hookpost_private.steady_lead();
  webhooks integer[];
  due_from timestamptz[];
  ends timestamptz[];
begin
  with asked as (
    select r.webhook, r.generation,
      max(hookpost_private.ended_at(r.started_at, r.duration_ms, lead, moment) + make_interval(secs => least(r.retry_after, 3600))) as until
    from unnest(results) r
    where r.retry_after > 0
      -- The answer to a request that went to an earlier URL says nothing of the present one.
      and (
        select count(distinct (v.url, v.token_url)) = 1 from hookpost_private.revisions v where v.webhook = r.webhook and v.revision >= r.revision
      )
    group by r.webhook, r.generation
  ),
  held as (
    update hookpost_private.webhooks w set held_until = a.until
    from asked a
    where w.key = a.webhook and hookpost_private.is_open(w, a.generation) and (w.held_until >= a.until) is not true
    returning w.key, w.held_until
  )
  select array_agg(h.key), array_agg(timestamptz '-infinity'), array_agg(h.held_until) into webhooks, due_from, ends from held h;
  perform hookpost_private.wake(webhooks, due_from, moment, ends);
end
$$;
