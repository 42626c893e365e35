-- The workers that are at work.

-- They report every five seconds. A report from the future was made before the clock was set back.
create or replace view hookpost_private.recent_workers as
select w.keys, w.seen_by, w.has_stopped from hookpost_private.workers w
where w.seen_at between statement_timestamp() - interval '30 seconds' and statement_timestamp() + interval '30 seconds';

create or replace view hookpost_private.live_workers as
select w.keys, w.seen_by from hookpost_private.recent_workers w where not w.has_stopped;

-- The same after a restart, and another in a database that was restored from a dump.
create or replace function hookpost_private.this_database()
returns text
language sql
stable
return (select concat_ws(' ', d.oid, 'hookpost_private.workers'::regclass::oid) from pg_catalog.pg_database d where d.datname = current_database());
