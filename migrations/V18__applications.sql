-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

-- sql/ makes these again. Their SQL bodies call, or once called, functions that gain an argument.
drop routine if exists hookpost_private.portal_delete_webhook, hookpost_private.portal_recover, hookpost_private.portal_catch_up;

-- Public functions gain arguments. Each is made here without a body, so that it keeps its grants.
do $$
declare
  old record;
  grantee regrole;
  dependents text;
begin
  for old in
    select p.oid::regprocedure as signature, p.proacl, pg_get_function_result(p.oid) as result,
      format('hookpost.%s(%s, %s)', f.name, pg_get_function_identity_arguments(p.oid), f.gained) as successor
    from (
      select 'create_webhook', 'text, jsonb'
      union all
      select unnest(array[
        'update_webhook', 'rotate_secret', 'pause_webhook', 'resume_webhook', 'delete_webhook', 'send_test', 'test_result',
        'resend', 'recover', 'missed', 'catch_up', 'revoke_api_key'
      ]), 'text'
    ) f (name, gained)
    join pg_catalog.pg_proc p on p.pronamespace = to_regnamespace('hookpost') and p.proname = f.name
  loop
    execute format('drop function %s', old.signature);
    execute format('create function %s returns %s language plpgsql as ''begin end''', old.successor, old.result);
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

-- sql/ makes most of these again, with other arguments or results.
drop routine if exists
  hookpost_private.find_webhook, hookpost_private.check_conditions, hookpost_private.portal_recall_form, hookpost_private.portal_remember_form,
  hookpost_private.queue_skipped;

-- The application's own name for a webhook, which the interface calls `key`, and its notes on it.
alter table hookpost_private.webhooks add given_key text collate "C", add metadata jsonb;
create unique index webhooks_by_given_key on hookpost_private.webhooks (account_key, given_key) where given_key is not null;

-- The webhooks that an event has gone to only through `replay`, and the version that each got.
create table hookpost_private.replays (
  event bigint not null,
  webhook integer not null,
  version text not null,
  primary key (event, webhook)
) with (vacuum_truncate = off);

-- What `recover` sends again, so that no count has to step over what was cancelled.
create index deliveries_missed on hookpost_private.deliveries (webhook, created_at, event)
where status = 'failed' and error is distinct from 'Cancelled.';

-- Which events a call is about. `account_key` and those after it are null where no condition is given.
create type hookpost_private.conditions as (
  since timestamptz, until timestamptz, account_key integer, patterns text[], containing jsonb, event_ids text[]
);

-- The answers to forms, and now to the HTTP API too. Only those have `request`, a digest of what was
-- asked. Those to an app key have no account.
alter table hookpost_private.form_answers rename to kept_answers;
alter table hookpost_private.kept_answers rename constraint form_answers_pkey to kept_answers_pkey;
alter table hookpost_private.kept_answers rename constraint form_answers_account_key_fkey to kept_answers_account_key_fkey;
alter index hookpost_private.form_answers_of_account rename to kept_answers_of_account;
alter table hookpost_private.kept_answers alter account_key drop not null, add request bytea;
create index kept_answers_expiring on hookpost_private.kept_answers (created_at);
