-- What Hookpost takes on disk.

-- Growth and accounts are shares of the log's size, estimated from a sample of the events so that
-- the cost does not grow with the log.
-- grant: app, worker
create or replace function hookpost_private.disk_use(
  out total text, out last_day text, out largest_accounts text[], out their_sizes text[]
)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  sample_bytes constant double precision := 32 * 1024 * 1024;
  -- Roughly what an event or a delivery takes besides the data, with its index entries.
  row_bytes constant integer := 400;
  percent double precision := least(100 * sample_bytes / greatest(pg_relation_size('hookpost_private.events'), 1), 100);
  log_bytes numeric;
begin
  select pg_size_pretty(sum(pg_total_relation_size(c.oid))),
    sum(pg_total_relation_size(c.oid)) filter (where c.relname in ('events', 'feed', 'queue', 'deliveries', 'attempts'))
  into total, log_bytes
  from pg_class c
  where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind = 'r';

  with shares as (
    select e.account_key, e.created_at > now() - interval '1 day' as is_new, log_bytes * sum(w.weight) / sum(sum(w.weight)) over () as bytes
    from hookpost_private.events e tablesample system (percent),
      lateral (select pg_column_size(e.data) + row_bytes * (1 + cardinality(e.webhooks))) w (weight)
    group by 1, 2
  ),
  largest as (
    select a.id, sum(s.bytes) as bytes
    from shares s
    join hookpost_private.accounts a on a.key = s.account_key
    group by a.id
    order by 2 desc, 1
    limit 5
  )
  select
    (select pg_size_pretty(round(coalesce(sum(s.bytes), 0))) from shares s where s.is_new),
    array(select hookpost_private.shown(l.id) from largest l order by l.bytes desc, l.id),
    array(select pg_size_pretty(round(l.bytes)) from largest l order by l.bytes desc, l.id)
  into last_day, largest_accounts, their_sizes;
end
$$;
