-- Old deliveries for the existing webhooks, one for each event, written as workers
-- would have left them. bench.count of them; bench.status is `pending` (a retry due later) or `succeeded`.
create temporary table old on commit drop as
select n as seq, w.key as webhook, w.account_key, now() - interval '1 hour' + n * interval '1 millisecond' as created_at
from generate_series(1, current_setting('bench.count')::integer) n
join hookpost_private.webhooks w on w.key = n % 100 + 1
order by n;

insert into hookpost_private.events (seq, occurred_at, created_at, account_key, id, type, webhooks, generations, version, data)
select seq, created_at, created_at, account_key, gen_random_uuid(), 'timeEntry.created', array[webhook], '{1}', '1', current_setting('bench.data')
from old;

insert into hookpost_private.feed (event, position, account_key) select seq, seq, account_key from old;

insert into hookpost_private.deliveries (event, created_at, id, webhook, status, attempts, attempted_at, type, status_code, duration_ms)
select seq, created_at, gen_random_uuid(), webhook, 'succeeded', 1, created_at, 'timeEntry.created', 200, 1
from old where current_setting('bench.status') = 'succeeded';

insert into hookpost_private.queue (event, created_at, due_at, id, webhook, generation, size, attempts, attempted_at, type)
select seq, created_at, created_at + interval '1 day', gen_random_uuid(), webhook, 1, octet_length(current_setting('bench.data')), 1, created_at, 'timeEntry.created'
from old where current_setting('bench.status') = 'pending';

select hookpost_private.wake(array_agg(q.webhook), array_agg(q.due_at), now()) from hookpost_private.queue q;

insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, response)
select seq, created_at, webhook, 1, 1, 503, 'Service Unavailable' from old where current_setting('bench.status') = 'pending';
