-- What `hookpost doctor` finds. A problem keeps events or mail from going out, or exposes secrets;
-- a warning may be intended.

create or replace function hookpost_private.sending_findings()
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select f.is_problem, f.cause, f.fix
  from hookpost.health h, hookpost.settings s, lateral (values
    (
      h.workers_alive = 0, true, 'No worker is alive.',
      concat('Start `hookpost worker', ' --environment ' || s.environment, '`. If one is running, its log says what stops it.')
    ),
    (
      h.sending_held, false, 'Sending is held.',
      'To send again: update hookpost.settings set hold_sending = false'
    ),
    (
      h.oldest_due_seconds > 300 and h.workers_alive > 0 and not h.sending_held, false,
      format('The oldest due delivery has waited %s minutes. Backlog: %s.', round(h.oldest_due_seconds / 60), h.backlog),
      'If one webhook has the backlog, raise its max_in_flight or rate_limit. Otherwise add workers or raise --concurrency.'
    ),
    (
      h.blocked > 0, false, format('Deliveries that wait behind a failing one or for a Retry-After: %s.', h.blocked),
      'The column waits_for of hookpost.deliveries names the failing ones. Once the receiver is mended, recover makes them due.'
    ),
    (
      h.warnings_held, true, 'Requests to nearly all hosts are failing.',
      'Check the workers'' DNS and outbound network. The view hookpost.attempts has the errors.'
    ),
    (
      not s.notify, false, 'The setting notify is off, so workers find new events only by polling.',
      'Unless you use two-phase commit: update hookpost.settings set notify = true'
    )
  ) f (applies, is_problem, cause, fix)
  where f.applies
  union all
  select true, format('The watch of %s (%s) is broken.', w.source, w.event_prefix), w.problem
  from hookpost.watches w
  where w.problem is not null
  union all
  select false, d.cause, d.fix
  from hookpost.settings s, hookpost_private.doubtful_settings(s) d;
end;

create or replace function hookpost_private.access_findings()
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select true,
    format('The role %s lacks rights of the part %s, such as %s.', g.role::regrole, g.part, min(p.privilege)),
    format('As the owner: select hookpost.grant_access(%L, %L)', pg_get_userbyid(g.role), g.part)
  from hookpost_private.grantees() g
  join hookpost_private.privileges() p on p.part = g.part
  where not exists (select from aclexplode(p.acl) acl where acl.grantee = g.role)
  group by g.role, g.part
  union all
  select true, format('Functions that are open to PUBLIC: %s.', count(*)),
    'As the owner: revoke all on all routines in schema hookpost, hookpost_private from public'
  from pg_catalog.pg_proc p
  where p.pronamespace in ('hookpost'::regnamespace, 'hookpost_private'::regnamespace) and has_function_privilege('public', p.oid, 'execute')
    and not exists (select from pg_catalog.pg_depend d where (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e'))
  having count(*) > 0;
end;

-- A session's start is hidden without pg_read_all_stats, but not how many transactions it is behind.
create or replace function hookpost_private.vacuum_findings(longest interval default '15 minutes', most_behind integer default 1000000)
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select false, format('%s holds back vacuum by %s transactions%s.', h.holder, h.behind,
    ', and has been open for ' || date_trunc('second', clock_timestamp() - h.since)), h.fix
  from (
    select format('Process %s of the role %s', a.pid, a.usename), greatest(age(a.backend_xmin), age(a.backend_xid)), a.xact_start,
      format('End its transaction, or: select pg_terminate_backend(%s)', a.pid)
    from pg_catalog.pg_stat_activity a
    -- Autovacuum has no role, and a standby's feedback no database.
    where a.pid <> pg_backend_pid() and a.usename is not null and coalesce(a.datname = current_database(), true)
    union all
    select format('The prepared transaction %L', p.gid), age(p.transaction), p.prepared,
      format('Commit it, or: rollback prepared %L', p.gid)
    from pg_catalog.pg_prepared_xacts p
    where p.database = current_database()
    union all
    select format('The replication slot %s', s.slot_name), age(s.xmin), null,
      format('Bring its standby back, or: select pg_drop_replication_slot(%L)', s.slot_name)
    from pg_catalog.pg_replication_slots s
  ) h (holder, behind, since, fix)
  where h.behind > most_behind or (h.behind is not null and h.since < clock_timestamp() - longest)
  union all
  select false, 'Autovacuum is off, so the queue''s tables only grow.', 'Turn autovacuum on in the server''s configuration.'
  where not current_setting('autovacuum')::boolean;
end;

-- grant: app, worker
create or replace function hookpost_private.findings()
returns table (is_problem boolean, cause text, fix text)
language sql
security definer
set search_path = pg_catalog, pg_temp
set intervalstyle = 'postgres'
begin atomic
  select * from hookpost_private.sending_findings()
  union all select * from hookpost_private.outbox_findings()
  union all select * from hookpost_private.secret_findings()
  union all select * from hookpost_private.access_findings()
  union all select * from hookpost_private.mail_findings()
  union all select * from hookpost_private.vacuum_findings();
end;

-- Only then may a proxy reach its own loopback.
-- grant: app, worker
create or replace function hookpost_private.is_loopback_allowed()
returns boolean
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (select '127.0.0.1'::inet <<= any (s.allowed_networks) from hookpost.settings s);

-- What an outbox's must be.
-- grant: app, worker
create or replace function hookpost_private.environment()
returns text
language sql
stable
security definer
set search_path = pg_catalog, pg_temp
return (select s.environment from hookpost.settings s);
