-- What a webhook has missed, sending it, and replaying, for its account.

-- grant: portal
create or replace function hookpost_private.portal_missed(token bytea, webhook uuid, since timestamptz, until timestamptz)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (
    select json_build_object(
      'failed', m.failed, 'waiting', m.waiting, 'skipped', m.skipped, 'oldest', m.oldest, 'filtered', m.filtered, 'notSubscribed', m.not_subscribed,
      'countedAt', statement_timestamp()
    )
    from hookpost_private.count_missed(w, since, until) m
  );
end
$$;

-- grant: portal
create or replace function hookpost_private.portal_recover(token bytea, webhook uuid, since timestamptz, until timestamptz, include_skipped boolean)
returns json
language sql
security definer
set search_path = pg_catalog, pg_temp
return json_build_object('queued', hookpost.recover((hookpost_private.authorized_webhook(token, 'repair', webhook)).id, since, until, include_skipped));

-- A replay reaches events that were never meant for the webhook, which a token for that one must not see.
-- grant: portal
create or replace function hookpost_private.portal_replay(token bytea, webhook uuid, since timestamptz, until timestamptz, events text[])
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  if (hookpost_private.authorized(token, 'manage')).webhook is not null then
    raise sqlstate 'HP403' using message = 'the link or key is for one webhook, and cannot replay';
  end if;
  return (
    select json_build_object('queued', r.queued, 'nextSince', r.next_since)
    from hookpost.replay(webhook, since, until, events) r
  );
end
$$;
