-- Early warning: telling a webhook's contacts of its failures long before they pause it.

create or replace view hookpost_private.failing_webhooks as
select h.webhook, h.generation, h.failing_since, h.last_failed_at, w.account_key, w.url
from hookpost_private.health h
cross join lateral (
  select w.account_key, w.url from hookpost_private.webhooks w where w.key = h.webhook and w.open_generation = h.generation offset 0
) w
where h.failing_since is not null;

-- Whether nearly all of many hosts have had only failures since then: at least ten, and nine in ten
-- of those that were tried. That is the workers' own outage. An account counts with one failing host
-- at most, so that none can hold back the others' warnings.
create or replace function hookpost_private.is_outage(since timestamptz)
returns boolean
language plpgsql
stable
as $$
declare
  failing bigint;
  answering text[] := array[]::text[];
  host text;
begin
  select count(distinct a.host) into failing
  from (
    select min(hookpost_private.url_host(f.url)) as host
    from hookpost_private.failing_webhooks f
    where f.last_failed_at >= since
    group by f.account_key
  ) a;
  if failing < 10 then
    return false;
  end if;
  -- Successes are not counted anywhere, so look at each webhook's newest deliveries until there are enough.
  for host in
    select hookpost_private.url_host(w.url)
    from hookpost_private.webhooks w
    where w.open_generation > 0 and exists (
      select from (select d.status, d.attempted_at from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit 5) d
      where d.status = 'succeeded' and d.attempted_at >= since
    )
  loop
    if host <> all (answering) then
      answering := answering || host;
    end if;
    if cardinality(answering) * 9 > failing then
      return false;
    end if;
  end loop;
  return true;
end
$$;

-- Forgets the warnings whose run of failures is over, by a success, a pause or a deletion, and
-- withdraws their mails if those are still unsent.
create or replace function hookpost_private.end_warnings(settings hookpost.settings)
returns void
language plpgsql
as $$
declare
  ended hookpost_private.warnings;
begin
  for ended in
    delete from hookpost_private.warnings n
    where not exists (
      select from hookpost_private.failing_webhooks f
      where f.webhook = n.webhook and f.generation = n.generation and f.failing_since = n.failing_since
      offset 0
    )
    returning *
  loop
    perform hookpost_private.tell_operator(settings, 'webhook.recovered', w.key, hookpost_private.utc(ended.failing_since), jsonb_build_object(
      'failingSince', hookpost_private.utc(ended.failing_since)
    ))
    from hookpost_private.webhooks w
    where w.key = ended.webhook and w.open_generation = ended.generation;
  end loop;
  if found then
    delete from hookpost_private.mails where ctid = any (array(
      select m.ctid from hookpost_private.mails m
      where m.topic = 'failing' and m.webhook not in (select n.webhook from hookpost_private.warnings n)
      for update skip locked
    ));
  end if;
end
$$;

-- Warns once for each run of failures that has lasted `warn_after`. One worker at a time calls it.
create or replace function hookpost_private.warn(settings hookpost.settings)
returns void
language plpgsql
as $$
declare
  since timestamptz := clock_timestamp() - settings.warn_after;
  outage hookpost_private.outage;
  due hookpost_private.failing_webhooks[];
  failing hookpost_private.failing_webhooks;
  is_outage boolean;
begin
  perform hookpost_private.end_warnings(settings);

  -- A webhook that last failed at another URL, or before the end of an outage or a hold, has to fail
  -- once more: it may be fine.
  -- A time in the future was noted before the clock was set back.
  select * into outage from hookpost_private.outage o where o.is_ongoing or o.judged_at <= clock_timestamp();
  due := array(
    select f from hookpost_private.failing_webhooks f
    where f.failing_since <= since and f.last_failed_at > coalesce(outage.judged_at, '-infinity')
      and not exists (select from hookpost_private.warnings n where n.webhook = f.webhook offset 0)
      and hookpost_private.has_moved_since(f.webhook, f.last_failed_at) is not true
    limit 1000
  );
  if cardinality(due) = 0 and outage.is_ongoing is not true and not settings.hold_sending then
    return;
  end if;

  is_outage := hookpost_private.is_outage(since);
  if is_outage or outage.is_ongoing or settings.hold_sending then
    insert into hookpost_private.outage (is_ongoing, judged_at) values (is_outage, clock_timestamp())
    on conflict (singleton) do update set is_ongoing = excluded.is_ongoing, judged_at = excluded.judged_at;
    return;
  end if;

  foreach failing in array due loop
    -- An account that is being deleted would make the mail wait.
    perform from hookpost_private.accounts a where a.key = failing.account_key for key share skip locked;
    continue when not found;
    insert into hookpost_private.warnings (webhook, generation, failing_since) values (failing.webhook, failing.generation, failing.failing_since);
    perform hookpost_private.queue_mails(failing.account_key, failing.webhook, 'failing', failing.failing_since);
    perform hookpost_private.tell_operator(settings, 'webhook.failing', failing.webhook, hookpost_private.utc(failing.failing_since), jsonb_build_object(
      'failingSince', hookpost_private.utc(failing.failing_since)
    ));
  end loop;
end
$$;
