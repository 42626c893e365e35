-- The checks of `emit`'s arguments that need no table.

create or replace function hookpost_private.refuse_type(argument text, type text)
returns text
language plpgsql
as $$
begin
  if type = 'webhook.test' or starts_with(type, 'hookpost.') then
    return hookpost_private.refuse(argument, format('%s is reserved for Hookpost''s own events', left(type, 255)));
  end if;
  return hookpost_private.refuse(argument, format('%s is not an event type', hookpost_private.shown(type)),
    'Use 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created.');
end
$$;

-- Refuses what is not a type that the application may emit.
create or replace function hookpost_private.checked_type(argument text, type text)
returns text
language sql
return case
  when octet_length(type) <= 255 and type !~ '^$|[^A-Za-z0-9._:/-]|^hookpost[.]|^webhook[.]test$' then type
  else hookpost_private.refuse_type(argument, type)
end;

-- `fits` says whether the data is within its limit as sent.
create or replace function hookpost_private.check_contents(data jsonb, fits boolean, occurred_at timestamptz)
returns void
language plpgsql
as $$
begin
  if data is null then
    perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
  elsif not fits then
    perform hookpost_private.refuse_for('too_large', '', 'data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
  elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
    perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
  end if;
end
$$;

-- A blank one is none.
create or replace function hookpost_private.checked_ordering_key(ordering_key text)
returns text
language sql
return case when hookpost_private.trimmed(ordering_key) <> '' then hookpost_private.checked_id('ordering_key', ordering_key) end;

-- A W3C trace context, or null for anything else: tracing must never fail a transaction.
create or replace function hookpost_private.valid_traceparent(traceparent text)
returns text
language sql
immutable
return substring(hookpost_private.trimmed(left(traceparent, 255)) collate "C" from '^(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$');
