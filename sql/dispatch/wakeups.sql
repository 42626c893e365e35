-- Wake-ups: "at `wake_at`, this webhook may have deliveries that are due from `due_from` on". Each
-- class has a line of them.

-- Takes the column of `health`, or null for a webhook without a row there.
create or replace function hookpost_private.class_of(has_timed_out boolean)
returns hookpost_private.class
language sql
immutable
return case has_timed_out when false then 'responsive'::hookpost_private.class when true then 'timed_out' else 'untried' end;

create or replace function hookpost_private.classes()
returns hookpost_private.class[]
language sql
immutable
return '{responsive, untried, timed_out}'::hookpost_private.class[];

create or replace view hookpost_private.lines (number, class, floor) as
values
  (1, 'responsive'::hookpost_private.class, 'hookpost_private.responsive_floor'::regclass),
  (2, 'untried', 'hookpost_private.untried_floor'),
  (3, 'timed_out', 'hookpost_private.timed_out_floor');

-- Leaves a wake-up for each webhook: at its `wake_at`, or else as soon as its deliveries are due.
create or replace function hookpost_private.wake(
  webhooks integer[], due_from timestamptz[], moment timestamptz, wake_at timestamptz[] default null
)
returns void
language plpgsql
as $$
begin
  insert into hookpost_private.wakeups (webhook, due_from, wake_at, account_key, class)
  select k.webhook, k.due_from, coalesce(k.wake_at, greatest(k.due_from, moment)), w.account_key,
    hookpost_private.class_of((select h.has_timed_out from hookpost_private.health h where h.webhook = k.webhook))
  from (select unnest(webhooks) as webhook, unnest(due_from) as due_from, unnest(wake_at) as wake_at) k
  cross join lateral (select w.account_key from hookpost_private.webhooks w where w.key = k.webhook offset 0) w;
end
$$;

-- Has the next claim look at all of a webhook's deliveries.
create or replace function hookpost_private.wake_now(webhook integer)
returns void
language sql
return hookpost_private.wake(array[webhook], array[timestamptz '-infinity'], hookpost_private.steady_now());

-- Ends the wait of webhooks that were at a limit, since requests of theirs have ended.
create or replace function hookpost_private.hurry(webhooks integer[], moment timestamptz)
returns void
language plpgsql
as $$
begin
  update hookpost_private.wakeups k set wake_at = moment
  where k.webhook = any (webhooks) and k.wake_at > moment and k.wake_at <= moment + 2 * hookpost_private.idle_interval()
    and k.due_from <= moment;
end
$$;
