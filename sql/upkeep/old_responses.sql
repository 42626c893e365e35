-- Releases before 0.3 stored a response with the credentials that it repeats. A worker hides those once.

-- One webhook's next responses, with the URLs that it has had and the secrets that it has. No row once all are clean.
-- grant: worker
create or replace function hookpost_private.responses_to_clean(environment text)
returns table (batch json)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.begin_step(environment);
  return query
  select json_build_object(
    'webhook', u.webhook,
    'id', (select w.id from hookpost_private.webhooks w where w.key = u.webhook),
    'next_event', b.last_event + 1,
    'urls', array(select distinct r.url from hookpost_private.revisions r where r.webhook = u.webhook and r.url <> ''),
    'values', array(
      select json_build_object('field', v.field, 'value', v.value) from hookpost_private.secret_values v
      where v.webhook = u.webhook and not hookpost_private.is_lost(v.value)
    ),
    'attempts', array(
      select json_build_object('event', a.event, 'number', a.number, 'started_at', a.started_at, 'response', a.response)
      from hookpost_private.attempts a
      where a.webhook = u.webhook and a.event >= u.from_event and a.event <= coalesce(b.last_event, 9223372036854775807) and a.response <> ''
    )
  )
  from (select * from hookpost_private.uncleaned_responses u order by u.webhook limit 1) u
  left join lateral (
    select a.event from hookpost_private.attempts a where a.webhook = u.webhook and a.event >= u.from_event order by a.event offset 199 limit 1
  ) b (last_event) on true;
end
$$;

-- `next_event` is null after the webhook's last batch.
-- grant: worker
create or replace function hookpost_private.store_cleaned_responses(environment text, webhook integer, next_event bigint, cleaned json)
returns void
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set enable_hashjoin = off
as $$
#variable_conflict use_variable
begin
  perform hookpost_private.begin_step(environment);
  -- First, so that two workers take turns.
  if next_event is null then
    delete from hookpost_private.uncleaned_responses u where u.webhook = webhook;
  else
    update hookpost_private.uncleaned_responses u set from_event = greatest(u.from_event, next_event) where u.webhook = webhook;
  end if;
  update hookpost_private.attempts a set response = c.response
  from json_to_recordset(cleaned) c (event bigint, number integer, started_at timestamptz, response text)
  where (a.webhook, a.event, a.number, a.started_at) = (webhook, c.event, c.number, c.started_at);
end
$$;
