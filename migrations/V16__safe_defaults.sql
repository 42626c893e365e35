-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

-- sql/ makes most of these again, with other arguments or results.
drop trigger if exists forget_public_key on hookpost_private.webhooks;
drop view if exists hookpost_private.destinations;
drop routine if exists
  hookpost_private.forget_public_key, hookpost_private.keys_to_derive, hookpost_private.leased_requests, hookpost_private.claim_tests,
  hookpost_private.template_headers, hookpost_private.clean_up, hookpost_private.keep_up, hookpost_private.add_webhook,
  hookpost_private.checked_secret, hookpost_private.is_standard_secret, hookpost_private.is_weak_secret, hookpost_private.key_length,
  hookpost_private.secret_fields, hookpost_private.changes_between, hookpost_private.secret_findings, hookpost_private.findings,
  hookpost_private.confidential_values, hookpost_private.without_values, hookpost_private.ascii_unescaped,
  hookpost_private.visible_response, hookpost_private.without_query, hookpost_private.visible_url, hookpost_private.oauth_json,
  hookpost_private.changes_json, hookpost_private.portal_save_webhook, hookpost_private.portal_rotate_secret,
  hookpost_private.portal_resume_webhook, hookpost_private.workers_alive, hookpost_private.new_secret, hookpost_private.open_fields,
  hookpost_private.portal_secret;

-- Two functions gain an argument. Each is made here without a body, so that it keeps its grants.
do $$
declare
  old record;
  grantee regrole;
  dependents text;
begin
  for old in
    select p.oid::regprocedure as signature, p.proacl, p.prorettype::regtype as result,
      format('hookpost.%s(%s, %s)', f.name, oidvectortypes(p.proargtypes), f.gained) as successor
    from (values ('discard_events', 'text[]'), ('resume_webhook', 'boolean')) f (name, gained)
    join pg_catalog.pg_proc p on p.pronamespace = to_regnamespace('hookpost') and p.proname = f.name
  loop
    execute format('drop function %s', old.signature);
    execute format('create function %s returns %s return null::%2$s', old.successor, old.result);
    for grantee in select acl.grantee from aclexplode(old.proacl) acl where acl.grantee <> 0 loop
      execute format('grant execute on function %s to %s', old.successor, grantee);
    end loop;
  end loop;
exception when dependent_objects_still_exist then
  get stacked diagnostics dependents = pg_exception_detail;
  raise dependent_objects_still_exist using
    message = 'Objects of yours depend on functions that this release replaces, so nothing was changed',
    detail = dependents,
    hint = 'Drop these objects, run this again, and then make them anew.';
end
$$;

-- Secrets. Each is a JSON string in the clear, or an object: see sql/base/secret_values.sql.
-- `encrypted_with` is the key that a worker has moved all of a webhook's to, and empty once one changes.
--
-- ANALYZE copies samples of a column to pg_statistic. Only setting its type removes those that are there,
-- and for that the view must not read it. sql/ gives the view its body again.
do $$
begin
  if to_regclass('hookpost.webhooks') is not null then
    execute 'create or replace view hookpost.webhooks as select ' || (
      select string_agg(format('null::%s as %I', format_type(a.atttypid, a.atttypmod), a.attname), ', ' order by a.attnum)
      from pg_catalog.pg_attribute a where a.attrelid = 'hookpost.webhooks'::regclass and a.attnum > 0
    );
  end if;
end
$$;

alter table hookpost_private.webhooks
  alter headers type jsonb,
  alter oauth type jsonb,
  alter secret type jsonb using to_jsonb(secret),
  alter private_key type jsonb using to_jsonb(encode(private_key, 'base64')),
  alter secret set statistics 0,
  alter private_key set statistics 0,
  alter headers set statistics 0,
  alter oauth set statistics 0,
  add encrypted_with text collate "C" not null default '',
  drop constraint webhooks_pause_reason_check,
  add constraint webhooks_pause_reason_check check (pause_reason in ('manual', 'gone', 'failures', 'lost_secrets'));

alter table hookpost_private.older_secrets
  alter secret type jsonb using to_jsonb(secret),
  alter private_key type jsonb using to_jsonb(encode(private_key, 'base64')),
  alter secret set statistics 0,
  alter private_key set statistics 0;

-- The second condition keeps other queries from reading all of it for the sake of the first.
create index webhooks_by_encryption on hookpost_private.webhooks (encrypted_with) where deleted_at is null and encrypted_with is not null;

-- `keys` are the ids of a worker's encryption keys. `seen_by` tells this database from a copy of it.
alter table hookpost_private.workers add keys text[] not null default '{}', add seen_by text, add has_stopped boolean not null default false;

-- The webhooks whose responses, from this event on, were stored with the credentials that they repeat.
create table hookpost_private.uncleaned_responses (
  webhook integer primary key references hookpost_private.webhooks (key) on delete cascade,
  from_event bigint not null
);
insert into hookpost_private.uncleaned_responses
select w.key, 0 from hookpost_private.webhooks w where (select true from hookpost_private.attempts a where a.webhook = w.key limit 1);

-- These are kept for an hour at most.
delete from hookpost_private.tests where expires_at is not null;

-- Who did it. Where `actor` is a database role, customers see `shown_actor` in its place.
alter table hookpost_private.history add shown_actor text;
update hookpost_private.history h
set shown_actor = case when r.is_portal then 'link or key' else 'application' end
from (
  select r.rolname::text as name,
    has_function_privilege(r.oid, to_regprocedure('hookpost_private.is_portal()'), 'execute')
      and not has_function_privilege(r.oid, to_regprocedure('hookpost_private.is_app()'), 'execute') as is_portal
  from pg_catalog.pg_roles r
) r
where h.actor = r.name and (h.action, h.actor) <> ('paused', 'hookpost');

-- `parent` is the key that made this one.
alter table hookpost_private.tokens
  add actor text, add shown_actor text, add parent uuid references hookpost_private.tokens (id) on delete cascade;
create index tokens_of_parent on hookpost_private.tokens (parent) where parent is not null;

-- The account that each of the operator's events speaks of.
create table hookpost_private.operator_events (
  event bigint primary key,
  account_key integer not null
);
insert into hookpost_private.operator_events
select e.seq, w.account_key
from hookpost_private.events e
join hookpost_private.webhooks w on w.id::text = case when starts_with(e.type, 'hookpost.') then e.data::jsonb ->> 'webhookId' end
where e.account_key = (select a.key from hookpost_private.accounts a, hookpost_private.stored_settings s where a.id = s.operator_account);
create index operator_events_about on hookpost_private.operator_events (account_key);

-- A recovery that open transactions may still add to: see sql/dispatch/latecomers.sql.
create table hookpost_private.recoveries (
  webhook integer primary key,
  generation integer not null,
  since timestamptz not null,
  from_event bigint not null,
  seen_by_all_at timestamptz
);

-- When a pending delivery's run of failed attempts began.
alter table hookpost_private.queue add failing_since timestamptz;
update hookpost_private.queue q
set failing_since = (select min(a.started_at) from hookpost_private.attempts a where a.webhook = q.webhook and a.event = q.event)
where q.order_group is not null and q.attempts > 0 and q.error is not null;
create index queue_failing_in_order on hookpost_private.queue (webhook, failing_since) where failing_since is not null and order_group is not null;

create index webhooks_held on hookpost_private.webhooks (held_until) where held_until is not null;

alter table hookpost_private.warnings add topic text not null default 'failing';

do $$
declare
  retention interval := (select s.retention from hookpost_private.stored_settings s where coalesce(s.environment, '') not in ('test', 'development'));
begin
  if retention < '2 hours' then
    update hookpost_private.stored_settings set retention = null;
    raise warning 'The setting retention was % seconds, and is now 30 days. Under 2 hours it needs the environment test or development.',
      trim_scale(extract(epoch from retention));
  end if;
end
$$;
