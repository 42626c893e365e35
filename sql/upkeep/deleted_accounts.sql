-- Removing what is left of deleted accounts, in small batches.

-- Removes a batch of the operator's events about an account, sent or not. Returns how many.
create or replace function hookpost_private.remove_mentions(account_key integer, batch_size integer)
returns integer
language plpgsql
as $$
#variable_conflict use_variable
declare
  seqs bigint[] := array(select o.event from hookpost_private.operator_events o where o.account_key = account_key limit batch_size);
begin
  if seqs = '{}' or hookpost_private.lock_webhooks(hookpost_private.webhooks_of(seqs)) <> '{}' then
    return 0;
  end if;
  perform hookpost_private.withdraw(seqs);
  perform hookpost_private.remove_events(seqs);
  return cardinality(seqs);
end
$$;

-- Removes a batch of deleted accounts' events, and then their last traces. Returns whether it got on.
create or replace function hookpost_private.purge(batch_size integer)
returns boolean
language plpgsql
as $$
declare
  job hookpost_private.purges;
  done integer := 0;
begin
  for job in select * from hookpost_private.purges p order by p.id loop
    done := done + hookpost_private.remove_settled(
      array(select f.event from hookpost_private.feed f where f.account_key = job.account_key order by f.position limit batch_size), 'infinity'
    );
    delete from hookpost_private.discards where ctid = any (array(
      select d.ctid from hookpost_private.discards d where d.account_key = job.account_key limit batch_size for update skip locked
    ));
    done := done + found::integer + hookpost_private.remove_mentions(job.account_key, batch_size);
    if not exists (select from hookpost_private.events e where e.account_key = job.account_key)
      and not exists (select from hookpost_private.discards d where d.account_key = job.account_key)
      and not exists (select from hookpost_private.operator_events o where o.account_key = job.account_key)
    then
      perform hookpost_private.remove_webhooks(array(select w.key from hookpost_private.webhooks w where w.account_key = job.account_key));
      delete from hookpost_private.feed_horizons h where h.account_key = job.account_key;
      delete from hookpost_private.purges p where p.id = job.id;
      done := done + 1;
    end if;
    exit when done >= batch_size;
  end loop;
  return done > 0;
end
$$;
