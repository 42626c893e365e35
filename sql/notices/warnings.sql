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

create or replace function hookpost_private.tell_of_warning(settings hookpost.settings, topic text, warning hookpost_private.warnings)
returns void
language sql
return hookpost_private.tell_operator(
  settings, topic, (warning).webhook, (warning).topic || ' ' || hookpost_private.utc((warning).failing_since),
  jsonb_build_object('failingSince', hookpost_private.utc((warning).failing_since), 'reason', (warning).topic)
);

-- Forgets the warnings whose cause is over, by a success, a pause or a deletion, and withdraws their
-- mails if those are still unsent. One warning stands for all of a webhook's blocked keys.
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
      where f.webhook = n.webhook and f.generation = n.generation and f.failing_since = n.failing_since and n.topic = 'failing'
      offset 0
    ) and not exists (
      select from hookpost_private.blockers b
      where b.webhook = n.webhook and b.generation = n.generation and b.failing_since <= clock_timestamp() - settings.warn_after and n.topic = 'blocked'
      offset 0
    )
    returning *
  loop
    perform hookpost_private.tell_of_warning(settings, 'webhook.recovered', ended)
    from hookpost_private.webhooks w
    where w.key = ended.webhook and w.open_generation = ended.generation;
  end loop;
  if found then
    delete from hookpost_private.mails where ctid = any (array(
      select m.ctid from hookpost_private.mails m where hookpost_private.is_withdrawn(m) for update skip locked
    ));
  end if;
end
$$;

-- Warns once when all of a webhook's attempts have failed for `warn_after`, or one of its keys has been
-- blocked for that long. One worker at a time calls it.
create or replace function hookpost_private.warn(settings hookpost.settings)
returns void
language plpgsql
as $$
declare
  since timestamptz := clock_timestamp() - settings.warn_after;
  outage hookpost_private.outage;
  due hookpost_private.warnings[];
  warning hookpost_private.warnings;
  account_key integer;
  is_outage boolean;
begin
  perform hookpost_private.end_warnings(settings);

  -- A webhook that last failed at another URL, or before the end of an outage or a hold, has to fail
  -- once more: it may be fine.
  -- A time in the future was noted before the clock was set back.
  select * into outage from hookpost_private.outage o where o.is_ongoing or o.judged_at <= clock_timestamp();
  due := array(
    select (f.webhook, f.generation, f.failing_since, f.topic)::hookpost_private.warnings
    from (
      select f.webhook, f.generation, f.failing_since, f.last_failed_at, 'failing' as topic from hookpost_private.failing_webhooks f
      union all
      select b.webhook, b.generation, b.failing_since, b.last_failed_at, 'blocked' from hookpost_private.blocked_webhooks b
    ) f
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

  foreach warning in array due loop
    -- An account that is being deleted would make the mail wait.
    select a.key into account_key from hookpost_private.accounts a
    where a.key = (select w.account_key from hookpost_private.webhooks w where w.key = warning.webhook)
    for key share skip locked;
    continue when not found;
    -- A webhook that is failing can be blocked too.
    insert into hookpost_private.warnings select (warning).* on conflict do nothing;
    continue when not found;
    perform hookpost_private.queue_mails(account_key, warning.webhook, warning.topic, warning.failing_since);
    perform hookpost_private.tell_of_warning(settings, 'webhook.failing', warning);
  end loop;
end
$$;
