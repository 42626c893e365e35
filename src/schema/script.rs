//! The PL/pgSQL that installs a schema. `migrate` runs these blocks, and `--print` prints them.

use super::grants;
use super::kind::Kind;
use super::record::{read_record, write_record};
use super::session::{self, CALLERS_SETTINGS};
use super::source::{Schema, SqlFile};
use super::standing::Standing;

pub const OLDEST_POSTGRES: u32 = 15;

/// While an upgrade waits for a lock, everyone else waits behind it. Far below the default
/// `deadlock_timeout`, so that the upgrade gives way before an application's transaction does.
const LOCK_TIMEOUT: &str = "200ms";

/// The lock of `wait_for_upgrade`. Only workers queue for it, so the upgrade can
/// wait longer, though less than they do.
const STOP_WORKERS: &str = "perform set_config('lock_timeout', '2s', true);
perform pg_advisory_xact_lock(x'686f6f6b'::integer, x'75706772'::integer);";

/// A reader that took a view and then waited for a migrated table would keep that view from being
/// replaced. So they go first, by a change that changes nothing: LOCK would take their tables too,
/// and wait for autovacuum. The settings' view is left out, since `emit` reads it after its tables.
const LOCK_VIEWS: &str = "for view_name, view_owner in
    select c.oid, c.relowner from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
    where n.nspname = 'hookpost' and c.relkind = 'v' and c.relname <> 'settings' order by c.oid
  loop
    execute format('alter view %s owner to %s', view_name, view_owner);
  end loop;";

/// Since its release 15.20, PostgreSQL refuses to change a column's type while a function with a parsed body
/// uses the table's row type. So those lose their bodies, until the files are loaded again.
const FREE_ROW_TYPES: &str = "for definition in
    select format('create or replace function %s(%s) returns %s language plpgsql as %L', p.oid::regproc,
      pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), 'begin raise exception ''Hookpost is being upgraded''; end')
    from pg_catalog.pg_proc p
    where p.pronamespace = to_regnamespace('hookpost_private') and p.prosqlbody is not null and exists (
      select from pg_catalog.pg_class c where c.reltype = any (p.proargtypes) and c.relkind = 'r'
    )
  loop
    execute definition;
  end loop;";

/// "hookpost" in ASCII.
const ADVISORY_LOCK: i64 = i64::from_be_bytes(*b"hookpost");

impl Schema {
    /// One statement, so that it is atomic whether or not its runner opens a transaction.
    pub fn script(&self) -> String {
        let Self { kind, release, .. } = self;
        let (record, command) = (read_record(*kind), kind.command());
        let [major, minor, patch] = release.0;
        let count = self.migrations.len();
        let migrations: String = self
            .migrations
            .iter()
            .map(|file| self.migration(file))
            .collect();
        let (admit, prepare, reload) = (admit(), self.prepare(), self.reload());
        let refuse_other_kind = self.refuse_other_kind();
        let (pin, unpin) = (session::pin(), session::unpin());
        let body = format!(
            "declare
  old_role text := current_setting('role');
  old_lock_timeout text := current_setting('lock_timeout');
  found_record jsonb;
begin
{pin}
{admit}
{refuse_other_kind}
found_record := ({record});
if (found_record->'release', (select count(*) from jsonb_object_keys(found_record->'migrations')))
   > ('[{major}, {minor}, {patch}]'::jsonb, {count}) then
  raise notice 'A later Hookpost than {release} is installed; nothing was changed.';
  {unpin}
  return;
end if;

for try in 1..60 loop
begin
{prepare}
{migrations}
{reload}
exit;
exception when lock_not_available or deadlock_detected then
  -- The rollback lets those who queued behind this upgrade go on.
  if try = 60 then raise; end if;
  perform pg_sleep(0.8);
end;
end loop;

perform set_config('role', old_role, true), set_config('lock_timeout', old_lock_timeout, true);
{unpin}
end;
"
        );
        format!(
            "-- Installs Hookpost {release}, or upgrades any earlier release. Safe to run again.\n\
             -- Made by `{command} --print`.\n{}",
            statement(&body)
        )
    }

    /// As [`Self::standing`] decides.
    fn refuse_other_kind(&self) -> String {
        let [full, outbox] = [Kind::Full, Kind::Outbox].map(read_record);
        let condition = match self.kind {
            Kind::Full => format!("exists ({outbox})"),
            Kind::Outbox => format!("exists ({full}) and not exists ({outbox})"),
        };
        let message = self.explain(Standing::OtherKind).replace('\'', "''");
        format!("if {condition} then\n  raise exception '{message}';\nend if;")
    }

    /// All that comes between deciding to change the database and its first migration.
    pub(super) fn prepare(&self) -> String {
        let checks = self.migrations.iter().map(|file| self.unchanged(file));
        let (checks, take_over) = (String::from_iter(checks), take_over(self.kind));
        let pgcrypto = match self.kind {
            Kind::Full => provide_pgcrypto(),
            Kind::Outbox => String::new(),
        };
        let mend = self.forget_files_if_damaged();
        format!("begin\n{checks}{take_over}{pgcrypto}{mend}end;\n")
    }

    /// Loads the files that have changed, and writes the record.
    pub(super) fn reload(&self) -> String {
        let files: String = self
            .files
            .iter()
            .map(|file| {
                let SqlFile { name, hash, .. } = file;
                format!(
                    "if installed->'files'->>'{name}' is distinct from '{hash}' then\n{}end if;\n",
                    execute(file)
                )
            })
            .collect();
        let parts = execute(&SqlFile::new(
            "grants",
            &grants::parts_function(self.kind, &self.files),
        ));
        let wanted = serde_json::to_string(&self.record()).expect("the keys are strings");
        let (record, private) = (read_record(self.kind), self.kind.private());
        format!(
            "declare
  installed jsonb := ({record});
  wanted jsonb := '{wanted}';
begin
if installed is distinct from wanted then
{parts}end if;
{files}
if installed is distinct from wanted then
  {}
  execute format('comment on table {private}.stored_settings is %L',
    'For `hookpost migrate`, should {private}.installed() be lost: ' || (wanted - 'files')::text);
  perform {private}.refresh_access();
end if;
end;
",
            write_record(self.kind, "wanted")
        )
    }

    /// Runs a migration unless the record has it. Forgetting the files' hashes has them all reloaded.
    ///
    /// `emit` reads the settings first. One that waits there goes on with the new functions, while one that
    /// waited for a later table would be in the middle of the old ones.
    pub(super) fn migration(&self, file: &SqlFile) -> String {
        let SqlFile { name, hash, .. } = file;
        let (record, private) = (read_record(self.kind), self.kind.private());
        let applied = format!(
            "jsonb_build_object('migrations', applied || jsonb_build_object('{name}', '{hash}'))"
        );
        format!(
            "declare
  applied jsonb := coalesce(({record})->'migrations', '{{}}');
  view_name regclass;
  view_owner regrole;
  definition text;
begin
if applied->>'{name}' is null then
  {LOCK_VIEWS}
  if to_regclass('{private}.stored_settings') is not null then
    lock table {private}.stored_settings;
  end if;
  {FREE_ROW_TYPES}
{}  {}
end if;
end;
",
            execute(file),
            write_record(self.kind, &applied),
        )
    }

    /// Refuses a database on which another text ran under this migration's name.
    fn unchanged(&self, file: &SqlFile) -> String {
        let SqlFile { name, hash, .. } = file;
        format!(
            "if ({})->'migrations'->>'{name}' <> '{hash}' then
  raise exception 'This database had another {name} than this build of Hookpost has'
    using hint = 'It was installed by an unreleased or modified build. Use that build, or uninstall.';
end if;
",
            read_record(self.kind)
        )
    }
}

pub(super) fn statement(block: &str) -> String {
    format!("do $hookpost_install$\n{block}$hookpost_install$;\n")
}

/// Refuses a database that cannot hold Hookpost, and waits for any other upgrade to finish.
pub(super) fn admit() -> String {
    format!(
        "begin
if current_setting('server_version_num')::integer < {OLDEST_POSTGRES}0000 then
  raise exception 'Hookpost needs PostgreSQL {OLDEST_POSTGRES} or later, and this is %',
    current_setting('server_version');
end if;
if current_setting('server_encoding') <> 'UTF8' then
  raise exception 'Hookpost needs a UTF8 database, and % is %',
    current_database(), current_setting('server_encoding')
    using hint = 'Create the database with ENCODING ''UTF8'' TEMPLATE template0.';
end if;
if 'ü' <> chr(252) then
  raise exception 'This SQL is UTF-8, and was read as %', current_setting('client_encoding')
    using hint = 'Set client_encoding, or the variable PGCLIENTENCODING, to UTF8.';
end if;
if to_regclass('pg_catalog.pg_dist_local_group') is not null then
  if (select groupid from pg_catalog.pg_dist_local_group) <> 0 then
    raise exception 'This is a worker node of Citus' using hint = 'Connect to the coordinator.';
  end if;
end if;
perform pg_advisory_xact_lock({ADVISORY_LOCK});
end;
"
    )
}

/// Takes on the role that owns the installation: its functions run with that role's rights, and
/// could not use a table that another role had made. Then it has the workers stand aside.
pub(super) fn take_over(kind: Kind) -> String {
    let private = kind.private();
    format!(
        "declare
  installer name := (
    select pg_get_userbyid(c.relowner) from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where n.nspname = '{private}' and c.relname = 'stored_settings'
  );
begin
if not pg_has_role(installer, 'member') then
  raise exception 'Hookpost belongs to the role %, and % is not a member of it', installer, current_user
    using errcode = 'insufficient_privilege', hint = format('Connect as %I.', installer);
elsif installer <> current_user then
  perform set_config('role', installer, true);
end if;
{STOP_WORKERS}
perform set_config('lock_timeout', '{LOCK_TIMEOUT}', true);
end;
"
    )
}

/// Puts a missing pgcrypto where the application's own `create extension` would, since that then
/// does nothing. Never in Hookpost's schemas, though, which a role of the same name has on its path.
fn provide_pgcrypto() -> String {
    format!(
        "declare
  own_path constant text := current_setting('search_path');
  candidates name[];
  home name;
begin
if not exists (select from pg_extension where extname = 'pgcrypto') then
  perform set_config('search_path', {CALLERS_SETTINGS}->>'search_path', true);
  candidates := pg_catalog.current_schemas(false);
  perform pg_catalog.set_config('search_path', own_path, true);
  select n.nspname into home
  from pg_namespace n
  where n.nspname = any (candidates || 'public'::name) and n.nspname !~ '^(pg_.*|hookpost|hookpost_private)$'
  order by array_position(candidates, n.nspname)
  limit 1;
  if home is null then
    home := 'pgcrypto';
    create schema if not exists pgcrypto;
  end if;
  -- On Citus it goes to all nodes, as the application's own would.
  perform set_config('citus.enable_ddl_propagation', {CALLERS_SETTINGS}->>'citus.enable_ddl_propagation', true);
  execute format('create extension pgcrypto schema %I', home);
  perform set_config('citus.enable_ddl_propagation', 'off', true);
end if;
end;
"
    )
}

pub(super) fn execute(file: &SqlFile) -> String {
    let (name, text) = (&file.name, file.text());
    format!("  execute $hookpost_file$-- {name}\n{text}$hookpost_file$;\n")
}
