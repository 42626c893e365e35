-- The settings and their defaults. Setting one to null restores its default.

-- grant: app
create or replace view hookpost.settings as
select
  coalesce(s.brand, 'BeepClock') as brand,
  coalesce(s.retry_schedule, '{1 minute, 5 minutes, 30 minutes, 2 hours, 8 hours, 24 hours}') as retry_schedule,
  coalesce(s.retry_jitter, 0.1) as retry_jitter,
  coalesce(s.request_timeout, '10 seconds') as request_timeout,
  coalesce(s.pause_after, 20) as pause_after,
  coalesce(s.retention, '30 days') as retention,
  coalesce(s.allowed_networks, '{}') as allowed_networks,
  coalesce(s.portal_url, 'http://localhost:8080') as portal_url,
  s.webhook_page_url,
  coalesce(s.notify, true) as notify,
  coalesce(s.hold_sending, false) as hold_sending,
  s.environment,
  coalesce(s.strict_event_types, false) as strict_event_types,
  coalesce(s.warn_after, '1 hour') as warn_after,
  s.operator_account,
  coalesce(s.portal_frame_origins, '{}') as portal_frame_origins,
  coalesce(s.display_name, s.brand, 'BeepClock') as display_name,
  s.logo_url,
  s.accent_color,
  coalesce(s.webhook_defaults, '{}') as webhook_defaults,
  coalesce(s.respect_retry_after, true) as respect_retry_after,
  s.aws_principal
from (select) one
left join hookpost_private.stored_settings s on true;

-- The SQLSTATE makes a worker or portal stop that is not meant for this database.
-- grant: worker, portal
create or replace function hookpost_private.check_environment(process text, environment text)
returns void
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  wanted text := (select s.environment from hookpost_private.stored_settings s where s.singleton);
begin
  if wanted <> coalesce(lower(hookpost_private.trimmed(environment)), '') then
    raise sqlstate 'HP001' using
      message = format('environment: the database is for %s, and this %s for %s', hookpost_private.shown(wanted), process,
        case when environment is null then 'none' else hookpost_private.shown(environment) end),
      hint = format('Start the %s with the same --environment. If this database is a copy, strip it first.', process);
  end if;
end
$$;

-- The settings, for a worker that is meant for this database.
create or replace function hookpost_private.settings_for(environment text)
returns hookpost.settings
language plpgsql
stable
as $$
declare
  settings hookpost.settings;
begin
  perform hookpost_private.wait_for_upgrade();
  select * into settings from hookpost.settings;
  if settings.environment is not null and settings.environment is distinct from environment then
    perform hookpost_private.check_environment('worker', environment);
  end if;
  return settings;
end
$$;
