-- Changing a webhook: by its id, or by the application's key for it.

-- Stores `w` in place of the webhook, which the caller has locked. Says whether they differ.
create or replace function hookpost_private.save_webhook(stored hookpost_private.webhooks, w hookpost_private.webhooks)
returns boolean
language plpgsql
as $$
declare
  -- A Retry-After speaks only for the server that gave it.
  has_moved boolean := (w.url, w.oauth -> 'token_url') is distinct from (stored.url, stored.oauth -> 'token_url');
  has_other_batches boolean := (w.batch_size, w.batch_wait) <> (stored.batch_size, stored.batch_wait);
begin
  -- A jsonpath has no equality.
  if to_jsonb(w) = to_jsonb(stored) then
    return false;
  end if;
  update hookpost_private.webhooks
  set url = w.url, events = w.events, patterns = w.patterns, filter = w.filter, headers = w.headers, secret = w.secret,
    private_key = w.private_key, overlap_until = w.overlap_until, description = w.description, signing = w.signing,
    max_in_flight = w.max_in_flight, rate_limit = w.rate_limit, template = w.template, template_parts = w.template_parts,
    version = w.version, ordered = w.ordered, oauth = w.oauth, ca_certificate = w.ca_certificate, metadata = w.metadata,
    batch_size = w.batch_size, batch_wait = w.batch_wait, aws = w.aws, request_timeout = w.request_timeout, retry_schedule = w.retry_schedule,
    smaller_batches_until = case when not has_moved and not has_other_batches then w.smaller_batches_until end,
    held_until = case when not has_moved then w.held_until end,
    filter_changed_at = case when w.filter is distinct from stored.filter then clock_timestamp() else w.filter_changed_at end
  where key = w.key;
  perform hookpost_private.set_given_key(w.key, w.given_key) where w.given_key is distinct from stored.given_key;
  if w.secret <> stored.secret then
    delete from hookpost_private.older_secrets o where o.webhook = w.key;
  end if;
  if w.ordered <> stored.ordered then
    perform hookpost_private.regroup(w);
  end if;
  if has_other_batches or (has_moved and stored.held_until is not null) then
    perform hookpost_private.wake_now(w.key);
  end if;
  perform hookpost_private.record_change(w.key, 'updated', stored);
  return true;
end
$$;

-- grant: app
create or replace function hookpost.update_webhook(webhook uuid, changes jsonb, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  stored hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
begin
  perform hookpost_private.check_fields('changes', changes);
  return hookpost_private.save_webhook(stored, hookpost_private.with_changes(stored, hookpost_private.given_in_clear(changes)));
end
$$;

-- A null value removes the header.
-- grant: app
create or replace function hookpost.set_header(webhook uuid, name text, value text, account text default hookpost_private.left_out())
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  stored hookpost_private.webhooks := hookpost_private.find_webhook(webhook, account, for_change => true);
begin
  if name is null then
    perform hookpost_private.refuse('name', 'must not be null');
  end if;
  return hookpost_private.save_webhook(stored, hookpost_private.with_changes(
    stored, jsonb_build_object('headers', hookpost_private.merged_headers(stored.headers, jsonb_build_object(name, value)))
  ));
end
$$;

-- A repeat must not undo a rotation, so the secret counts only on creating. The account's lock makes
-- two calls take turns.
-- grant: app
create or replace function hookpost.put_webhook(account text, key text, fields jsonb, out id uuid, out created boolean, out secret text)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  account_key integer := hookpost_private.ensure_account(account);
  stored hookpost_private.webhooks;
begin
  perform hookpost_private.checked_id('key', key), hookpost_private.check_fields('fields', fields);
  if fields -> 'key' <> to_jsonb(key) then
    perform hookpost_private.refuse('fields', 'has another key than the argument key', 'To give a webhook another key, call update_webhook.');
  end if;
  fields := hookpost_private.given_in_clear(fields) || jsonb_build_object('key', key);
  select * into stored from hookpost_private.webhooks w where w.account_key = account_key and w.given_key = key for no key update;
  created := not found;
  if created then
    select * into id, secret from hookpost_private.add_webhook(account, fields);
  else
    id := stored.id;
    perform hookpost_private.save_webhook(stored, hookpost_private.with_changes(stored, fields - 'secret'));
  end if;
end
$$;
