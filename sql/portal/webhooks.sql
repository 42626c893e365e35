-- Webhooks, for their account.

-- A webhook's `oauth` as this token may see it, which is never with the secret.
create or replace function hookpost_private.oauth_json(t hookpost_private.tokens, oauth jsonb)
returns jsonb
language sql
stable
return case when oauth <> 'null' then jsonb_build_object(
  'tokenUrl', hookpost_private.visible_url(t, oauth ->> 'token_url'), 'clientId', oauth -> 'client_id',
  'scope', oauth -> 'scope', 'audience', oauth -> 'audience', 'resource', oauth -> 'resource',
  'auth', oauth -> 'auth'
) end;

-- The same for `aws`. Whoever cannot edit the webhook learns only the service and the region.
create or replace function hookpost_private.aws_json(t hookpost_private.tokens, aws jsonb)
returns jsonb
language sql
stable
return case when aws <> 'null' then jsonb_build_object('service', aws -> 'service', 'region', aws -> 'region') || case t.rights
  when 'manage' then jsonb_strip_nulls(jsonb_build_object('accessKeyId', aws -> 'access_key_id', 'roleArn', aws -> 'role_arn', 'eventBus', aws -> 'event_bus'))
  else '{}'
end end;

create or replace function hookpost_private.visible_external_id(t hookpost_private.tokens)
returns text
language sql
stable
return (select a.aws_external_id::text from hookpost_private.accounts a where a.key = t.account_key and t.rights = 'manage');

-- What a role's trust policy needs, also before the account has a webhook.
-- grant: portal
create or replace function hookpost_private.portal_account(token bytea)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (
  select json_build_object(
    'awsExternalId', hookpost_private.visible_external_id(t), 'awsPrincipal', case when t.rights = 'manage' then s.aws_principal end
  )
  from hookpost_private.authorized(token, 'read') t, hookpost.settings s
);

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
      'url', hookpost_private.visible_url(t, v.url),
      'description', v.description,
      'events', v.events,
      'filter', v.filter,
      'headerNames', v.header_names,
      'signing', v.signing,
      'publicKey', hookpost_private.public_key(w),
      'overlapUntil', case when w.overlap_until > statement_timestamp() then w.overlap_until end,
      'rateLimit', v.rate_limit,
      'template', v.template,
      'version', v.version,
      'ordered', v.ordered,
      'oauth', hookpost_private.oauth_json(t, v.oauth),
      'caCertificate', v.ca_certificate,
      'batchSize', v.batch_size,
      'batchWait', hookpost_private.seconds(v.batch_wait),
      'aws', hookpost_private.aws_json(t, v.aws),
      'awsExternalId', hookpost_private.visible_external_id(t),
      'isChat', hookpost_private.is_chat(v.template, v.url),
      'status', v.status,
      'pauseReason', v.pause_reason,
      'pausedAt', v.paused_at,
      'consecutiveFailures', v.consecutive_failures,
      'failingSince', v.failing_since,
      'revision', w.revision,
      'state', hookpost_private.webhook_state(w),
      'recoverSince', hookpost_private.oldest_missed(w),
      'createdAt', v.created_at
    )
    from hookpost.webhooks v
    join hookpost_private.webhooks w on w.id = v.id
    where v.id = webhook
  );
end
$$;

-- grant: portal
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

-- grant: portal
create or replace function hookpost_private.portal_webhook(token bytea, webhook uuid)
returns json
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
set enable_seqscan = off
set jit = off
return hookpost_private.webhook_json(hookpost_private.authorized(token, 'read'), (hookpost_private.authorized_webhook(token, 'read', webhook)).id)::json;

-- grant: portal
create or replace function hookpost_private.portal_delete_webhook(token bytea, webhook uuid)
returns json
language sql
security definer
set search_path = pg_catalog, pg_temp
return to_json(hookpost.delete_webhook((hookpost_private.authorized_webhook(token, 'manage', webhook)).id));

-- grant: portal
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

-- grant: portal
create or replace function hookpost_private.portal_resume_webhook(token bytea, webhook uuid, recover boolean)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost.resume_webhook((hookpost_private.authorized_webhook(token, 'repair', webhook)).id, recover);
  return hookpost_private.portal_webhook(token, webhook);
end
$$;
