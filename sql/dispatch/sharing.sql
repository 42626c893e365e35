-- Sharing a worker's slots and bytes. One rule serves both: a holder may take more only while it holds
-- less than what is still free. So one holder gets half at most, and the last of the room goes to those
-- who have nothing. Each account is a holder. So are all untried webhooks together, and all that have
-- timed out, since any number of those can hang.

create or replace function hookpost_private.plus(load hookpost_private.load, requests integer, bytes integer)
returns hookpost_private.load
language sql
immutable
return (load.requests + requests, load.bytes + bytes)::hookpost_private.load;

create or replace function hookpost_private.may_take(holds hookpost_private.load, free hookpost_private.load)
returns boolean
language sql
immutable
return holds.requests < free.requests and holds.bytes < free.bytes;

-- How much more a class can take before the rule stops it.
create or replace function hookpost_private.free_for(class hookpost_private.class, holds hookpost_private.load, free hookpost_private.load)
returns hookpost_private.load
language sql
immutable
return case class
  when 'responsive' then free
  else ((free.requests - holds.requests + 1) / 2, (free.bytes - holds.bytes + 1) / 2)::hookpost_private.load
end;

-- Goes through the candidates in their order, and marks those that there is room for.
create or replace function hookpost_private.share_room(inout candidates hookpost_private.candidate[], inout room hookpost_private.room)
language plpgsql
as $$
declare
  nothing constant hookpost_private.load := (0, 0::bigint);
  classes constant hookpost_private.class[] := enum_range(null::hookpost_private.class);
  free hookpost_private.load := room.free;
  by_class hookpost_private.load[] := room.by_class;
  accounts integer[] := room.accounts;
  by_account hookpost_private.load[] := room.by_account;
  claimed hookpost_private.load := nothing;
  claimed_by_account integer[];
  c hookpost_private.candidate;
  account integer;
  class integer;
  account_holds hookpost_private.load;
  class_holds hookpost_private.load;
  class_free hookpost_private.load;
  account_claimed integer;
begin
  for nth in 1..cardinality(candidates) loop
    exit when claimed.requests >= hookpost_private.most_requests_per_claim() or claimed.bytes >= hookpost_private.most_bytes_per_claim();
    c := candidates[nth];
    continue when c.obstacle is not null;

    account := array_position(accounts, c.account_key);
    if account is null then
      accounts := array_append(accounts, c.account_key);
      account := cardinality(accounts);
    end if;
    account_holds := coalesce(by_account[account], nothing);
    account_claimed := coalesce(claimed_by_account[account], 0);
    class := array_position(classes, c.class);
    class_holds := by_class[class];
    class_free := hookpost_private.free_for(c.class, class_holds, free);
    continue when not hookpost_private.may_take(account_holds, class_free)
      or account_claimed >= hookpost_private.most_account_bytes_per_claim();

    free := hookpost_private.plus(free, -1, -c.size);
    by_class[class] := hookpost_private.plus(class_holds, 1, c.size);
    by_account[account] := hookpost_private.plus(account_holds, 1, c.size);
    claimed := hookpost_private.plus(claimed, 1, c.size);
    claimed_by_account[account] := account_claimed + c.size;
    c.is_taken := true;
    c.is_bulky := account_claimed + c.size > hookpost_private.bulky_from_bytes();
    candidates[nth] := c;
  end loop;
  room := (free, by_class, accounts, by_account, room.reading);
end
$$;
