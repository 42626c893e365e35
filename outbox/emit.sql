-- Emitting into an outbox. It refuses what a full installation's `emit` refuses without reading a table; the rest
-- is judged on arrival. Each transaction sets up the expressions that it reaches, so the usual event reaches few.

-- For `measure_versions`. Only Hookpost's database knows what is declared.
create or replace function hookpost_outbox.require_declared(event text, version text) returns void language sql as 'select null::void';

-- grant: app
create or replace function hookpost.emit(
  account text,
  event text,
  data jsonb,
  event_id text default null,
  occurred_at timestamptz default null,
  version text default '1',
  resource_url text default null,
  other_versions jsonb default null,
  ordering_key text default null,
  traceparent text default null
)
returns text
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  printed text := case when hookpost_outbox.is_small(data) then data::text end;
  size integer;
begin
  account := hookpost_outbox.checked_id('account', account);
  event := hookpost_outbox.checked_type('event', event);
  if event_id is null then
    event_id := gen_random_uuid()::text;
  else
    event_id := hookpost_outbox.checked_id('event_id', event_id);
  end if;

  if (octet_length(printed) <= 1048576 and version = '1' and num_nonnulls(occurred_at, resource_url, other_versions) = 0) is not true then
    version := hookpost_outbox.checked_id('version', coalesce(version, '1'));
    resource_url := hookpost_outbox.checked_line('resource_url', resource_url, 2048);
    size := octet_length(hookpost_outbox.compact_json(data));
    perform hookpost_outbox.check_contents(data, size is not null, occurred_at);
    printed := coalesce(printed, data::text);
    other_versions := nullif(nullif(other_versions, 'null'), '{}');
    if other_versions is not null then
      perform hookpost_outbox.measure_versions(other_versions, event, version, 1048576 - size);
    end if;
  end if;
  if ordering_key is not null then
    ordering_key := hookpost_outbox.checked_ordering_key(ordering_key);
  end if;
  if traceparent is not null then
    traceparent := hookpost_outbox.valid_traceparent(traceparent);
  end if;

  -- Before the event gets its number: see floor.sql.
  perform pg_current_xact_id();
  insert into hookpost_outbox.events (occurred_at, account, event, event_id, version, resource_url, ordering_key, traceparent, other_versions, data)
  values (occurred_at, account, event, event_id, version, resource_url, ordering_key, traceparent, other_versions::text, printed);
  return event_id;
end
$$;
