-- The worker's role in the application's database, for compose.outbox.yaml. It runs after each migrate.
\set ON_ERROR_STOP on
\getenv worker_password WORKER_PASSWORD

begin;

select 'create role hookpost_worker login' where to_regrole('hookpost_worker') is null
\gexec

-- A statement that fails is logged, and this one holds a password.
set local log_min_error_statement = panic;
alter role hookpost_worker password :'worker_password';

select hookpost.grant_access('hookpost_worker', 'worker');

commit;
