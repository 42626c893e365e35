-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

-- V10 moved three functions aside when they gained arguments. A role that was granted one of them
-- gets its successor, which is made here without a body if sql/ has not defined it yet.
do $$
declare
  moved record;
  grantee regrole;
begin
  for moved in
    select p.proacl, p.prorettype::regtype as result,
      format('hookpost.%s(%s, %s)', f.name, oidvectortypes(p.proargtypes), f.gained) as successor
    from (values
      ('emit', 'jsonb, text, text'),
      ('create_webhook', 'jsonb, text, boolean, jsonb, text'),
      ('portal_link', 'text')
    ) f (name, gained)
    join pg_catalog.pg_proc p
      on p.pronamespace = 'hookpost_private'::regnamespace and p.proname = f.name || '_of_0_1'
  loop
    continue when to_regprocedure(moved.successor) is not null;
    execute format('create function %s returns %s return null::%2$s', moved.successor, moved.result);
    for grantee in select acl.grantee from aclexplode(moved.proacl) acl where acl.grantee <> 0 loop
      execute format('grant execute on function %s to %s', moved.successor, grantee);
    end loop;
  end loop;
end
$$;

-- hookpost_private.installed() records the same.
drop table if exists hookpost_private.schema_history;

drop trigger if exists store_earlier_event on hookpost_private.events;
drop trigger if exists store_public_key on hookpost_private.webhooks;

-- A worker derives these keys.
create index webhooks_without_public_key on hookpost_private.webhooks (key)
where signing = 'ed25519' and public_key is null and deleted_at is null;

do $$
declare
  dependents text;
begin
  drop function if exists
    hookpost_private.emit_of_0_1, hookpost_private.create_webhook_of_0_1, hookpost_private.portal_link_of_0_1,
    hookpost_private.exchange, hookpost_private.stop_earlier_worker, hookpost_private.store_earlier_event,
    hookpost_private.is_disk_full, hookpost_private.checked_token_url,
    hookpost_private.store_public_key, hookpost_private.ed25519_public_key, hookpost_private.ed25519_sum,
    hookpost_private.checked_ca_certificate, hookpost_private.certificate_last_day, hookpost_private.der_values,
    hookpost_private.has_valid_punycode, hookpost_private.punycode_decoded, hookpost_private.host_character_class,
    -- sql/ makes these again. They have other arguments now, or depend on one above.
    hookpost_private.targets, hookpost_private.checked_url, hookpost_private.host_address,
    hookpost_private.host_name, hookpost_private.findings, hookpost_private.public_key;
exception when dependent_objects_still_exist then
  get stacked diagnostics dependents = pg_exception_detail;
  raise dependent_objects_still_exist using
    message = 'Objects of yours depend on functions that this release removes, so nothing was changed',
    detail = dependents,
    hint = 'Drop these objects, run this again, and then make them anew. Where a definition has '
      'hookpost_private.emit_of_0_1, write hookpost.emit; likewise create_webhook and portal_link.';
end
$$;
