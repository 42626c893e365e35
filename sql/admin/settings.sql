-- Changing the settings: what each may hold.

-- As #rrggbb, from that or #rgb, with or without the #.
create or replace function hookpost_private.checked_color(argument text, color text)
returns text
language plpgsql
as $$
begin
  color := lower(hookpost_private.checked_line(argument, color, 255) collate "C");
  if color !~ '^#?([0-9a-f]{3}){1,2}$' then
    perform hookpost_private.refuse(argument, format('%s is not a hex color', hookpost_private.shown(color)), 'For example #1a73e8');
  end if;
  return '#' || regexp_replace(ltrim(color, '#'), '^(.)(.)(.)$', E'\\1\\1\\2\\2\\3\\3');
end
$$;

-- With scheme and host in lower case. Its origin goes into a Content-Security-Policy.
create or replace function hookpost_private.checked_image_url(argument text, url text)
returns text
language plpgsql
as $$
declare
  parts text[];
begin
  url := hookpost_private.checked_line(argument, url, 2048);
  parts := regexp_match(url collate "C", E'^(https?://[a-z0-9-]+(?:\\.[a-z0-9-]+)*(?::[0-9]{1,5})?)([/?][^ "''<>\\\\]*)?$', 'i');
  if url is not null and parts is null then
    perform hookpost_private.refuse(argument, 'must be an absolute http(s) URL with an ASCII host, and without a user, spaces or quotes',
      'For example https://example.com/logo.png. Write a space as %20.');
  end if;
  return lower(parts[1] collate "C") || coalesce(parts[2], '');
end
$$;

-- Each origin once, in the form that a Content-Security-Policy takes.
create or replace function hookpost_private.checked_origins(argument text, origins text[])
returns text[]
language plpgsql
as $$
declare
  origin text;
  checked text[] := array[]::text[];
begin
  foreach origin in array coalesce(origins, '{}') loop
    origin := rtrim(lower(hookpost_private.trimmed(origin) collate "C"), '/');
    if origin is null or origin !~ E'^https?://(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)*(:[0-9]{1,5})?$' then
      perform hookpost_private.refuse(argument, format('%s is not an origin', hookpost_private.shown(origin)),
        'Give one scheme and host for each element, without a path, such as https://app.example.com or https://*.example.com.');
    elsif origin <> all (checked) then
      checked := checked || origin;
    end if;
  end loop;
  return checked;
end
$$;

-- `webhook_defaults`, with each value as a webhook would store it.
create or replace function hookpost_private.checked_webhook_defaults(defaults jsonb)
returns jsonb
language plpgsql
as $$
declare
  fields constant text[] := '{signing, template, version, ordered, max_in_flight, rate_limit, request_timeout, retry_schedule}'::text[];
  checked jsonb;
begin
  defaults := coalesce(nullif(defaults, 'null'), '{}');
  if jsonb_typeof(defaults) <> 'object' or defaults - fields <> '{}' then
    perform hookpost_private.refuse('webhook_defaults', 'must be a JSON object with no other keys than ' || array_to_string(fields, ', '));
  end if;
  checked := to_jsonb(hookpost_private.with_changes(null, defaults));
  return (select coalesce(jsonb_object_agg(d.key, checked -> d.key), '{}') from jsonb_each(defaults) d where d.value <> 'null');
end
$$;

create or replace function hookpost_private.checked_settings(s hookpost.settings)
returns hookpost.settings
language plpgsql
as $$
begin
  s.brand := hookpost_private.trimmed(s.brand);
  s.portal_url := rtrim(hookpost_private.checked_line('portal_url', s.portal_url, 2048), '/');
  s.webhook_page_url := hookpost_private.checked_line('webhook_page_url', s.webhook_page_url, 2048);
  s.environment := lower(hookpost_private.checked_line('environment', s.environment, 255));
  s.portal_frame_origins := hookpost_private.checked_origins('portal_frame_origins', s.portal_frame_origins);
  s.display_name := hookpost_private.checked_line('display_name', s.display_name, 100);
  s.logo_url := hookpost_private.checked_image_url('logo_url', s.logo_url);
  s.accent_color := hookpost_private.checked_color('accent_color', s.accent_color);
  s.webhook_defaults := hookpost_private.checked_webhook_defaults(s.webhook_defaults);
  s.retry_schedule := hookpost_private.checked_schedule(s.retry_schedule);
  s.aws_principal := hookpost_private.checked_line('aws_principal', s.aws_principal, 2048);

  if s.brand !~ '^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$' or length(s.brand) > 64 then
    perform hookpost_private.refuse('brand', 'must be up to 64 ASCII letters, digits and hyphens, since it goes into header names');
  elsif s.retry_jitter not between 0 and 1 then
    perform hookpost_private.refuse('retry_jitter', 'must be a fraction from 0 to 1', 'Write 10% as 0.1.');
  elsif s.request_timeout not between '1 millisecond' and '10 minutes' then
    perform hookpost_private.refuse('request_timeout', 'must be from 1 millisecond to 10 minutes');
  elsif s.pause_after < 1 then
    perform hookpost_private.refuse('pause_after', 'must be 1 or more');
  elsif s.retention not between '0' and '100 years' then
    perform hookpost_private.refuse('retention', 'must be from zero to 100 years');
  elsif s.warn_after not between '0' and '100 years' then
    perform hookpost_private.refuse('warn_after', 'must be from zero to 100 years');
  elsif array_ndims(s.allowed_networks) > 1 or exists (select from unnest(s.allowed_networks) network where network is null) then
    perform hookpost_private.refuse('allowed_networks', 'must be a list of networks without nulls');
  elsif s.portal_url !~* '^https?://[^/?# ]+[^?# ]*$' then
    perform hookpost_private.refuse('portal_url', 'must be an absolute http(s) URL without a query');
  elsif s.webhook_page_url !~* '^https?://[^/?# ]+[^ ]*$' then
    perform hookpost_private.refuse('webhook_page_url', 'must be an absolute http(s) URL',
      'For example https://app.example.com/{account}/webhooks/{webhook}');
  elsif s.aws_principal !~ '^arn:aws[a-z-]*:iam::[0-9]{12}:(root|(role|user)/[!-~]+)$' then
    perform hookpost_private.refuse('aws_principal', 'must be the ARN of the IAM role or user that the workers have',
      'For example arn:aws:iam::123456789012:role/hookpost-worker');
  elsif s.operator_account is not null then
    perform hookpost_private.checked_id('operator_account', s.operator_account);
  end if;
  return s;
end
$$;

-- A duration so short that its unit was probably left out: PostgreSQL reads '30' as 30 seconds.
create or replace function hookpost_private.doubtful_settings(s hookpost.settings)
returns table (name text, cause text, fix text)
language sql
stable
begin atomic
  select 'warn_after',
    format('The setting warn_after is only %s seconds. A number without a unit means seconds.', trim_scale(extract(epoch from (s).warn_after))),
    'Give the unit, as in: update hookpost.settings set warn_after = ''1 hour'''
  where (s).warn_after > '0' and (s).warn_after < interval '1 minute';
end;

-- A slip in the unit would delete the log.
create or replace function hookpost_private.check_retention(retention interval, environment text)
returns void
language plpgsql
as $$
begin
  if retention < '2 hours' and coalesce(environment, '') not in ('test', 'development') then
    perform hookpost_private.refuse('retention',
      format('is %s seconds, and must be at least 2 hours unless the setting environment is test or development', trim_scale(extract(epoch from retention))),
      'Spell out the unit, as in ''90 days'' or ''6 months''. A number alone means seconds, and m means minutes.');
  end if;
end
$$;

-- Stores only what changed, so that two updates of different settings do not undo each other.
create or replace function hookpost_private.save_settings()
returns trigger
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
-- The values pass through text.
set extra_float_digits = 1
set intervalstyle = 'postgres'
as $$
declare
  stored hookpost_private.stored_settings;
  doubt record;
begin
  new := hookpost_private.checked_settings(new);
  for doubt in select * from hookpost_private.doubtful_settings(new) d where to_jsonb(new) -> d.name <> to_jsonb(old) -> d.name loop
    raise warning using message = doubt.cause, hint = doubt.fix;
  end loop;
  lock table hookpost_private.stored_settings in share row exclusive mode;
  delete from hookpost_private.stored_settings s returning s.* into stored;
  insert into hookpost_private.stored_settings
  select (jsonb_populate_record(stored, '{"singleton": true}' || coalesce(jsonb_object_agg(n.key, n.value), '{}'))).*
  from jsonb_each(to_jsonb(new)) n
  where n.value <> to_jsonb(old) -> n.key;
  select * into new from hookpost.settings;
  if (new.retention, new.environment) is distinct from (old.retention, old.environment) then
    perform hookpost_private.check_retention(new.retention, new.environment);
  end if;
  return new;
end
$$;

create or replace trigger save_settings
instead of update on hookpost.settings
for each row execute function hookpost_private.save_settings();
