-- The workers that are at work.

-- They report every five seconds. A report from the future was made before the clock was set back.
create or replace view hookpost_private.live_workers as
select w.id, w.keys, w.seen_by from hookpost_private.workers w
where w.seen_at between statement_timestamp() - interval '30 seconds' and statement_timestamp() + interval '30 seconds';

-- Differs in every copy of this database, whether of its rows or of its files.
create or replace function hookpost_private.this_database()
returns text
language sql
stable
return concat_ws(' ', hookpost_private.microseconds(pg_postmaster_start_time()), current_database());
