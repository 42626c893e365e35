-- The workers that are at work.

create or replace view hookpost_private.recent_workers as
select w.keys, w.seen_by, w.has_stopped from hookpost_private.workers w where hookpost_private.is_recent(w.seen_at);

create or replace view hookpost_private.live_workers as
select w.keys, w.seen_by from hookpost_private.recent_workers w where not w.has_stopped;
