-- What a webhook's batches, timeout and retry schedule may be.

create or replace function hookpost_private.checked_batch_size(given jsonb)
returns integer
language plpgsql
as $$
declare
  digits text := hookpost_private.trimmed(given #>> '{}');
begin
  if (case when digits ~ '^[0-9]{1,3}([.]0+)?$' then digits::numeric not between 1 and 500 else digits is not null end) then
    perform hookpost_private.refuse_for('not_a_batch_size', '', 'batch_size',
      format('%s is not a whole number from 1 to 500', hookpost_private.shown(digits)));
  end if;
  return coalesce(digits::numeric::integer, 1);
end
$$;

create or replace function hookpost_private.check_fits_batches(w hookpost_private.webhooks)
returns void
language plpgsql
as $$
begin
  if hookpost_private.is_chat(w.template, w.url) then
    perform hookpost_private.refuse_for('batched_chat', '', 'batch_size', 'must be 1 for a chat, which takes one message in a request');
  elsif w.template is not null and not exists (
    select from unnest(w.template_parts) p where p.path = '{id}' and not exists (select from unnest(p.filters) f where f like 'max %')
  ) then
    perform hookpost_private.refuse_for('batched_without_id', '', 'template',
      'must have {{id}} while batch_size is over 1, since receivers tell repeated items by it',
      'For example {"id": "{{id}}", "data": "{{data}}"}');
  end if;
end
$$;

-- From a number of seconds, or an interval's text.
create or replace function hookpost_private.parsed_interval(argument text, given jsonb)
returns interval
language plpgsql
as $$
begin
  -- PostgreSQL would skip the brackets of a list.
  return (case when jsonb_typeof(given) in ('array', 'object') then '' else hookpost_private.trimmed(given #>> '{}') end)::interval;
exception when data_exception then
  perform hookpost_private.refuse_for('not_a_duration', '', argument, format('%s is not a duration', hookpost_private.shown(given #>> '{}')),
    'Give a number of seconds, or a text such as "500 ms" or "2 minutes".');
  return null;
end
$$;

-- `range` has the two limits in words.
create or replace function hookpost_private.json_duration(argument text, given jsonb, shortest interval, longest interval, range text)
returns interval
language plpgsql
as $$
declare
  duration interval := hookpost_private.parsed_interval(argument, given);
begin
  if duration not between shortest and longest then
    perform hookpost_private.refuse_for('out_of_range', hookpost_private.seconds(longest)::text, argument, 'must be ' || range,
      'A number without a unit means seconds.');
  end if;
  return make_interval(secs => hookpost_private.seconds(duration));
end
$$;

create or replace function hookpost_private.json_intervals(argument text, given jsonb)
returns interval[]
language plpgsql
as $$
begin
  if given is null then
    return null;
  elsif jsonb_typeof(given) <> 'array' then
    perform hookpost_private.refuse(argument, 'must be a JSON array', 'For example ["10 seconds", "5 minutes"]');
  end if;
  -- One more than `checked_schedule` takes.
  return array(select hookpost_private.parsed_interval(argument, delay) from jsonb_array_elements(given) delay limit 101);
end
$$;

-- For the setting too.
create or replace function hookpost_private.checked_schedule(delays interval[])
returns interval[]
language plpgsql
as $$
begin
  if array_ndims(delays) > 1 or cardinality(delays) > 100
    or exists (select from unnest(delays) delay where delay is null or delay not between '0' and '1 year')
  then
    perform hookpost_private.refuse('retry_schedule', 'must be a list of up to 100 delays, each from zero to a year');
  end if;
  -- An array may start at any index; attempts count from 1.
  return delays[:];
end
$$;
