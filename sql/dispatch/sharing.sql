-- Sharing a worker's slots and bytes. One rule serves both: a holder may take more only while it holds
-- less than what is still free. So one holder gets half at most, and the last of the room goes to those
-- who have nothing. Each account is a holder. So are all untried webhooks together, and all that have
-- timed out, since any number of those can hang. What is free for such a class is shared by the same
-- rule again, so that one account cannot use it up.

-- How many more slots, or bytes, a class can take before the rule stops it. Class 1, the responsive, is no holder.
create or replace function hookpost_private.free_for(class integer, holds integer, free integer)
returns integer
language sql
immutable
return case class when 1 then free else (free - holds + 1) / 2 end;

create or replace function hookpost_private.may_take(requests integer, bytes integer, free_requests integer, free_bytes integer)
returns boolean
language sql
immutable
return requests < free_requests and bytes < free_bytes;

-- Goes through the candidates in their order, and marks those that there is room for. `is_all` says that
-- these were all, and that none has an order or a rate to keep.
create or replace function hookpost_private.share_room(
  inout candidates hookpost_private.candidate[], room hookpost_private.room, out has_room_left boolean, out is_all boolean
)
language plpgsql
as $$
declare
  free_requests integer := room.free_requests;
  free_bytes integer := room.free_bytes;
  class_requests integer[] := room.class_requests;
  class_bytes integer[] := room.class_bytes;
  account_requests integer[] := room.account_requests;
  account_bytes integer[] := room.account_bytes;
  doubtful_requests integer[] := room.doubtful_requests;
  doubtful_bytes integer[] := room.doubtful_bytes;
  claimed_bytes integer[];
  plain integer := 0;
  c hookpost_private.candidate;
begin
  for nth in 1..cardinality(candidates) loop
    exit when room.free_requests - free_requests >= hookpost_private.most_requests_per_claim()
      or room.free_bytes - free_bytes >= hookpost_private.most_bytes_per_claim();
    c := candidates[nth];
    continue when c.obstacle is not null or claimed_bytes[c.account] >= hookpost_private.most_account_bytes_per_claim();
    continue when not hookpost_private.may_take(
      coalesce(account_requests[c.account], 0), coalesce(account_bytes[c.account], 0), free_requests, free_bytes
    );
    if c.class > 1 then
      continue when not hookpost_private.may_take(
        coalesce(doubtful_requests[c.account], 0), coalesce(doubtful_bytes[c.account], 0),
        hookpost_private.free_for(c.class, class_requests[c.class], free_requests),
        hookpost_private.free_for(c.class, class_bytes[c.class], free_bytes)
      );
      class_requests[c.class] := class_requests[c.class] + 1;
      class_bytes[c.class] := class_bytes[c.class] + c.size;
      doubtful_requests[c.account] := coalesce(doubtful_requests[c.account], 0) + 1;
      doubtful_bytes[c.account] := coalesce(doubtful_bytes[c.account], 0) + c.size;
    end if;

    free_requests := free_requests - 1;
    free_bytes := free_bytes - c.size;
    account_requests[c.account] := coalesce(account_requests[c.account], 0) + 1;
    account_bytes[c.account] := coalesce(account_bytes[c.account], 0) + c.size;
    claimed_bytes[c.account] := coalesce(claimed_bytes[c.account], 0) + c.size;
    plain := plain + (not c.is_ordered and c.rate_limit is null)::integer;

    c.is_taken := true;
    c.is_bulky := claimed_bytes[c.account] > hookpost_private.bulky_from_bytes();
    candidates[nth] := c;
  end loop;
  has_room_left := free_requests > 0 and free_bytes > 0;
  is_all := plain = cardinality(candidates);
end
$$;
