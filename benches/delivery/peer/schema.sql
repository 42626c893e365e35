create table webhooks (id uuid primary key default gen_random_uuid(), account text not null, url text not null, secret text not null);
create index on webhooks (account);

create table attempts (
  delivery uuid,
  number integer,
  webhook uuid not null,
  started_at timestamptz not null,
  duration_ms integer not null,
  status_code integer,
  body text not null,
  primary key (delivery, number)
);
create index on attempts (webhook, started_at);

-- Without the setting, add_jobs keeps a plan made on the empty table and scans all jobs in each call.
create function emit(account text, event text, data jsonb) returns bigint
language plpgsql set enable_seqscan = off as $$
begin
  return (
    select count(*) from graphile_worker.add_jobs(array(
      select ('deliver', json_build_object(
        'id', gen_random_uuid(), 'webhook', w.id, 'event', event, 'occurredAt', now(), 'accountId', w.account, 'data', data
      ), null, null, 7, null, null, null)::graphile_worker.job_spec
      from webhooks w
      where w.account = emit.account
    ))
  );
end
$$;
