-- After the outbox is installed: it gets the installation's environment and roles, and the calls that are under way.
begin
  update hookpost_outbox.stored_settings set environment = (select s.environment from hookpost_private.stored_settings s);
  perform hookpost_outbox.grant_part(g.role, g.part) from hookpost_private.grantees() g where g.part <> 'portal';
  perform hookpost_outbox.fit_into_citus();

  -- An `emit` that waits for this transaction goes on with its old body, which calls these two.
  create or replace function hookpost_private.require_declared(event text, version text) returns void language plpgsql as 'begin end';
  create or replace function hookpost_private.store_event(
    account text, event_id text, type text, data jsonb, compact text, occurred_at timestamptz, version text, resource_url text,
    ordering_key text default null, traceparent text default null, other_versions jsonb default null, size integer default null,
    former_key text default null
  )
  returns boolean
  language sql
  as 'select hookpost.emit(account, type, data, event_id, occurred_at, version, resource_url, other_versions, ordering_key, traceparent) is not null';
end
