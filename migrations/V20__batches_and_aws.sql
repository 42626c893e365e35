-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

-- `create_webhook` gains arguments. It is made here without a body, so that it keeps its grants.
do $$
declare
  old record;
  grantee regrole;
  dependents text;
begin
  for old in
    select p.oid::regprocedure as signature, p.proacl, pg_get_function_result(p.oid) as result,
      format('hookpost.create_webhook(%s, integer, interval, jsonb, interval, interval[])', pg_get_function_identity_arguments(p.oid)) as successor
    from pg_catalog.pg_proc p
    where p.pronamespace = to_regnamespace('hookpost') and p.proname = 'create_webhook'
  loop
    execute format('drop function %s', old.signature);
    execute format('create function %s returns %s language plpgsql as %L', old.successor, old.result, 'begin end');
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

-- After a 413, a webhook's batches have at most `smaller_batch_bytes` for a while.
alter table hookpost_private.webhooks
  add batch_size integer not null default 1,
  add batch_wait interval not null default '0',
  add smaller_batch_bytes integer,
  add smaller_batches_until timestamptz,
  add aws jsonb,
  add request_timeout interval,
  add retry_schedule interval[];
create index webhooks_batched on hookpost_private.webhooks (key) where batch_size > 1;

-- In steps, since a volatile default would rewrite the table, which an older snapshot then finds empty.
alter table hookpost_private.accounts add aws_external_id uuid;
update hookpost_private.accounts set aws_external_id = gen_random_uuid();
alter table hookpost_private.accounts alter aws_external_id set default gen_random_uuid(), alter aws_external_id set not null;

alter table hookpost_private.stored_settings add aws_principal text;

-- The batch that a request or an attempt was part of. In the queue, that of the last attempt.
-- A lease's `follows` marks the items that are not the first of their batch. If there are any, `only_for`
-- has the webhook of each request.
alter table hookpost_private.leases add batches uuid[], add follows boolean[], add only_for integer[];
alter table hookpost_private.queue add batch uuid;
alter table hookpost_private.deliveries add batch uuid;
alter table hookpost_private.attempts add batch uuid;

-- `batch_items` is how many deliveries the request had.
alter type hookpost_private.report add attribute batch uuid, add attribute batch_items integer;
alter type hookpost_private.result add attribute batch uuid;

alter type hookpost_private.obstacle rename value 'batch' to 'claim_limit';
alter type hookpost_private.obstacle add value 'batch_wait';

-- A candidate is now a request: of one `event`, or of a `batch` of `events` that starts with it. `turn` is null for a
-- webhook's first, and else how many it then has open. `leaves_at` is the end of its wait for more items.
alter type hookpost_private.candidate
  add attribute turn integer, add attribute timeout interval, add attribute batch uuid, add attribute events bigint[],
  add attribute leaves_at timestamptz;

-- A webhook, as a claim sees it. It may start `most` requests, and `limit_met` is what stops the next.
create type hookpost_private.claimant as (
  key integer,
  account integer,
  class integer,
  generation integer,
  is_ordered boolean,
  is_batched boolean,
  template_parts integer,
  rate_limit integer,
  tokens double precision,
  timeout interval,
  woken_at timestamptz,
  due_from timestamptz,
  open_events bigint[],
  open_requests integer,
  most integer,
  limit_met hookpost_private.obstacle
);

-- How a webhook's batches are filled. A claim expects an item to have `data_copies` of its data, and `other_bytes`.
create type hookpost_private.batch_rules as (
  webhook_id uuid,
  wait interval,
  most_items integer,
  most_bytes integer,
  data_copies integer,
  other_bytes integer,
  takes_followers boolean
);

-- sql/ makes most of these again, with other arguments or results.
drop routine if exists
  hookpost_private.leased_requests, hookpost_private.claim_tests, hookpost_private.retry_delay, hookpost_private.request_headers;
