-- Who may call what. Nothing is open to PUBLIC; `grant_access` gives each part the least it needs.
--
-- A line such as `-- grant: app, worker` above a function or view says who may use it. `migrate`
-- collects these lines into hookpost_private.parts(). Whoever reads a view needs the functions that it calls.
-- The part `reader` gets every public view that `app` has.

-- Holding a part's marker is what records the grant, in a copy of the schema too.
-- grant: app
create or replace function hookpost_private.is_app() returns boolean language sql immutable return true;
-- grant: worker
create or replace function hookpost_private.is_worker() returns boolean language sql immutable return true;
-- grant: portal
create or replace function hookpost_private.is_portal() returns boolean language sql immutable return true;
-- grant: reader
create or replace function hookpost_private.is_reader() returns boolean language sql immutable return true;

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
  join hookpost_private.parts() p on n.nspname || '.' || o.name = p.name
  union all
  select 'reader', 'select on ' || c.oid::regclass, c.relacl
  from pg_catalog.pg_class c
  join pg_catalog.pg_namespace n on n.oid = c.relnamespace and n.nspname = 'hookpost'
  join hookpost_private.parts() p on p.part = 'app' and p.name = 'hookpost.' || c.relname
  where c.relkind = 'v'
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
  where p.pronamespace = 'hookpost_private'::regnamespace and p.proname in ('is_app', 'is_worker', 'is_portal', 'is_reader')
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
  if wanted is null or wanted not in ('app', 'worker', 'portal', 'reader') then
    perform hookpost_private.refuse('part', format('%s is not a part', hookpost_private.shown(part)), 'Use app, worker, portal or reader.');
  elsif grantee is null then
    raise no_data_found using message = format('role: there is none with the name %s', hookpost_private.shown(role));
  end if;
  -- A copy made without privileges, as Rails makes one, has every function open to PUBLIC.
  revoke all on all routines in schema hookpost, hookpost_private from public;
  is_new := not has_function_privilege(grantee, format('hookpost_private.is_%s()', wanted), 'execute');
  perform hookpost_private.grant_part(grantee, wanted);
  perform hookpost_private.fit_into_citus();
  return is_new;
end
$$;

-- The roles of a part whose marker was dropped and has just been made again: those that hold all that is
-- left of the rights which only that part has. What is new has no ACL yet.
create or replace function hookpost_private.unmarked_grantees()
returns table (part text, role oid)
language sql
stable
begin atomic
  with privileges as materialized (select * from hookpost_private.privileges()),
  telling as (
    select p.part, p.acl, count(*) over (partition by p.part) as total
    from privileges p
    where p.acl is not null
      and not exists (select from privileges o where o.privilege = p.privilege and o.part <> p.part)
      and exists (select from privileges m where m.privilege = format('execute on routine hookpost_private.is_%s()', p.part) and m.acl is null)
  )
  select t.part, g.grantee
  from telling t, lateral (select distinct acl.grantee from aclexplode(t.acl) acl where acl.grantee not in (acl.grantor, 0)) g
  group by t.part, t.total, g.grantee
  having count(*) = t.total;
end;

-- Ends every migration: new functions are open to PUBLIC, and closed to the roles that need them.
create or replace function hookpost_private.refresh_access()
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.unmarked_grantees() g;
  revoke all on all routines in schema hookpost, hookpost_private from public;
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.grantees() g;
  perform hookpost_private.fit_into_citus();
  return true;
end
$$;
