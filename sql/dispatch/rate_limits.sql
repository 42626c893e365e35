-- Rate limits: a bucket of tokens that holds one second's worth. Callers hold the webhook's lock.
-- Its row is replaced and not updated, so that the live one is the first that a look-up meets.

create or replace function hookpost_private.tokens_left(webhook integer, rate_limit integer, moment timestamptz)
returns double precision
language plpgsql
stable
strict
as $$
#variable_conflict use_variable
begin
  return least(rate_limit, (
    select a.tokens + rate_limit * greatest(date_part('epoch', moment - a.counted_at), 0)
    from hookpost_private.allowances a
    where a.webhook = webhook
    order by a.counted_at desc
    limit 1
  ));
end
$$;

-- Stores what is left. If that is no whole token, it returns when there is one again.
create or replace function hookpost_private.keep_tokens(webhook integer, rate_limit integer, moment timestamptz, tokens double precision)
returns timestamptz
language plpgsql
strict
as $$
#variable_conflict use_variable
begin
  delete from hookpost_private.allowances a
  where a.webhook = webhook and a.counted_at = (select max(a.counted_at) from hookpost_private.allowances a where a.webhook = webhook);
  insert into hookpost_private.allowances (webhook, counted_at, tokens) values (webhook, moment, tokens);
  return case when tokens < 1 then moment + interval '1 second' * (1 - tokens) / rate_limit end;
end
$$;
