-- What a webhook's `aws` may hold. No error shows a value that may be a secret.

create or replace function hookpost_private.checked_aws_line(field text, line text)
returns text
language plpgsql
as $$
declare
  rule record;
begin
  line := case when field in ('service', 'region') then lower(line collate "C") else line end;
  select * into rule
  from (values
    ('service', '^(sqs|eventbridge|s3)$', 'must be sqs, eventbridge or s3'),
    ('region', '^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$', 'must be a region''s code, such as eu-central-1'),
    ('access_key_id', '^[A-Za-z0-9._+=@-]{1,128}$', 'must be an access key''s id, such as AKIA followed by 16 letters and digits'),
    ('role_arn', '^arn:aws[a-z-]*:iam::[0-9]{12}:role/[!-~]+$', 'must be a role''s ARN, such as arn:aws:iam::123456789012:role/webhooks'),
    ('event_bus', '^(arn:aws[a-z-]*:events:[a-z0-9-]+:[0-9]{12}:event-bus/)?[A-Za-z0-9._/-]+$', 'must be an event bus''s name or ARN')
  ) r (name, pattern, cause)
  where r.name = field;
  if line !~ rule.pattern then
    perform hookpost_private.refuse_for('aws_' || field, '', 'aws.' || field, rule.cause);
  end if;
  return line;
end
$$;

-- `given` replaces `stored` as a whole, but may leave out the secret of the same access key, which no view shows.
create or replace function hookpost_private.checked_aws(given jsonb, stored jsonb)
returns jsonb
language plpgsql
as $$
declare
  fields constant text := 'It has service and region, either access_key_id and secret_access_key or role_arn, and for EventBridge event_bus.';
  field text;
  value jsonb;
  checked jsonb := jsonb_build_object();
begin
  if given is null then
    return null;
  elsif jsonb_typeof(given) <> 'object' then
    perform hookpost_private.refuse('aws', 'must be a JSON object', fields);
  end if;
  for field, value in select g.key, nullif(g.value, 'null') from jsonb_each(given) g loop
    if field <> all ('{service, region, access_key_id, secret_access_key, role_arn, event_bus}'::text[]) then
      perform hookpost_private.refuse('aws', format('%s is not one of its fields', hookpost_private.shown(field)), fields);
    elsif field = 'secret_access_key' then
      value := hookpost_private.checked_secret_line('aws.' || field, value, 2048);
    else
      value := to_jsonb(hookpost_private.checked_aws_line(
        field, hookpost_private.checked_line('aws.' || field, hookpost_private.json_text('aws.' || field, value), 2048)
      ));
    end if;
    checked := checked || jsonb_strip_nulls(jsonb_build_object(field, value));
  end loop;

  if checked -> 'access_key_id' = stored -> 'access_key_id' then
    checked := jsonb_build_object('secret_access_key', stored -> 'secret_access_key') || checked;
  end if;
  foreach field in array '{service, region}'::text[] || case when not checked ? 'role_arn' then '{access_key_id, secret_access_key}'::text[] end loop
    if not checked ? field then
      perform hookpost_private.refuse_for('missing', '', 'aws.' || field, 'is missing', fields);
    end if;
  end loop;
  if checked ? 'role_arn' and checked ?| '{access_key_id, secret_access_key}' then
    perform hookpost_private.refuse_for('role_and_key', '', 'aws.role_arn', 'cannot go with an access key', 'Remove one of the two.');
  elsif checked ? 'event_bus' and checked ->> 'service' <> 'eventbridge' then
    perform hookpost_private.refuse('aws.event_bus', 'is only for the service eventbridge');
  end if;
  return case checked ->> 'service' when 'eventbridge' then '{"event_bus": "default"}' || checked else checked end;
end
$$;

-- AWS's signature would silently take the place of another authorization.
create or replace function hookpost_private.check_fits_aws(w hookpost_private.webhooks)
returns void
language plpgsql
as $$
begin
  if w.oauth is not null then
    perform hookpost_private.refuse_for('aws_and_oauth', '', 'oauth', 'cannot go with aws', 'Remove one of the two.');
  end if;
  perform hookpost_private.refuse_for('reserved_header', name, 'headers', hookpost_private.shown(name) || ' is reserved for the request to AWS')
  from jsonb_object_keys(w.headers) name
  where lower(name collate "C") in ('authorization', 'x-amz-content-sha256', 'x-amz-date', 'x-amz-security-token', 'x-amz-target');
end
$$;
