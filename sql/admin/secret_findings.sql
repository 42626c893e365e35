-- What `hookpost doctor` finds about secrets.

create or replace view hookpost_private.secret_columns as
select c.oid as table_oid, c.relname, c.relowner, a.attname, a.attnum
from pg_catalog.pg_class c
join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attname in ('secret', 'private_key', 'headers', 'oauth', 'aws')
where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind = 'r';

-- The roles that can read those columns, besides their owner and superusers. Of a grant to PUBLIC, only that is named.
create or replace function hookpost_private.secret_readers()
returns table (name text, fix text)
language sql
stable
begin atomic
  with revocation as (
    select format('revoke all on %s from ', string_agg(distinct s.table_oid::regclass::text, ', ')) as start,
      bool_or(has_column_privilege('public', s.table_oid, s.attnum, 'select')) as is_public
    from hookpost_private.secret_columns s
  )
  select 'public', v.start || 'public' from revocation v where v.is_public
  union all
  select quote_ident(r.rolname),
    case when pg_has_role(r.oid, 'pg_read_all_data', 'member') then 'revoke pg_read_all_data from ' else v.start end || quote_ident(r.rolname)
  from pg_catalog.pg_roles r, revocation v
  where not r.rolsuper and r.rolname !~ '^pg_' and exists (
    select from hookpost_private.secret_columns s
    where not pg_has_role(r.oid, s.relowner, 'member')
      and (pg_has_role(r.oid, 'pg_read_all_data', 'member') or (has_column_privilege(r.oid, s.table_oid, s.attnum, 'select') and not v.is_public))
  );
end;

-- `keys` are those that `doctor` was given, if any. A null for `is_problem` says that all is well.
-- grant: app, worker
create or replace function hookpost_private.encryption_findings(keys text[])
returns table (is_problem boolean, cause text, fix text)
language sql
security definer
set search_path = pg_catalog, pg_temp
set jit = off
begin atomic
  with counts as materialized (
    select v.value ->> 'key' as key, count(*) as total
    from hookpost_private.secret_values v
    where not hookpost_private.is_lost(v.value)
    group by 1
  ),
  workers as materialized (
    select count(distinct coalesce(w.keys[1], '')) > 1 as is_divided, coalesce(max(w.keys[1]), encryption_findings.keys[1]) as first_key
    from hookpost_private.live_workers w
  )
  select f.is_problem, f.cause, f.fix
  from counts c, workers w, lateral (values
    (
      c.key is null, false, format('Secrets in the clear: %s. Every dump and replica has them.', c.total),
      'Give all workers and portals the same --encryption-key, from: openssl rand -base64 32. Workers then encrypt them.'
    ),
    (
      c.key is not null and c.key = coalesce(w.first_key, c.key), null, format('Secrets encrypted with the key %s: %s.', c.key, c.total), null
    ),
    (
      c.key <> w.first_key, false, format('Secrets under the older key %s: %s.', c.key, c.total),
      format('Keep that key until this warning has gone. Workers move them once all have %s first.', w.first_key)
    ),
    (
      c.key is not null and not hookpost_private.all_workers_have(c.key), true, format('A running worker lacks the key %s.', c.key),
      'Add it to that worker''s --encryption-key. Until then deliveries wait, and no attempt is used up.'
    ),
    (
      c.key is not null and keys <> '{}' and c.key <> all (keys), true,
      format('This --encryption-key lacks the key %s, and has only %s.', c.key, array_to_string(keys, ', ')),
      format('Add that key. If it is lost for good, as the owner: select hookpost.forget_key(%L)', c.key)
    )
  ) f (applies, is_problem, cause, fix)
  where f.applies
  union all
  select false, 'The running workers differ in their first encryption key.', 'Give all the same --encryption-key. Until then no secret moves to a new key.'
  from workers w
  where w.is_divided
  union all
  select false, format('The role %s can read the webhooks'' secrets %s.', r.name, e.which), 'Unless it makes backups: ' || r.fix
  from hookpost_private.secret_readers() r, (
    select string_agg(coalesce('if it has the older key ' || c.key, 'that are in the clear'), ', and ' order by c.key nulls first)
    from counts c, workers w
    where c.key is null or c.key <> w.first_key
  ) e (which)
  where e.which is not null;
end;

create or replace function hookpost_private.secret_findings()
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select distinct false, format('The publication %I exports the webhooks'' secrets, those made in SQL before they are encrypted.', p.pubname),
    'Unless its subscribers are to have them, publish a list of tables without those of hookpost_private.'
  from pg_catalog.pg_publication_tables p
  join hookpost_private.secret_columns s on p.schemaname = 'hookpost_private' and p.tablename = s.relname and s.attname = any (p.attnames)
  union all
  select false,
    format('Webhooks whose secret has a key of under 16 bytes, which can be guessed: %s (%s%s).',
      count(*), array_to_string((array_agg(w.id order by w.key))[:100], ', '), case when count(*) > 100 then ', ...' end),
    'Give each a new secret, and hand that to its receiver: select hookpost.rotate_secret(<webhook>)'
  from hookpost_private.webhooks w
  where w.deleted_at is null and hookpost_private.is_weak_secret(w.secret)
  having count(*) > 0
  union all
  select false, format('Webhooks that are paused since their encryption key was lost: %s.', count(*)),
    'Give them new secrets and resume them. They have the pause_reason lost_secrets in hookpost.webhooks.'
  from hookpost_private.webhooks w
  where w.pause_reason = 'lost_secrets' and w.deleted_at is null
  having count(*) > 0;
end;
