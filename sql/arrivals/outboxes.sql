-- The outboxes that workers have been given, as they last saw them. One that no worker names any more stays
-- until `forget_outbox`, since events may be piling up in it.

-- grant: app
create or replace view hookpost.outboxes as
select o.name, o.backlog, o.oldest_seconds, o.refused, hookpost_private.is_recent(o.seen_at) is not true as is_away, o.seen_at, o.error
from hookpost_private.outboxes o;

-- Notes an outbox's figures, or else why it gave none. Returns which of its refused events it must forget, or an
-- `error` if the worker must leave it alone.
-- grant: worker
create or replace function hookpost_private.note_outbox(environment text, name text, figures json, error text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
  f record;
begin
  perform hookpost_private.skip_flush();
  select * into f from json_to_record(figures) as given (backlog bigint, oldest_seconds double precision, refused bigint, refused_since timestamptz);
  -- Its events would vanish here as those of accounts without webhooks.
  if (figures ->> 'has_served')::boolean and not exists (select from hookpost_private.accounts)
    and not exists (select from hookpost_private.outboxes o where o.name = name and o.seen_at is not null)
  then
    return json_build_object('error', 'Another installation has had this database''s events, and this one has no account yet. '
      'Check DATABASE_URL. If you are moving an installation out, copy its rows first.');
  end if;
  insert into hookpost_private.outboxes (name) values (name) on conflict do nothing;
  update hookpost_private.outboxes o
  set reported_at = now(), error = error, seen_at = case when figures is null then o.seen_at else now() end,
    backlog = coalesce(f.backlog, o.backlog), oldest_seconds = coalesce(f.oldest_seconds, o.oldest_seconds), refused = coalesce(f.refused, o.refused)
  where o.name = name;
  return json_build_object(
    'refused_before', now() - settings.retention,
    'deleted_accounts', (select coalesce(json_agg(d), '[]') from hookpost_private.deleted_accounts d where d.deleted_at >= f.refused_since)
  );
end
$$;

-- A procedure for the same reason as `poll`.
-- grant: worker
create or replace procedure hookpost_private.report_outbox(environment text, name text, figures json, error text, out answer json)
language plpgsql
as $$
begin
  answer := hookpost_private.note_outbox(environment, name, figures, error);
  commit;
end
$$;

-- Runs with the caller's rights, so only the owner of the schema can do it.
create or replace function hookpost.forget_outbox(name text)
returns boolean
language plpgsql
set search_path = pg_catalog, pg_temp
as $$
begin
  delete from hookpost_private.outboxes o where o.name = hookpost_private.trimmed(forget_outbox.name);
  if not found then
    raise no_data_found using message = format('name: there is no outbox named %s', hookpost_private.shown(name)),
      hint = 'The view hookpost.outboxes has the names.';
  end if;
  return true;
end
$$;
