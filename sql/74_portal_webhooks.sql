-- Webhooks, for their account.

-- The portal turns `signingKey` into the public key, which PostgreSQL cannot derive.
create or replace function hookpost_private.webhook_json(t hookpost_private.tokens, webhook uuid)
returns jsonb
language plpgsql
stable
as $$
#variable_conflict use_variable
begin
  return (
    select jsonb_build_object(
      'id', v.id,
      -- A query may hold a token.
      'url', case when t.rights = 'manage' then v.url else substring(v.url from '^[^?#]*') end,
      'description', v.description,
      'events', v.events,
      'filter', v.filter,
      'headerNames', v.header_names,
      'signing', v.signing,
      'signingKey', case when v.signing = 'ed25519' then encode(w.private_key, 'base64') end,
      'overlapUntil', case when w.overlap_until > statement_timestamp() then w.overlap_until end,
      'rateLimit', v.rate_limit,
      'status', v.status,
      'pauseReason', v.pause_reason,
      'pausedAt', v.paused_at,
      'consecutiveFailures', v.consecutive_failures,
      'failingSince', v.failing_since,
      'recoverSince', least(
        hookpost_private.recover_since(w.key, least(v.failing_since, v.paused_at)),
        (select u.since from hookpost_private.unrecovered u where u.webhook = w.key)
      ),
      'createdAt', v.created_at
    )
    from hookpost.webhooks v
    join hookpost_private.webhooks w on w.id = v.id
    where v.id = webhook
  );
end
$$;

create or replace function hookpost_private.portal_webhooks(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  reach integer[] := hookpost_private.reach(t);
begin
  return to_json(array(select hookpost_private.webhook_json(t, w.id) from hookpost_private.webhooks w where w.key = any (reach) order by w.key));
end
$$;

create or replace function hookpost_private.portal_webhook(token bytea, webhook uuid)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
return hookpost_private.webhook_json(hookpost_private.authorized(token, 'read'), (hookpost_private.authorized_webhook(token, 'read', webhook)).id)::json;

-- The host of a URL that may be saved, or null if it is an address.
create or replace function hookpost_private.host_name(url text)
returns text
language sql
return (
  select case when hookpost_private.host_address(h.host) is null then h.host end
  from hookpost.settings s,
    substring(hookpost_private.checked_url(url, s.allowed_networks) from '^[a-z]+://(\[[^]]*\]|[^:/?#]*)') h (host)
);

-- The token, if it may change this webhook or, for a null, create one.
create or replace function hookpost_private.authorized_to_save(token bytea, webhook uuid)
returns hookpost_private.tokens
language plpgsql
stable
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
begin
  if webhook is not null then
    perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  elsif t.webhook is not null then
    raise sqlstate 'HP403' using message = 'the link or key is for one webhook, and cannot create another';
  end if;
  return t;
end
$$;

-- The name to resolve before this URL is saved, if any. Asking first keeps those who may not save
-- from causing look-ups.
create or replace function hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, url text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  if exists (select from hookpost_private.webhooks w where w.id = webhook and w.url = url) then
    return null;
  end if;
  return to_json(hookpost_private.host_name(url));
end
$$;

-- A name needs one address that workers will dial. The error is the same for none and for refused
-- ones, so that it says nothing about the names of the operator's network.
create or replace function hookpost_private.check_resolved(url text, addresses inet[])
returns void
language plpgsql
as $$
declare
  name text := hookpost_private.host_name(url);
begin
  if name is not null and not exists (
    select from hookpost.settings s, unnest(addresses) address where hookpost_private.address_refusal(address, s.allowed_networks) is null
  ) then
    perform hookpost_private.refuse('url', format('%s does not resolve to a public address', name), 'Check its spelling and its DNS records.');
  end if;
end
$$;

-- Customers cannot read header values back, so they send only what changes: a null removes a header.
create or replace function hookpost_private.merged_headers(stored jsonb, changes jsonb)
returns jsonb
language sql
stable
return (
  select coalesce(jsonb_object_agg(h.key, h.value), '{}')
  from (
    select s.key, s.value from jsonb_each(stored) s
    where lower(s.key collate "C") not in (select lower(hookpost_private.trimmed(name) collate "C") from jsonb_object_keys(changes) name)
    union all
    select c.key, c.value from jsonb_each(changes) c where c.value <> 'null'
  ) h
);

-- Refuses a new entry that misses the declared types only by its letter case: it would get nothing.
create or replace function hookpost_private.check_letter_case(webhook uuid, kept text[])
returns void
language plpgsql
as $$
declare
  slip record;
begin
  select e.entry, min(t.type) as meant into slip
  from hookpost_private.webhooks w
  cross join unnest(w.events, w.patterns) e (entry, pattern)
  join hookpost_private.event_types t on t.type ilike e.pattern
  where w.id = check_letter_case.webhook and e.entry <> all (coalesce(kept, '{}'))
  group by e.entry
  having not bool_or(t.type like e.pattern);
  if found then
    perform hookpost_private.refuse('events', format('%s does not match %s, since letter case counts', hookpost_private.shown(slip.entry), slip.meant));
  end if;
end
$$;

-- Changes the webhook or, for a null, creates one. `addresses` are those of `portal_name_to_resolve`.
-- The secret and `max_in_flight` stay the application's to choose.
create or replace function hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[])
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
as $$
declare
  t hookpost_private.tokens := hookpost_private.authorized_to_save(token, webhook);
  w hookpost_private.webhooks;
  changes jsonb := (
    select coalesce(jsonb_object_agg(case f.key when 'rateLimit' then 'rate_limit' else f.key end, f.value), '{}')
    from jsonb_each(fields) f
    where f.key in ('url', 'description', 'events', 'filter', 'headers', 'signing', 'rateLimit')
  );
begin
  if webhook is null then
    webhook := (hookpost.create_webhook(hookpost_private.account_id(t), changes ->> 'url')).id;
  else
    w := hookpost_private.find_webhook(webhook, for_change => true);
  end if;
  if changes ->> 'url' = w.url then
    changes := changes - 'url';
  elsif changes ? 'url' then
    perform hookpost_private.check_resolved(changes ->> 'url', addresses);
  end if;
  if jsonb_typeof(changes -> 'headers') = 'object' then
    changes := changes || jsonb_build_object('headers', hookpost_private.merged_headers(w.headers, changes -> 'headers'));
  end if;
  perform hookpost.update_webhook(webhook, changes);
  perform hookpost_private.check_letter_case(webhook, w.events);
  return hookpost_private.webhook_json(t, webhook)::json;
end
$$;

create or replace function hookpost_private.portal_delete_webhook(token bytea, webhook uuid)
returns json
language sql
security definer
set search_path = pg_catalog, pg_temp
return to_json(hookpost.delete_webhook((hookpost_private.authorized_webhook(token, 'manage', webhook)).id));

create or replace function hookpost_private.portal_pause_webhook(token bytea, webhook uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost.pause_webhook((hookpost_private.authorized_webhook(token, 'manage', webhook)).id);
  return hookpost_private.portal_webhook(token, webhook);
end
$$;

-- Resuming forgets the pause and the failures, so `recoverSince` is kept from before it.
create or replace function hookpost_private.portal_resume_webhook(token bytea, webhook uuid)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  missed_since timestamptz;
begin
  perform hookpost_private.find_webhook(w.id, for_change => true);
  missed_since := (hookpost_private.portal_webhook(token, w.id) ->> 'recoverSince')::timestamptz;
  if hookpost.resume_webhook(w.id) then
    insert into hookpost_private.unrecovered values (w.key, missed_since)
    on conflict on constraint unrecovered_pkey do update set since = excluded.since;
  end if;
  return hookpost_private.portal_webhook(token, w.id);
end
$$;

create or replace function hookpost_private.portal_secret(token bytea, webhook uuid)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return json_build_object('secret', (hookpost_private.authorized_webhook(token, 'manage', webhook)).secret);

create or replace function hookpost_private.portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision)
returns json
language sql
security definer
set search_path = pg_catalog, pg_temp
return json_build_object('secret', hookpost.rotate_secret(
  (hookpost_private.authorized_webhook(token, 'manage', webhook)).id, overlap_seconds * interval '1 second'
));
