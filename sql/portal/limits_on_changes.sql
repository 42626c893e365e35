-- The changes to a webhook that SQL may make, and a link or key may not.

-- Where a webhook's requests end. All of a region's event buses have one URL.
create or replace function hookpost_private.target(w hookpost_private.webhooks)
returns text[]
language sql
immutable
return array[w.url, w.aws ->> 'service', w.aws ->> 'region', w.aws ->> 'event_bus'];

-- For a new target: a credential goes only where the one who entered it meant it to go. `changes` name
-- only the headers that are set or removed.
create or replace function hookpost_private.check_credentials_given(stored hookpost_private.webhooks, changes jsonb)
returns void
language plpgsql
as $$
declare
  cause constant text := 'must be given again or removed when the URL changes';
  hint constant text := 'A stored credential is never sent to another URL.';
  kept text;
begin
  if changes -> 'headers' is distinct from 'null' then
    select string_agg(name, ', ' order by name collate "C") into kept
    from jsonb_object_keys(hookpost_private.merged_headers(stored.headers, changes -> 'headers')) name
    where (changes -> 'headers' ? name) is not true;
  end if;
  if kept is not null then
    perform hookpost_private.refuse_for('credentials', kept, 'headers', kept || ' ' || cause, hint);
  elsif stored.oauth is not null and changes -> 'oauth' is distinct from 'null'
    and hookpost_private.checked_secret_line('oauth.client_secret', changes #> '{oauth, client_secret}', 2048) is null
  then
    perform hookpost_private.refuse_for('credentials', '', 'oauth.client_secret', cause, hint);
  elsif stored.aws ? 'secret_access_key' and changes -> 'aws' is distinct from 'null'
    and coalesce(hookpost_private.trimmed(changes #>> '{aws, role_arn}'), '') = ''
    and hookpost_private.checked_secret_line('aws.secret_access_key', changes #> '{aws, secret_access_key}', 2048) is null
  then
    perform hookpost_private.refuse_for('credentials', '', 'aws.secret_access_key',
      'must be given again or removed when the URL, service, region or event bus changes', hint);
  end if;
end
$$;

-- For a token to one webhook, which must not reach the account's other events. An entry is within a
-- pattern if it matches that as text, its own * included.
create or replace function hookpost_private.check_not_widened(stored hookpost_private.webhooks, wanted hookpost_private.webhooks)
returns void
language plpgsql
as $$
declare
  added text := (select min(entry) from unnest(wanted.events) entry where not entry like any (stored.patterns));
begin
  if added is not null then
    raise sqlstate 'HP403' using column = 'events', constraint = 'widened',
      message = format('events: a link or key for one webhook can only drop event types, and %s would add to them', hookpost_private.shown(added));
  elsif not hookpost_private.is_narrower_filter(wanted.filter, stored.filter) then
    raise sqlstate 'HP403' using column = 'filter', constraint = 'widened',
      message = 'filter: a link or key for one webhook can only add conditions or tighten them, and must keep those that are there';
  elsif stored.filter is not null and wanted.version is distinct from stored.version then
    raise sqlstate 'HP403' using column = 'version', constraint = 'widened',
      message = 'version: a link or key for one webhook cannot change it, since the filter may let other events of another version through';
  -- Each of the account's roles opens to its external id, and their names are no secret.
  elsif wanted.aws ? 'role_arn' and (wanted.url, wanted.aws) is distinct from (stored.url, stored.aws) then
    raise sqlstate 'HP403' using column = 'aws.role_arn', constraint = 'widened',
      message = 'aws.role_arn: a link or key for one webhook cannot choose a role, or change where a role sends';
  end if;
end
$$;
