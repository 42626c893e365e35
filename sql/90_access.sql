-- Who may call what. Nothing is open to PUBLIC; `grant_access` gives each part the least it needs.

-- The functions and views of each part, as LIKE patterns. A view's reader needs the functions that it calls.
create or replace function hookpost_private.parts()
returns table (part text, pattern text)
language sql
immutable
begin atomic
  select 'app', unnest('{
    hookpost.emit, hookpost.set_account, hookpost.delete_account, hookpost.create_webhook, hookpost.update_webhook,
    hookpost.pause_webhook, hookpost.resume_webhook, hookpost.delete_webhook, hookpost.rotate_secret, hookpost.resend,
    hookpost.recover, hookpost.send_test, hookpost.test_result, hookpost.portal_link, hookpost.create_api_key,
    hookpost.revoke_api_key, hookpost.api_keys, hookpost.catch_up,
    hookpost.accounts, hookpost.webhooks, hookpost.events, hookpost.deliveries, hookpost.attempts, hookpost.settings,
    hookpost.declare_event_type, hookpost.delete_event_type, hookpost.event_types, hookpost.openapi,
    hookpost.discard_events, hookpost.health, hookpost_private.health_figures,
    hookpost.watch, hookpost.unwatch, hookpost.watches, hookpost_private.watch_tables, hookpost_private.watch_triggers,
    hookpost_private.checked_watch, hookpost_private.emit_changes, hookpost_private.refuse, hookpost_private.trimmed,
    hookpost_private.sha1, hookpost_private.delivery_id, hookpost_private.envelope, hookpost_private.disabled_error
  }'::text[])
  union all
  select 'worker', unnest('{
    hookpost_private.exchange, hookpost_private.leased_requests, hookpost_private.networks_to_refuse, hookpost_private.tend,
    hookpost_private.clean_up, hookpost_private.claim_tests, hookpost_private.finish_test, hookpost_private.claim_mail,
    hookpost_private.finish_mail, hookpost_private.end_torn_calls, hookpost_private.health_figures
  }'::text[])
  union all
  select 'portal', unnest('{hookpost_private.portal_%}'::text[])
  union all
  select part, 'hookpost_private.' || name from unnest('{app, worker}'::text[]) part, unnest('{findings, disk_use}'::text[]) name
  -- Holding a part's marker is what records the grant, in a copy of the schema too.
  union all
  select part, 'hookpost_private.is_' || part from unnest('{app, worker, portal}'::text[]) part;
end;

create or replace function hookpost_private.is_app() returns boolean language sql immutable return true;
create or replace function hookpost_private.is_worker() returns boolean language sql immutable return true;
create or replace function hookpost_private.is_portal() returns boolean language sql immutable return true;

-- What each part needs, in the words of GRANT, and who has it now.
create or replace function hookpost_private.privileges()
returns table (part text, privilege text, acl aclitem[])
language sql
stable
set search_path = pg_catalog, pg_temp
begin atomic
  select distinct on (p.part, o.privilege) p.part, o.privilege, o.acl
  from (
    select p.pronamespace, p.proname, 'execute on routine ' || p.oid::regprocedure, p.proacl from pg_catalog.pg_proc p
    union all
    select c.relnamespace, c.relname, 'select on ' || c.oid::regclass, c.relacl from pg_catalog.pg_class c where c.relkind = 'v'
  ) o (schema, name, privilege, acl)
  join pg_catalog.pg_namespace n on n.oid = o.schema and n.nspname in ('hookpost', 'hookpost_private')
  join hookpost_private.parts() p on n.nspname || '.' || o.name like p.pattern
  union all
  select distinct p.part, 'usage on schema ' || n.nspname, n.nspacl
  from hookpost_private.parts() p, pg_catalog.pg_namespace n
  where n.nspname in ('hookpost', 'hookpost_private');
end;

-- The roles that `grant_access` was called for.
create or replace function hookpost_private.grantees()
returns table (part text, role oid)
language sql
stable
begin atomic
  select substr(p.proname, 4), acl.grantee
  from pg_catalog.pg_proc p, aclexplode(p.proacl) acl
  where p.pronamespace = 'hookpost_private'::regnamespace and p.proname in ('is_app', 'is_worker', 'is_portal')
    and acl.grantee not in (p.proowner, 0);
end;

create or replace function hookpost_private.grant_part(grantee regrole, wanted text)
returns void
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
declare
  privilege text;
begin
  for privilege in select p.privilege from hookpost_private.privileges() p where p.part = wanted loop
    execute format('grant %s to %s', privilege, grantee);
  end loop;
end
$$;

-- Runs with the caller's rights, so only the owner of the schema can give access.
create or replace function hookpost.grant_access(role name, part text)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
declare
  grantee regrole := (select r.oid from pg_roles r where r.rolname = role);
  wanted text := lower(hookpost_private.trimmed(part));
  is_new boolean;
begin
  if wanted is null or wanted not in ('app', 'worker', 'portal') then
    perform hookpost_private.refuse('part', format('%s is not a part', hookpost_private.shown(part)), 'Use app, worker or portal.');
  elsif grantee is null then
    raise no_data_found using message = format('role: there is none with the name %s', hookpost_private.shown(role));
  end if;
  -- A copy made without privileges, as Rails makes one, has every function open to PUBLIC.
  revoke all on all routines in schema hookpost, hookpost_private from public;
  is_new := not has_function_privilege(grantee, format('hookpost_private.is_%s()', wanted), 'execute');
  perform hookpost_private.grant_part(grantee, wanted);
  return is_new;
end
$$;

-- Ends every migration: new functions are open to PUBLIC, and closed to the roles that need them.
create or replace function hookpost_private.refresh_access()
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
begin
  revoke all on all routines in schema hookpost, hookpost_private from public;
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.grantees() g;
  return true;
end
$$;
