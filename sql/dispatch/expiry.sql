-- Leases that have run out.

-- Logs the requests of vanished workers as interrupted.
create or replace function hookpost_private.expire_leases(settings hookpost.settings, moment timestamptz)
returns void
language plpgsql
as $$
declare
  floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
  lead interval := hookpost_private.steady_lead();
  reports hookpost_private.report[];
begin
  reports := array(
    select (
      l.id, r.webhook, r.event,
      hookpost_private.delivery_id(
        (select w.id from hookpost_private.webhooks w where w.key = r.webhook), (select e.id from hookpost_private.events e where e.seq = r.event)
      ),
      hookpost_private.microseconds(statement_timestamp() + lead) - hookpost_private.microseconds(l.claimed_at), null, null, 'interrupted', null,
      hookpost_private.revision_at(r.webhook, l.claimed_at - lead), null, null, null, null, r.batch, null
    )::hookpost_private.report
    from (
      -- At random, so that the leases of a webhook which the application holds are not always the ones.
      select l.*, sum(cardinality(l.events)) over (order by random()) - cardinality(l.events) as deliveries_before
      from hookpost_private.leases l
      where l.id >= floor and l.expires_at <= moment
    ) l, unnest(l.webhooks, l.events, l.batches) r (webhook, event, batch)
    where l.deliveries_before < hookpost_private.most_expired_per_step()
  );
  if reports <> '{}' then
    perform hookpost_private.finish(settings, reports, moment);
  end if;
end
$$;
