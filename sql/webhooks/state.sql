-- How a webhook is doing, in one word that agrees with its log.

-- `paused` or `active`; or, if its last attempt failed: `untried` if that went to another URL, `retrying`
-- until a delivery has failed for good, and `failing` from then on.
create or replace function hookpost_private.webhook_state(w hookpost_private.webhooks)
returns text
language sql
stable
return case when w.pause_reason is not null then 'paused' else coalesce(
  (
    select case
      when hookpost_private.has_moved_since(w.key, h.last_failed_at) then 'untried'
      when h.consecutive_failures = 0 then 'retrying'
      else 'failing'
    end
    from hookpost_private.health h
    where h.webhook = w.key and h.generation = w.generation and h.failing_since is not null
  ),
  'active'
) end;

create or replace function hookpost_private.require_active(w hookpost_private.webhooks)
returns void
language plpgsql
as $$
begin
  if w.open_generation = 0 then
    raise object_not_in_prerequisite_state using message = 'webhook: is paused', hint = 'Resume it first.';
  end if;
end
$$;
