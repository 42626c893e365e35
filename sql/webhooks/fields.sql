-- What each field of a webhook may hold. Creating and updating both go through `with_changes`.

-- Trimmed, each once, in the order given.
create or replace function hookpost_private.checked_subscription(events jsonb)
returns text[]
language plpgsql
as $$
declare
  example constant text := 'Give exact types such as timeEntry.created, a prefix such as timeEntry.*, or * for all.';
  entry jsonb;
  type text;
  checked text[] := array[]::text[];
begin
  if jsonb_typeof(events) <> 'array' or events = '[]' then
    perform hookpost_private.refuse('events', 'must be a list of at least one event type', example);
  elsif jsonb_array_length(events) > 1000 then
    perform hookpost_private.refuse_for('too_many', '1000', 'events', format('has %s entries; the limit is 1000', jsonb_array_length(events)));
  end if;
  for entry in select jsonb_array_elements(events) loop
    type := hookpost_private.trimmed(entry #>> '{}');
    if jsonb_typeof(entry) <> 'string' or length(type) > 255 or type !~ '^([A-Za-z0-9._:/-]+|([A-Za-z0-9._:/-]*[.:/])?[*])$' then
      perform hookpost_private.refuse_for('not_a_type', left(type, 80), 'events',
        format('%s is not an event type or pattern', hookpost_private.shown(type)), example);
    end if;
    if type <> all (checked) then
      checked := checked || type;
    end if;
  end loop;
  return checked;
end
$$;

create or replace function hookpost_private.like_patterns(events text[])
returns text[]
language sql
immutable
return array(select replace(replace(type, '_', E'\\_'), '*', '%') from unnest(events) type);

create or replace function hookpost_private.checked_metadata(metadata jsonb)
returns jsonb
language plpgsql
as $$
begin
  if jsonb_typeof(metadata) <> 'object' then
    perform hookpost_private.refuse('metadata', format('must be a JSON object, not a JSON %s', jsonb_typeof(metadata)), 'For example {"project": 7}');
  elsif metadata is not null and coalesce(octet_length(hookpost_private.compact_json(metadata)) > 4096, true) then
    perform hookpost_private.refuse('metadata', 'is over its limit of 4 KiB');
  end if;
  return metadata;
end
$$;

-- Refuses what `with_changes` cannot take.
create or replace function hookpost_private.check_fields(argument text, fields jsonb)
returns void
language plpgsql
as $$
declare
  known constant text[] := '{url, events, filter, headers, secret, description, signing, max_in_flight, rate_limit, template, version, ordered,
    oauth, ca_certificate, key, metadata, batch_size, batch_wait, aws, request_timeout, retry_schedule}'::text[];
begin
  if jsonb_typeof(fields) is distinct from 'object' then
    perform hookpost_private.refuse(argument, 'must be a JSON object', 'For example {"url": "https://example.com/hooks"}');
  end if;
  perform hookpost_private.refuse(argument, format('%s is not a field of a webhook', hookpost_private.shown(field)),
    format('The fields are %s.', array_to_string(known, ', ')))
  from jsonb_object_keys(fields - known) field;
end
$$;

-- The webhook with the changes checked and applied. A JSON null gives the field's default.
create or replace function hookpost_private.with_changes(w hookpost_private.webhooks, changes jsonb)
returns hookpost_private.webhooks
language plpgsql
as $$
declare
  settings hookpost.settings;
  field text;
  given jsonb;
  line text;
  is_default boolean;
  ready_rate_limit integer;
begin
  select * into settings from hookpost.settings;
  for field, given in select c.key, nullif(c.value, 'null') from jsonb_each(changes) c loop
    -- It was checked when it was set, and what has been declared since must not stop webhooks from being made.
    is_default := given = settings.webhook_defaults -> field;
    case field
      when 'url' then
        perform hookpost_private.check_no_aws_name(hookpost_private.json_text(field, given), w.aws ->> 'region');
        w.url := hookpost_private.checked_url(field, hookpost_private.json_text(field, given), settings.allowed_networks);
      when 'events' then
        w.events := hookpost_private.checked_subscription(coalesce(given, '["*"]'));
        w.patterns := hookpost_private.like_patterns(w.events);
      when 'filter' then
        w.filter := hookpost_private.checked_filter(given);
      when 'headers' then
        w.headers := hookpost_private.checked_headers(coalesce(given, '{}'), settings.brand);
      when 'description' then
        w.description := nullif(hookpost_private.trimmed(hookpost_private.json_text(field, given)), '');
        if length(w.description) > 1000 then
          perform hookpost_private.refuse_line(field, length(w.description), 1000);
        end if;
      when 'max_in_flight' then
        w.max_in_flight := coalesce(hookpost_private.json_count(field, given), 32);
      when 'rate_limit' then
        w.rate_limit := hookpost_private.json_count(field, given);
      when 'signing' then
        w.signing := coalesce(lower(hookpost_private.trimmed(hookpost_private.json_text(field, given))), 'hmac');
        if w.signing not in ('hmac', 'standard', 'svix', 'ed25519') then
          perform hookpost_private.refuse(field, format('%s is not a scheme', hookpost_private.shown(w.signing)),
            'Use hmac, standard, svix or ed25519.');
        end if;
      when 'template' then
        continue when given is not distinct from w.template;
        w.template := case when is_default then given else hookpost_private.checked_template(given) end;
        w.template_parts := hookpost_private.template_parts(w.template);
        ready_rate_limit := (select t.rate_limit from hookpost.templates t where t.template = w.template);
      when 'version' then
        line := hookpost_private.checked_line(field,
          case jsonb_typeof(given) when 'number' then given::text else hookpost_private.json_text(field, given) end, 255);
        w.version := case when is_default or line = w.version then line else hookpost_private.checked_version(line) end;
      when 'ordered' then
        w.ordered := coalesce(hookpost_private.json_flag(field, given), false);
      when 'oauth' then
        w.oauth := hookpost_private.checked_oauth(given, w.oauth, settings.allowed_networks);
      when 'ca_certificate' then
        w.ca_certificate := array_to_string(hookpost_private.checked_certificates(hookpost_private.json_text(field, given)), '');
      when 'key' then
        w.given_key := case when given is not null then hookpost_private.checked_id(field, hookpost_private.json_text(field, given)) end;
      when 'metadata' then
        w.metadata := hookpost_private.checked_metadata(given);
      when 'batch_size' then
        w.batch_size := hookpost_private.checked_batch_size(given);
      when 'batch_wait' then
        w.batch_wait := coalesce(hookpost_private.json_duration(field, given, '0', '5 minutes', 'from zero to 5 minutes'), '0');
      when 'aws' then
        w.aws := hookpost_private.checked_aws(given, w.aws);
      when 'request_timeout' then
        w.request_timeout := hookpost_private.json_duration(field, given, '1 millisecond', '60 seconds', 'from 1 millisecond to 60 seconds');
      when 'retry_schedule' then
        w.retry_schedule := hookpost_private.checked_schedule(hookpost_private.json_intervals(field, given));
      when 'secret' then
        given := hookpost_private.checked_secret_line(field, coalesce(given, hookpost_private.new_secret()), 255);
        if (given = w.secret or hookpost_private.secret_digest(w.id, given) = w.secret ->> 'digest') is not true then
          w.secret := hookpost_private.checked_secret(given);
          w.private_key := hookpost_private.new_private_key();
          w.overlap_until := null;
        end if;
    end case;
  end loop;

  w.rate_limit := coalesce(w.rate_limit, ready_rate_limit);
  perform hookpost_private.check_one_authorization(w.oauth, w.headers);
  perform hookpost_private.check_fits_aws(w) where w.aws is not null;
  perform hookpost_private.check_fits_batches(w) where w.batch_size > 1;
  if changes ? 'batch_wait' and w.batch_wait > '0' and w.batch_size = 1 then
    raise warning using column = 'batch_wait', message = 'batch_wait: has no effect while batch_size is 1';
  end if;
  perform hookpost_private.check_no_svix_header(w.headers) where w.signing = 'svix' and changes ?| '{signing, headers}';
  if w.signing in ('standard', 'svix') and not hookpost_private.is_standard_secret(w.secret) then
    perform hookpost_private.refuse('secret', 'must be whsec_ and base64 for standard signing', 'Have one generated.');
  elsif w.signing in ('standard', 'svix') and w.overlap_until > clock_timestamp() and exists (
    select from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > clock_timestamp() and not hookpost_private.is_standard_secret(o.secret)
  ) then
    perform hookpost_private.refuse('signing', 'an older secret that is not whsec_ and base64 still signs',
      'Wait until its overlap ends, or rotate the secret with an overlap of zero.');
  end if;
  return w;
end
$$;
