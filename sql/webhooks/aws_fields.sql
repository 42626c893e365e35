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
  elsif field = 'access_key_id' and line ~ '^ASIA[A-Z0-9]{16,}$' then
    perform hookpost_private.refuse_for('aws_temporary_key', '', 'aws.' || field, 'is a temporary key, which would expire',
      'Give the key of an IAM user, which starts with AKIA, or a role.');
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

-- AWS's console offers an ARN or s3://… for copying, where the URL is needed. The hint has that URL.
create or replace function hookpost_private.check_no_aws_name(given text, region text)
returns void
language plpgsql
as $$
declare
  name text := hookpost_private.trimmed(given);
  arn text[] := regexp_match(name, '^arn:aws[a-z-]*:([a-z0-9]+):([a-z0-9-]*):([0-9]*):(.*)$', 'i');
  bucket text[] := regexp_match(name, '^(?:s3a?://|arn:aws[a-z-]*:s3:::)([a-z0-9.-]+)(/.*)?$', 'i');
  domain text;
  url text;
begin
  if arn is null and bucket is null then
    return;
  end if;
  region := coalesce(nullif(arn[2], ''), region, 'REGION');
  domain := region || case when region like 'cn-%' then '.amazonaws.com.cn' when region like 'eusc-%' then '.amazonaws.eu' else '.amazonaws.com' end;
  url := left(case
    when bucket is not null then
      format('https://s3.%s/%s%s', domain, bucket[1], replace(replace(rtrim(bucket[2], '/*'), '%', '%25'), ' ', '%20'))
    when arn[1] = 'sqs' then format('https://sqs.%s/%s/%s', domain, arn[3], arn[4])
    when arn[1] = 'events' then format('https://events.%s', domain)
  end, 2048);
  perform hookpost_private.refuse_for('aws_name', url, 'url', 'is a name within AWS, and not a URL', case
    when url is null then 'Only SQS, EventBridge and S3 can be delivered into.'
    when arn[1] = 'events' then format('Write %s, and give the ARN as aws.event_bus.', url)
    else format('Write %s.', url)
  end);
end
$$;

-- Refuses a URL that cannot be the service's. Only AWS's own hosts say which service and region they are for.
create or replace function hookpost_private.check_aws_url(url text, aws jsonb)
returns void
language plpgsql
as $$
declare
  service text := aws ->> 'service';
  host text := rtrim(hookpost_private.url_host(url), '.');
  path text := substring(url from '^[a-z]+://[^/?#]*([^?#]*)');
  -- The bucket, the service and the region, as in logs.s3.eu-west-1.amazonaws.com.
  named text[] := regexp_match(host,
    '(?:^|(.)[.])(sqs|events|s3)(?:-fips)?(?:[.]dualstack)?(?:[.-]([a-z]{2,4}(?:-[a-z]+)+-[0-9]+))?[.](?:amazonaws[.](?:com|com[.]cn|eu)|api[.]aws)$');
  named_service text := replace(named[2], 'events', 'eventbridge');
  bus_region text := substring(aws ->> 'event_bus' from '^arn:[^:]*:events:([^:]*)');
begin
  perform hookpost_private.refuse_for(p.reason, p.value, p.argument, p.cause, p.hint)
  from (values
    (1, host ~ '(^|[.])console[.]aws[.]amazon[.]com$' or url ~ '[?#]' or path ~ case service when 'sqs' then '^/*$' end
        -- An encoded slash could lead out of the bucket, as in ..%2F.
        or path ~* '%2f'
        or (named_service = service and case service
          when 'sqs' then path !~ '^/[0-9]{12}/[A-Za-z0-9_-]+([.]fifo)?$'
          when 'eventbridge' then path !~ '^/?$'
          else named[1] is null and path ~ '^/*$'
        end),
      'aws_url', service, 'url',
      case service
        when 'sqs' then 'must be a queue''s URL, such as https://sqs.eu-west-1.amazonaws.com/123456789012/orders'
        when 'eventbridge' then 'must be the region''s endpoint alone, such as https://events.eu-west-1.amazonaws.com'
        else 'must be a bucket''s URL with any prefix, no %2F and no query, such as https://logs.s3.eu-west-1.amazonaws.com/webhooks'
      end, null),
    (2, named_service <> service, 'aws_other_service', named_service, 'aws.service',
      format('is %s, but the URL is one of %s', service, named_service), 'Change one of the two.'),
    (3, named[3] <> aws ->> 'region', 'aws_other_region', named[3], 'aws.region',
      format('is %s, but the URL is in %s', aws ->> 'region', named[3]), 'Change one of the two.'),
    (4, bus_region <> aws ->> 'region', 'aws_other_region', bus_region, 'aws.region',
      format('is %s, but the event bus is in %s', aws ->> 'region', bus_region), 'Change one of the two.')
  ) p (nth, applies, reason, value, argument, cause, hint)
  where p.applies
  order by p.nth;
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
  perform hookpost_private.check_aws_url(w.url, w.aws);
  perform hookpost_private.refuse_for('reserved_header', name, 'headers', hookpost_private.shown(name) || ' is reserved for the request to AWS')
  from jsonb_object_keys(w.headers) name
  where lower(name collate "C") in ('authorization', 'content-md5', 'x-amz-content-sha256', 'x-amz-date', 'x-amz-security-token', 'x-amz-target');
end
$$;
