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
      hookpost_private.revision_at(r.webhook, l.claimed_at - lead), null, null, null, null
    )::hookpost_private.report
    from hookpost_private.leases l, unnest(l.webhooks, l.events) r (webhook, event)
    where l.id >= floor and l.expires_at <= moment
  );
  if reports <> '{}' then
    perform hookpost_private.finish(settings, reports, moment);
  end if;
end
$$;
