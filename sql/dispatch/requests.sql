-- What a worker needs to send a lease. It is read after the claim has committed, since a worker that
-- freezes in the middle of a large answer would keep the claim's locks.

-- The networks that a worker must not dial unless they are allowed.
-- grant: worker
create or replace function hookpost_private.networks_to_refuse()
returns text
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (select string_agg(r.network::text, ' ') from hookpost_private.refused_networks() r);

-- Where and how a webhook's requests go. The current secret and key come first.
create or replace view hookpost_private.destinations as
select
  w.key, w.id, w.account, w.open_generation, w.url, w.signing,
  nullif(w.headers, '{}') as headers,
  array[w.secret] || case when w.overlap_until > statement_timestamp() then array(
    select o.secret from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > statement_timestamp() order by o.replaced_at desc
  ) end as secrets,
  case when w.signing = 'ed25519' then array[w.private_key] || array(
    select o.private_key from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > statement_timestamp() order by o.replaced_at desc
  ) end as private_keys,
  w.revision, w.template_parts,
  hookpost_private.content_type(case when w.batch_size = 1 then w.template end, w.signing) as content_type, w.oauth, w.ca_certificate,
  w.account_key, w.template, w.batch_size, w.request_timeout,
  case when w.aws is not null then
    w.aws || (select jsonb_build_object('external_id', a.aws_external_id) from hookpost_private.accounts a where a.key = w.account_key)
  end as aws
from hookpost_private.webhooks w;

-- The folder of an object in S3.
create or replace function hookpost_private.day_of(moment timestamptz)
returns text
language sql
stable
return to_char(moment at time zone 'UTC', 'YYYY/MM/DD');

-- They come grouped by webhook and batch, and only the first of each webhook carries the destination. One whose
-- event was discarded or whose webhook was deleted has no body, and is reported as unsent. One with
-- a `refusal` is reported as failed for that reason. All secrets sign, unless `most_signing` is set.
-- grant: worker
create or replace function hookpost_private.leased_requests(environment text, lease bigint)
returns table (
  account_key integer, webhook integer, revision integer, event bigint, delivery uuid, attempt integer, type text, traceparent text,
  body text, refusal text, batch uuid, ordering_key text, stored_on text,
  webhook_id uuid, url text, signing text, content_type text, headers jsonb, secrets jsonb[], most_signing integer, private_keys jsonb[],
  oauth jsonb, ca_certificate text, aws jsonb, timeout_ms integer, most_bytes integer
)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
begin
  perform hookpost_private.begin_step(environment);
  return query
  select w.account_key, held.webhook, w.revision, r.event, r.id, r.attempts + 1, r.type collate "default", r.traceparent, r.body collate "default",
    case when r.id is not null and r.body is null then hookpost_private.too_large_error() end, r.batch,
    case when w.aws is not null then r.ordering_key end, case when w.aws is not null then hookpost_private.day_of(r.created_at) end,
    case when r.nth = 1 then w.id end, case when r.nth = 1 then w.url end, case when r.nth = 1 then w.signing end,
    case when r.nth = 1 then w.content_type end, case when r.nth = 1 then w.headers end, case when r.nth = 1 then w.secrets end, null::integer,
    case when r.nth = 1 then w.private_keys end, case when r.nth = 1 then w.oauth end, case when r.nth = 1 then w.ca_certificate end,
    case when r.nth = 1 then w.aws end,
    -- The timeout that the lease was made for, whatever has changed since.
    (select hookpost_private.milliseconds(l.expires_at - l.claimed_at - hookpost_private.lease_margin()) from hookpost_private.leases l where l.id = lease),
    hookpost_private.most_request_bytes(w.aws)
  from (
    select o.webhook, array_agg(o.event) as events, array_agg(o.batch) as batches
    from (select * from hookpost_private.open_requests o where o.lease = lease order by o.webhook, o.batch, o.event) o
    group by o.webhook
  ) held
  -- Each `offset 0` has its columns worked out once, and not again at every use.
  left join lateral (select * from hookpost_private.destinations w where w.key = held.webhook and w.url <> '' offset 0) w on true
  cross join lateral (
    select wanted.event, wanted.batch, wanted.nth, e.id, e.type, e.traceparent, e.ordering_key, e.created_at,
      case when e.id is not null then
        hookpost_private.filled(w.template_parts, hookpost_private.envelope(e.id, e.type, e.version, e.occurred_at, w.account, e.resource_url, e.data))
      end as body,
      (select q.attempts from hookpost_private.queue q where q.webhook = held.webhook and q.event = wanted.event)
    from unnest(held.events, held.batches) with ordinality wanted (event, batch, nth)
    left join lateral (
      select hookpost_private.delivery_id(w.id, e.id) as id, e.type, e.occurred_at, e.resource_url, e.traceparent, e.ordering_key, e.created_at,
        hookpost_private.version_for(e, w.key) as version, hookpost_private.data_for(e, w.key) as data
      from hookpost_private.events e
      where e.seq = wanted.event
      offset 0
    ) e on true
    order by wanted.nth
    offset 0
  ) r;
end
$$;
