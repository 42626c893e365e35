-- The body of a request. Every attempt sends the same bytes, so what these return must never change.

-- The version 5 UUID of the event's id in the webhook's namespace. The masks set version and variant.
-- grant: app, reader
create or replace function hookpost_private.delivery_id(webhook uuid, event_id text)
returns uuid
language sql
stable
parallel safe
return encode(substr(varbit_send(
  ('x' || encode(hookpost_private.sha1(uuid_send(webhook) || convert_to(event_id, 'UTF8')), 'hex'))::bit(128)
    & x'ffffffffffff0fff3fffffffffffffff' | x'00000000000050008000000000000000'
), 5), 'hex')::uuid;

-- grant: app, reader
create or replace function hookpost_private.envelope(
  delivery uuid, type text, version text, occurred_at timestamptz, account text, resource_url text, data text
)
returns text
language sql
stable
parallel safe
return concat(
  '{"id":"', delivery, '","event":"', type, '","version":', to_json(version),
  ',"occurredAt":"', to_char(occurred_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US'),
  'Z","accountId":', to_json(account), ',"resourceUrl":' || to_json(resource_url)::text, ',"data":', data, '}'
);
