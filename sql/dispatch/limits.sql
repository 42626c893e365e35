-- The limits and times of dispatch.

-- Under load a worker polls this often. A poll costs far more than one more delivery in it.
create or replace function hookpost_private.poll_interval()
returns interval language sql immutable return interval '38 milliseconds';

-- An idle worker polls this often, and a webhook that is at a limit is looked at again after this long.
create or replace function hookpost_private.idle_interval()
returns interval language sql immutable return interval '250 milliseconds';

-- How long a lease outlasts the request timeout.
create or replace function hookpost_private.lease_margin()
returns interval language sql immutable return interval '20 seconds';

-- How soon after asking for a lease a worker must start its requests, so that they end before it does.
create or replace function hookpost_private.start_within()
returns interval language sql immutable return hookpost_private.lease_margin() - interval '5 seconds';

create or replace function hookpost_private.most_events_per_intake()
returns integer language sql immutable return 1000;

create or replace function hookpost_private.most_requests_per_claim()
returns integer language sql immutable return 500;

-- A worker on a slow link could not read more in time, and would lease the same deliveries again and
-- again. As with every limit in bytes, the last payload may pass it.
create or replace function hookpost_private.most_bytes_per_claim()
returns integer language sql immutable return 3 * 1024 * 1024;

-- What an account gets beyond this in one claim is bulky: it has a lease of its own, which the worker
-- reads beside its loop. So the bodies of others never wait for it to be made.
create or replace function hookpost_private.bulky_from_bytes()
returns integer language sql immutable return 128 * 1024;

-- Bulky leases are read one after the other, so each is kept short.
create or replace function hookpost_private.most_account_bytes_per_claim()
returns integer language sql immutable return 512 * 1024;

create or replace function hookpost_private.most_parked_per_claim()
returns integer language sql immutable return 500;

create or replace function hookpost_private.most_cut_off_per_sweep()
returns integer language sql immutable return 5000;

create or replace function hookpost_private.most_expired_per_step()
returns integer language sql immutable return 10000;

-- What a claim counts for a batch's item besides its data. It so bounds the rows of a claim too.
create or replace function hookpost_private.envelope_bytes()
returns integer language sql immutable return 512;

-- Each claim for an ordered webhook looks up the group of every delivery that it has open. So it starts no
-- request while its open batches have this many items after their first.
create or replace function hookpost_private.most_open_followers()
returns integer language sql immutable return 2500;
