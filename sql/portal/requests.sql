-- A request that was sent, as its account may see it.

-- Which of AWS's services it went to, if any.
create or replace function hookpost_private.request_aws(t hookpost_private.tokens, webhook integer, revision integer)
returns jsonb
language sql
stable
return (
  select hookpost_private.aws_json(t, r.aws) from hookpost_private.revisions r where r.webhook = request_aws.webhook and r.revision = request_aws.revision
);

-- AWS's answers name the role, the key's user and the queue, which only those who can edit the webhook may see.
create or replace function hookpost_private.may_see_answer(t hookpost_private.tokens, webhook integer, revision integer)
returns boolean
language sql
stable
return t.rights = 'manage' or hookpost_private.request_aws(t, webhook, revision) is null;

-- Its headers, made again from the webhook's revision, as the body is. Null if that is not known, and for AWS, which gets others.
-- A signature is not kept, so it has only its form. A credential has no value.
create or replace function hookpost_private.request_headers(
  w hookpost_private.webhooks, revision integer, delivery uuid, type text, attempt integer, traceparent text, batch uuid
)
returns jsonb
language sql
stable
return (
  select jsonb_agg(jsonb_build_object('name', h.name, 'value', h.value) order by h.nth, h.name)
  from hookpost_private.revisions r, hookpost.settings s, lateral (
    select 1, 'Content-Type', hookpost_private.content_type(case when batch is null then r.template end, r.signing)
    union all
    select 2, 'User-Agent', s.brand || '-Webhooks/1.0'
    union all
    select 10 + own.nth, format('X-%s-%s', s.brand, own.name), own.value
    from (values
      (1, 'Webhook-Id', w.id::text), (2, 'Event', case when batch is null then type else 'hookpost.batch' end),
      (3, 'Delivery', coalesce(batch, delivery)::text), (4, 'Attempt', attempt::text), (5, 'Signature', 't=…,v1=…')
    ) own (nth, name, value)
    union all
    select family.nth + part.nth, family.prefix || part.name, part.value
    from (values (20, 'Webhook-', r.signing <> 'hmac'), (30, 'Svix-', r.signing = 'svix')) family (nth, prefix, is_sent),
      (values
        (1, 'Id', coalesce(batch, delivery)::text), (2, 'Timestamp', '…'),
        (3, 'Signature', case r.signing when 'ed25519' then 'v2a,…' else 'v1,…' end)
      ) part (nth, name, value)
    where family.is_sent
    union all
    select 40, 'Traceparent', traceparent where traceparent is not null and batch is null
    union all
    select 50, 'Authorization', null where r.token_url is not null
    union all
    select 60, name, null from jsonb_array_elements_text(r.header_names) name
  ) h (nth, name, value)
  where r.webhook = w.key and r.revision = request_headers.revision and r.aws is null
);
